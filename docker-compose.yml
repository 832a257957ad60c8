# The team mode. It needs a POSTGRES_PASSWORD in .env; see docs/hosting.md.

x-evalplatform: &evalplatform
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  environment:
    DATABASE_URL: postgresql://evalplatform@postgres/evalplatform
    PGPASSWORD: ${POSTGRES_PASSWORD:?put a POSTGRES_PASSWORD in .env}
    REDIS_URL: redis://redis:6379/0
    EVALPLATFORM_URL: ${EVALPLATFORM_URL:-}
    EMAIL_URL: ${EMAIL_URL:-}
    EMAIL_FROM: ${EMAIL_FROM:-}
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  web:
    <<: *evalplatform
    command: [evalplatform, serve, --host, 0.0.0.0]
    ports:
      - ${EVALPLATFORM_LISTEN:-127.0.0.1:8000}:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      timeout: 10s
      start_period: 60s

  worker:
    <<: *evalplatform
    command: [evalplatform, worker]
    healthcheck:
      test: [CMD, evalplatform, worker, --check]
      interval: 30s
      timeout: 20s
      start_period: 60s

  postgres:
    image: postgres:17
    # Each thread keeps a connection, so the usual 100 would end at six workers.
    command: [postgres, -c, max_connections=300]
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: evalplatform
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put a POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that makes the database at the first start listens on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, evalplatform]
      interval: 5s
      start_period: 30s

  redis:
    image: redis:7
    # Its messages can be lost without harm, so a snapshot that fails need not stop them.
    command: [redis-server, --stop-writes-on-bgsave-error, "no"]
    restart: unless-stopped
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  postgres:
  redis:
