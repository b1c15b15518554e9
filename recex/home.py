"""The data folder and the private files in it."""

import secrets
from pathlib import Path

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


def secret_key(home: Path) -> str:
    """The installation's key, made on first use."""
    with FileLock(home / "locks" / "secret-key"):
        path = private_file(home / "secret-key")
        if not path.read_text().strip():
            path.write_text(secrets.token_urlsafe(50) + "\n")
        return path.read_text().strip()
