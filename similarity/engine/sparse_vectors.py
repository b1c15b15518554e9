"""Vectors that are nearly all zeros. Their operations cost as much as their entries, whatever their length."""

import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from similarity.engine.arrays import Array, best_places
from similarity.engine.linear import F32, entries, row, row_sizes

# Once one place in this many has an entry, working on the whole vector is faster than sorting the entries.
DENSE = 8
# From this many entries on, SciPy's indexing earns back what it costs to start.
MANY_ENTRIES = 4000
# Clearing this many numbers takes as long as renumbering one entry.
COLUMNS_PER_ENTRY = 40


class _Scratch(threading.local):
    """A thread's array of zeros. Whoever writes in it clears those places again, which is cheaper than a new array."""

    def __init__(self) -> None:
        self._zeros = np.zeros(0, F32)

    def zeros(self, size: int) -> Array:
        if len(self._zeros) < size:
            self._zeros = np.zeros(size, F32)
        return self._zeros[:size]


_scratch = _Scratch()


class SparseVector(NamedTuple):
    # Distinct, in rising order.
    indices: Array
    values: Array
    size: int

    @classmethod
    def empty(cls, size: int) -> "SparseVector":
        return cls(np.zeros(0, np.intp), np.zeros(0, F32), size)

    @classmethod
    def of(cls, dense: Array) -> "SparseVector":
        indices = (dense != 0).nonzero()[0]
        return cls(indices, dense[indices].astype(F32, copy=False), len(dense))

    @classmethod
    def summed(cls, indices: Array, values: Array, size: int) -> "SparseVector":
        """The indices may come in any order. The values of equal ones are added."""
        if len(indices) * DENSE > size:
            return cls.of(np.bincount(indices, values, size))
        places, dense = distinct_numbers(indices), _scratch.zeros(size)
        try:
            np.add.at(dense, indices, values.astype(F32, copy=False))
            return cls(places, dense[places], size)
        finally:
            dense[places] = 0

    @classmethod
    def total(cls, vectors: Sequence["SparseVector"], size: int) -> "SparseVector":
        if len(vectors) < 2:
            return vectors[0] if vectors else cls.empty(size)
        indices, values, _ = zip(*vectors, strict=True)
        return cls.summed(np.concatenate(indices), np.concatenate(values), size)

    def having(self, values: Array) -> "SparseVector":
        """A vector with these values at the same indices."""
        return SparseVector(self.indices, values.astype(F32, copy=False), self.size)

    def only(self, chosen: Array) -> "SparseVector":
        """The entries that a mask, or their rising places among the entries, selects."""
        return SparseVector(self.indices[chosen], self.values[chosen], self.size)

    def largest(self, count: int) -> "SparseVector":
        return self.only(best_places(self.values, count)) if count < len(self.values) else self

    def dense(self) -> Array:
        dense = np.zeros(self.size, F32)
        dense[self.indices] = self.values
        return dense

    def at(self, wanted: Array) -> Array:
        if not len(self.indices):
            return np.zeros(len(wanted), F32)
        return self._read(lambda dense: dense.take(wanted))

    def times(self, matrix: csr_array) -> Array:
        """Its dot product with each row."""
        return self._read(matrix.__matmul__)

    def _read(self, read: Callable[[Array], Array]) -> Array:
        dense = _scratch.zeros(self.size)
        try:
            dense[self.indices] = self.values
            return read(dense)
        finally:
            dense[self.indices] = 0


def distinct_numbers(numbers: Array) -> Array:
    """Like `np.unique`, which hashes before it sorts and so takes ten times as long."""
    ordered = np.sort(numbers)
    is_new = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_new[1:])
    return ordered[is_new].astype(np.intp, copy=False)


def sum_rows(matrix: csr_array, rows: Array, weights: Array) -> SparseVector:
    """weights @ matrix[rows]."""
    size = matrix.shape[1]
    if len(rows) == 1:
        columns, values = row(matrix, rows.item(0))
        order = columns.argsort()
        return SparseVector(columns[order].astype(np.intp), values[order] * F32(weights.item(0)), size)
    if row_sizes(matrix, rows).sum() > max(MANY_ENTRIES, size / DENSE / 4):
        return SparseVector.of(matrix[rows].T @ weights.astype(F32, copy=False))
    owners, columns, values = entries(matrix, rows)
    return SparseVector.summed(columns, values * weights[owners], size)


def within_budget(matrix: csr_array, weights: SparseVector, budget: float) -> SparseVector:
    """The weights of the rows that give most weight for each entry: up to `budget` entries, and at least one row."""
    sizes = row_sizes(matrix, weights.indices)
    if sizes.sum() <= budget:
        return weights
    order = np.argsort(-weights.values / np.maximum(sizes, 1))
    affordable = max(int(np.searchsorted(sizes[order].cumsum(), budget, side="right")), 1)
    return weights.only(np.sort(order[:affordable]))


def without_empty_columns(matrix: csr_array) -> csr_array:
    """The same rows, with the same dot products between them, with no more than a fixed number of columns an entry."""
    if matrix.nnz * COLUMNS_PER_ENTRY > matrix.shape[1]:
        return matrix
    used, columns = np.unique(matrix.indices, return_inverse=True)
    return csr_array((matrix.data, columns.astype(matrix.indptr.dtype), matrix.indptr), (matrix.shape[0], len(used)))
