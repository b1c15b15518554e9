"""The vectors of a large catalogue's people, with an index of them. Shapes: p people, k dimensions.

Only people with several films are kept. The vector of somebody with one film is that film's, and too short to be the
nearest to anything. Each number takes one byte, which changes a similarity by about 0.001.
"""

import numpy as np

from similarity.engine.arrays import Array, Arrays, prefixed, section
from similarity.engine.cells import Cells, build_cells
from similarity.engine.cores import spans
from similarity.engine.linear import F32, TINY
from similarity.engine.sparse_vectors import SparseVector

LARGEST_BYTE = 127


def build_careers(people: Array, vectors: Array, everyone: int) -> Arrays:
    """`vectors` has a row for each of `people`, who are some of the p = `everyone`."""
    scales = np.maximum(vectors.max(axis=1), -vectors.min(axis=1)) / F32(LARGEST_BYTE) + F32(TINY)
    rows = np.full(everyone, -1, np.int32)
    rows[people] = np.arange(len(people))
    as_bytes = np.empty(vectors.shape, np.int8)
    for span in spans(len(vectors)):
        as_bytes[span] = np.rint(vectors[span] / scales[span, None])
    return {
        "people": people.astype(np.int32),
        "rows": rows,
        "bytes": as_bytes,
        "scales": scales,
        **prefixed("cells.", build_cells(vectors, np.einsum("ij,ij->i", vectors, vectors))),
    }


class Careers:
    """Reads what `build_careers` wrote."""

    def __init__(self, arrays: Arrays) -> None:
        self._people, self._rows = arrays["people"], arrays["rows"]
        self._bytes, self._scales = arrays["bytes"], arrays["scales"]
        self._cells = Cells(section("cells.", arrays))

    def likeness(self, people: Array, centre: Array, otherwise: Array) -> Array:
        """The dot product of each person's vector with `centre`, or `otherwise` for those who are not kept."""
        rows = self._rows[people]
        kept = (rows >= 0).nonzero()[0]
        likeness = otherwise.copy()
        likeness[kept] = self._products(rows[kept], centre)
        return likeness

    def near(self, centre: Array, count: int) -> SparseVector:
        """(p,) that dot product for about `count` people, among whom are most of those for whom it is highest."""
        rows = np.sort(self._cells.members(self._cells.centres @ centre, count))
        return SparseVector(self._people[rows], self._products(rows, centre), len(self._rows))

    def _products(self, rows: Array, centre: Array) -> Array:
        return (self._bytes.take(rows, axis=0).astype(F32) @ centre) * self._scales[rows]
