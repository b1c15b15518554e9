"""The data folder and the private files in it."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkstemp
from typing import BinaryIO

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock


def prepare_home(home: Path) -> Path:
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        # The folder may be one that already existed and that others can read, so what is inside is closed too.
        for name in ("broker", "locks", "spaces"):
            (home / name).mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"RECEX_HOME: {home} cannot be the data folder: {error.strerror}.") from None
    return home


def private_file(path: Path) -> Path:
    """Create an empty file that only its owner can read, unless it exists."""
    if not path.exists():
        path.touch(mode=0o600)
    return path


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that only its owner can read, and that takes the place of `path` once it is whole and on disk."""
    descriptor, name = mkstemp(dir=path.parent, prefix=".recex-", suffix=".partial")
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def store_secret_key(home: Path, key: str) -> None:
    with replacing(home / "secret-key") as file:
        file.write(f"{key}\n".encode())


def secret_key(home: Path) -> str:
    """The installation's key, made on first use."""
    with FileLock(home / "locks" / "secret-key"):
        path = private_file(home / "secret-key")
        if not path.read_text().strip():
            path.write_text(secrets.token_urlsafe(50) + "\n")
        return path.read_text().strip()
