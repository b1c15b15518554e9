"""The rows under the picks. On a large catalogue each scores only a shortlist. Films are positions in the space."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from profiles.tonight.days import ROW_INTERVALS, Day
from profiles.tonight.picking import first_of_each, varied
from similarity.engine.arrays import Array, best_first
from similarity.ranking.arranging import arrange, start_at_the_beginning
from similarity.ranking.blending import Blend
from similarity.ranking.derived import derived
from similarity.ranking.shortlist import nearest_films, scored_among, shortlisted
from similarity.ranking.tastes import Taste
from similarity.signals.fame.signal import Fame
from similarity.signals.quality.signal import Quality
from similarity.space.space import Space

LONGEST_ROW = 12
SHORTEST_ROW = 3
# A day's row is drawn from this many of the best films for it.
ROW_POOL = 30
# A taste's films are sought among this many that lie nearest to it.
NEAR_A_TASTE = 150
# Where filters leave few films, even the nearest may be nothing like the taste. So they must also be in this share of
# the whole catalogue that is nearest to it, or among this many films if that is more.
NEAR_SHARE, NEAR_AT_LEAST = 0.05, 300
# The edge of that share is estimated from about this many films.
SAMPLE = 2000
# A hidden gem is at most as well known as this share of the catalogue, and rated this many points above its average.
HIDDEN_SHARE = 0.7
GEM_POINTS = 0.3


class OwnTaste(NamedTuple):
    """One taste of somebody who is watching."""

    taste: Taste
    # (tastes, k) the centres of all that person's tastes, and which of them is this one's.
    centres: Array
    number: int
    # The profile's name, if the tastes of several count.
    whose: str


class RowMaker:
    """Each film that it hands out is struck from `free`, so no film is in two rows."""

    def __init__(self, blend: Blend, day: Day, free: Array) -> None:
        """`blend` is scored for its best films. `free` is an (n,) mask of the films that the rows may show."""
        self._blend, self._space, self._day, self._free = blend, blend.space, day, free

    def best(self) -> list[int]:
        return self._take(arrange(self._blend.allowing(self._free), ROW_POOL)[0])

    def for_tastes(self, tastes: Sequence[OwnTaste]) -> list[list[int]]:
        """For each taste, the best of the films that lie near it. In company they are the best for all."""
        if not tastes:
            return []
        space = self._space
        # Nearness would otherwise lift films that are much like the taste's own, and much worse.
        candidates = self._blend.allowing(self._free & derived(space, _not_poorly_rated))
        near = [_films_of_taste(candidates, taste) for taste in tastes]
        scored = scored_among(self._blend, np.concatenate(near))
        rows = []
        for own, films in zip(tastes, near, strict=True):
            pull = space.settings.order.taste_pull * (space.vectors[films] @ own.taste.centre)
            worth = np.where(self._free[films], scored.scores[scored.pool.places(films)] + pull, -np.inf)
            best, fitting = films[best_first(worth, ROW_POOL)].tolist(), self._free & mask_of_positions(space, films)
            rows.append(self._take(start_at_the_beginning(best, space.stories, space.instalments, fitting)))
        return rows

    def hidden_gems(self) -> list[int]:
        return self._take(self._best_among(derived(self._space, _hidden_gems)), is_varied=True)

    def among(self, films: Array) -> list[int]:
        """The best of these films, even if that is only one."""
        return self._take(self._best_among(mask_of_positions(self._space, films)), shortest=1)

    def _best_among(self, fitting: Array) -> list[int]:
        blend = self._blend.allowing(fitting & self._free)
        return arrange(shortlisted(blend), ROW_POOL)[0] if blend.allowed_count else []

    def _take(self, best: list[int], shortest: int = SHORTEST_ROW, is_varied: bool = False) -> list[int]:
        """The films whose turn it is come first. A series is there once."""
        space = self._space
        pool = first_of_each(best, space.series)
        pool.sort(key=lambda film: not self._day.is_turn_of(space.keys.item(film), ROW_INTERVALS))
        if is_varied:
            pool = varied(pool, space.vectors, shortest)
        if len(pool) < shortest:
            return []
        row = pool[:LONGEST_ROW]
        self._free[row] = False
        return row


def _films_of_taste(blend: Blend, own: OwnTaste) -> Array:
    """The allowed films that lie nearest to a taste, and nearer to it than to any other of the same person's."""
    films = np.sort(nearest_films(blend, own.taste.centre, NEAR_A_TASTE))
    cosines = blend.space.vectors[films] @ own.centres.T
    return films[(cosines.argmax(axis=1) == own.number) & (cosines[:, own.number] > _least_cosine(blend.space, own))]


def _least_cosine(space: Space, own: OwnTaste) -> float:
    share = min(max(NEAR_SHARE, NEAR_AT_LEAST / len(space)), 1)
    sample = space.vectors[:: math.ceil(len(space) / SAMPLE)]
    return max(float(np.quantile(sample @ own.taste.centre, 1 - share)), 0)


def mask_of_positions(space: Space, films: Array | Sequence[int]) -> Array:
    mask = np.zeros(len(space), bool)
    mask[films] = True
    return mask


def _rating_points(space: Space) -> Array:
    """(n,) how far each film is rated above the catalogue's average. It is 0 where that is not known."""
    quality = space.signals.get(Quality.name)
    return quality.points if isinstance(quality, Quality) else np.zeros(len(space))


def _not_poorly_rated(space: Space) -> Array:
    return _rating_points(space) >= 0


def _hidden_gems(space: Space) -> Array:
    """(n,) booleans. A catalogue that knows no ratings has no gems."""
    fame = space.signals.get(Fame.name)
    if not isinstance(fame, Fame):
        return np.zeros(len(space), bool)
    # Prominence alone would take a blockbuster that is too new to have many votes for a hidden film.
    hidden = np.all([known <= np.quantile(known, HIDDEN_SHARE) for known in (fame.prominence, fame.fame)], axis=0)
    in_known_series = np.isin(space.series, space.series[~hidden & (space.series >= 0)])
    return np.asarray(hidden & ~in_known_series & (_rating_points(space) >= GEM_POINTS))
