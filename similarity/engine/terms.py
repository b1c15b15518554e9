"""Matching films by their terms, such as keywords or the words of a plot. Shapes: n films, m places, t terms."""

from functools import cached_property

from scipy.sparse import csr_array

from similarity.engine.arrays import Array
from similarity.engine.linear import mix_rows
from similarity.engine.pool import Pool, Shortlist
from similarity.engine.sparse_vectors import SparseVector, sum_rows, within_budget


class TermMatches:
    """The dot product of each film's terms with the wanted ones."""

    def __init__(self, by_film: csr_array, by_term: csr_array, wanted: SparseVector, budget: float) -> None:
        """`by_film` is (n, t), and `by_term` its transpose. The leads read at most `budget` of their entries."""
        self._by_film, self._by_term, self._wanted, self._budget = by_film, by_term, wanted, budget

    @cached_property
    def leads(self) -> SparseVector:
        """(n,) by the rarer terms alone. A common term has many films, and says little about any."""
        terms, weights, _ = within_budget(self._by_term, self._wanted, self._budget)
        return sum_rows(self._by_term, terms, weights)

    def of(self, pool: Pool) -> Array:
        """(m,)"""
        if pool.is_rough:
            return pool.values(self.leads)
        if isinstance(pool, Shortlist):
            return self._wanted.times(self._by_film[pool.films])
        return mix_rows(self._by_term, self._wanted.indices, self._wanted.values)
