"""What the home page shows for an evening: three picks and the rows below them, with no film twice.

One blend serves all of it, so what the likes say is worked out once. A small catalogue is also scored once. On a large
one the picks, the watchlist and the rows each score a shortlist.
"""

import zlib
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import zip_longest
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
from profiles.tonight.rows import LONGEST_ROW, OwnTaste, RowMaker, mask_of_positions
from recex.catalog.attributes import MAX_AGE, RUNTIME
from recex.catalog.cards import Card, cards_by_key
from recex.catalog.models import Film
from similarity.asking.query_builder import LITTLE_KNOWN
from similarity.engine.arrays import Array, best_first
from similarity.ranking.arranging import arrange
from similarity.ranking.blending import Blend
from similarity.ranking.explorer import results_for
from similarity.ranking.filtering import allowed_films, released_films, with_shelves
from similarity.ranking.parameters import Pairs, write_steering, write_wishes
from similarity.ranking.shortlist import shortlisted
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
    plot: str
    reason: str
    is_saved: bool
    # Whether it lacks something that the request asks for.
    fits_in_part: bool


class Row(NamedTuple):
    title: str
    films: list[Card]
    # Where there is more of it, if anywhere.
    address: str = ""
    # In company, the name of the profile whose taste it is.
    whose: str = ""

    @property
    def element_id(self) -> str:
        """It stays the same while other rows come and go."""
        return f"films-{zlib.crc32(f'{self.whose}:{self.title}'.encode())}"


class Listing(NamedTuple):
    """What the template gets. Its context can outlive the request, and must not keep an old space in memory."""

    picks: list[Pick]
    rows: list[Row]
    # The keys of the films that the member has skipped today.
    skipped: list[int]


class _RowPlan(NamedTuple):
    title: str
    positions: list[int]
    address: str = ""
    whose: str = ""


