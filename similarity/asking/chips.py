"""A query as a row of chips. Each says one thing in plain words, and can be removed or, mostly, turned round."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, combinations, islice
from typing import Any, NamedTuple

import numpy as np
from django.utils.text import get_text_list

from recex.catalog.attributes import LANGUAGE, RANGES
from recex.catalog.attributes.filters import Crediting, Filter, ListFilter
from recex.catalog.cards import cards_by_key
from recex.catalog.models import Film, Person
from similarity.asking.combining import WANTING_AND_REFUSING, in_taste_of, refined
from similarity.asking.query_builder import LITTLE_KNOWN, OPPOSITE_MOOD, WELL_KNOWN
from similarity.asking.subjects import STYLES
from similarity.engine.english import with_capitals
from similarity.ranking.filtering import allowed_films, released_films, with_shelves
from similarity.ranking.filters import Filters
from similarity.ranking.query import DEFAULT_WEIGHT, Query
from similarity.ranking.wish_examples import subject_named
from similarity.ranking.wish_labels import listed_labels
from similarity.ranking.wish_refusals import is_refusal
from similarity.ranking.wishes import EITHER, RANGE_SUBJECTS, WORDS, Wish
from similarity.space.space import Space

LONGEST_WORDS = 70
# A longer list of names, such as the countries of Europe, is cut short.
MOST_NAMES = 3
# It stands between the keys of chips that one button drops, which are at most so many.
KEY_JOINER, MOST_KEYS = "||", 6
# When nothing fits, so many sets of limits are tried, and so many of those that must go together are told.
MOST_TRIALS, MOST_COMBINATIONS = 64, 4

_OPPOSITE_FILTERS = {key: refusing for wanting, refusing in WANTING_AND_REFUSING for key in wanting}
_OPPOSITE_FILTERS |= {refusing: wanting[0] for wanting, refusing in WANTING_AND_REFUSING}
# Each name of these filters is a condition of its own, and gets a chip of its own.
_ONE_CHIP_A_NAME = ("all_genres", "without_genres", "all_people")
_CREDITS = {"person": "with", "director": "directed by", "actor": "starring"}
_FILM_LISTS = {
    "like": ("likes", "Like {}"),
    "dislike": ("dislikes", "Unlike {}"),
    "seen": ("seen", "Seen {}"),
    "skip": ("leave_out", "Not {}"),
}


class Chip(NamedTuple):
    label: str
    # The parameter that sets the same thing in an address, and its values.
    parameter: str
    values: tuple[str, ...]
    # A limit cuts a list. Anything else only tilts it.
    is_limit: bool
    # The query without it, and what it turns into when it is flipped.
    removed: Query
    opposite: Query | None = None

    @property
    def key(self) -> str:
        """What a button calls it. Once the chip has been removed or flipped, a second press finds nothing."""
        return f"{self.parameter}={self.values[0][:LONGEST_WORDS].strip()}"

    def flipped(self) -> Query:
        return self.removed if self.opposite is None else refined(self.removed, self.opposite)

    def as_json(self) -> dict[str, Any]:
        return {"label": self.label, "parameter": self.parameter, "values": self.values, "is_limit": self.is_limit}


def chips(query: Query) -> list[Chip]:
    """Everything but the query's films, and the sliders other than fame and rating."""
    return [*_filter_chips(query), *_wish_chips(query), *_mood_chips(query), *_slider_chips(query)]


def understood_chips(query: Query) -> list[Chip]:
    """Its films too."""
    return [*_film_chips(query), *chips(query)]


def _film_chips(query: Query) -> Iterator[Chip]:
    named = [*query.likes, *query.dislikes, *query.seen, *query.leave_out]
    cards = cards_by_key(named) if named else {}
    for parameter, (field, wording) in _FILM_LISTS.items():
        films: tuple[int, ...] = getattr(query, field)
        for card in (cards[film] for film in films if film in cards):
            changes: dict[str, Any] = {field: tuple(film for film in films if film != card.pk)}
            opposite = Query(dislikes=(card.pk,)) if parameter == "like" else Query(likes=(card.pk,))
            yield Chip(
                wording.format(card.label),
                parameter,
                (card.id,),
                parameter in ("seen", "skip"),
                replace(query, **changes),
                opposite,
            )


