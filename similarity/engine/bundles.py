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


def bundles(arrays: Arrays) -> Iterator[tuple[str, Array]]:
    """One for each first word of the names."""
    groups: dict[str, Arrays] = defaultdict(dict)
    for name, array in arrays.items():
        groups[name.partition(".")[0]][name] = array
    return ((word, _bundle(group)) for word, group in groups.items())


def unbundle(bundle: Array) -> Arrays:
    """Views into the bundle; nothing is copied."""
    length = int.from_bytes(bundle[:8].tobytes(), "little")
    start = _aligned(8 + length)
    index, plain = json.loads(bundle[8 : 8 + length].tobytes()), np.asarray(bundle)[start:]
    return {
        name: plain[offset : offset + math.prod(shape) * np.dtype(dtype).itemsize].view(dtype).reshape(shape)
        for name, (dtype, shape, offset) in index.items()
    }


def _bundle(arrays: Arrays) -> Array:
    index, size = {}, 0
    for name, array in arrays.items():
        index[name] = array.dtype.str, array.shape, size
        size = _aligned(size + array.nbytes)
    text = json.dumps(index).encode()
    bundle = np.zeros(_aligned(8 + len(text)) + size, np.uint8)
    bundle[: 8 + len(text)] = np.frombuffer(len(text).to_bytes(8, "little") + text, np.uint8)
    for name, view in unbundle(bundle).items():
        view[...] = arrays[name]
    return bundle


def _aligned(size: int) -> int:
    return -(-size // ALIGNMENT) * ALIGNMENT
