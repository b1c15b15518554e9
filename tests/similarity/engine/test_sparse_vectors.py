import numpy as np
import pytest
from scipy.sparse import csr_array, random_array

from similarity.engine.arrays import best_first, best_places
from similarity.engine.cells import Cells, build_cells
from similarity.engine.linear import DistinctRows, unit
from similarity.engine.sparse_vectors import SparseVector, sum_rows, within_budget, without_empty_columns


def random_matrix(columns, density):
    return csr_array(random_array((300, columns), density=density, dtype=np.float32, rng=0))


@pytest.mark.parametrize(("columns", "density"), [(50, 0.5), (20_000, 0.0005)])
@pytest.mark.parametrize("count", [0, 1, 5, 300])
def test_a_sum_of_rows_is_the_plain_product(columns, density, count):
    matrix, rows = random_matrix(columns, density), np.arange(count)
    weights = np.linspace(1, 2, count, dtype=np.float32)
    found, expected = sum_rows(matrix, rows, weights), matrix[rows].T @ weights
    assert (np.diff(found.indices) > 0).all()
    np.testing.assert_allclose(found.dense(), expected, rtol=1e-4)
    np.testing.assert_allclose(found.at(np.arange(columns)), expected, rtol=1e-4)
    np.testing.assert_allclose(found.times(matrix), matrix @ expected, rtol=1e-4)


def test_a_failed_reading_leaves_nothing_for_the_next():
    with pytest.raises(IndexError):
        SparseVector(np.array([3]), np.ones(1, np.float32), 10).at(np.array([10]))
    assert SparseVector(np.array([4]), np.ones(1, np.float32), 10).at(np.array([3, 4])).tolist() == [0, 1]


def test_a_budget_goes_to_the_rows_that_give_most_for_each_entry():
    matrix = csr_array(np.array([[1, 1, 1, 1], [1, 0, 0, 0], [1, 1, 0, 0]]))
    weights = SparseVector(np.arange(3), np.ones(3, np.float32), 3)
    chosen = [within_budget(matrix, weights, budget).indices.tolist() for budget in (0, 3, 7)]
    assert chosen == [[1], [1, 2], [0, 1, 2]]


def test_dropping_empty_columns_keeps_the_products_of_rows():
    matrix = random_matrix(20_000, 0.00005)
    narrow = without_empty_columns(matrix)
    assert narrow.shape[1] <= matrix.nnz
    np.testing.assert_allclose((narrow @ narrow.T).toarray(), (matrix @ matrix.T).toarray())


def test_distinct_rows_give_the_matrix_back():
    matrix = csr_array(np.random.default_rng(0).integers(2, size=(200, 3)))
    distinct = DistinctRows(matrix)
    assert (len(distinct.counts), distinct.counts.sum()) == (8, 200)
    assert (distinct.rows[distinct.which] != matrix).nnz == 0


@pytest.mark.parametrize("count", range(1, 8))
def test_the_best_places_are_the_best_first_in_another_order(count):
    scores = np.array([1, 3, -np.inf, 3, 1, 1])
    assert best_places(scores, count).tolist() == sorted(best_first(scores, count))


def test_cells_hold_every_vector_once_and_the_nearest_are_opened_first():
    rng = np.random.default_rng(0)
    vectors = unit((rng.standard_normal((30, 16)).repeat(100, axis=0) + rng.normal(0, 0.2, (3000, 16))).astype("f"))
    cells = Cells(build_cells(vectors, rng.random(3000)))
    promise = cells.centres @ vectors[0]
    assert sorted(cells.members(promise, 3000 * 2)) == list(range(3000))
    assert len(set(cells.members(promise, 300)) & set(range(100))) >= 97
    allowed = np.arange(3000) % 10 == 0
    found = cells.members(promise, 100, allowed)
    assert allowed[found].all()
    assert len(found) >= 85
