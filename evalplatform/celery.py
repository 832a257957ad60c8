"""The Celery app: on Redis where there is one, else on a broker in this process's memory."""

import os
import ssl

from celery import Celery
from django.conf import settings

# Seconds, above the longest task: after that long Redis hands an unacknowledged task out again.
# Celery's manual requires it under three settings.
VISIBILITY = {"visibility_timeout": 6 * 3600}

# These variables override our settings. One left over from another project would pick its broker.
for name in ["BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL", "RESULT_BACKEND"]:
    os.environ.pop(f"CELERY_{name}", None)

# Without Celery's Django fix-up, which would close the database connection after every task.
app = Celery("evalplatform", fixups=[], include=["annotations.jobs.tasks"])
# Otherwise other threads get a default app, which dials an AMQP server.
app.set_default()

app.conf.update(
    task_ignore_result=True,
    # The sweep sends a message again until its work is done, so a publisher never waits or retries.
    task_publish_retry=False,
    task_acks_late=True,
    task_reject_on_worker_lost=True,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_channel_error_retry=True,
)
if settings.REDIS_URL:
    app.conf.update(
        broker_url=settings.REDIS_URL,
        broker_transport_options={
            # A frozen Redis would otherwise block its caller for good.
            "socket_timeout": 2,
            "socket_connect_timeout": 2,
            "socket_keepalive": True,
            "max_retries": 0,
            "global_keyprefix": "evalplatform:",
            **VISIBILITY,
        },
        result_backend_transport_options=VISIBILITY,
        **VISIBILITY,
        # Left to itself, Celery accepts any certificate.
        broker_use_ssl=settings.REDIS_URL.startswith("rediss:") and {"ssl_cert_reqs": ssl.CERT_REQUIRED},
    )
else:
    app.conf.update(
        broker_url="memory://localhost/",
        broker_transport_options={"polling_interval": 0.05},
        # With a limit, this transport's loop stalls for seconds until it gets round to acknowledgements.
        worker_prefetch_multiplier=0,
    )
