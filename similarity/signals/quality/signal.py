"""The crowd's rating, as a mild prior. It keeps "obscure" from meaning "bad"."""

from collections.abc import Mapping

import numpy as np

from similarity.engine.arrays import Array, Arrays, Strings
from similarity.engine.linear import F32
from similarity.engine.settings import ModelSettings, QualitySettings
from similarity.engine.signal import Seeds, Signal
from similarity.engine.snapshot import Snapshot


class Quality(Signal):
    name, label, is_prior = "quality", "Well rated", True

    @classmethod
    def features(cls, snapshot: Snapshot, settings: ModelSettings) -> Arrays:
        rated = snapshot.numbers["rating"] > 0
        points = np.where(rated, _by_rating(snapshot, settings.quality), _by_grades(snapshot, settings.quality))
        return {"points": np.minimum(points, settings.quality.ceiling).astype(F32)}

    def __init__(self, arrays: Mapping[str, Array], vectors: Array, titles: Strings, settings: ModelSettings) -> None:
        super().__init__(arrays, vectors, titles, settings)
        self.points = arrays["points"]
        self.known = (self.points != 0).astype(F32)

    def score(self, seeds: Seeds) -> Array:
        return seeds.pool.of(self.points)


def _by_rating(snapshot: Snapshot, settings: QualitySettings) -> Array:
    """(n,) points out of 10 above the catalogue's mean, drawn towards 0 where few people voted."""
    rating, votes = snapshot.numbers["rating"], snapshot.numbers["votes"]
    mean = rating.sum() / max(np.count_nonzero(rating), 1)
    counted = np.where(votes > 0, votes, settings.uncounted_votes)
    return (rating - mean) * counted / (counted + settings.prior_votes)


def _by_grades(snapshot: Snapshot, settings: QualitySettings) -> Array:
    """The same, estimated from the imported grades."""
    _, film, value = snapshot.imported_grades
    counts, sums = np.bincount(film, minlength=len(snapshot)), np.bincount(film, value, len(snapshot))
    graded = counts > 0
    mean = (sums[graded] / counts[graded]).sum() / max(graded.sum(), 1)
    return settings.points_per_like * (sums - mean * counts) / (counts + settings.prior_grades)
