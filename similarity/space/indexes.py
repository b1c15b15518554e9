"""Indexes that a process makes from a space's facts when it first needs them."""

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

Source = TypeVar("Source")
Index = TypeVar("Index")


class Indexes(Generic[Source]):
    """Spaces that differ only by an update of their links share these. So none may depend on links or vectors."""

    def __init__(self) -> None:
        self._made: dict[Callable[[Source], Any], Any] = {}
        # A lock for each, so that a request for a quick index does not wait while a slow one is made.
        self._making: dict[Callable[[Source], Any], threading.Lock] = {}

    def get(self, make: Callable[[Source], Index], space: Source) -> Index:
        """What `make` returns must not refer to the space itself, or the space would never be freed."""
        if make not in self._made:
            with self._making.setdefault(make, threading.Lock()):
                if make not in self._made:
                    self._made[make] = make(space)
        return cast(Index, self._made[make])

    def makers(self) -> list[Callable[[Source], Any]]:
        """The functions whose indexes have been asked for."""
        return list(self._made)
