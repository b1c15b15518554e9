"""This machine's copies of the stored spaces: a folder for each, with one file for each bundle of arrays."""

import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, Literal, NamedTuple
from uuid import UUID

import numpy as np
from django.conf import settings
from filelock import FileLock, Timeout

from recex.db.reading import reading
from similarity.engine.arrays import Arrays
from similarity.engine.bundles import unbundle
from similarity.models import StoredSpace


class Stamp(NamedTuple):
    inode: int
    size: int
    changed_at: int


class Damaged(Exception):
    """A file of the space is missing, or does not have the checksum that the build recorded."""

    def __init__(self, token: UUID) -> None:
        super().__init__(f"The space {token.hex} is damaged.")
        self.token = token


class Copy(NamedTuple):
    token: UUID
    # Views into the mapped files.
    arrays: Arrays
    stamps: dict[Path, Stamp]

    def is_untouched(self) -> bool:
        """Whether the files are as they were when they were checked. A mapping shows any later change at once."""
        try:
            return all(_stamp(path) == stamp for path, stamp in self.stamps.items())
        except OSError:
            return False

    def is_intact(self) -> bool:
        """Like `is_untouched`, but a file may have been deleted or replaced, which does a mapping no harm."""
        for path, stamp in self.stamps.items():
            with suppress(FileNotFoundError):
                if (now := _stamp(path)).inode == stamp.inode and now != stamp:
                    return False
        return True

    def private_arrays(self) -> Arrays:
        """The arrays mapped again, such that what is written to them stays in this mapping."""
        try:
            return _map(self.stamps, "c")
        except OSError:
            # The copy has just been pruned, and its first mapping is all that is left of it.
            return {name: array.copy() for name, array in self.arrays.items()}


def checksum(data: bytearray | memoryview, so_far: int = 0) -> int:
    return zlib.crc32(data, so_far)


def open_copy(stored: StoredSpace) -> Copy:
    """Raises `Damaged`."""
    arrays: Arrays = {}
    stamps = {}
    for name, expected in stored.checksums.items():
        path = _folder() / stored.token.hex / name
        try:
            stamps[path] = _stamp(path)
            bundle = np.memmap(path, np.uint8, "r")
        except (OSError, ValueError) as error:
            raise Damaged(stored.token) from error
        if checksum(bundle.data) != expected:
            raise Damaged(stored.token)
        arrays |= unbundle(bundle)
    return Copy(stored.token, arrays, stamps)


def locked() -> FileLock:
    """Whoever fetches or prunes a copy holds this."""
    return FileLock(settings.HOME / "locks" / "spaces", poll_interval=0.01)


def new_file(token: UUID, name: str) -> BinaryIO:
    """Open a file of a space that is being built. Its row in the database keeps it from being pruned."""
    _folder().mkdir(mode=0o700, exist_ok=True)
    (_folder() / token.hex).mkdir(exist_ok=True)
    return (_folder() / token.hex / name).open("wb")


def mapped(token: UUID, names: Iterable[str]) -> Arrays:
    """The arrays of bundles that this process has just written."""
    return _map((_folder() / token.hex / name for name in names), "r")


@contextmanager
def new_copy(token: UUID) -> Iterator[Path]:
    """Yield a folder to fill, which then becomes this machine's copy."""
    _folder().mkdir(mode=0o700, exist_ok=True)
    shutil.rmtree(_folder() / token.hex, ignore_errors=True)
    with TemporaryDirectory(dir=_folder()) as scratch:
        draft = Path(scratch, "draft")
        draft.mkdir()
        yield draft
        draft.rename(_folder() / token.hex)


def prune() -> None:
    """Delete the copies of spaces that are gone. A process keeps the files that it has mapped."""
    if reading.get():
        return  # A consistent read would not see the newest spaces.
    # The folders are listed first, so that one which a build makes meanwhile is not taken for an old one.
    folders = list(_folder().glob("*"))
    wanted = {token.hex for token in StoredSpace.objects.values_list("token", flat=True)}
    for old in folders:
        if old.name not in wanted:
            shutil.rmtree(old, ignore_errors=True)


def try_pruning() -> bool:
    """Prune, unless another process is at work on the copies. Return whether it was done."""
    with suppress(Timeout), locked().acquire(blocking=False):
        prune()
        return True
    return False


def _map(paths: Iterable[Path], mode: Literal["r", "c"]) -> Arrays:
    return {name: array for path in paths for name, array in unbundle(np.memmap(path, np.uint8, mode)).items()}


def _folder() -> Path:
    return Path(settings.HOME, "spaces")


def _stamp(path: Path) -> Stamp:
    status = path.stat()
    return Stamp(status.st_ino, status.st_size, status.st_mtime_ns)
