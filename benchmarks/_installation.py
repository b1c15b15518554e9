"""A throwaway installation, driven from outside as a user would: by its command and over HTTP."""

import os
import socket
import subprocess
import sys
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import psycopg2

ROOT = Path(__file__).parent.parent
DATABASE_URL, REDIS_URL = os.environ.get("BENCH_DATABASE_URL", ""), os.environ.get("BENCH_REDIS_URL", "")
STACKS = ["embedded", "server"] if DATABASE_URL and REDIS_URL else ["embedded"]


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str
    # The processor's time, which a busy machine changes far less than the clock's.
    cpu_seconds: float


class Installation:
    def __init__(self, folder: Path, variables: dict[str, str]) -> None:
        self.folder, self.home, self.url = folder, Path(variables["RECEX_HOME"]), ""
        self._environment = os.environ | variables | {"DJANGO_SETTINGS_MODULE": "benchmarks._site.settings"}

    def run(self, *arguments: object) -> Run:
        """The time from start to exit, and the most memory that the process held."""
        started = time.perf_counter()
        with (self.folder / "errors").open("w+") as errors, self._start(*arguments, errors=errors.fileno()) as process:
            assert process.stdout
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise RuntimeError((self.folder / "errors").read_text())
        return Run(time.perf_counter() - started, usage.ru_maxrss / 1024, output, usage.ru_utime + usage.ru_stime)

    @contextmanager
    def serving(self) -> Iterator[None]:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        with self._start("serve", "--port", port, errors=subprocess.DEVNULL) as server:
            try:
                wait_until(lambda: '"worker": true' in self.fetch("/healthz"))
                yield
            finally:
                server.terminate()

    def wait_for_indexes(self) -> None:
        """A web process makes them as it starts, and is slow meanwhile. A misspelling waits for every one."""
        self.fetch("/suggestions?q=qwzx+vbnmk")

    def fetch(self, path: str, form: str | None = None, cookie: str = "") -> str:
        request = Request(self.url + path, None if form is None else form.encode(), {"Cookie": cookie})
        with build_opener(ProxyHandler({})).open(request, timeout=300) as reply:
            return reply.read().decode()

    def _start(self, *arguments: object, errors: int) -> subprocess.Popen[str]:
        command = [sys.executable, str(ROOT / "manage.py"), *map(str, arguments)]
        return subprocess.Popen(
            command, env=self._environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors, text=True
        )


@contextmanager
def installation(stack: str, settings: Mapping[str, str] | None = None) -> Iterator[Installation]:
    with TemporaryDirectory() as folder:
        variables, name = {"RECEX_HOME": f"{folder}/home", **(settings or {})}, f"recex_bench_{uuid.uuid4().hex}"
        if stack == "server":
            _on_postgresql(f"CREATE DATABASE {name}")
            variables |= {
                "RECEX_DATABASE_URL": urlsplit(DATABASE_URL)._replace(path=name).geturl(),
                "RECEX_REDIS_URL": REDIS_URL,
            }
        try:
            yield Installation(Path(folder), variables)
        finally:
            if stack == "server":
                _on_postgresql(f"DROP DATABASE {name} WITH (FORCE)")


def wait_until(condition: Callable[[], bool], seconds: float = 300) -> float:
    """How long it took."""
    started = time.perf_counter()
    while time.perf_counter() - started < seconds:
        with suppress(OSError):
            if condition():
                return time.perf_counter() - started
        time.sleep(0.02)
    raise TimeoutError


def _on_postgresql(statement: str) -> None:
    with closing(psycopg2.connect(DATABASE_URL)) as connection:
        connection.autocommit = True
        connection.cursor().execute(statement)