class Loosening(NamedTuple):
    """A limit to drop, and how many films would then fit."""

    chip: Chip
    films: int
    # The limits that must go with it, where no single one is enough.
    together_with: tuple[Chip, ...] = ()

    @property
    def key(self) -> str:
        return KEY_JOINER.join(one.key for one in (self.chip, *self.together_with))

    @property
    def labels(self) -> str:
        return get_text_list([f"“{one.label}”" for one in (self.chip, *self.together_with)], "and")

    def as_json(self) -> dict[str, Any]:
        others = {"together_with": [one.as_json() for one in self.together_with]} if self.together_with else {}
        return self.chip.as_json() | {"films": self.films} | others


def chips_to_drop(space: Space, query: Query, profile: Query | None = None) -> list[Loosening]:
    """The limits without any one of which some films would fit, the most first. Failing that, the fewest that do."""
    limits = _limit_chips(query)
    choices = chain.from_iterable(combinations(limits, size) for size in range(1, len(limits) + 1))
    found: list[Loosening] = []
    for first, *others in islice(choices, max(len(limits), MOST_TRIALS)):
        if found and len(others) > len(found[0].together_with):
            break
        loosened = with_shelves(in_taste_of(space, profile, _without(first.removed, others)))
        if count := int(np.count_nonzero(allowed_films(space, loosened) & released_films(space, loosened))):
            found.append(Loosening(first, count, tuple(others)))
    found.sort(key=lambda one: -one.films)
    return found[:MOST_COMBINATIONS] if found and found[0].together_with else found


def _without(query: Query, limits: list[Chip]) -> Query:
    for limit in limits:
        query = next(chip.removed for chip in _limit_chips(query) if chip.key == limit.key)
    return query


def _limit_chips(query: Query) -> list[Chip]:
    return [*_filter_chips(query), *_wish_chips(query, only_limits=True)]


def _filter_chips(query: Query) -> Iterator[Chip]:
    for declared, value in query.filters:
        if not isinstance(declared, ListFilter):
            yield _number_chip(query, declared, value)
            continue
        for names in [(name,) for name in value] if declared.key in _ONE_CHIP_A_NAME else [value]:
            others = [name for name in value if name not in names]
            removed = replace(query, filters=query.filters.changed(**{declared.key: others}))
            opposite = _OPPOSITE_FILTERS.get(declared.key) if names != ("any",) else None
            flipped = _flipped_names(query, opposite, names) if opposite else None
            yield Chip(_describe(declared, names), declared.parameter, tuple(names), True, removed, flipped)


def _flipped_names(query: Query, key: str, names: tuple[str, ...]) -> Query:
    """A genre that is no longer refused joins those that are asked for, and does not replace them."""
    stored = query.filters.stored()
    if key == "genres" and stored.keys() & {"genres", "all_genres"}:
        return Query(filters=Filters(genres=stored.get("genres"), all_genres=[*stored.get("all_genres", ()), *names]))
    return Query(filters=Filters(**{key: names}))


def _describe(declared: ListFilter, names: tuple[str, ...]) -> str:
    if declared.key in ("keyword", "without_keyword"):
        names = tuple(map(_keyword_as_shown, names))
    if len(names) <= MOST_NAMES or isinstance(declared, Crediting):
        return declared.describe(names)
    return declared.wording.format(_any_of(declared.display(names)))


def _keyword_as_shown(keyword: str) -> str:
    return EITHER.join(map(_name_as_shown, keyword.split(EITHER)))


def _name_as_shown(name: str) -> str:
    subject = subject_named(name)
    return listed_labels().get(name) or with_capitals(subject.name if subject else name)


def _any_of(names: list[str]) -> str:
    shown = names if len(names) <= MOST_NAMES else [*names[: MOST_NAMES - 1], f"{len(names) - MOST_NAMES + 1} more"]
    return get_text_list([*shown], "or")


