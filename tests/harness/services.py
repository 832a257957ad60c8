"""A PostgreSQL and a Redis of our own, each on a free port and with a scratch folder."""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil
import psycopg2
import redis


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, what, timeout=60, every=0.05):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {timeout} s for {what}")
        time.sleep(every)
    return value


class Process:
    """A command and its children. `start` may be called again after `stop` or `kill`."""

    stop_signal = signal.SIGTERM

    def __init__(self, command, log, **options):
        self.command, self.log, self.options = [str(part) for part in command], Path(log), options
        self.popen = None

    def answers(self):
        return True

    def start(self):
        with self.log.open("ab") as log:
            self.popen = subprocess.Popen(
                self.command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **self.options
            )
        wait_until(self._is_up, self.command)
        return self

    def _is_up(self):
        if self.popen.poll() is not None:
            raise RuntimeError(f"{self.command} ended:\n{self.output()}")
        return self.answers()

    def output(self):
        return self.log.read_text()

    def family(self):
        if self.popen is None or self.popen.poll() is not None:
            return []
        head = psutil.Process(self.popen.pid)
        return [head, *head.children(recursive=True)]

    def cpu_seconds(self):
        total = 0
        for process in self.family():
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
        return total

    def stop(self):
        """Gracefully, or by force after half a minute. Gives the exit code."""
        if not self.family():
            return None
        self.popen.send_signal(signal.SIGCONT)
        self.popen.send_signal(self.stop_signal)
        try:
            return self.popen.wait(30)
        except subprocess.TimeoutExpired:
            return self.kill()

    def kill(self):
        for process in self.family():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        return self.popen.wait()


class Service(Process):
    """As a context manager it runs inside the block, and its folder is gone afterwards."""

    def __init__(self, under=None):
        self.folder = Path(tempfile.mkdtemp(prefix="evalplatform-service-", dir=under))
        self.port = free_port()

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)


@contextmanager
def small_disk():
    """A file system in memory that a fault may fill. It takes root; others get None."""
    with tempfile.TemporaryDirectory(prefix="evalplatform-disk-") as folder:
        mount = ["mount", "-t", "tmpfs", "-o", "size=512m", "tmpfs", folder]
        if os.geteuid() or subprocess.run(mount, capture_output=True).returncode:
            yield None
            return
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


def postgres_programs():
    """Debian keeps the server's programs off the PATH."""
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True), shutil.which("initdb")]
    return next((Path(path).resolve().parent for path in found if path), None)


def services_installed():
    return bool(postgres_programs() and shutil.which("redis-server"))


class Postgres(Service):
    stop_signal = signal.SIGINT  # Its "fast" shutdown, which does not wait for clients to leave.

    def __init__(self, durable=True, under=None):
        super().__init__(under)
        self.names = (f"evalplatform{n}" for n in itertools.count())
        programs, data = postgres_programs(), self.folder / "data"
        options = {"cwd": self.folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(self.folder, "postgres")
            options["user"] = "postgres"
        initdb = [programs / "initdb", data, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync"]
        subprocess.run([*initdb, "--locale=C.UTF-8"], check=True, capture_output=True, **options)
        command = [programs / "postgres", "-D", data, "-h", "127.0.0.1", "-p", self.port, "-k", ""]
        Process.__init__(self, [*command, *([] if durable else ["-F"])], self.folder / "log", **options)

    def url(self, database="postgres"):
        return f"postgresql://postgres@127.0.0.1:{self.port}/{database}"

    def execute(self, statement):
        with closing(psycopg2.connect(self.url())) as connection:
            connection.autocommit = True
            connection.cursor().execute(statement)

    def answers(self):
        with suppress(psycopg2.OperationalError):
            self.execute("SELECT 1")
            return True
        return False

    def new_database(self):
        """The URL of an empty database."""
        name = next(self.names)
        self.execute(f"CREATE DATABASE {name}")
        return self.url(name)


class Redis(Service):
    def __init__(self):
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        command = ["redis-server", "--bind", "127.0.0.1", "--port", self.port, "--save", ""]
        Process.__init__(self, command, self.folder / "log", cwd=self.folder)

    def answers(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True
        return False

    def empty(self):
        with redis.Redis.from_url(self.url) as client:
            client.flushall()

    def freeze(self):
        self.popen.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.popen.send_signal(signal.SIGCONT)
