"""The rows under the picks, all read from the one scoring that made the picks. Films are positions in the space."""

from collections.abc import Sequence

import numpy as np

from profiles.tonight.days import ROW_INTERVALS, Day
from profiles.tonight.picking import first_of_each
from similarity.engine.arrays import Array, best_first
from similarity.ranking.arranging import start_at_the_beginning
from similarity.ranking.blending import Blend
from similarity.ranking.derived import derived
from similarity.signals.fame.signal import Fame
from similarity.signals.quality.signal import Quality
from similarity.space.space import Space

LONGEST_ROW = 12
SHORTEST_ROW = 3
# A day's row is drawn from this many of the best films for it.
ROW_POOL = 30
# A taste's films are sought among this many that lie nearest to it.
NEAR_A_TASTE = 150
# A hidden gem is at most as well known as this share of the catalogue, and rated this many points above its average.
HIDDEN_SHARE = 0.7
GEM_POINTS = 0.3


class RowMaker:
    """Each film that it hands out is struck from `free`, so no film is in two rows."""

    def __init__(self, blend: Blend, day: Day, free: Array) -> None:
        """`free` is an (n,) mask of the films that the rows may show."""
        self._blend, self._space, self._day, self._free = blend, blend.space, day, free

    def best(self) -> list[int]:
        return self._take(self._blend.scores, self._free)

    def for_taste(self, centres: Array, number: int) -> list[int]:
        """The best of the films that lie near one of the tastes' `centres` (tastes, k), and nearer than to any other."""
        nearness = self._space.vectors @ centres[number]
        # Nearness would otherwise lift films that are much like the taste's own, and much worse.
        candidates = self._free & (nearness > 0) & (_rating_points(self._space) >= 0)
        near = best_first(np.where(candidates, nearness, -np.inf), NEAR_A_TASTE)
        near = near[(self._space.vectors[near] @ centres.T).argmax(axis=1) == number]
        scores = self._blend.scores + self._space.settings.order.taste_pull * nearness
        return self._take(scores, mask_of_positions(self._space, near))

    def hidden_gems(self) -> list[int]:
        return self._take(self._blend.scores, derived(self._space, _hidden_gems))

    def among(self, films: Array) -> list[int]:
        """The best of these films, even if that is only one."""
        return self._take(self._blend.scores, mask_of_positions(self._space, films), shortest=1)

    def _take(self, scores: Array, fitting: Array, shortest: int = SHORTEST_ROW) -> list[int]:
        """The films whose turn it is come first. A series is there once, with its earliest part that fits."""
        space, fitting = self._space, fitting & self._free
        pool = best_first(np.where(fitting, scores, -np.inf), ROW_POOL).tolist()
        pool = first_of_each(start_at_the_beginning(pool, space.stories, space.instalments, fitting), space.series)
        pool.sort(key=lambda film: not self._day.is_turn_of(space.keys.item(film), ROW_INTERVALS))
        if len(pool) < shortest:
            return []
        row = pool[:LONGEST_ROW]
        self._free[row] = False
        return row


def mask_of_positions(space: Space, films: Array | Sequence[int]) -> Array:
    mask = np.zeros(len(space), bool)
    mask[films] = True
    return mask


def _rating_points(space: Space) -> Array:
    """(n,) how far each film is rated above the catalogue's average. It is 0 where that is not known."""
    quality = space.signals.get(Quality.name)
    return quality.points if isinstance(quality, Quality) else np.zeros(len(space))


def _hidden_gems(space: Space) -> Array:
    """(n,) booleans. A catalogue that knows no ratings has no gems."""
    fame = space.signals.get(Fame.name)
    if not isinstance(fame, Fame):
        return np.zeros(len(space), bool)
    # Prominence alone would take a blockbuster that is too new to have many votes for a hidden film.
    hidden = np.all([known <= np.quantile(known, HIDDEN_SHARE) for known in (fame.prominence, fame.fame)], axis=0)
    in_known_series = np.isin(space.series, space.series[~hidden & (space.series >= 0)])
    return np.asarray(hidden & ~in_known_series & (_rating_points(space) >= GEM_POINTS))
