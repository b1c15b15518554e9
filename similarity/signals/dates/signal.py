"""Nearness in the year of release."""

from collections.abc import Iterator, Mapping

import numpy as np
from scipy.sparse import csr_array

from similarity.engine.arrays import Array, Arrays, Strings
from similarity.engine.habits import Habits
from similarity.engine.linear import F32
from similarity.engine.settings import ModelSettings
from similarity.engine.signal import WEAK, Angle, Aspect, Evidence, Seeds, Signal
from similarity.engine.snapshot import Snapshot
from similarity.engine.sparse_vectors import distinct_numbers


class Dates(Signal):
    name, label, aspect = "date", "Release date", Aspect("era", "When it was made")
    reason_priority = 0.02

    @classmethod
    def features(cls, snapshot: Snapshot, settings: ModelSettings) -> Arrays:
        """Film f came out in `distinct[which[f]]`."""
        distinct, which = np.unique(snapshot.years, return_inverse=True)
        return {"distinct": distinct, "which": which}

    def __init__(self, arrays: Mapping[str, Array], vectors: Array, titles: Strings, settings: ModelSettings) -> None:
        super().__init__(arrays, vectors, titles, settings)
        distinct, self.which = arrays["distinct"], arrays["which"]
        self.near = (np.exp(-np.abs(distinct[:, None] - distinct) / settings.date.years) * (distinct > 0)).astype(F32)
        self.years = distinct[self.which]
        self.known = (self.years > 0).astype(F32)
        dated = np.flatnonzero(self.known)
        shape = len(self.years), self.years.max(initial=0) // 10 + 1
        decades = csr_array((self.known[dated], (dated, self.years[dated] // 10)), shape)
        self.habits = Habits(decades, settings.query)

    def score(self, seeds: Seeds) -> Array:
        by_year = self.near @ np.bincount(self.which[seeds.films], seeds.weights, len(self.near)).astype(F32)
        nearness = by_year.take(seeds.pool.of(self.which))
        return self.centred(nearness + self.settings.date.habit * self.habits.score(seeds), seeds)

    def in_common(self, seed: int, film: int) -> Evidence | None:
        gap = self.years.item(film) - self.years.item(seed)
        if not (self.known[film] and self.known[seed]) or abs(gap) > self.settings.date.same_time:
            return None
        years = "1 year" if abs(gap) == 1 else f"{abs(gap)} years"
        when = "the same year as" if gap == 0 else f"{years} after" if gap > 0 else f"{years} before"
        return Evidence(seed, "", WEAK, f"Released {when} {self.titles[seed]}")

    def angles(self, seeds: Seeds) -> Iterator[Angle]:
        by_decade = np.bincount(self.years[seeds.films] // 10, seeds.weights * self.known[seeds.films])
        first = 10 * int(by_decade.argmax())
        if first:
            only = ("year_from", str(first)), ("year_to", str(first + 9))
            places = np.flatnonzero(seeds.pool.of(self.years) // 10 == first // 10)
            yield Angle(f"From the {first}s", distinct_numbers(seeds.pool.films_at(places)), 0.5, only)
