"""The stage that blends: the parts of one or several people's scores become one score for each film."""

from copy import copy
from dataclasses import replace
from functools import cached_property

import numpy as np

from similarity.engine.arrays import Array
from similarity.engine.linear import F32, TINY
from similarity.engine.pool import EXACT, LIMITED, Pool
from similarity.ranking.filtering import allowed_films, released_films
from similarity.ranking.query import Query
from similarity.ranking.scoring import Asker, PersonScores
from similarity.space.space import Space


def _in_company(person: Query, company: Query) -> Query:
    """A mood or a slider that is set for the whole company overrules each person's own."""
    return replace(person, moods=company.moods or person.moods, weights={**person.weights, **company.weights})


class Blend:
    """A query's scores for the m places of a pool. They are worked out when first asked for.

    A new blend scores every film, so places are positions in the space. `shortlist.shortlisted` gives one that
    costs far less on a large catalogue.
    """

    def __init__(self, space: Space, query: Query, among: Array | None = None, *, exact: bool = False) -> None:
        """`among` is a mask of the films to choose from, if not all. With `exact`, words have no narrower scope."""
        self.space, self.query, self.pool = space, query, EXACT
        # (n,) whatever the pool.
        self.allowed = allowed_films(space, query) & released_films(space, query)
        if among is not None:
            self.allowed &= among
        self.allowed_count = int(np.count_nonzero(self.allowed))
        # In company, somebody who likes nothing has no taste to weigh. Their filters still count.
        company = [_in_company(one, query) for one in (query, *query.companions) if one.likes and query.companions]
        self.askers = [Asker(space, one, self.allowed, exact=exact) for one in company or [query]]
        # The blends that are made from this one share it, so that no pool is scored twice.
        self._people_by_pool: dict[Pool, list[PersonScores]] = {}

    def on(self, pool: Pool) -> "Blend":
        """The same query on another pool."""
        other = copy(self)
        other.pool = pool
        for worked_out in ("whole", "people", "parts", "scores"):
            vars(other).pop(worked_out, None)
        return other

    def only(self, among: Array) -> "Blend":
        """The same scores, with only those of its films to choose from that this (n,) mask holds."""
        return self.allowing(self.allowed & among)

    def allowing(self, films: Array) -> "Blend":
        """The same scores, with the films of this (n,) mask to choose from, whatever the query allows."""
        other = self.on(self.pool)
        other.allowed, other.allowed_count = films, int(np.count_nonzero(films))
        return other

    @cached_property
    def whole(self) -> "Blend":
        """The same query on every film. Unlike a new blend, it limits the work that very many grades can cause."""
        return self.on(LIMITED)

    @cached_property
    def people(self) -> list[PersonScores]:
        if self.pool not in self._people_by_pool:
            scored = (PersonScores(asker, self.pool) for asker in self.askers)
            self._people_by_pool[self.pool] = [person for person in scored if person.parts]
        return self._people_by_pool[self.pool]

    @cached_property
    def parts(self) -> dict[str, Array]:
        """(m,) scores by signal."""
        return self._compromise() if len(self.people) > 1 else self.people[0].parts if self.people else {}

    @cached_property
    def scores(self) -> Array:
        """(m,) the sum of the parts, and -inf for a film that may not be offered."""
        offered = self.pool.offered(self.allowed)
        total = sum(self.parts.values(), np.zeros(len(offered), F32))
        # Where every part is 0 everywhere, the catalogue knows nothing that bears on the query.
        return np.where(offered & total.any(), total, F32(-np.inf))

    @cached_property
    def fits_fully(self) -> Array | None:
        """(n,) whether each film is all that everybody asked for. None if nobody asked for what a film could lack."""
        own = [asker.wishes.fits_fully for asker in self.askers if asker.wishes.fits_fully is not None]
        return np.all(own, axis=0) if own else None

    def score_of(self, film: int) -> float:
        """-inf if the film may not be offered, or is not in the pool."""
        place = self.pool.place(film)
        return -np.inf if place is None else self.scores.item(place)

    def _compromise(self) -> dict[str, Array]:
        """Each person's likeness is brought to the same spread, and a film counts mostly by the least pleased.

        Fame and ratings have no say in who that is. They are averaged, and so only choose among films that suit all.
        """
        settings, signals = self.space.settings.query, self.space.signals
        likeness = [self._likeness(person) for person in self.people]
        nothing = np.zeros(len(self.pool.offered(self.allowed)), F32)
        totals, typical = np.array([sum(parts.values(), nothing) for parts in likeness]), self.pool.typical
        means, spreads = (
            typical(totals).mean(axis=1, keepdims=True),
            typical(totals).std(axis=1, keepdims=True) + F32(TINY),
        )
        least_pleased = ((totals - means) / spreads).argmin(axis=0)
        even_share = (1 - settings.least_happy) / len(self.people)
        blended: dict[str, Array] = {}
        for number, person in enumerate(self.people):
            share = (even_share + settings.least_happy * (least_pleased == number)) * spreads.mean() / spreads[number]
            for name, part in person.parts.items():
                if signals[name].is_prior:
                    added = part * settings.priors_in_company / len(self.people)
                else:
                    added = (likeness[number][name] - typical(likeness[number][name]).mean()) * share
                blended[name] = blended.get(name, 0) + added.astype(F32)
        return blended

    def _likeness(self, person: PersonScores) -> dict[str, Array]:
        signals, settings = self.space.signals, self.space.settings.query
        parts = {name: part for name, part in person.parts.items() if not signals[name].is_prior}
        if "readers" in parts:
            parts["readers"] = parts["readers"] * F32(settings.others_in_company)
        return parts
