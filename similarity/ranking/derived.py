"""Indexes that are made from a space when they are first needed, and are freed with it."""

from collections.abc import Callable

from similarity.space.indexes import Index
from similarity.space.space import Space


def derived(space: Space, make: Callable[[Space], Index]) -> Index:
    """What `make` returns must not refer to the space itself. It outlives an update of the links and the vectors."""
    return space.indexes.get(make, space)
