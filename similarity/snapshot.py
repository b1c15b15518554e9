"""The catalogue at one moment, as arrays."""

from dataclasses import dataclass

import numpy as np

from recex.catalog.importing.recovery import import_is_unfinished
from recex.catalog.models import Film, Link
from recex.catalog.revisions import current_revision
from recex.db.reading import consistent_read, raw_rows
from similarity.engine.arrays import Array
from similarity.engine.links import Links


@dataclass(frozen=True)
class Snapshot:
    revision: int
    keys: Array
    public_ids: list[str]
    titles: list[str]
    links: Links


def take_snapshot() -> Snapshot | None:
    """None while an import is partly written."""
    with consistent_read():
        if import_is_unfinished():
            return None
        revision = current_revision().number
        films = raw_rows(Film.objects.order_by("pk").values_list("pk", "public_id", "title"))
        links = raw_rows(Link.objects.order_by("pk").values_list("source_id", "target_id", "kind", "weight"))
    keys = np.array([film[0] for film in films], np.int64)
    source, target, kind, weight = zip(*links, strict=True) if links else ([],) * 4
    return Snapshot(
        revision,
        keys,
        [film[1] for film in films],
        [film[2] for film in films],
        Links(
            np.searchsorted(keys, source),
            np.searchsorted(keys, target),
            np.array([value == Link.Kind.CLOSE for value in kind], bool),
            np.array(weight, float),
        ),
    )
