"""Sparse matrices and text as plain named arrays, which can be stored and memory-mapped."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Array = NDArray[Any]
Arrays = dict[str, Array]


def pack_sparse(name: str, matrix: csr_array) -> Arrays:
    return {
        f"{name}.data": matrix.data,
        f"{name}.indices": matrix.indices,
        f"{name}.indptr": matrix.indptr,
        f"{name}.shape": np.array(matrix.shape),
    }


def unpack_sparse(name: str, arrays: Mapping[str, Array]) -> csr_array:
    rows, columns = arrays[f"{name}.shape"].tolist()
    return csr_array((arrays[f"{name}.data"], arrays[f"{name}.indices"], arrays[f"{name}.indptr"]), (rows, columns))


def pack_strings(name: str, strings: Iterable[str]) -> Arrays:
    encoded = [string.encode() for string in strings]
    return {
        f"{name}.bytes": np.frombuffer(b"".join(encoded), np.uint8),
        f"{name}.starts": np.cumsum([0, *map(len, encoded)]),
    }


class Strings:
    """Reads what `pack_strings` wrote."""

    def __init__(self, name: str, arrays: Mapping[str, Array]) -> None:
        self._bytes, self._starts = arrays[f"{name}.bytes"], arrays[f"{name}.starts"]

    def __getitem__(self, at: int) -> str:
        return self._bytes[self._starts[at] : self._starts[at + 1]].tobytes().decode()


def row_entries(matrix: csr_array, rows: Array) -> tuple[Array, Array]:
    """For each entry of the given rows, in order: which of `rows` it is in, and its place in `data` and `indices`."""
    starts = matrix.indptr[rows]
    counts = matrix.indptr[rows + 1] - starts
    owners = np.repeat(np.arange(len(rows)), counts)
    return owners, np.arange(len(owners)) + (starts - (np.cumsum(counts) - counts))[owners]


def best_first(scores: Array, n: int) -> Array:
    """Positions of the n highest scores. NaN means "cannot score" and is left out; ties go to the lower position."""
    candidates = np.flatnonzero(~np.isnan(scores))
    if len(candidates) > n:
        values = scores[candidates]
        candidates = candidates[values >= np.partition(values, -n)[-n]]
    return candidates[np.argsort(-scores[candidates], kind="stable")[:n]]
