"""The joint space: a truncated SVD of the signals' blocks side by side. Shapes: n films, k dimensions."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from similarity.engine.arrays import Array
from similarity.engine.cores import in_parallel, spans
from similarity.engine.linear import F32, unit
from similarity.engine.settings import JointSettings
from similarity.engine.subspace import Block, Gram, iterate, noise, shifts_from_noise


def decompose(blocks: Iterable[Block], settings: JointSettings, start: Array | None = None) -> tuple[Array, Array]:
    """Return the leading left singular vectors (n, k) and values (k,) of the blocks, of which one at least is sparse.

    It is a block iteration from `start`, an earlier basis, or from noise. It stops short of convergence, since the last
    directions matter least.
    """
    gram = Gram(blocks)
    shape = gram.rows, min(settings.dimensions, gram.rows)
    if gram.is_zero():
        return np.zeros(shape, F32), np.zeros(shape[1], F32)
    basis, shifts = None, [0.0] * settings.warm_steps
    if start is not None and start.shape == shape:
        basis = start.astype(F32)
    # A basis with a spent column cannot grow the direction that a new link adds.
    if basis is None or np.einsum("ij,ij->j", basis, basis).min() <= 0.5:
        basis, shifts = noise(*shape), shifts_from_noise(settings.cold_steps)
    # With as many dimensions as films there is no unwanted direction, and a shift would remove a wanted one.
    if shape[0] <= 2 * shape[1]:
        shifts = [0.0] * len(shifts)
    return basis, np.sqrt(iterate(gram, basis, shifts)).astype(F32)


class Frame(NamedTuple):
    """What turns a row of the basis into a film's vector. With it, a few films can be placed without the others."""

    # (k,) what each dimension is multiplied by, and what all films share.
    scales: Array
    centre: Array
    # (any, k) the directions that are taken out. Each is as long as the root of the share that is taken.
    directions: Array

    def place(self, rows: Array) -> Array:
        """Vectors of length 1. An unknown film gets zeros."""
        vectors = unit(rows * self.scales)
        if self.centre.any():
            vectors = unit(vectors - np.outer(vectors.any(axis=1), self.centre))
        for direction in self.directions:
            vectors = unit(vectors - np.outer(vectors @ direction, direction))
        return vectors

    def place_all(self, basis: Array) -> Array:
        """Like `place`, but the vectors overwrite the basis."""
        in_parallel(lambda span: np.copyto(basis[span], self.place(basis[span])), spans(len(basis)))
        return basis


def find_frame(basis: Array, values: Array, distractions: Iterable[Array], settings: JointSettings) -> Frame:
    """The frame that takes out what all films share, and the directions of the (n,) distractions."""
    films, k = basis.shape
    frame = Frame(values ** F32(settings.power), np.zeros(k, F32), np.zeros((0, k), F32))
    placed = int(np.count_nonzero(np.einsum("ij,ij->i", basis, basis)))
    # In a tiny catalogue these directions are mostly chance, so less of them is taken away.
    sureness = F32(placed / (placed + settings.dimensions))
    frame = frame._replace(centre=_weighted_sum(frame, basis, np.full(films, sureness / max(placed, 1))))
    for distraction in distractions:
        direction = unit(_weighted_sum(frame, basis, distraction - distraction.sum() / max(films, 1)))
        frame = frame._replace(directions=np.vstack([frame.directions, np.sqrt(sureness) * direction]))
    return frame


def _weighted_sum(frame: Frame, basis: Array, weights: Array) -> Array:
    parts = in_parallel(lambda span: weights[span].astype(F32) @ frame.place(basis[span]), spans(len(basis)))
    return sum(parts, np.zeros(basis.shape[1], F32))


def coherence(films_by_term: csr_array, vectors: Array) -> Array:
    """For each row's term, the mean cosine between two of the films that have it. It is 0 for a term of one film."""
    uses = np.diff(films_by_term.indptr)
    shared, means = np.flatnonzero(uses > 1), np.zeros(len(uses), F32)
    for span in spans(len(shared)):
        terms = shared[span]
        sums = films_by_term[terms].sign() @ vectors
        means[terms] = (np.einsum("ij,ij->i", sums, sums) - uses[terms]) / (uses[terms] * (uses[terms] - 1.0))
    return means
