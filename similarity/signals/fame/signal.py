"""How well known a film is, from its votes and imported grades, or else its mark of renown, or else its links.

Two measures serve two ends. *Fame* rises quickly and then flattens, and keeps unheard-of films from crowding a list.
*Prominence* is near 0 for all but the best-known films, and is what a taste for the obscure holds against them.

Shapes: n films.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from recex.catalog.models import HIGHEST_MARK, LOWEST_MARK
from similarity.engine.arrays import Array, Arrays, Strings
from similarity.engine.linear import F32, TINY, row_counts
from similarity.engine.links import LinkGraph
from similarity.engine.settings import FameSettings, ModelSettings
from similarity.engine.signal import DEFAULT_POSITION, Seeds, Signal, slider_factor
from similarity.engine.snapshot import Snapshot


class Fame(Signal):
    name, label, is_prior = "fame", "Fame", True
    ends = "Obscure", "Familiar"

    @classmethod
    def features(cls, snapshot: Snapshot, settings: ModelSettings) -> Arrays:
        grades = np.bincount(snapshot.imported_grades.film, minlength=len(snapshot))
        votes = snapshot.numbers["votes"]
        renown = np.where((grades > 0) | (votes > 0), 0, snapshot.numbers["renown"])
        return {"grades": grades, "votes": votes, "renown": renown, "years": snapshot.years}

    @classmethod
    def distractions(cls, features: Arrays) -> Iterator[Array]:
        """Everybody has graded the most famous films, which would make those alike. The square singles them out."""
        yield np.log1p(features["grades"]) ** 2

    @classmethod
    def build(cls, features: Arrays, graph: LinkGraph, vectors: Array, settings: ModelSettings) -> Arrays:
        own, links = settings.fame, row_counts(graph.every)
        years = _NearbyYears(features["years"], own)
        attention, evidence = np.zeros((2, len(vectors)))
        for weight, counts in ((own.grades, features["grades"]), (own.votes, features["votes"])):
            # Votes that were counted in 2018 say nothing against a film of 2022.
            share = weight * years.coverage(counts)
            attention += share * years.against_the_usual(counts)
            evidence += share
        attention += own.links * years.against_the_usual(links)
        attention /= np.maximum(evidence, own.links / own.links_alone + TINY)
        counted = [counts for counts in (features["grades"], features["votes"]) if counts.any()] or [links]
        prominence = np.max([_share_below(counts) for counts in counted], axis=0) ** own.prominence_power
        renowned = np.flatnonzero(features["renown"])
        attention[renowned], prominence[renowned] = _by_renown(features["renown"][renowned], own)
        return {"fame": (attention / (attention + own.half)).astype(F32), "prominence": prominence.astype(F32)}

    def __init__(self, arrays: Mapping[str, Array], vectors: Array, titles: Strings, settings: ModelSettings) -> None:
        super().__init__(arrays, vectors, titles, settings)
        self.fame, self.prominence = arrays["fame"], arrays["prominence"]
        self.known = (self.fame > 0).astype(F32)

    def score(self, seeds: Seeds) -> Array:
        own = self.settings.fame
        alike = np.clip(self.cosines(seeds) / F32(own.alike), 0, 1)
        own_obscurity = 1 - seeds.weights @ self.fame[seeds.films]
        fame = seeds.pool.of(self.fame)
        return fame * (own.unlike + (1 - own.unlike) * alike) * F32(1 - own.obscure_seeds * own_obscurity)

    def part(self, seeds: Seeds, position: float) -> Array:
        """This slider is never off. Towards 0 it counts against prominent films, whichever signal has lifted them."""
        own, factor = self.settings.fame, slider_factor(position, self.settings)
        score, prominence = self.score(seeds), seeds.pool.of(self.prominence)
        lift = factor * score
        if factor > 1:
            # Among known films fame is flat, so asking for familiar ones needs the other measure too.
            lift += (factor - 1) * score * prominence
        beyond_appetite = np.maximum(prominence - seeds.weights @ self.prominence[seeds.films], 0)
        wish_for_obscure = max(1 - position / DEFAULT_POSITION, 0) ** 3
        cost = own.appetite * beyond_appetite + own.obscure * wish_for_obscure * prominence
        cost *= 1 + own.long_history * seeds.length(self.settings.readers.long)
        return (own.weight * lift - cost).astype(F32)


def _by_renown(marks: Array, settings: FameSettings) -> tuple[Array, Array]:
    """Return the attention and the prominence for which these marks stand."""
    attention = settings.middle_renown * settings.renown_growth ** (marks - (LOWEST_MARK + HIGHEST_MARK) / 2)
    return attention, ((marks - LOWEST_MARK) / (HIGHEST_MARK - LOWEST_MARK)) ** 2


def _share_below(counts: Array) -> Array:
    """(n,) for each film, the share of the films that have a lower count."""
    return np.searchsorted(np.sort(counts), counts) / max(len(counts), 1)


class _NearbyYears:
    """Means over the films that came out around the same time as each film."""

    def __init__(self, years: Array, settings: FameSettings) -> None:
        distinct, self._which = np.unique(years, return_inverse=True)
        self._near = np.exp(-np.abs(distinct[:, None] - distinct) / settings.years)
        self._settings = settings

    def against_the_usual(self, counts: Array) -> Array:
        """(n,) each count as a multiple of what is usual in the catalogue and in the film's own years."""
        overall, share = counts.sum() / max(len(counts), 1), self._settings.own_years
        return counts / (self._means(counts) ** share * overall ** (1 - share) + TINY)

    def coverage(self, counts: Array) -> Array:
        """(n,) 1 for a film that has a count, and for the others how far films of their years have one."""
        counted = counts > 0
        return np.maximum(counted, self._means(counted))

    def _means(self, values: Array) -> Array:
        prior, overall = self._settings.year_prior, values.sum() / max(len(values), 1)
        totals = self._near @ np.bincount(self._which, values, len(self._near))
        films = self._near @ np.bincount(self._which, minlength=len(self._near))
        return ((totals + prior * overall) / (films + prior))[self._which]
