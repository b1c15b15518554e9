"""Small operations on sparse matrices and vectors, in float32.

Those that take rows read the index arrays directly: for a few short rows, SciPy's indexing costs more than the work.
"""

import math
from typing import Any

import numpy as np
from scipy.sparse import coo_array, csr_array

from similarity.engine.arrays import Array

F32 = np.float32
TINY = 1e-12
PAIRS_AT_ONCE, ROWS_AT_ONCE = 1000, 400


def scaled(matrix: csr_array, rows: Array | None = None, columns: Array | None = None) -> csr_array:
    data = matrix.data.astype(F32)
    if rows is not None:
        data *= np.repeat(rows.astype(F32), np.diff(matrix.indptr))
    if columns is not None:
        data *= columns.astype(F32)[matrix.indices]
    return csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def squares(matrix: csr_array, axis: int) -> Array:
    return np.asarray(matrix.power(2).sum(axis=1) if axis else matrix.power(2).sum(axis=0))


def unit_rows(matrix: csr_array) -> csr_array:
    return scaled(matrix, rows=(squares(matrix, axis=1) + TINY) ** -0.5)


def unit(vectors: Array) -> Array:
    """Scale along the last axis to length 1; zero stays zero."""
    if vectors.ndim == 1 and vectors.dtype == F32:
        return vectors / math.sqrt(float(vectors @ vectors) + TINY)
    return vectors / np.sqrt(np.einsum("...i,...i", vectors, vectors) + F32(TINY))[..., None]


def row_counts(matrix: csr_array) -> Array:
    return np.diff(matrix.indptr)


def column_counts(matrix: csr_array) -> Array:
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def has_row(matrix: csr_array) -> Array:
    """1 for each row that has an entry, else 0."""
    return (row_counts(matrix) > 0).astype(F32)


def rarity(matrix: csr_array) -> Array:
    """Each column's inverse document frequency."""
    return np.log((matrix.shape[0] + 1) / np.maximum(column_counts(matrix), 1))


def tf_idf(matrix: csr_array) -> csr_array:
    return unit_rows(scaled(matrix, columns=rarity(matrix)))


def levelled(matrix: csr_array, length: float, padding: float) -> csr_array:
    """Scale each column to nearly `length`. One whose squares add up to less than `padding` stays shorter."""
    return scaled(matrix, columns=length * (squares(matrix, axis=0) + padding) ** -0.5)


def row(matrix: csr_array, index: int, values: Array | None = None) -> tuple[Array, Array]:
    """One row's columns and values. `values`, with one element for each entry, stands in for the matrix's own."""
    span = slice(matrix.indptr.item(index), matrix.indptr.item(index + 1))
    return matrix.indices[span], (matrix.data if values is None else values)[span]


def row_sizes(matrix: csr_array, rows: Array) -> Array:
    """`row_counts` of these rows alone."""
    return matrix.indptr[rows + 1] - matrix.indptr[rows]


def ranges(starts: Array, sizes: Array) -> Array:
    """The numbers of several ranges, one after another. Starts of 10 and 3 with sizes of 2 and 1 give 10, 11, 3."""
    shifts = (starts - sizes.cumsum() + sizes).repeat(sizes)
    return shifts + np.arange(len(shifts))


def entries(matrix: csr_array, rows: Array) -> tuple[Array, Array, Array]:
    """For each entry of the given rows, in order: which of `rows` it is in, its column and its value."""
    if len(rows) == 1:
        columns, values = row(matrix, rows.item(0))
        return np.zeros(len(columns), np.intp), columns, values
    starts = matrix.indptr[rows]
    sizes = matrix.indptr[rows + 1] - starts
    at = ranges(starts, sizes)
    return np.arange(len(rows)).repeat(sizes), matrix.indices.take(at), matrix.data.take(at)


def mix_rows(matrix: csr_array, rows: Array, weights: Array) -> Array:
    """weights @ matrix[rows], dense, in the type of `weights`."""
    owners, columns, values = entries(matrix, rows)
    return np.bincount(columns, values * weights[owners], matrix.shape[1]).astype(weights.dtype)


def paired_products(matrix: csr_array | Array, rows: Array, others: Array) -> Array:
    """The dot product of each of `rows` with the one of `others` at its index."""
    if isinstance(matrix, csr_array):
        return np.asarray(matrix[rows].multiply(matrix[others]).sum(axis=1))
    return dense_products(matrix, rows, matrix, others)


def dense_products(left: Array, rows: Array, right: Array, others: Array) -> Array:
    """Each left[rows[i]] @ right[others[i]]. It goes a few at a time, so that the copies stay in the cache."""
    products = np.zeros(len(rows), F32)
    for start in range(0, len(rows), PAIRS_AT_ONCE):
        span = slice(start, start + PAIRS_AT_ONCE)
        products[span] = np.einsum("ij,ij->i", left[rows[span]], right[others[span]])
    return products


def row_products(matrix: Array, rows: Array, vector: Array) -> Array:
    """matrix[rows] @ vector, likewise a few at a time."""
    starts = range(0, max(len(rows), 1), ROWS_AT_ONCE)
    return np.concatenate([matrix.take(rows[start : start + ROWS_AT_ONCE], axis=0) @ vector for start in starts])


def strongest_rows(matrix: csr_array, rows: Array, weights: Array) -> dict[int, int]:
    """For each column in which any of `rows` has an entry, the row whose weighted entry there is the largest."""
    owners, columns, values = entries(matrix, rows)
    weakest_first = np.argsort(values * weights[owners], kind="stable")
    return dict(zip(columns[weakest_first].tolist(), rows[owners[weakest_first]].tolist(), strict=True))


class Rows:
    """A matrix's rows as lists. Reasons read hundreds of short rows, for which NumPy costs more than the work."""

    def __init__(self, matrix: csr_array, values: Array | None = None) -> None:
        """`values`, with one element for each entry, stands in for the matrix's own."""
        self._starts, self._columns = matrix.indptr.data, matrix.indices.data
        self._values = (matrix.data if values is None else values).data

    def size(self, index: int) -> int:
        return self._starts[index + 1] - self._starts[index]

    def columns(self, index: int) -> list[int]:
        return self._columns[self._starts[index] : self._starts[index + 1]].tolist()

    def values(self, index: int) -> list[Any]:
        return self._values[self._starts[index] : self._starts[index + 1]].tolist()

    def largest_first(self, index: int) -> list[int]:
        """The columns, by their values. Equal ones keep their order."""
        columns = self.columns(index)
        if len(columns) < 2:
            return columns
        values = dict(zip(columns, self.values(index), strict=True))
        return sorted(columns, key=values.__getitem__, reverse=True)


class DistinctRows:
    """A matrix of which many rows are equal, such as that of films' genres. Row f is `rows[which[f]]`."""

    def __init__(self, matrix: csr_array) -> None:
        # Two different rows have the same product with random numbers about once in 10**15 times.
        fingerprints = matrix @ np.random.default_rng(0).random(matrix.shape[1])
        values, self.counts = np.unique(fingerprints, return_counts=True)
        self.which = values.searchsorted(fingerprints)
        examples = np.zeros(len(values), np.intp)
        examples[self.which] = np.arange(len(self.which))
        self.rows = matrix[examples]


class Flat:
    """A matrix as a list of entries, which multiplies a vector faster when its rows are very short."""

    def __init__(self, matrix: csr_array) -> None:
        self._entries: coo_array = matrix.tocoo(copy=False)

    def __matmul__(self, vector: Array) -> Array:
        return np.atleast_1d(self._entries @ vector)  # SciPy gives a scalar for a matrix of one row.
