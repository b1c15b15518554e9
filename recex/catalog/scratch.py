"""Working folders in the data folder, since /tmp is often memory."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings


@contextmanager
def scratch_folder(name: str) -> Iterator[Path]:
    """The caller holds a lock for this name, so whatever is already there was left by a crash."""
    shutil.rmtree(folder := settings.HOME / f"scratch-{name}", ignore_errors=True)
    folder.mkdir(mode=0o700)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def remove_scratch_folders() -> None:
    """The caller holds the locks of them all."""
    for folder in settings.HOME.glob("scratch-*"):
        shutil.rmtree(folder, ignore_errors=True)
