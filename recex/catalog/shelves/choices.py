"""Which films the chosen shelves allow, together with the site's default and its limit."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from uuid import UUID

import numpy as np
from django.db.models import Q
from numpy.typing import NDArray

from recex.catalog.shelves.models import ANY_SHELF, ShelvedFilm
from recex.catalog.shelves.viewers import KnownShelf, current_viewer
from recex.db.reading import raw_rows

SHELVES_IN_MEMORY = 256

Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class ShelfMask:
    """A `ShelfChoice` in memory. Each array is one shelf, indexed by film key. With no arrays, every film passes."""

    required: tuple[tuple[Mask, ...], ...] = ()
    excluded: tuple[Mask, ...] = ()

    def passes(self, keys: NDArray[Any]) -> Mask:
        """Return a boolean for each of these film keys."""
        passing = ~_on_any(self.excluded, keys)
        for shelves in self.required:
            passing &= _on_any(shelves, keys)
        return passing


@dataclass(frozen=True)
class ShelfChoice:
    """A film must be on some shelf of every group in `required`, and on no shelf in `excluded`."""

    required: tuple[tuple[KnownShelf, ...], ...] = ()
    excluded: tuple[KnownShelf, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.required or self.excluded)

    def mask(self) -> ShelfMask:
        required = tuple(tuple(map(_contents, shelves)) for shelves in self.required)
        return ShelfMask(required, tuple(map(_contents, self.excluded)))

    def condition(self) -> Q:
        """Which films in the database pass."""
        condition = Q(*map(_shelved_on, self.required))
        return condition & ~_shelved_on(self.excluded) if self.excluded else condition

    def among(self, keys: Sequence[int]) -> list[int]:
        """The film keys that pass, in their order."""
        passing = self.mask().passes(np.array(keys, np.int64))
        return [key for key, passes in zip(keys, passing, strict=True) if passes]


def choose_shelves(wanted: Sequence[Collection[str]] = (), unwanted: Collection[str] = ()) -> ShelfChoice:
    """`wanted` has the value of `shelf` for each person who asks, and `unwanted` every value of `not_shelf`.

    If nobody names a shelf that still exists, the site's default counts. Its limit always does.
    """
    viewer = current_viewer()
    excluded = viewer.with_ids(unwanted)
    required = [viewer.with_ids(ids) for ids in wanted if ANY_SHELF not in ids]
    if not any(required) and not any(ANY_SHELF in ids for ids in wanted):
        # Somebody who asks for what is not on the default shelf cannot also mean to keep to it.
        required = [[shelf for shelf in viewer.defaults if shelf not in excluded]]
    groups = [tuple(shelves) for shelves in (*required, viewer.limits) if shelves]
    return ShelfChoice(tuple(groups), tuple(excluded))


def site_limit() -> ShelfChoice:
    """The films that the public site may show. On most sites that is all of them."""
    return choose_shelves([[ANY_SHELF]])


def mask_of(keys: Collection[int]) -> Mask:
    """These films as one array of a `ShelfMask`. The last element is False, and stands for every higher key."""
    contents = np.zeros(max(keys, default=0) + 2, bool)
    contents[list(keys)] = True
    return contents


def _shelved_on(shelves: Sequence[KnownShelf]) -> Q:
    return Q(pk__in=ShelvedFilm.objects.filter(shelf__in=[shelf.pk for shelf in shelves]).values("film_id"))


def _on_any(shelves: Sequence[Mask], keys: NDArray[Any]) -> Mask:
    found = np.zeros(len(keys), bool)
    for contents in shelves:
        found |= contents.take(keys, mode="clip")
    return found


def _contents(shelf: KnownShelf) -> Mask:
    return _read_contents(shelf.pk, shelf.version, shelf.films_revision)


@lru_cache(maxsize=SHELVES_IN_MEMORY)
def _read_contents(shelf: int, version: UUID | str, films_revision: int) -> Mask:
    """The other arguments only date the cached answer."""
    return mask_of([key for (key,) in raw_rows(ShelvedFilm.objects.filter(shelf=shelf).values_list("film_id"))])
