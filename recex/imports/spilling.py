"""Collections that move to disk as they grow, so that an import's memory does not hold all its rows.

What comes back from disk is a copy. The files have no names, so they go with their process, however it ends.
"""

import pickle
import weakref
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from tempfile import SpooledTemporaryFile
from typing import Any, Generic, TypeVar

import numpy as np
from django.conf import settings

T = TypeVar("T")

# The items that are held in memory, and written to disk together.
BATCH = 1000
BYTES_IN_MEMORY = 2 * 1024**2

_to_close: ContextVar[ExitStack | None] = ContextVar("to_close", default=None)


@contextmanager
def freed_afterwards() -> Iterator[None]:
    """The collections that are made in this block give their disk space back when it ends, and cannot be read again.

    An exception would otherwise keep them, and a disk that they have filled could not even record the failure.
    """
    with ExitStack() as stack:
        stack.callback(_to_close.reset, _to_close.set(stack))
        yield


def _discard(file: "SpooledTemporaryFile[bytes]") -> None:
    # Closing first writes what is left in the buffer, which fails on a full disk. The file is closed even so.
    with suppress(OSError):
        file.close()


class SpillFile:
    """Values that can be read back by their position."""

    def __init__(self) -> None:
        # It lies in the data folder, since /tmp is often memory.
        self._file = SpooledTemporaryFile(BYTES_IN_MEMORY, dir=str(settings.HOME))  # noqa: SIM115
        self._size = 0
        close = weakref.finalize(self, _discard, self._file)
        if stack := _to_close.get():
            stack.callback(close)

    def write(self, value: object) -> int:
        position = self._file.seek(self._size)
        self._size += self._file.write(pickle.dumps(value, pickle.HIGHEST_PROTOCOL))
        return position

    def read(self, position: int) -> Any:
        self._file.seek(position)
        return pickle.load(self._file)


class SpilledList(Generic[T]):
    """Items that are added one by one, and then read in order any number of times."""

    def __init__(self, items: Iterable[T] = ()) -> None:
        self._file = SpillFile()
        self._positions: list[int] = []
        self._newest: list[T] = []
        self._written = 0
        self.extend(items)

    def __len__(self) -> int:
        return self._written + len(self._newest)

    def __iter__(self) -> Iterator[T]:
        for position in self._positions:
            yield from self._file.read(position)
        yield from self._newest

    def append(self, item: T) -> None:
        self._newest.append(item)
        if len(self._newest) >= BATCH:
            self._positions.append(self._file.write(self._newest))
            self._written += len(self._newest)
            self._newest = []

    def extend(self, items: Iterable[T]) -> None:
        for item in items:
            self.append(item)


class SpilledArrays:
    """Rows that are added and read as arrays. Its length is their number of rows."""

    def __init__(self) -> None:
        self._file = SpillFile()
        self._positions: list[int] = []
        self._rows = 0

    def __len__(self) -> int:
        return self._rows

    def __iter__(self) -> Iterator[np.ndarray]:
        return map(self._file.read, self._positions)

    def append(self, rows: np.ndarray) -> None:
        if len(rows):
            self._positions.append(self._file.write(rows))
            self._rows += len(rows)


class SpilledDict(Generic[T]):
    """Values by number, in the order of their arrival. A value may be changed in place until the next `spill`."""

    def __init__(self) -> None:
        self._file = SpillFile()
        self._positions: dict[int, int] = {}
        self._in_memory: dict[int, T] = {}

    def __len__(self) -> int:
        return len(self._positions)

    def __contains__(self, key: object) -> bool:
        return key in self._positions

    def __getitem__(self, key: int) -> T:
        if key not in self._in_memory:
            self._in_memory[key] = self._file.read(self._positions[key])
        return self._in_memory[key]

    def __setitem__(self, key: int, value: T) -> None:
        self._in_memory[key] = value
        self._positions.setdefault(key, 0)

    def items(self) -> Iterator[tuple[int, T]]:
        """For reading only."""
        for key, position in self._positions.items():
            yield key, self._in_memory[key] if key in self._in_memory else self._file.read(position)

    def spill(self) -> None:
        for key, value in self._in_memory.items():
            self._positions[key] = self._file.write(value)
        self._in_memory = {}