def _number_chip(query: Query, declared: Filter, value: float) -> Chip:
    removed = replace(query, filters=query.filters.changed(**{declared.key: None}))
    other_end = next((other for pair in RANGES for one, other in (pair, pair[::-1]) if one is declared), None)
    opposite = Query(filters=Filters(**{other_end.key: value})) if other_end else None
    return Chip(declared.describe(value), declared.parameter, tuple(declared.write(value)), True, removed, opposite)


def _wish_chips(query: Query, *, only_limits: bool = False) -> Iterator[Chip]:
    for wish in filter(is_refusal, query.wishes) if only_limits else query.wishes:
        removed = replace(query, wishes=tuple(one for one in query.wishes if one != wish))
        opposite = Query(wishes=(wish._replace(attitude="want" if wish.attitude == "avoid" else "avoid"),))
        wording = {"want": "Above all {}", "prefer": "Ideally {}", "avoid": "Rather not {}"}[wish.attitude]
        wording, subject = "Not {}" if is_refusal(wish) else wording, _subject_of(wish)
        label = (
            subject[0].upper() + subject[1:]
            if wish.attitude == "want" and wish.subject in (WORDS, "keyword", "series")
            else wording.format(subject)
        )
        yield Chip(label, wish.attitude, (wish.text,), is_refusal(wish), removed, opposite)


def _subject_of(wish: Wish) -> str:
    names = wish.names
    if wish.subject in RANGE_SUBJECTS:
        return _range_in_words(wish)
    match wish.subject:
        case "keyword":
            subject = subject_named(names[0])
            is_kind = names[0] in STYLES or names[0] in listed_labels() or (subject and subject.is_style)
            return f"{'' if is_kind else 'about '}{_keyword_as_shown(names[0])}"
        case "genre":
            return _any_of(names).lower()
        case "country":
            return f"made in {_any_of(names)}"
        case "language":
            return f"in {_any_of([LANGUAGE.display(code) for code in names])}"
        case "person" | "director" | "actor":
            people = list(Person.objects.filter(public_id__in=names).values_list("name", flat=True))
            return f"{_CREDITS[wish.subject]} {_any_of(people or names)}"
        case "certificate":
            return f"rated {_any_of(names)}"
        case "themes":
            return "the same themes"
        case "series":
            titles = Film.objects.filter(public_id__in=names).values_list("title", flat=True)
            return f"the series of {_any_of(list(titles) or names)}"
    return f"“{wish.value}”" if len(wish.value) <= LONGEST_WORDS else f"“{wish.value[:LONGEST_WORDS]}…”"


def _range_in_words(wish: Wish) -> str:
    low, high = wish.ends
    unit = " min" if wish.subject == "runtime" else ""
    if low is None or high is None:
        return f"up to {high}{unit}" if low is None else f"from {low}{unit}"
    return f"from {low}{unit}" if low == high else f"from {low} to {high}{unit}"


def _mood_chips(query: Query) -> Iterator[Chip]:
    for mood, steps in Counter(query.moods).items():
        removed = replace(query, moods=tuple(one for one in query.moods if one != mood))
        label = f"{'much ' if steps > 1 else ''}{mood.replace('-', ' ')}".capitalize()
        yield Chip(label, "mood", (mood,) * steps, False, removed, Query(moods=(OPPOSITE_MOOD[mood],)))


def _slider_chips(query: Query) -> Iterator[Chip]:
    def chip(name: str, label: str, opposite: Query | None = None) -> Chip:
        others = {other: weight for other, weight in query.weights.items() if other != name}
        return Chip(label, name, (f"{query.weights[name]:g}",), False, replace(query, weights=others), opposite)

    fame = query.weights.get("fame", DEFAULT_WEIGHT)
    if fame < DEFAULT_WEIGHT:
        yield chip(
            "fame", "Less famous" if fame >= LITTLE_KNOWN else "Far less famous", Query(weights={"fame": WELL_KNOWN})
        )
    elif fame > DEFAULT_WEIGHT:
        yield chip("fame", "Well known", Query(weights={"fame": LITTLE_KNOWN}))
    if query.weights.get("quality", DEFAULT_WEIGHT) > DEFAULT_WEIGHT:
        yield chip("quality", "Well rated")
