"""Using the machine well in a build. The BLAS library is held to one thread, so the work is divided here instead."""

import ctypes
import mmap
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

import numpy as np

from similarity.engine.arrays import Array

Result = TypeVar("Result")

# NumPy and SciPy let go of the interpreter while they multiply. Beyond four threads, memory is the limit.
THREADS = min(os.cpu_count() or 1, 4)
# With more films than this, a build saves memory before it saves time.
MANY_FILMS = 300_000
ROWS_AT_ONCE = 4096


def spans(count: int, size: int = ROWS_AT_ONCE) -> list[slice]:
    """Divide `count` rows or columns."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def in_parallel(work: Callable[[slice], Result], parts: Iterable[slice]) -> list[Result]:
    parts = list(parts)
    if len(parts) < 2:
        return [work(part) for part in parts]
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(work, parts))


def return_free_memory(arrays: Iterable[Array] = ()) -> None:
    """Give the system what this process has freed, and the pages that it has read of the arrays' files, if any."""
    for owner in arrays:
        while isinstance(owner.base, np.ndarray):
            owner = owner.base
        if isinstance(owner.base, mmap.mmap) and not owner.flags.writeable:
            owner.base.madvise(mmap.MADV_DONTNEED)
    # glibc keeps freed memory for later, though the next large array cannot use it. Other libraries lack this call.
    with suppress(AttributeError):
        ctypes.CDLL(None).malloc_trim(0)
