"""Bringing a space's arrays up to date without a new SVD: the dimensions stay, and the films that changed move in them.

The basis U satisfies G U = U Σ², where G is the blocks times their transpose. When G changes, a film's row of U moves
by its row of that change, times U, over Σ². This is the folding-in of latent semantic indexing. It always starts from
the basis of a full build, so that errors do not add up, and an edit that is undone leaves no trace.
"""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from similarity.engine.arrays import Array, Arrays, pack_sparse, prefixed, section, unpack_sparse
from similarity.engine.joint import Frame
from similarity.engine.linear import F32, TINY
from similarity.engine.links import LinkGraph, Links
from similarity.engine.patches import changed_rows
from similarity.engine.settings import ModelSettings
from similarity.engine.snapshot import Snapshot
from similarity.engine.subspace import Gram
from similarity.signals.links.signal import Links as LinksSignal
from similarity.space import building
from similarity.space.building import Features
from similarity.space.space import KEPT, built_settings, built_signals

# An edit to a film moves all that share a word with it a little. One that would move by less than this share stays.
LEAST_MOVE = 0.03


def with_links(arrays: Arrays, links: Links) -> Arrays:
    """Return the arrays that these links change in a space. Its `vectors` are changed in place."""
    features, settings, vectors = building.built_features(arrays), built_settings(arrays), arrays["vectors"]
    graph = _judged_again(links.graph(len(vectors)), unpack_sparse("joint.agreement", arrays), features, settings)
    before, after = unpack_sparse("joint.links", arrays), building.link_block(features, graph, settings)
    # The films that the last update moved are placed again, since its links may be gone.
    moved = changed_rows(before, after)
    films = np.union1d(moved, arrays["joint.moved"])
    change = _gram_rows(after, films, arrays["basis"]) - _gram_rows(before, films, arrays["basis"])
    vectors[films] = _frame(arrays).place(arrays["basis"][films] + _over_eigenvalues(change, arrays))
    changed = {"vectors": vectors, "joint.moved": moved, **pack_sparse("links", links.by_strength(len(vectors)))}
    if LinksSignal in features:
        built = LinksSignal.build(features[LinksSignal], graph, vectors, settings)
        changed |= prefixed(f"signal.{LinksSignal.name}.", built)
    return changed


def with_catalogue(built: Arrays, snapshot: Snapshot) -> Arrays:
    """Return the arrays that may differ between a full build and a snapshot that starts with its films."""
    signals, settings, films = built_signals(built), built_settings(built), len(snapshot)
    snapshot = replace(snapshot, earlier=section(f"{KEPT}signal.", built))
    features = building.read_features(snapshot, signals, settings)
    arrays, links = building.kept_arrays(snapshot, signals, settings, features), snapshot.links
    del snapshot
    graph = building.judged_graph(links, films, features, settings)
    linked = building.link_block(features, graph, settings)
    basis, vectors = _padded(built["basis"], films), _padded(built["vectors"], films)
    change = _gram_times(basis, features, graph, linked, settings)
    before = _gram_times(
        built["basis"], building.built_features(built), graph, unpack_sparse("joint.links", built), settings
    )
    change[: len(before)] -= before
    del before
    change = _over_eigenvalues(change, built)
    moved = np.flatnonzero(_lengths(change) > LEAST_MOVE * _lengths(basis))
    basis[moved] += change[moved]
    del change
    vectors[moved] = _frame(built).place(basis[moved].astype(F32))
    arrays |= {"basis": basis, "vectors": vectors, "paper.units": _padded(built["paper.units"], films)}
    arrays |= building.pack_link_state(graph, linked) | pack_sparse("links", links.by_strength(films))
    return arrays | building.signal_arrays(features, graph, vectors, settings)


def _judged_again(graph: LinkGraph, known: csr_array, features: Features, settings: ModelSettings) -> LinkGraph:
    """Like `judged_graph`, but only the pairs of films that `known` lacks are compared."""
    (films, others), width = graph.every.nonzero(), np.int64(graph.every.shape[1])
    known_pairs = np.repeat(np.arange(known.shape[0]) * width, np.diff(known.indptr)) + known.indices
    pairs = films * width + others
    at = np.searchsorted(known_pairs, pairs)
    agreements, is_new = np.append(known.data, F32(0))[at], np.append(known_pairs, -1)[at] != pairs
    agreements[is_new] = building.agreement(features, films[is_new], others[is_new], settings)
    return graph._replace(agreement=agreements)


def _gram_rows(block: csr_array, films: Array, basis: Array) -> Array:
    """These films' rows of block @ block.T @ basis, for a symmetric block. Only films two steps away are read."""
    near, own = _used_columns(block[films])
    far, theirs = _used_columns(block[near])
    return own @ (theirs @ basis[far].astype(F32))


def _used_columns(matrix: csr_array) -> tuple[Array, csr_array]:
    """Return the columns that have an entry, and the matrix of those alone."""
    used, columns = np.unique(matrix.indices, return_inverse=True)
    return used, csr_array((matrix.data, columns, matrix.indptr), (matrix.shape[0], len(used)))


def _gram_times(
    basis: Array, features: Features, graph: LinkGraph, linked: csr_array, settings: ModelSettings
) -> Array:
    gram, product = Gram(building.all_blocks(features, graph, linked, settings)), basis.astype(F32)
    gram.multiply(product)
    return product


def _over_eigenvalues(change: Array, arrays: Arrays) -> Array:
    change /= arrays["joint.values"] ** 2 + F32(TINY)
    return change


def _frame(arrays: Arrays) -> Frame:
    return Frame(**section("joint.frame.", arrays))


def _lengths(rows: Array) -> Array:
    return np.sqrt(np.einsum("ij,ij->i", rows, rows, dtype=F32))


def _padded(rows: Array, films: int) -> Array:
    """A copy with zeros for the new films."""
    return np.pad(rows, ((0, films - len(rows)), (0, 0)))