class Programme:
    """Raises `NoSpace` before the first build."""

    def __init__(self, evening: Evening, day: Day, held: Sequence[Sequence[int]] = ()) -> None:
        """`held` is what `holding.held_picks` gives."""
        self._evening, self._day, self._space = evening, day, current_space()
        self.skipped = queries.skipped_films(day)
        self._skipped = self._space.positions(self.skipped).tolist()
        self._query = with_shelves(evening.company.query)
        self._waiting = watchlists.waiting_films(evening.company)
        self._blend = shortlisted(self._blend_to_pick_from())
        picked = self._choose_picks([self._still_offered(keys) for keys in held])
        plans = list(self._plan_rows(picked))
        cards = self._cards([*picked, *(film for plan in plans for film in plan.positions)])
        plots = dict(Film.objects.filter(pk__in=self._space.keys[picked].tolist()).values_list("pk", "plot"))
        self.picks = [self._pick(film, cards[film], plots) for film in picked if film in cards]
        rows = (
            Row(plan.title, [cards[film] for film in plan.positions if film in cards], plan.address, plan.whose)
            for plan in plans
        )
        self.rows = [row for row in rows if row.films]

    def listing(self) -> Listing:
        return Listing(self.picks, self.rows, self.skipped)

    def _blend_to_pick_from(self) -> Blend:
        """A request may be for a short film or a saved one. Otherwise shorts are left out, unless few others fit."""
        blend, minutes = Blend(self._space, self._query), self._space.numbers[RUNTIME.name]
        if self._evening.choices.request:
            return blend.allowing(blend.allowed | self._saved)
        features = blend.only((minutes == 0) | (minutes >= SHORTEST_FEATURE))
        return features if features.allowed_count >= PICK_POOL else blend

    def _cards(self, films: list[int]) -> dict[int, Card]:
        """By position. A film that has been deleted since the space was built has none."""
        keys = self._space.keys[films].tolist()
        cards = cards_by_key(keys)
        return {film: cards[key] for film, key in zip(films, keys, strict=True) if key in cards}

    def _pick(self, film: int, card: Card, plots: dict[int, str]) -> Pick:
        (result,) = results_for(self._saved_blend if film in self._watchlist else self._blend, [film])
        return Pick(card, plots.get(card.pk, ""), result.reason, result.key in self._waiting, result.fits_in_part)

    @cached_property
    def _saved(self) -> Array:
        """An (n,) mask of the saved films that fit the evening. A profile's own query leaves them out."""
        query = watchlists.confined_to(self._query, self._waiting)
        return np.asarray(allowed_films(self._space, query) & released_films(self._space, query))

    @cached_property
    def _saved_blend(self) -> Blend:
        return shortlisted(self._blend.allowing(self._saved))

    @cached_property
    def _watchlist(self) -> list[int]:
        """The best of the saved films, in order of taste."""
        return arrange(self._saved_blend, LONGEST_ROW + PICKS + len(self.skipped))[0] if self._waiting else []

    @cached_property
    def _tastes(self) -> list[OwnTaste]:
        """The largest taste of each person, then the second of each, and so on. An offered profile's stay private."""
        query, profiles = self._query, self._evening.profiles
        names = [one.name for one, own in zip(profiles, query.companions, strict=False) if own.likes]
        by_person = []
        for number, asker in enumerate(self._blend.askers):
            if not asker.query.private:
                centres = np.array([taste.centre for taste in asker.tastes])
                whose = names[number] if len(names) > 1 else ""
                by_person.append([OwnTaste(taste, centres, at, whose) for at, taste in enumerate(asker.tastes)])
        in_turn = [taste for tastes in zip_longest(*by_person) for taste in tastes if taste]
        return in_turn[: self._space.settings.order.most_tastes]

    def _still_offered(self, keys: Sequence[int]) -> list[int]:
        films = self._space.positions(keys).tolist()
        return [film for film in films if self._blend.score_of(film) > -np.inf or film in self._watchlist]

    def _choose_picks(self, held: list[list[int]]) -> list[int]:
        """A request gets its best answers. Otherwise the films take turns, and the last pick is from the watchlist."""
        space, saved = self._space, self._watchlist
        ranked, _ = arrange(self._blend, PICK_POOL + len(self.skipped))
        # A sequel's turn must not come before that of the film that it follows.
        reserves = [*first_of_each(ranked, space.series), *saved, *ranked]
        if self._evening.choices.request:
            return choose_picks([[]] * PICKS, reserves, [space.series], self._skipped, held)
        todays = self._todays(first_of_each(ranked[:PICK_POOL], space.series))
        queues = [todays] * (PICKS - 1) + [self._todays(saved[:LONGEST_ROW])[:1] or todays]
        return choose_picks(queues, [*todays, *reserves], self._groupings(reserves), self._skipped, held)

    def _todays(self, films: list[int]) -> list[int]:
        return [film for film in films if self._day.is_turn_of(self._space.keys.item(film), PICK_INTERVALS)]

    def _groupings(self, films: list[int]) -> list[Array]:
        """What the picks should differ in: series, director and the like, and which taste they serve."""
        space = self._space
        groupings = [space.series, *(one.groups for one in space.signals.values() if one.groups is not None)]
        if len(self._tastes) > 1:
            centres, served = np.array([own.taste.centre for own in self._tastes]), np.full(len(space), -1)
            served[films] = (space.vectors[films] @ centres.T).argmax(axis=1)
            groupings.append(served)
        return groupings

    def _plan_rows(self, picked: list[int]) -> Iterator[_RowPlan]:
        space, evening, request = self._space, self._evening, self._evening.choices.request
        shown = [*picked, *self._skipped]
        free = self._answers() if request else self._blend.allowed.copy()
        # Words that only set filters have already ruled out every saved film that does not fit them.
        has_subject = evening.answer.query.wishes or evening.answer.query.likes
        saved = [film for film in self._watchlist if film not in shown and (free[film] or not has_subject)]
        saved = saved[:LONGEST_ROW]
        free[[*shown, *saved]] = False
        maker = RowMaker(self._blend, self._day, free)
        if request:
            yield _RowPlan("More for your request", maker.best(), self._more([]))
        yield _RowPlan("From your watchlist", saved, self._watchlist_address())
        if not request:
            yield from self._plan_rows_of_tastes(maker)
        yield _RowPlan("Hidden gems", maker.hidden_gems(), self._more([("fame", f"{LITTLE_KNOWN:g}")]))
        arrivals = space.positions(queries.new_arrivals(evening.shelves, self._day))
        yield _RowPlan("New on your shelves", maker.among(arrivals))

    def _answers(self) -> Array:
        """An (n,) mask of the request's best answers."""
        return mask_of_positions(self._space, self._blend.pool.films_at(best_first(self._blend.scores, ANSWERS)))

    def _plan_rows_of_tastes(self, maker: RowMaker) -> Iterator[_RowPlan]:
        """What suits all of a company comes first. Somebody alone gets such a row only if no taste fills one."""
        in_company = len(self._blend.askers) > 1
        if in_company:
            yield _RowPlan("More for tonight", maker.best(), self._more([]))
        rows = maker.for_tastes(self._tastes)
        for own, films in zip(self._tastes, rows, strict=True):
            title = f"Because you love {name_taste(self._space, own.taste)}"
            yield _RowPlan(title, films, self._more(self._typical(own.taste)), own.whose)
        if not in_company and not any(rows):
            yield _RowPlan("More for tonight", maker.best(), self._more([]))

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
