"""Sorted lists of the films that pass some filters, at a cost that hardly grows with the catalogue.

Each process keeps every order, and the films that pass each single filter, until the catalogue changes. A list is then
a few operations on arrays, where the database would count and sort all the films that pass.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, overload

import numpy as np
from django.core.exceptions import EmptyResultSet
from django.db.models import OrderBy, QuerySet
from numpy.typing import NDArray

from recex.catalog.attributes import NOT_SHELF, SHELF
from recex.catalog.attributes.filters import Filter
from recex.catalog.models import Film
from recex.catalog.revisions import current_revision
from recex.catalog.shelves.choices import Mask, choose_shelves
from recex.db.reading import raw_rows, read_numbers
from recex.imports.planning.recovery import import_is_unfinished
from similarity.ranking.filters import Filters

ORDERS_KEPT, FILTERS_KEPT = 4, 96


class Keys(Sequence[int]):
    """An array of films' keys. Only those that are asked for become Python's numbers."""

    def __init__(self, keys: NDArray[np.int64]) -> None:
        self._keys = keys

    def __len__(self) -> int:
        return len(self._keys)

    @overload
    def __getitem__(self, at: int) -> int: ...

    @overload
    def __getitem__(self, at: slice) -> list[int]: ...

    def __getitem__(self, at: int | slice) -> Any:
        return self._keys[at].tolist()


class Listing:
    """The films that pass both `filters`, with their shelves, and `further`, which names no shelf."""

    def __init__(self, filters: Filters, further: Filters) -> None:
        self._shelves = choose_shelves([filters.value_of(SHELF)], filters.value_of(NOT_SHELF))
        self._conditions = [(one, value) for one, value in (*filters, *further) if one not in (SHELF, NOT_SHELF)]

    def keys(self, order: OrderBy) -> Keys | QuerySet[Film, int]:
        # An import changes the catalogue several times a second, so nothing that is kept would be used again.
        if import_is_unfinished():
            conditions = (declared.condition(value) for declared, value in self._conditions)
            return keys_in_order(Film.objects.filter(*conditions, self._shelves.condition()), order)
        revision = current_revision()
        keys = _all_in_order(revision.films, order)
        masks = [
            _passing((revision.films, revision.credits), declared, value).take(keys, mode="clip")
            for declared, value in self._conditions
        ]
        if self._shelves:
            masks.append(self._shelves.mask().passes(keys))
        return Keys(keys.compress(np.all(masks, axis=0)) if masks else keys)


def keys_in_order(films: QuerySet[Film], order: OrderBy) -> QuerySet[Film, int]:
    return films.order_by(order, "pk").values_list("pk", flat=True)


def forget() -> None:
    _all_in_order.cache_clear()
    _passing.cache_clear()


@lru_cache(maxsize=ORDERS_KEPT)
def _all_in_order(revision: int, order: OrderBy) -> NDArray[np.int64]:
    return np.fromiter((pk for (pk,) in raw_rows(keys_in_order(Film.objects.all(), order))), np.int64)


@lru_cache(maxsize=FILTERS_KEPT)
def _passing(revision: tuple[int, int], declared: Filter, value: Any) -> Mask:
    """Whether each film passes, by its key. The last element is False, and stands for every higher key."""
    try:
        (keys,) = read_numbers(Film.objects.filter(declared.condition(value)), "pk")
    except EmptyResultSet:
        # Django can tell that no film passes, as with an age limit in a catalogue without certificates.
        keys = np.zeros(0, np.int64)
    passes = np.zeros(keys.max(initial=0) + 2, bool)
    passes[keys] = True
    return passes
