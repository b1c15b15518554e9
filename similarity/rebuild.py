"""Building the space, and deciding when."""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from django.conf import settings

from recex.catalog.importing.recovery import import_is_unfinished, settle
from recex.catalog.management.base import REBUILD_JOB
from recex.catalog.revisions import current_revision
from recex.db.reading import consistent_read
from recex.jobs.queries import is_due
from recex.jobs.services import enqueue
from similarity.building import build_arrays, relink
from similarity.engine.paper import PaperConfig
from similarity.modules import installed
from similarity.snapshot import read_links, read_snapshot
from similarity.store import current_space, publish, ready_spaces

# Seconds without an edit that end a burst, and the longest that an endless burst may hold a rebuild back.
QUIET = 1.5
PATIENCE = 30


def site_recipe() -> dict[str, Any]:
    """The settings on which a space depends."""
    return {"paper": settings.PAPER, "modules": list(installed())}


def is_current() -> bool:
    newest = ready_spaces().first()
    return newest is not None and newest.revision == current_revision().number and newest.recipe == site_recipe()


def rebuild(cold: bool = False) -> None:
    """The job. Unless `cold`, it reuses what it can of the last space, and does nothing when that is current."""
    while not try_rebuild(cold):
        settle()


def try_rebuild(cold: bool) -> bool:
    """False if an import is partly written."""
    started, recipe = time.perf_counter(), site_recipe()
    with consistent_read():
        if import_is_unfinished():
            return False
        if is_current() and not cold:
            return True
        revision, last = current_revision(), ready_spaces().first()
        kept = [revision.films, revision.credits, revision.grades]
        if last and not cold and (last.kept_revisions, last.recipe) == (kept, recipe):
            space = current_space()
            build = partial(relink, space.arrays, read_links(space.keys))
        else:
            build = partial(build_arrays, read_snapshot())
    arrays = build(PaperConfig(**recipe["paper"]))
    facts = {
        "films": len(arrays["vectors"]),
        "links": len(arrays["links.data"]),
        "seconds": time.perf_counter() - started,
    }
    publish(arrays, recipe=recipe, revision=revision.number, kept_revisions=kept, **facts)
    return True


def health() -> tuple[bool, dict[str, Any]]:
    newest = ready_spaces().first()
    if newest is None:
        return False, {"stale": True}
    return True, {"stale": newest.revision != current_revision().number, "films": newest.films}


class Watcher:
    """Queues a rebuild when the catalogue is ahead of the space: at once for a first edit, again when a burst ends."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._revision: int | None = None
        self._changed_at = self._queued_at = -math.inf
        self._recipe_served = False

    def __call__(self) -> None:
        now, revision = self._clock(), current_revision().number
        quiet = now - self._changed_at >= QUIET
        if revision != self._revision:
            if self._revision is not None:
                self._changed_at = now
            self._revision = revision
        if (quiet or now - self._queued_at >= PATIENCE) and self._is_stale(revision):
            self._queued_at = now
            if not import_is_unfinished() and is_due(REBUILD_JOB):
                enqueue(REBUILD_JOB)

    def _is_stale(self, revision: int) -> bool:
        newest = ready_spaces().values_list("revision", "recipe").first()
        if newest is None or newest[0] != revision:
            return True
        # A worker insists on its settings only once, or two that disagree would rebuild in turn for ever.
        self._recipe_served = self._recipe_served or newest[1] == site_recipe()
        return not self._recipe_served
