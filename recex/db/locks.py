"""Named locks between processes. A lock dies with its holder, so a free lock proves that nobody is at work."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db import Error, connection
from filelock import FileLock, Timeout


@contextmanager
def lock(name: str, *, wait: bool = True) -> Iterator[bool]:
    """Hold a lock for the block. Yields whether it is held, which is always so with `wait`. Do not nest one name."""
    hold = _advisory_lock if connection.vendor == "postgresql" else _file_lock
    with hold(name, wait) as held:
        yield held


@contextmanager
def _file_lock(name: str, wait: bool) -> Iterator[bool]:
    file = FileLock(settings.HOME / "locks" / name)
    with suppress(Timeout):
        file.acquire(blocking=wait, poll_interval=0.02)
    try:
        yield file.is_locked
    finally:
        file.release()


@contextmanager
def _advisory_lock(name: str, wait: bool) -> Iterator[bool]:
    key = zlib.crc32(f"recex:{name}".encode())
    with connection.cursor() as cursor:
        cursor.execute("SELECT true FROM pg_advisory_lock(%s)" if wait else "SELECT pg_try_advisory_lock(%s)", [key])
        (held,) = cursor.fetchone()
    try:
        yield held
    finally:
        if held:
            # A broken connection has already given the lock back.
            with suppress(Error), connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [key])
