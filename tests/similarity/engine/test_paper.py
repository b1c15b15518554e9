"""The paper's model against a dense SVD."""

import numpy as np
import pytest
from scipy.sparse.linalg import svds

from similarity.engine import paper
from similarity.engine.links import Links
from similarity.engine.paper import PaperConfig, cosines, film_vectors, unit_vectors

pytestmark = pytest.mark.no_database


def links_of(pairs, close=None, weight=None):
    source, target = np.array(pairs, int).reshape(-1, 2).T
    close = np.ones(len(source), bool) if close is None else close
    return Links(source, target, close, np.full(len(source), np.nan) if weight is None else weight)


def random_links(films, count, seed, weighted=False):
    rng = np.random.default_rng(seed)
    pairs = sorted({(a, b) for a, b in rng.integers(films, size=(count, 2)).tolist() if a != b})
    return links_of(pairs, rng.random(len(pairs)) < 0.6, rng.uniform(0.5, 4, len(pairs)) if weighted else None)


def dense_vectors(links, films, config, ties=False):
    """The paper's words, written out."""
    matrix = np.eye(films) * config.diagonal
    for source, target, close, weight in zip(links.source, links.target, links.close, links.weight, strict=True):
        matrix[source, target] = (config.close if close else config.creative) if np.isnan(weight) else weight
    left, values, _ = np.linalg.svd(matrix)
    assert ties or config.k >= films or values[config.k - 1] - values[config.k] > 1e-6, "the cut is not well defined"
    vectors = left[:, : config.k] * values[: config.k]
    vectors[np.setdiff1d(np.arange(films), np.concatenate([links.source, links.target]))] = 0
    return vectors


@pytest.mark.parametrize(
    ("films", "count", "config", "weighted"),
    [
        (2, 9, PaperConfig(), False),
        (30, 60, PaperConfig(), False),
        (51, 150, PaperConfig(), False),
        (120, 300, PaperConfig(), False),
        (120, 70, PaperConfig(k=20), True),
        (90, 60, PaperConfig(k=70), True),
        (200, 600, PaperConfig(close=3, creative=0.5, diagonal=0, k=10), False),
        (700, 1500, PaperConfig(), False),
    ],
)
def test_it_agrees_with_a_dense_svd(films, count, config, weighted):
    links = random_links(films, count, seed=films, weighted=weighted)
    ours, dense = film_vectors(links, films, config), dense_vectors(links, films, config)
    np.testing.assert_allclose(ours @ ours.T, dense @ dense.T, atol=1e-6)
    ours, dense = unit_vectors(ours), unit_vectors(dense)
    np.testing.assert_allclose(ours @ ours.T, dense @ dense.T, atol=1e-4)


@pytest.mark.parametrize("failure", ["raises", "is wrong"])
def test_a_failure_of_the_fast_solver_does_not_show(monkeypatch, failure):
    def unreliable(matrix, k, solver="arpack", **options):
        left, values, right = svds(matrix, k, solver=solver, **options)
        if solver == "propack" and failure == "raises":
            raise np.linalg.LinAlgError
        return (left[:, [0] * k] if solver == "propack" else left), values, right

    monkeypatch.setattr(paper, "svds", unreliable)
    links, config = random_links(400, 1600, seed=1), PaperConfig()
    ours, dense = film_vectors(links, 400, config), dense_vectors(links, 400, config)
    np.testing.assert_allclose(ours @ ours.T, dense @ dense.T, atol=1e-6)


@pytest.mark.parametrize(
    "pairs",
    [
        [(0, n) for n in range(1, 400)],
        [(n, (n + 1) % 400) for n in range(400)],
        [(n, n + 1) for n in range(0, 400, 2)],
        [(a, b) for a in range(20) for b in range(20, 400)],
    ],
    ids=["star", "ring", "pairs", "bipartite"],
)
def test_regular_graphs_get_the_right_singular_values(pairs):
    ours = film_vectors(links_of(pairs), 400, PaperConfig())
    dense = dense_vectors(links_of(pairs), 400, PaperConfig(), ties=True)
    np.testing.assert_allclose(np.linalg.norm(ours, axis=0), np.linalg.norm(dense, axis=0), rtol=1e-6)


def test_films_outside_the_kept_dimensions_get_no_score():
    clique = [(a, b) for a in range(5) for b in range(5) if a != b]
    units = unit_vectors(film_vectors(links_of([*clique, (5, 6)]), 8, PaperConfig(k=1)))
    placed = units.any(axis=1)
    assert np.isinf(cosines(units, placed, np.array([0]))).tolist() == [False] * 5 + [True] * 3
    assert np.isinf(cosines(units, placed, np.array([5, 7]))).all()


def test_noise_is_not_normalised():
    assert unit_vectors(np.array([[3, 4], [1e-15, -1e-15]])).tolist() == [pytest.approx([0.6, 0.8]), [0, 0]]


def test_several_seeds_are_the_mean_of_their_unit_vectors():
    units = unit_vectors(np.array([[10.0, 0], [0, 1], [1, 1]]))
    np.testing.assert_allclose(cosines(units, np.ones(3, bool), np.array([0, 1])), [0.5**0.5, 0.5**0.5, 1], rtol=1e-6)


def test_block_iteration_agrees_with_lanczos_on_a_large_group(monkeypatch):
    rng = np.random.default_rng(0)
    ends = np.column_stack([rng.integers(2000, size=8000), (2000 * rng.random(8000) ** 3).astype(int)])
    links, config = links_of(sorted({(a, b) for a, b in ends.tolist() if a != b})), PaperConfig(k=10)
    exact = unit_vectors(film_vectors(links, 2000, config))
    monkeypatch.setattr(paper, "LANCZOS_UP_TO", 100)
    monkeypatch.setattr(paper, "svds", None)
    found = unit_vectors(film_vectors(links, 2000, config))
    assert np.abs(found @ found[:200].T - exact @ exact[:200].T).mean() < 0.005
