"""Which films a query may be offered."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from recex.catalog.attributes import MAX_AGE, NOT_SHELF, SHELF
from recex.catalog.attributes.filters import Filter
from recex.catalog.shelves.choices import ShelfMask, choose_shelves
from recex.catalog.shelves.models import OWN_PREFIX
from similarity.engine.arrays import Array
from similarity.ranking.derived import derived
from similarity.ranking.query import Query
from similarity.ranking.wish_refusals import is_refusal, refused_films
from similarity.signals.people import PeopleSignal
from similarity.space.space import Space

# Each takes a byte for each film.
MASKS_KEPT = 48
_using_masks = threading.Lock()


def with_shelves(query: Query) -> Query:
    """Give the query the mask of its shelves, the site's default and its limit. Call it before ranking for anybody.

    A query that has a mask keeps it. In company each person's choice counts, unless the query itself names shelves.
    """
    if query.shelf_mask is not None:
        return query
    people = (query, *query.companions)
    choosers = [query] if query.filters.value_of(SHELF) else people
    wanted = [_usable(one, one.filters.value_of(SHELF)) for one in choosers]
    unwanted = [shelf for one in people for shelf in _usable(one, one.filters.value_of(NOT_SHELF))]
    companions = [replace(one, filters=one.filters.changed(shelf=None, not_shelf=None)) for one in query.companions]
    return replace(query, shelf_mask=choose_shelves(wanted, unwanted).mask(), companions=tuple(companions))


def _usable(query: Query, shelves: Sequence[str]) -> list[str]:
    """Another member's own shelves have no say in a blend, since the results would show what is on them."""
    return [shelf for shelf in shelves if not (query.private and shelf.startswith(OWN_PREFIX))]


def allowed_films(space: Space, query: Query) -> Array:
    """(n,) booleans. What rules a film out for one companion rules it out for all."""
    allowed = np.ones(len(space), bool)
    allowed[space.positions((*query.likes, *query.dislikes, *query.leave_out, *query.seen))] = False
    for declared, value in query.filters:
        if declared not in (SHELF, NOT_SHELF):
            allowed &= _passing(space, declared, value)
        elif query.shelf_mask is None:
            raise ValueError("A query that names shelves must pass through `with_shelves` before it is ranked.")
    for wish in filter(is_refusal, query.wishes):
        allowed &= ~refused_films(space, wish)
    if query.age_limit is not None:
        allowed &= _passing(space, MAX_AGE, query.age_limit)
    if query.shelf_mask is not None and (query.shelf_mask.required or query.shelf_mask.excluded):
        allowed &= _shelved(space, query.shelf_mask)
    for companion in query.companions:
        allowed &= allowed_films(space, companion)
    return allowed


def released_films(space: Space, query: Query) -> Array:
    """(n,) booleans. A film is not out yet if its year is to come, or is this or the last and it is only announced.

    Somebody who asks for films from this year on, or later, gets those too.
    """
    if query.filters.stored().get("year_from", 0) >= query.this_year:
        return np.ones(len(space), bool)
    year = query.this_year
    return _recent(space, ("released", year), lambda: space.years <= np.where(space.only_announced, year - 2, year))


def _passing(space: Space, declared: Filter, value: Any) -> Array:
    return _recent(space, (declared, value), lambda: declared.mask(SpaceFilms(space), value))


def _shelved(space: Space, shelves: ShelfMask) -> Array:
    return _recent(space, _SameShelves(shelves), lambda: shelves.passes(space.keys))


class _SameShelves:
    """Equal for masks that are made of the very same arrays. A shelf keeps its array until its films change."""

    def __init__(self, shelves: ShelfMask) -> None:
        # While this holds the arrays, no others can get their ids.
        self._shelves = shelves
        self._ids = tuple(tuple(map(id, group)) for group in (*shelves.required, shelves.excluded))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _SameShelves) and self._ids == other._ids

    def __hash__(self) -> int:
        return hash(self._ids)


def _recent(space: Space, key: Hashable, make: Callable[[], Array]) -> Array:
    """A mask is made by a pass over all films, so the latest are kept. They are shared, and cannot be written to."""
    masks = derived(space, _no_masks)
    with _using_masks:
        if key in masks:
            masks.move_to_end(key)
            return masks[key]
    mask = make()
    mask.flags.writeable = False
    with _using_masks:
        masks[key] = mask
        while len(masks) > MASKS_KEPT:
            masks.popitem(last=False)
    return mask


def _no_masks(space: Space) -> OrderedDict[Hashable, Array]:
    return OrderedDict()


class SpaceFilms:
    """A space's films, in the form in which filters ask about them."""

    def __init__(self, space: Space) -> None:
        self._space = space

    def numbers(self, attribute: str) -> Array:
        return self._space.numbers[attribute]

    def names(self, attribute: str) -> Sequence[str]:
        return self._space.tags[attribute].names

    def having_any(self, attribute: str, names: Iterable[str]) -> Array:
        return self._space.tags[attribute].films_with_any(names)

    def crediting_any(self, people: Sequence[str], role: str = "") -> Array:
        credited = np.zeros(len(self._space), bool)
        for signal in self._space.signals.values():
            if isinstance(signal, PeopleSignal) and role in ("", signal.role):
                credited[signal.films_of(people)] = True
        return credited
