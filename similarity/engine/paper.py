"""The similarity model of Efron and Geisler (2001): films are the rows of T_k Σ_k, where A = T Σ D'."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import svds

from similarity.engine.arrays import Array
from similarity.engine.links import Links
from similarity.engine.subspace import SHIFTS, Gram, iterate, noise

DENSE_UP_TO = 300
# Lanczos solvers keep hundreds of vectors, which for a million films take gigabytes.
LANCZOS_UP_TO = 200_000
# Block iteration carries this many more vectors than are wanted, until no value moves by this share in a round.
SPARE_VECTORS, SETTLED, MOST_ROUNDS = 14, 5e-4, 12
# A vector this much shorter than the longest is rounding noise, and its direction means nothing.
NOISE = 1e-10


@dataclass(frozen=True)
class PaperConfig:
    """The cells of A for a close link, a creative link and the diagonal, and the number of dimensions kept."""

    close: float = 2
    creative: float = 1
    diagonal: float = 5
    k: int = 50

    def __post_init__(self) -> None:
        if not (self.close > 0 and self.creative > 0 and self.diagonal >= 0 and self.k >= 1):
            raise ValueError("The link values and k must be positive, and the diagonal must not be negative.")


def film_vectors(links: Links, films: int, config: PaperConfig, dtype: type = np.float64) -> Array:
    """T_k Σ_k: films × at most k, strongest dimension first. An unlinked film's row is zero.

    A is block diagonal, with one block for each group of connected films, so each block is solved apart. That makes
    the zeros exact, and finds the singular values that equal blocks repeat, which a Lanczos solver would miss.
    """
    if not len(links.source):
        return np.zeros((films, 0))
    linked = links.matrix(films, config.close, config.creative)
    matrix = csr_array(linked + config.diagonal * eye_array(films))
    _, groups = connected_components(linked, connection="weak")
    sizes = np.bincount(groups)
    members = np.argsort(groups, kind="stable")
    starts = np.cumsum(sizes) - sizes
    # No singular value of a block exceeds the root of its largest row sum times its largest column sum.
    rows, columns = (np.maximum.reduceat(matrix.sum(axis=axis)[members], starts) for axis in (1, 0))
    bounds = np.sqrt(rows * columns)
    # Each unlinked film is a block too, whose one singular value takes a place among the k but places no film.
    kept = [(float(config.diagonal), members[:0], np.zeros(0))] * min(config.k, int((sizes == 1).sum()))
    for group in np.argsort(-bounds, kind="stable"):
        if len(kept) == config.k and bounds[group] <= kept[-1][0]:
            break
        if sizes[group] > 1:
            block = members[starts[group] : starts[group] + sizes[group]]
            left, values = _largest_singular(matrix[block][:, block], config.k)
            kept += [(float(value), block, left[:, at]) for at, value in enumerate(values)]
            kept = sorted(kept, key=lambda dimension: -dimension[0])[: config.k]
    vectors: Array = np.zeros((len(kept), films), dtype)
    for vector, (value, block, column) in zip(vectors, kept, strict=True):
        vector[block] = value * column
    return vectors.T


def unit_vectors(vectors: Array) -> Array:
    """Rows scaled to length 1, in float32. A row that is zero or mere noise becomes zero: that film has no place."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64))
    placed = lengths > NOISE * lengths.max(initial=0)
    scale = np.divide(1, lengths, out=np.zeros_like(lengths), where=placed)
    return np.multiply(vectors, scale[:, None], out=np.empty(vectors.shape, np.float32))


def cosines(units: Array, placed: Array, seeds: Array) -> Array:
    """Each film's cosine with the mean of the seeds' unit vectors; -inf where either has no place."""
    mean = units[seeds].sum(axis=0)
    length = np.linalg.norm(mean)
    if length < 1e-6:
        return np.full(len(units), -np.inf, np.float32)
    return np.where(placed, units @ (mean / length), np.float32(-np.inf))


def _largest_singular(block: csr_array, k: int) -> tuple[Array, Array]:
    """Left singular vectors and singular values: the k largest, or all, in any order."""
    if block.shape[0] <= max(DENSE_UP_TO, 2 * k + 1):
        left, values, _ = np.linalg.svd(block.toarray())
        return left[:, :k], values[:k]
    if block.shape[0] > max(LANCZOS_UP_TO, 4 * k):
        return _by_iteration(block, k)
    # PROPACK takes a quarter of ARPACK's time, but on very regular graphs it fails or returns vectors that are not.
    with suppress(np.linalg.LinAlgError):
        left, values, _ = svds(block, k, solver="propack", return_singular_vectors="u", rng=0)
        images = block.T @ left
        if np.allclose(left.T @ left, np.eye(k), atol=1e-6) and np.allclose(
            np.sqrt(np.einsum("ij,ij->j", images, images)), values, rtol=1e-6, atol=0
        ):
            return left, values
    left, values, _ = svds(block, k, return_singular_vectors="u", rng=0)
    return left, values


def _by_iteration(block: csr_array, k: int) -> tuple[Array, Array]:
    """Like `_largest_singular`, in float32 and with little more memory than the result takes."""
    gram, basis = Gram([block]), noise(block.shape[0], k + SPARE_VECTORS)
    values = iterate(gram, basis, [0, 0])
    for _ in range(MOST_ROUNDS):
        before, values = values, iterate(gram, basis, [*SHIFTS[1:], 0], values[0])
        if np.allclose(values[-k:], before[-k:], rtol=SETTLED, atol=0):
            break
    return basis[:, -k:], np.sqrt(values[-k:])
