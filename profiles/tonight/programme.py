"""What the home page shows for an evening: three picks and the rows below them, with no film twice.

The catalogue is scored once for all of it. Only the watchlist, whose films a profile's query leaves out, is ranked
separately, and as on every other page.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from django.urls import reverse
from django.utils.http import urlencode

from profiles import watchlists
from profiles.saved_lists import BY_TASTE
from profiles.tonight import queries
from profiles.tonight.days import PICK_INTERVALS, Day
from profiles.tonight.evening import Evening
from profiles.tonight.picking import PICKS, choose_picks, first_of_each
from profiles.tonight.rows import LONGEST_ROW, RowMaker, mask_of_positions
from recex.catalog.attributes import MAX_AGE, RUNTIME
from recex.catalog.cards import Card, cards_by_key
from similarity.asking.understanding import LITTLE_KNOWN
from similarity.engine.arrays import Array, best_first
from similarity.ranking.arranging import arrange
from similarity.ranking.blending import Blend
from similarity.ranking.explorer import results_for
from similarity.ranking.filtering import with_shelves
from similarity.ranking.parameters import Pairs, write_steering, write_wishes
from similarity.ranking.recommendations import Recommendation
from similarity.ranking.tastes import Taste, name_taste
from similarity.space.store import current_space

# The picks are drawn from this many of the best films.
PICK_POOL = 30
# With a request in words, the rows keep to this many of its best answers.
ANSWERS = 120
# "More" of a taste asks for films like this many of its most typical.
TYPICAL_FILMS = 6
# In minutes. Anything shorter is a short film.
SHORTEST_FEATURE = 40


class Pick(NamedTuple):
    film: Card
    reason: str
    is_saved: bool


class Row(NamedTuple):
    title: str
    films: list[Card]
    # Where there is more of it, if anywhere.
    address: str = ""


class _RowPlan(NamedTuple):
    title: str
    positions: list[int]
    address: str = ""


class Programme:
    """Raises `NoSpace` before the first build."""

    def __init__(self, evening: Evening, day: Day) -> None:
        self._evening, self._day, self._space = evening, day, current_space()
        self.skipped = queries.skipped_films(day)
        self._skipped = self._space.positions(self.skipped).tolist()
        # The rows reach far beyond any shortlist, so every film is scored.
        self._blend = self._blend_of_features().whole
        self._waiting = watchlists.waiting_films(evening.company)
        picked = self._choose_picks()
        plans = list(self._plan_rows(picked))
        cards = self._cards([*picked, *(film for plan in plans for film in plan.positions)])
        self.picks = [Pick(cards[film], *self._explain(film)) for film in picked if film in cards]
        rows = (Row(title, [cards[one] for one in films if one in cards], address) for title, films, address in plans)
        self.rows = [row for row in rows if row.films]

    def _blend_of_features(self) -> Blend:
        """Short films are left out, unless few others fit or there is a request, which may well be for one."""
        space, query = self._space, with_shelves(self._evening.company.query)
        if not self._evening.choices.request:
            minutes = space.numbers[RUNTIME.name]
            features = Blend(space, query, among=(minutes == 0) | (minutes >= SHORTEST_FEATURE))
            if features.allowed_count >= PICK_POOL:
                return features
        return Blend(space, query)

    def _cards(self, films: list[int]) -> dict[int, Card]:
        """By position. A film that has been deleted since the space was built has none."""
        keys = self._space.keys[films].tolist()
        cards = cards_by_key(keys)
        return {film: cards[key] for film, key in zip(films, keys, strict=True) if key in cards}

    def _explain(self, film: int) -> tuple[str, bool]:
        """A pick's reason, and whether it is on the watchlist."""
        result = self._watchlist[film].result if film in self._watchlist else results_for(self._blend, [film])[0]
        return result.reason, result.key in self._waiting

    @cached_property
    def _watchlist(self) -> dict[int, Recommendation]:
        """The best of the saved films that fit the evening, by position and in order of taste."""
        count = LONGEST_ROW + PICKS + len(self.skipped)
        found = watchlists.ranked_by_taste(self._blend.query, self._waiting, count) or []
        # The space may have been rebuilt this very moment, with a film that this page's space lacks.
        return {film: one for one in found for film in self._space.positions([one.film.pk]).tolist()}

    @cached_property
    def _tastes(self) -> list[Taste]:
        """Those of somebody who watches alone. A company has a compromise instead."""
        people = self._blend.people
        return people[0].asker.tastes if len(people) == 1 else []

    @cached_property
    def _centres(self) -> Array:
        return np.array([taste.centre for taste in self._tastes])

    def _choose_picks(self) -> list[int]:
        """A request gets its best answers. Otherwise the films take turns, and the last pick is from the watchlist."""
        space, saved = self._space, list(self._watchlist)
        ranked, _ = arrange(self._blend, PICK_POOL + len(self.skipped))
        # A sequel's turn must not come before that of the film that it follows.
        reserves = [*first_of_each(ranked, space.series), *saved, *ranked]
        if self._evening.choices.request:
            return choose_picks([[]] * PICKS, reserves, [space.series], self._skipped)
        todays = self._todays(first_of_each(ranked[:PICK_POOL], space.series))
        queues = [todays] * (PICKS - 1) + [self._todays(saved[:LONGEST_ROW])[:1] or todays]
        return choose_picks(queues, [*todays, *reserves], self._groupings(reserves), self._skipped)

    def _todays(self, films: list[int]) -> list[int]:
        return [film for film in films if self._day.is_turn_of(self._space.keys.item(film), PICK_INTERVALS)]

    def _groupings(self, films: list[int]) -> list[Array]:
        """What the picks should differ in: series, director and the like, and which taste they serve."""
        space = self._space
        groupings = [space.series, *(one.groups for one in space.signals.values() if one.groups is not None)]
        if len(self._tastes) > 1:
            served = np.full(len(space), -1)
            served[films] = (space.vectors[films] @ self._centres.T).argmax(axis=1)
            groupings.append(served)
        return groupings

    def _plan_rows(self, picked: list[int]) -> Iterator[_RowPlan]:
        space, evening, request = self._space, self._evening, self._evening.choices.request
        shown = [*picked, *self._skipped]
        saved = [film for film in self._watchlist if film not in shown][:LONGEST_ROW]
        free = self._blend.scores > -np.inf
        if request:
            free &= mask_of_positions(space, best_first(self._blend.scores, ANSWERS))
        free[[*shown, *saved]] = False
        maker = RowMaker(self._blend, self._day, free)
        if request:
            yield _RowPlan("More for your request", maker.best(), self._more([]))
        yield _RowPlan("From your watchlist", saved, self._watchlist_address())
        if not request and not self._tastes:
            yield _RowPlan("More for tonight", maker.best(), self._more([]))
        for number, taste in enumerate(self._tastes):
            films = maker.for_taste(self._centres, number)
            yield _RowPlan(f"Because you love {name_taste(space, taste)}", films, self._more(self._typical(taste)))
        yield _RowPlan("Hidden gems", maker.hidden_gems(), self._more([("fame", f"{LITTLE_KNOWN:g}")]))
        arrivals = space.positions(queries.new_arrivals(evening.shelves, self._day))
        yield _RowPlan("New on your shelves", maker.among(arrivals))

    def _typical(self, taste: Taste) -> Pairs:
        films = taste.seeds.films
        typical = films[best_first(self._space.vectors[films] @ taste.centre, TYPICAL_FILMS)]
        return [("like", self._space.ids[film]) for film in typical.tolist()]

    def _watchlist_address(self) -> str:
        """The saved films of the profile that the buttons change, within the evening's filters and age limit."""
        evening, filters = self._evening, self._evening.answer.query.filters
        if evening.own_profile is None:
            return ""
        ages = [age for age in (evening.company.age_limit, filters.value_of(MAX_AGE)) if age is not None]
        pairs = [("sort", BY_TASTE), *filters.changed(max_age=min(ages, default=None)).pairs()]
        return reverse("profile-saved", args=[evening.own_profile.pk], query=pairs)

    def _more(self, parameters: Pairs) -> str:
        """The address of a full list for the same company and choices, with these parameters added."""
        profiles, asked = self._evening.profiles, self._evening.answer.query
        named = [("like", self._space.ids[film]) for film in self._space.positions(asked.likes).tolist()]
        pairs = [*write_steering(asked.weights, asked.filters), *write_wishes(asked), *named, *parameters]
        if len(profiles) > 1:
            return f"{reverse('together')}?{urlencode([('profile', one.pk) for one in profiles] + pairs)}"
        return f"{profiles[0].get_absolute_url()}?{urlencode([('request', 1), *pairs])}"
