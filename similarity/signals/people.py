"""The signal behind every credit role: similar people make similar films.

A person's vector is the billing-weighted sum of their films' vectors, cut to a length under 1, and two people's
similarity is the dot product of those: a weighted sum of the cosines between their films. The cut keeps a prolific
person from winning by volume.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property
from typing import ClassVar, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from similarity.engine.arrays import (
    Array,
    Arrays,
    Strings,
    best_first,
    index_strings,
    locate,
    pack_sparse,
    pack_strings,
    prefixed,
    section,
    unpack_sparse,
)
from similarity.engine.careers import Careers, build_careers
from similarity.engine.cores import spans
from similarity.engine.linear import (
    F32,
    Flat,
    Rows,
    entries,
    has_row,
    levelled,
    row,
    row_counts,
    row_sizes,
    scaled,
    unit,
    unit_rows,
)
from similarity.engine.links import LinkGraph
from similarity.engine.pool import Shortlist
from similarity.engine.settings import ModelSettings, PeopleSettings
from similarity.engine.signal import WEAK, Angle, Evidence, Explainer, Seeds, Signal, listed
from similarity.engine.snapshot import Snapshot
from similarity.engine.sparse_vectors import SparseVector, sum_rows


class Wanted(NamedTuple):
    """The seeds' people, with weights whose squares add up to 1, and the sum of their vectors by those weights."""

    people: SparseVector
    centre: Array


