"""The links' sentences as arrays, which `similarity.ranking.written_reasons` reads from the space."""

import numpy as np

from recex.catalog.models import Link
from recex.db.reading import raw_rows
from similarity.engine.arrays import Arrays, pack_strings
from similarity.ranking.written_reasons import SENTENCES, SOURCES, TARGETS


def read_reason_arrays() -> Arrays:
    """With no sentences they are empty rather than absent, or an update would leave those of its build in place."""
    rows = raw_rows(Link.objects.exclude(reason="").order_by("pk").values_list("source_id", "target_id", "reason"))
    sources, targets, sentences = zip(*rows, strict=True) if rows else ((), (), ())
    ends = {SOURCES: np.array(sources, np.int64), TARGETS: np.array(targets, np.int64)}
    return ends | pack_strings(SENTENCES, sentences)
