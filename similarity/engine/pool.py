"""The films that one request scores: all of them, or a shortlist.

Scores and parts have one element for each *place* in the pool. Where the pool is the whole catalogue, a film's place is
its position in the space. Shapes: n films, m places.
"""

import numpy as np

from similarity.engine.arrays import Array, locate
from similarity.engine.sparse_vectors import SparseVector


class Pool:
    """The whole catalogue."""

    # False for a shortlist.
    is_whole = True
    # True for the first look at many candidates, in which a signal leaves out what is costly.
    is_rough = False
    # The rough pool from which this one was narrowed, if any, and the places there of this one's films.
    origin: "tuple[Pool, Array] | None" = None

    def __init__(self, *, is_exact: bool = False) -> None:
        # If true, no signal may limit the work that it does.
        self.is_exact = is_exact

    def of(self, by_film: Array, axis: int = 0) -> Array:
        """The pool's share of an array that has n films along this axis."""
        return by_film

    def rows(self, matrix: Array) -> Array:
        """Like `of`, for a wide array of the space that several signals read."""
        return matrix

    def values(self, by_film: SparseVector) -> Array:
        """(m,)"""
        return by_film.dense()

    def typical(self, by_place: Array) -> Array:
        """The elements, along the last axis, whose mean and spread are those of the whole catalogue."""
        return by_place

    def offered(self, allowed: Array) -> Array:
        """(m,) which places hold a candidate that this (n,) mask allows."""
        return allowed

    def films_at(self, places: Array) -> Array:
        return places

    def places(self, films: Array) -> Array:
        """The places of those of the films that are candidates, in the order given."""
        return films

    def place(self, film: int) -> int | None:
        return film


class Shortlist(Pool):
    """Its first places hold an even sample of the catalogue, for means and spreads. The candidates follow."""

    is_whole = False

    def __init__(self, candidates: Array, sample: Array, *, is_rough: bool = False) -> None:
        """`candidates` are distinct positions in rising order."""
        super().__init__()
        self.candidates, self.is_rough, self._sampled = candidates, is_rough, len(sample)
        self.films = np.concatenate([sample, candidates])
        self._rows: dict[int, Array] = {}

    def narrowed(self, places: Array) -> "Shortlist":
        """The candidates at these rising places, to be scored in full."""
        narrow = Shortlist(self.films[places], self.films[: self._sampled])
        narrow.origin = self, np.concatenate([np.arange(self._sampled), places])
        return narrow

    def of(self, by_film: Array, axis: int = 0) -> Array:
        return by_film.take(self.films, axis)

    def rows(self, matrix: Array) -> Array:
        if id(matrix) not in self._rows:
            self._rows[id(matrix)] = self.of(matrix)
        return self._rows[id(matrix)]

    def values(self, by_film: SparseVector) -> Array:
        return by_film.at(self.films)

    def typical(self, by_place: Array) -> Array:
        return by_place[..., : self._sampled]

    def offered(self, allowed: Array) -> Array:
        offered = self.of(allowed)
        offered[: self._sampled] = False
        return offered

    def films_at(self, places: Array) -> Array:
        return self.films[places]

    def places(self, films: Array) -> Array:
        return self._sampled + locate(self.candidates, films)

    def place(self, film: int) -> int | None:
        at = int(self.candidates.searchsorted(film))
        return self._sampled + at if at < len(self.candidates) and self.candidates.item(at) == film else None


EXACT = Pool(is_exact=True)
# Every film too, but a signal may limit the work that very many grades cause.
LIMITED = Pool()