class PeopleSignal(Signal):
    role: ClassVar[str]
    plural: ClassVar[str]
    # A reason reads "{credit} Joel Coen, {also} Fargo".
    credit: ClassVar[str]
    also: ClassVar[str] = "as was"
    # The filter that "More of this" sets for one of its people. `person` takes their films in every role.
    filter_name: ClassVar[str] = "person"
    reason_priority, favours_series, has_rough_scores = 12.0, True, True

    @classmethod
    def own_settings(cls, settings: ModelSettings) -> PeopleSettings:
        return getattr(settings, cls.name, PeopleSettings())

    @classmethod
    def weight(cls, settings: ModelSettings) -> float:
        return cls.own_settings(settings).weight

    @classmethod
    def features(cls, snapshot: Snapshot, settings: ModelSettings) -> Arrays:
        film, person, order, keys, names, ids = snapshot.credits[cls.role]
        billing = (1.0 + order) ** -cls.own_settings(settings).billing
        credits = unit_rows(csr_array((billing, (film, person)), (len(snapshot), len(keys))))
        arrays = pack_sparse("credits", credits) | pack_strings("names", names) | pack_strings("ids", ids)
        if settings.shortlist.is_for(len(snapshot)):
            arrays |= index_strings("ids", ids)
        return arrays | {"keys": keys}

    @classmethod
    def blocks(cls, features: Arrays, graph: LinkGraph, settings: ModelSettings) -> Iterator[csr_array]:
        own = cls.own_settings(settings)
        yield levelled(unpack_sparse("credits", features), own.block, own.career)

    @classmethod
    def build(cls, features: Arrays, graph: LinkGraph, vectors: Array, settings: ModelSettings) -> Arrays:
        """`work` is people × films, such that work @ vectors is the people's vectors."""
        work = unpack_sparse("credits", features).T.tocsr()
        # A few people at a time, since all their vectors would take more memory than the films'.
        squared_lengths = np.zeros(work.shape[0], F32)
        for span in spans(work.shape[0]):
            sums = work[span] @ vectors
            squared_lengths[span] = np.einsum("ij,ij->i", sums, sums)
        factors = ((squared_lengths + cls.own_settings(settings).shrinkage) ** -0.5).astype(F32)
        work = scaled(work, rows=factors)
        arrays = pack_sparse("work", work)
        if settings.shortlist.is_for(len(vectors)):
            arrays["factors"] = factors
            people = np.flatnonzero(row_counts(work) > 1)
            arrays |= prefixed("careers.", build_careers(people, work[people] @ vectors, len(factors)))
        return arrays

    def __init__(self, arrays: Mapping[str, Array], vectors: Array, titles: Strings, settings: ModelSettings) -> None:
        super().__init__(arrays, vectors, titles, settings)
        self.own = self.own_settings(settings)
        self.credits, self.work = unpack_sparse("credits", arrays), unpack_sparse("work", arrays)
        careers = section("careers.", dict(arrays))
        self.careers = Careers(careers) if careers else None
        self._factors = arrays["factors"] if careers else np.zeros(0, F32)
        self._cast, self._films = Rows(self.credits), Rows(self.work)
        self.ids = Strings("ids", arrays)
        self.keys, self.names, self.known = arrays["keys"], Strings("names", arrays), has_row(self.credits)

    def similar(self, key: int, count: int) -> list[tuple[int, float]]:
        """The database keys of the people most like this one, each with a similarity between 0 and 1."""
        person = locate(self.keys, [key])
        centre, reach = self._centre_of(person, np.ones(len(person), F32)), self.settings.shortlist.people
        if self.careers and count < reach:
            people, likeness, _ = self.careers.near(centre, reach * self.settings.shortlist.widened)
        else:
            people, likeness, _ = SparseVector.of(self._everyones_likeness(centre))
        best = best_first(np.where((likeness > 0) & ~np.isin(people, person), likeness, -np.inf), count)
        return list(zip(self.keys[people[best]].tolist(), likeness[best].tolist(), strict=True))

    def films_of(self, public_ids: Iterable[str]) -> Array:
        return entries(self.work, np.concatenate([self.ids.find(one) for one in public_ids]))[1]

    def leads(self, seeds: Seeds) -> SparseVector:
        return seeds.once(self._films_of_the_nearest)

    def score(self, seeds: Seeds) -> Array:
        pool, wanted = seeds.pool, seeds.once(self._wanted)
        if pool.is_rough:
            scores = pool.values(self.leads(seeds))
        elif isinstance(pool, Shortlist) and self.careers:
            places, people, billing = entries(self.credits, pool.films)
            # This is the likeness of somebody who has only the one film.
            by_one_film = (pool.rows(self.vectors) @ wanted.centre)[places] * billing
            by_one_film /= np.sqrt(billing * billing + F32(self.own.shrinkage))
            likeness = self.careers.likeness(people, wanted.centre, by_one_film)
            best = seeds.once(self._nearest_others).values.max(initial=0)
            scores = np.bincount(
                places, billing * self._worth(wanted.people.at(people), likeness, best), len(pool.films)
            )
        else:
            same, likeness = wanted.people.dense(), self._everyones_likeness(wanted.centre)
            likeness[wanted.people.indices] = 0
            scores = pool.of(self._flat_credits @ self._worth(same, likeness, likeness.max(initial=0)))
        return self.centred(scores, seeds)

    def in_common(self, seed: int, film: int) -> Evidence | None:
        theirs = set(self._cast.columns(seed))
        if theirs.isdisjoint(self._cast.columns(film)):
            return None
        shared = [self.names[person] for person in self._cast.largest_first(film) if person in theirs]
        credit = f"{self.credit} {listed(shared[:2])}"
        return Evidence(seed, credit[0].lower() + credit[1:], sentence=f"{credit}, {self.also} {self.titles[seed]}")

    def explainer(self, seeds: Seeds) -> Explainer:
        """Among the seeds that share a person with the film, tell of the nearest."""
        owners, people, _ = entries(self.credits, seeds.films)
        seed_of_credit, everyone = seeds.films[owners], set(people.tolist())
        nearest, vector_of = self.nearest_seeds(seeds), cache(self._vector_of)

        def explain(film: int) -> Evidence | None:
            if everyone.isdisjoint(self._cast.columns(film)):
                return self._resemblance(film, nearest, vector_of)
            if len(seeds.films) == 1:
                return self.in_common(seeds.films.item(0), film)
            sharing = seed_of_credit[(row(self.credits, film)[0][:, None] == people).any(axis=0)]
            return self.in_common(sharing.item((self.vectors[sharing] @ self.vectors[film]).argmax()), film)

        return explain

    def angles(self, seeds: Seeds) -> Iterator[Angle]:
        people, shares, _ = sum_rows(self.credits, seeds.films, seeds.weights)
        shares = np.where(row_sizes(self.work, people) > 2, shares, -np.inf)
        best = best_first(shares, 4)
        for person, share in zip(people[best].tolist(), shares[best].tolist(), strict=True):
            label, appeal = f"{self.credit} {self.names[person]}", 1.5 * (share / shares.max()) ** 0.5
            yield Angle(label, row(self.work, person)[0], appeal, ((self.filter_name, self.ids[person]),))

    def _wanted(self, seeds: Seeds) -> Wanted:
        people = sum_rows(self.credits, seeds.films, seeds.weights)
        weights = unit(people.values)
        return Wanted(people.having(weights), self._centre_of(people.indices, weights))

    def _centre_of(self, people: Array, weights: Array) -> Array:
        """(k,) a weighted sum of people's vectors."""
        films, shares, _ = sum_rows(self.work, people, weights)
        return shares @ self.vectors.take(films, axis=0)

    def _worth(self, same: Array, likeness: Array, best: float) -> Array:
        """What each of some people adds to a film, by their weight among the seeds' people and their likeness to those.

        `best` is the highest likeness of anybody who is not among them.
        """
        near = np.minimum(np.maximum(likeness, 0) / F32(max(best, self.own.faint)), 1)
        near[same > 0] = 1
        # The cube keeps the few most similar people well above the many.
        return same + self.own.similar * near * near * near

    def _everyones_likeness(self, centre: Array) -> Array:
        """(p,)"""
        return self._flat_work @ (self.vectors @ centre)

    def _nearest_others(self, seeds: Seeds) -> SparseVector:
        """The likeness of the people who are most like the seeds' own."""
        wanted, limits = seeds.once(self._wanted), self.settings.shortlist
        if self.careers is None or not len(wanted.people.indices):
            return SparseVector.empty(len(self.keys))
        # The centre of many people's work lies between the cells, so more of them must be opened.
        reach = min(len(seeds.films) ** 0.5, limits.long_history)
        near = self.careers.near(wanted.centre, round(limits.people * reach))
        return near.only(wanted.people.at(near.indices) == 0).largest(limits.similar_people)

    def _films_of_the_nearest(self, seeds: Seeds) -> SparseVector:
        """(n,) each film's score, if only the seeds' people and those most like them count."""
        same, others = seeds.once(self._wanted).people, seeds.once(self._nearest_others)
        people = np.concatenate([same.indices, others.indices])
        weights = np.concatenate([same.values, np.zeros_like(others.values)])
        likeness = np.concatenate([same.values, others.values])
        worth = self._worth(weights, likeness, others.values.max(initial=0))
        # A person's row of `work` is their credits times their factor.
        return sum_rows(self.work, people, worth / self._factors[people])

    @cached_property
    def _flat_credits(self) -> Flat:
        return Flat(self.credits)

    @cached_property
    def _flat_work(self) -> Flat:
        return Flat(self.work)

    def _vector_of(self, person: int) -> Array:
        films, shares = row(self.work, person)
        return shares @ self.vectors.take(films, axis=0)

    def _first_name(self, film: int) -> int | None:
        """Who heads the film's bill, if they have enough work to be judged by."""
        people = self._cast.largest_first(film)
        return people[0] if people and self._films.size(people[0]) >= self.own.films_to_compare else None

    def _resemblance(
        self, film: int, nearest: Callable[[int], list[int]], vector_of: Callable[[int], Array]
    ) -> Evidence | None:
        """Compare the first names of the film and of its nearest seed."""
        if (own := self._first_name(film)) is None:
            return None
        seed = nearest(film)[0]
        theirs = self._first_name(seed)
        if theirs is None or vector_of(own) @ vector_of(theirs) < self.own.similarity_to_tell:
            return None
        name, other = self.names[own], self.names[theirs]
        sentence = f"{self.credit} {name}, whose work resembles that of {other} ({self.titles[seed]})"
        # It is worth telling only to somebody who has raised this slider.
        return Evidence(seed, "", WEAK / 50, sentence)
