"""The leading singular vectors of a large matrix, by block iteration in float32. Shapes: n rows, k vectors.

The (n, k) basis is changed in place, a few columns or rows at a time, so that no second array of its size is needed.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import cycle, islice

import numpy as np
from scipy.sparse import csr_array, hstack

from similarity.engine.arrays import Array
from similarity.engine.cores import MANY_FILMS, THREADS, in_parallel, spans
from similarity.engine.linear import F32, column_counts

Block = csr_array | Array

# A step that subtracts this share of the k-th eigenvalue removes the unwanted directions that lie near that share.
# On a flat spectrum, these halve the number of steps.
SHIFTS = (1.0, 0.5, 0.8, 0.3)
# With many films, all threads together multiply this many columns at once.
FEW_COLUMNS = 32


class Gram:
    """Blocks side by side, times their own transpose. That (n, n) matrix is never formed. One block must be sparse."""

    def __init__(self, blocks: Iterable[Block]) -> None:
        shared, diagonals, self._dense = [], [], []
        for block in blocks:
            if isinstance(block, csr_array):
                # Most people and words belong to one film only. Such a column adds to the diagonal and to nothing else.
                is_shared = column_counts(block) > 1
                squares = csr_array((block.data**2, block.indices, block.indptr), block.shape)
                diagonals.append(squares @ (~is_shared).astype(F32))
                shared.append(_narrow(block[:, np.flatnonzero(is_shared)]))
            else:
                self._dense.append(block)
        self._diagonal = np.asarray(np.sum(diagonals, axis=0), F32)
        self._sparse = hstack(shared, format="csr", dtype=F32)
        self.rows = len(self._diagonal)

    def is_zero(self) -> bool:
        return not any(values.any() for values in (self._diagonal, self._sparse.data, *self._dense))

    def multiply(self, basis: Array, shift: float = 0) -> None:
        """Replace the basis by this matrix times it, less `shift` times it."""
        diagonal = (self._diagonal - F32(shift))[:, None]

        def multiply_columns(span: slice) -> None:
            columns = basis[:, span].copy()
            product = self._sparse @ (self._sparse.T @ columns)
            for block in self._dense:
                mixed = block.T @ columns
                for rows in spans(self.rows):
                    product[rows] += block[rows] @ mixed
            columns *= diagonal
            np.add(product, columns, out=basis[:, span])

        # Wider parts are faster, and each thread holds several arrays of its part's size.
        at_once = FEW_COLUMNS if self.rows > MANY_FILMS else basis.shape[1]
        in_parallel(multiply_columns, spans(basis.shape[1], math.ceil(at_once / THREADS)))


def noise(rows: int, k: int) -> Array:
    """A basis to start from, which is the same every time."""
    basis = np.random.default_rng(0).random((rows, k), dtype=F32)
    basis -= F32(0.5)
    return basis


def shifts_from_noise(steps: int) -> list[float]:
    """The first two steps find the k-th eigenvalue. The last clears the noise from rows that have few entries."""
    return [0.0, 0.0, *islice(cycle(SHIFTS), steps - 3), 0.0] if steps > 3 else [0.0] * steps


def iterate(gram: Gram, basis: Array, shifts: Sequence[float], lowest: float = 0) -> Array:
    """Take a step for each shift, and return the (k,) eigenvalues, the lowest first. `lowest` is a guess at that."""
    values = np.zeros(basis.shape[1])
    for share in shifts:
        gram.multiply(basis, share * lowest)
        values = _orthonormalise(basis) + share * lowest
        lowest = values[0]
    return values


def _orthonormalise(basis: Array) -> Array:
    """Replace the columns by their left singular vectors, and return their singular values."""
    parts = spans(len(basis), max(len(basis) // 64, 2048))
    products = in_parallel(lambda span: basis[span].T @ basis[span], parts)
    squares, rotation = np.linalg.eigh(np.sum(products, axis=0, dtype=np.float64))
    # Below a millionth of the largest, float32 holds only noise.
    values = np.sqrt(np.maximum(squares, squares[-1] * 1e-6))
    rotation = (rotation / values).astype(F32)
    in_parallel(lambda span: np.copyto(basis[span], basis[span] @ rotation), parts)
    return values


def _narrow(matrix: csr_array) -> csr_array:
    """The matrix in 32 bits, which halves what each product reads."""
    index = np.int32 if matrix.nnz < 2**31 else np.int64
    indices, starts = matrix.indices.astype(index, copy=False), matrix.indptr.astype(index, copy=False)
    return csr_array((matrix.data.astype(F32, copy=False), indices, starts), matrix.shape)
