"""What a long history has avoided.

Shapes: n films, m places in the pool, t kinds, such as genres, countries or decades.
"""

import numpy as np
from scipy.sparse import csr_array

from similarity.engine.arrays import Array
from similarity.engine.linear import F32, DistinctRows, has_row, mix_rows
from similarity.engine.settings import QuerySettings
from similarity.engine.signal import Seeds

# A history favours a kind of which it has this many times what chance would give. The first step finds a mix of two
# genres, and the last sets the countries of a region apart from those that only help to pay for its films.
FAVOURED = (2.5, 5, 15)


class Habits:
    """A cosine says how alike a film is, but not how sure that is. Eighty horror films in a row say more than one.

    If chance would give those eighty 52 American films and they have none, an American film scores
    log((0 + 3) / (52 + 3)), where 3 is the prior. Lacking a kind that the history nearly always has costs likewise.
    """

    def __init__(self, kinds: csr_array, settings: QuerySettings) -> None:
        """`kinds` is (n, t), with an entry where the film is of that kind."""
        # Films that have the same kinds get the same score, so each combination of kinds is scored once.
        combinations = DistinctRows(kinds.sign())
        self._kinds, self._which, self._settings = combinations.rows, combinations.which, settings
        self._known = has_row(self._kinds)
        # For each combination, its share of the films whose kinds are known.
        self._frequencies = self._known * combinations.counts / max(float(self._known @ combinations.counts), 1)
        self._shares = self._kinds.T @ self._frequencies

    def score(self, seeds: Seeds) -> Array:
        """(m,) 0 for a film that breaks no habit, and negative for one that does."""
        return seeds.once(self._by_combination).take(seeds.pool.of(self._which))

    def count(self, films: Array) -> Array:
        """For each combination of kinds, how many of the films have it for which this (n,) array holds 1."""
        return np.bincount(self._which, films)

    def total(self, seeds: Seeds, counts: Array) -> float:
        """The sum of the scores of the films that `count` counted."""
        return float(seeds.once(self._by_combination) @ counts)

    def _by_combination(self, seeds: Seeds) -> Array:
        # A mild like shows a habit as well as a strong one does.
        own = self._which[seeds.films]
        total = self._known[own].sum()
        having = mix_rows(self._kinds, own, np.ones(len(own), F32))
        expected = total * self._shares
        if_present = self._avoidance(having, expected)
        if_absent = self._avoidance(total - having, total - expected)
        scores = self._kinds @ (if_present - if_absent) + if_absent.sum()
        # A history of Swedish, Danish and Norwegian films has no one kind that it always has, but it has one of them.
        for times in FAVOURED:
            favoured = having > times * expected + 1
            if np.count_nonzero(favoured) > 1:
                has_none = self._known * (self._kinds @ favoured.astype(F32) == 0)
                scores += has_none * self._avoidance(has_none[own].sum(), total * (has_none @ self._frequencies))
        # A film whose kind is unknown counts as average, or it would gain by breaking no habit.
        scores = np.where(self._known, scores, F32(scores @ self._frequencies))
        return scores * F32(seeds.length(self._settings.habit_length))

    def _avoidance(self, found: Array, expected: Array) -> Array:
        """The tolerance multiplies what was found, so that merely having fewer than chance is no avoidance."""
        prior = self._settings.habit_prior
        return np.minimum(np.log((self._settings.habit_tolerance * found + prior) / (expected + prior)), 0).astype(F32)
