"""A PostgreSQL, a Redis and a disk that belong to one test run, and so may be stopped, frozen and filled."""

import errno
import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil
import psycopg2
import redis

from tests.site import free_port, wait_for

DATABASE_PASSWORD, REDIS_PASSWORD = "database-s3cret", "redis-s3cret"
# PostgreSQL refuses to run as root.
POSTGRES_USER = "postgres" if os.getuid() == 0 else None


def family(process):
    parent = psutil.Process(process.pid)
    return [parent, *parent.children(recursive=True)]


def program(name):
    """A missing server fails the test: these tests are run only on request, and a skip would hide that none ran."""
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), key=lambda path: float(path.parts[-3]))
    found = debian[-1] if debian else shutil.which(name)
    assert found, f"{name} is not installed"
    return found


class Server:
    user = None

    def __init__(self):
        self.port, self.process = free_port(), None
        self.folder = self.own_folder(Path(tempfile.mkdtemp(prefix="recex-server-")))

    def own_folder(self, folder):
        folder.mkdir(mode=0o700, exist_ok=True)
        if self.user:
            shutil.chown(folder, self.user)
        return folder

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        print((self.folder / "log").read_text()[-3000:])
        shutil.rmtree(self.folder)

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(self.command(), user=self.user, cwd=self.folder, stdout=log, stderr=log)
        wait_for(lambda: self.answers() or self.process.poll() is not None)
        assert self.process.poll() is None, (self.folder / "log").read_text()

    def stop(self):
        """As abruptly as a crash."""
        self.process.send_signal(self.crash)
        self.process.wait(60)

    @contextmanager
    def stopped(self):
        self.stop()
        try:
            yield
        finally:
            self.start()

    @contextmanager
    def frozen(self):
        """It keeps its connections and accepts new ones, but answers nothing."""
        self.process.send_signal(signal.SIGSTOP)
        processes = family(self.process)
        try:
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.suspend()
            yield
        finally:
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.resume()


class PostgreSQL(Server):
    user, crash = POSTGRES_USER, signal.SIGQUIT

    def __init__(self):
        super().__init__()
        self.url = f"postgresql://recex:{DATABASE_PASSWORD}@127.0.0.1:{self.port}/postgres"
        (self.folder / "password").write_text(DATABASE_PASSWORD)
        options = "--pgdata data --auth password --pwfile password --username recex --encoding UTF8 --no-locale"
        command = [program("initdb"), *options.split(), "--no-sync"]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def command(self):
        return [program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-F"]

    def answers(self):
        with suppress(psycopg2.OperationalError), closing(psycopg2.connect(self.url, connect_timeout=2)):
            return True


class Redis(Server):
    crash = signal.SIGKILL

    def __init__(self):
        super().__init__()
        self.url = f"redis://:{REDIS_PASSWORD}@127.0.0.1:{self.port}/0"

    def command(self):
        options = f"--bind 127.0.0.1 --port {self.port} --requirepass {REDIS_PASSWORD} --save"
        return [program("redis-server"), *options.split(), ""]

    def ask(self, *command):
        with redis.Redis.from_url(self.url, socket_timeout=10) as client:
            return client.execute_command(*command)

    def answers(self):
        with suppress(redis.ConnectionError):
            return self.ask("PING")


class Disk:
    """A small tmpfs. Where mounting is not allowed, it is a plain folder, and a limit on file sizes stands in."""

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="recex-disk-"))
        self.folder.chmod(0o755)
        command = ["mount", "-t", "tmpfs", "-o", "size=96m,mode=755", "tmpfs", self.folder]
        self.mounted = subprocess.run(command, capture_output=True).returncode == 0
        return self

    def __exit__(self, *error):
        if self.mounted:
            subprocess.run(["umount", "--lazy", self.folder], check=True)
        shutil.rmtree(self.folder)

    @contextmanager
    def full(self, writer, user=None):
        """`writer` is the process that uses the disk, with its children."""
        if not self.mounted:
            _limit_files(writer, user, 32768)
            try:
                yield
            finally:
                _limit_files(writer, user, "unlimited")
            return
        with tempfile.TemporaryFile(dir=self.folder, buffering=0) as filler:
            try:
                while True:
                    filler.write(bytes(1 << 20))
            except OSError as error:
                assert error.errno == errno.ENOSPC
            yield


def _limit_files(writer, user, size):
    for process in family(writer) if writer.poll() is None else []:
        subprocess.run(["prlimit", f"--pid={process.pid}", f"--fsize={size}:"], user=user, capture_output=True)
