"""The product as a user runs it: its commands, in processes of their own, on a scratch data folder."""

import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import httpx
import psycopg2

from tests.harness.services import Postgres, Process, Redis, free_port, wait_until

ROOT = Path(__file__).parents[2]
FROM_CHECKOUT = [sys.executable, "-m", "evalplatform"]
OWN_VARIABLES = ("EVALPLATFORM_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "EMAIL_")


class Web(Process):
    def __init__(self, command, log, **options):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        super().__init__([*command, "--port", self.port], log, **options)

    def answers(self):
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/healthz", trust_env=False, verify=False).is_success
        return False


class Installation:
    """In the default mode, or in the team mode where it is given a running `postgres` and `redis`.

    As a context manager it stops, at the end of the block, every process that it started.
    """

    def __init__(self, folder, postgres=None, redis=None, program=FROM_CHECKOUT, cwd=ROOT):
        self.folder, self.postgres, self.redis = Path(folder), postgres, redis
        self.folder.mkdir(parents=True, exist_ok=True)
        self.program, self.cwd = program, cwd
        self.data = self.folder / "data"
        self.settings = {"EVALPLATFORM_DATA": str(self.data)}
        if postgres:
            self.settings["DATABASE_URL"] = postgres.new_database()
        if redis:
            self.settings["REDIS_URL"] = redis.url
        self.webs, self.workers = [], []
        self.cleanup = ExitStack()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.cleanup.close()

    @property
    def options(self):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(OWN_VARIABLES)}
        return {"cwd": self.cwd, "env": inherited | self.settings}

    @property
    def url(self):
        return self.webs[0].url

    def start(self, *serve_options):
        """`serve`, and in the team mode a `worker`."""
        self.serve(*serve_options)
        if self.redis:
            self.work()
        return self

    def serve(self, *options):
        return self._launch(Web, self.webs, "serve", *options)

    def work(self):
        return self._launch(Process, self.workers, "worker")

    def _launch(self, kind, running, command, *options):
        log = self.folder / f"{command}-{len(running)}.log"
        process = kind([*self.program, command, *options], log, **self.options)
        running.append(process)
        self.cleanup.callback(process.stop)
        return process.start()

    def run(self, *arguments, check=True):
        """A command of ours, run to its end."""
        command = [*self.program, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, input="", timeout=600, **self.options)
        assert not check or done.returncode == 0, done.stderr
        return done

    def token(self, name="manager"):
        return self.run("token", name).stdout.strip()

    def api(self, token=None):
        """An httpx client at /api/v1/ with this token, by default a new one of the account `manager`."""
        client = httpx.Client(
            base_url=f"{self.url}/api/v1/",
            headers={"Authorization": f"Bearer {token or self.token()}"},
            timeout=120,
            trust_env=False,
            verify=False,  # Plain HTTP on loopback; loading the certificates would only cost time.
        )
        return self.cleanup.enter_context(client)

    def query(self, statement):
        """Rows straight from the database, whatever the server says or whether it runs."""
        url = self.settings.get("DATABASE_URL")
        connection = psycopg2.connect(url) if url else sqlite3.connect(self.data / "evalplatform.sqlite3", 60)
        with closing(connection), connection:
            cursor = connection.cursor()
            cursor.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def cpu_seconds(self):
        """Of every process on the server's side, the database and the broker included."""
        services = [service for service in (self.postgres, self.redis) if service]
        return sum(process.cpu_seconds() for process in [*self.webs, *self.workers, *services])


def poll(api, url, done, timeout=60):
    """The first answer at `url` for which `done(answer)` holds."""

    def check():
        answer = api.get(url).raise_for_status().json()
        return answer if done(answer) else None

    return wait_until(check, url, timeout)


def finished(api, made, timeout=60):
    """What a POST made, once its background work has ended."""
    return poll(api, made["url"], lambda answer: answer.get("state") != "working", timeout)


def current_report(api, campaign_id, timeout=60):
    return poll(api, f"campaigns/{campaign_id}/report/", lambda report: report["current"], timeout)


@contextmanager
def scratch(team=False, under=None):
    """An installation, not yet started, in a temporary folder and with services of its own."""
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="evalplatform-", dir=under))
        services = [stack.enter_context(Postgres(under=under)), stack.enter_context(Redis())] if team else []
        yield stack.enter_context(Installation(folder, *services))
