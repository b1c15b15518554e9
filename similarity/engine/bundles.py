"""Many named arrays as one array of bytes, since a hundred small files and rows cost more than their contents.

A bundle is the length of its index (8 bytes), the index as JSON, and the arrays, each at a multiple of `ALIGNMENT`.
"""

import json
import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from similarity.engine.arrays import Array, Arrays

ALIGNMENT = 64


def bundle_name(array_name: str) -> str:
    return array_name.partition(".")[0]


def bundles(arrays: Arrays) -> dict[str, Arrays]:
    """The arrays by the first word of their names."""
    groups: dict[str, Arrays] = defaultdict(dict)
    for name, array in arrays.items():
        groups[bundle_name(name)][name] = array
    return groups


def pieces(arrays: Arrays, size: int) -> Iterator[bytearray]:
    """The bundle of these arrays, `size` bytes at a time, so that it is never in memory whole."""
    piece = bytearray()
    for part in _parts(arrays):
        while len(part):
            room = size - len(piece)
            piece += part[:room]
            part = part[room:]
            if len(piece) == size:
                yield piece
                piece = bytearray()
    if piece:
        yield piece


def unbundle(bundle: Array) -> Arrays:
    """Views into the bundle; nothing is copied."""
    length = int.from_bytes(bundle[:8].tobytes(), "little")
    start = _aligned(8 + length)
    index, plain = json.loads(bundle[8 : 8 + length].tobytes()), np.asarray(bundle)[start:]
    return {
        name: plain[offset : offset + math.prod(shape) * np.dtype(dtype).itemsize].view(dtype).reshape(shape)
        for name, (dtype, shape, offset) in index.items()
    }


def _parts(arrays: Arrays) -> Iterator[memoryview]:
    index, size = {}, 0
    for name, array in arrays.items():
        index[name] = array.dtype.str, array.shape, size
        size = _aligned(size + array.nbytes)
    text = json.dumps(index).encode()
    for array in (np.frombuffer(len(text).to_bytes(8, "little") + text, np.uint8), *arrays.values()):
        yield array.ravel().view(np.uint8).data
        yield memoryview(bytes(_aligned(array.nbytes) - array.nbytes))


def _aligned(size: int) -> int:
    return -(-size // ALIGNMENT) * ALIGNMENT
