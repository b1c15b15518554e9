"""The space: immutable arrays from which every recommendation is computed."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import numpy as np
from django.conf import settings

from similarity.engine import paper
from similarity.engine.arrays import Array, Arrays, Strings, pack_sparse, pack_strings, unpack_sparse
from similarity.snapshot import Snapshot

# Change it whenever the arrays' names or meanings change: older spaces are then ignored and rebuilt.
LAYOUT = "1"


def site_recipe() -> dict[str, Any]:
    """The settings on which a space depends."""
    return asdict(paper.PaperConfig(**settings.PAPER))  # type: ignore[arg-type]


def build_arrays(snapshot: Snapshot, config: paper.PaperConfig) -> Arrays:
    films = len(snapshot.keys)
    units = paper.unit_vectors(paper.film_vectors(snapshot.links, films, config))
    return {
        "keys": snapshot.keys,
        **pack_strings("ids", snapshot.public_ids),
        **pack_strings("titles", snapshot.titles),
        **pack_sparse("links", snapshot.links.by_strength(films)),
        "paper.units": units,
        "paper.placed": np.asarray(units.any(axis=1)),
    }


class Space:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.keys = arrays["keys"]
        self.ids = Strings("ids", arrays)
        self.titles = Strings("titles", arrays)
        self.links = unpack_sparse("links", arrays)

    def __len__(self) -> int:
        return len(self.keys)

    def positions(self, keys: Iterable[int]) -> Array:
        """Where films are, in the order given. One that is newer than the space is left out."""
        wanted = np.fromiter(keys, np.int64)
        found = np.searchsorted(self.keys, wanted)
        inside = found < len(self.keys)
        return found[inside][self.keys[found[inside]] == wanted[inside]]
