"""Deciding when the space is updated, and when it is built again."""

import math
import time
from collections.abc import Callable
from uuid import UUID

from django.utils import timezone

from recex.catalog.models import Revision
from recex.catalog.revisions import current_revision
from recex.db.reading import consistent_read
from recex.imports.planning.recovery import import_is_unfinished
from recex.jobs.names import REBUILD_JOB
from recex.jobs.queries import has_just_failed, is_due, is_pending
from recex.jobs.services import enqueue
from similarity.models import StoredSpace
from similarity.space import copies, shared_grades
from similarity.space.rebuild import THROTTLE, kept_revisions, site_recipe
from similarity.space.store import ready_spaces
from similarity.space.updating import UPDATE_JOB, can_update, release_pruned_files

# Seconds without an edit that end a burst, and the longest that an endless burst may hold the space back.
QUIET = 1.5
PATIENCE = 30
# After updates, a rebuild waits for a pause of this many times the last build's length, and of this many seconds.
PAUSE_IN_BUILDS, SHORTEST_PAUSE = 5, 10
# If edits never pause, it waits for this many such pauses.
MOST_PAUSES = 20


class Watcher:
    """Queues a job when the catalogue is ahead of the space, and a rebuild some time after the last update.

    Links are updated edit by edit. Other work is queued at once for a first edit, and again when a burst ends.
    """

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._revision: int | None = None
        self._changed_at = self._queued_at = -math.inf
        self._recipe_served = False
        # The full build whose updates are serving, and when this worker first saw one of them.
        self._updated: tuple[int, float] | None = None

    def __call__(self) -> None:
        now, revision, newest = self._clock(), current_revision(), ready_spaces().select_related("base").first()
        may_queue = now - self._changed_at >= QUIET or now - self._queued_at >= PATIENCE
        if revision.number != self._revision:
            if self._revision is not None:
                self._changed_at = now
            self._revision = revision.number
        if self._is_stale(newest, revision):
            job = _job_for(newest, revision)
            only_links = newest is not None and newest.kept_revisions == kept_revisions(revision)
            if may_queue or (only_links and job == UPDATE_JOB):
                self._queued_at = now
                _queue(job)
        if newest and newest.base and self._has_waited(newest.base, now) and not is_pending(UPDATE_JOB):
            _queue(REBUILD_JOB)

    def _is_stale(self, newest: StoredSpace | None, revision: Revision) -> bool:
        if newest is None or newest.revision != revision.number:
            return True
        # A worker insists on its settings only once, or two that disagree would rebuild in turn for ever.
        self._recipe_served = self._recipe_served or newest.recipe == site_recipe()
        return not self._recipe_served

    def _has_waited(self, base: StoredSpace, now: float) -> bool:
        """Whether it is time to replace the updates of this build."""
        if self._updated is None or self._updated[0] != base.pk:
            self._updated = base.pk, now
        pause = max(PAUSE_IN_BUILDS * base.seconds, SHORTEST_PAUSE)
        waited = now - self._updated[1]
        return min(now - self._changed_at, waited) >= pause or waited >= MOST_PAUSES * pause


def _job_for(newest: StoredSpace | None, revision: Revision) -> str:
    """An update runs beside a rebuild only for links, and one that fails leaves its work to a rebuild."""
    if newest is None or not can_update(newest, revision) or has_just_failed(UPDATE_JOB):
        return REBUILD_JOB
    only_links = newest.kept_revisions == kept_revisions(revision)
    return UPDATE_JOB if only_links or is_due(REBUILD_JOB) else REBUILD_JOB


def _queue(job: str) -> None:
    if not import_is_unfinished() and is_due(job):
        enqueue(job)


class MembersWatcher:
    """Queues a cold rebuild at once for a withdrawal, and now and then for members' new grades."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._looked_at = -math.inf
        self._pruned_for: UUID | None = None

    def __call__(self) -> None:
        if (newest := ready_spaces().first()) is None:
            return
        # Another machine may have built it, or a crash may have cut the pruning short.
        if newest.token != self._pruned_for and copies.try_pruning():
            self._pruned_for = newest.token
            release_pruned_files()
        # An update may have passed by a rebuild that rests on later consents than its own.
        build = (ready_spaces().filter(base=None).first() if newest.base_id else None) or newest
        if any(shared_grades.is_withdrawn(one.consents) for one in {newest, build}):
            if is_due(REBUILD_JOB):
                enqueue(REBUILD_JOB)
        elif self._has_waited(newest) and is_due(REBUILD_JOB):
            self._looked_at = self._clock()
            with consistent_read():
                shared = shared_grades.read()
            if shared.digest() != newest.shared_digest:
                enqueue(REBUILD_JOB, cold=True)

    def _has_waited(self, newest: StoredSpace) -> bool:
        """The space's age holds back every worker. The clock spares this one from reading the grades at each tick."""
        return (
            self._clock() - self._looked_at >= THROTTLE.total_seconds()
            and timezone.now() - newest.shared_at >= THROTTLE
        )
