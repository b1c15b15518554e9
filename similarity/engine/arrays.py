"""Sparse matrices and text as plain named arrays, which can be stored and memory-mapped."""

import zlib
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Array = NDArray[Any]
Arrays = dict[str, Array]


def pack_sparse(name: str, matrix: csr_array) -> Arrays:
    index = np.int32 if max(matrix.nnz, *matrix.shape) < 2**31 else np.int64
    return {
        f"{name}.data": matrix.data.astype(np.float32, copy=False),
        f"{name}.indices": matrix.indices.astype(index, copy=False),
        f"{name}.indptr": matrix.indptr.astype(index, copy=False),
        f"{name}.shape": np.array(matrix.shape),
    }


def unpack_sparse(name: str, arrays: Mapping[str, Array]) -> csr_array:
    rows, columns = arrays[f"{name}.shape"].tolist()
    return csr_array((arrays[f"{name}.data"], arrays[f"{name}.indices"], arrays[f"{name}.indptr"]), (rows, columns))


def pack_strings(name: str, strings: Iterable[str]) -> Arrays:
    texts = list(strings)
    joined = "".join(texts)
    encoded = joined.encode()
    data, starts = np.frombuffer(encoded, np.uint8), np.zeros(len(texts) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)), out=starts[1:])
    if len(encoded) > len(joined):
        # From characters to bytes. In UTF-8, the later bytes of a character start with the bits 10.
        later_bytes = np.flatnonzero(data >> 6 == 2)
        starts += np.searchsorted(later_bytes - np.arange(len(later_bytes)), starts, side="right")
    return {f"{name}.bytes": data, f"{name}.starts": starts}


def index_strings(name: str, strings: Iterable[str]) -> Arrays:
    """Beside the arrays of `pack_strings`, these let `Strings.find` go straight to a string."""
    checksums = np.fromiter((zlib.crc32(string.encode()) for string in strings), np.uint32)
    order = np.argsort(checksums).astype(np.int32)
    return {f"{name}.checksums": checksums[order], f"{name}.order": order}


class Strings:
    """Reads what `pack_strings` wrote."""

    def __init__(self, name: str, arrays: Mapping[str, Array]) -> None:
        self._bytes, self._starts = arrays[f"{name}.bytes"], arrays[f"{name}.starts"]
        self._index = (arrays[f"{name}.checksums"], arrays[f"{name}.order"]) if f"{name}.order" in arrays else None
        # Reading one element through these takes a third of the time.
        self._bytes_view, self._starts_view = self._bytes.data, self._starts.data

    def __len__(self) -> int:
        return len(self._starts) - 1

    def find(self, string: str) -> Array:
        """The positions of the string."""
        if self._index:
            (checksums, order), checksum = self._index, np.uint32(zlib.crc32(string.encode()))
            alike = order[checksums.searchsorted(checksum) : checksums.searchsorted(checksum, side="right")]
            return np.array(sorted(at for at in alike.tolist() if self[at] == string), np.intp)
        wanted = np.frombuffer(string.encode(), np.uint8)
        found = np.flatnonzero(np.diff(self._starts) == len(wanted))
        for offset, byte in enumerate(wanted):
            found = found[self._bytes[self._starts[found] + offset] == byte]
        return found

    def __iter__(self) -> Iterator[str]:
        data = self._bytes.tobytes()
        return (data[start:end].decode() for start, end in pairwise(self._starts.tolist()))

    def __getitem__(self, at: int) -> str:
        return str(self._bytes_view[self._starts_view[at] : self._starts_view[at + 1]], "utf-8")


def prefixed(prefix: str, arrays: Arrays) -> Arrays:
    return {prefix + name: array for name, array in arrays.items()}


def section(prefix: str, arrays: Arrays) -> Arrays:
    """The reverse of `prefixed`."""
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}


def locate(keys: Array, wanted: Iterable[int]) -> Array:
    """Where the wanted values stand in the sorted `keys`, in the order given. One that is absent is left out."""
    values = wanted if isinstance(wanted, np.ndarray) else np.fromiter(wanted, np.int64)
    found = np.searchsorted(keys, values)
    inside = found < len(keys)
    return found[inside][keys[found[inside]] == values[inside]]


def best_first(scores: Array, n: int) -> Array:
    """Positions of the n highest scores. -inf means "cannot score" and is left out; ties go to the lower position."""
    cut = np.partition(scores, -n)[-n] if 0 < n < len(scores) else -np.inf
    chosen = np.flatnonzero(scores >= cut if cut > -np.inf else scores > cut)
    return chosen[np.argsort(-scores[chosen], kind="stable")[:n]]


def best_places(scores: Array, n: int) -> Array:
    """Like `best_first`, but in the order of position, which is faster."""
    if n >= len(scores):
        return (scores > -np.inf).nonzero()[0]
    cut = np.partition(scores, -n)[-n]
    chosen = scores > cut
    if cut > -np.inf:
        chosen[(scores == cut).nonzero()[0][: n - np.count_nonzero(chosen)]] = True
    return chosen.nonzero()[0]
