"""The job that shows an edit at once, by storing a patch for the last full build. A rebuild follows in a pause."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from django.db import IntegrityError

from recex.catalog.models import Film, Revision
from recex.catalog.revisions import current_revision
from recex.db.reading import consistent_read
from recex.imports.planning.recovery import import_is_unfinished
from recex.jobs.names import REBUILD_JOB
from recex.jobs.queries import is_due, is_pending
from recex.jobs.services import enqueue
from similarity.engine.arrays import Arrays
from similarity.engine.cores import MANY_FILMS
from similarity.engine.patches import make_patch
from similarity.models import StoredSpace
from similarity.space import copies, folding
from similarity.space.publishing import Draft
from similarity.space.rebuild import kept_facts, kept_revisions, read_everything, read_further_arrays, site_recipe
from similarity.space.shared_grades import is_withdrawn
from similarity.space.snapshot import read_links
from similarity.space.space import KEPT
from similarity.space.store import NoSpace, Opened, discard, open_space, ready_spaces

UPDATE_JOB = "similarity.update"
# A smaller catalogue is rebuilt about as fast as it is updated, and one edit changes too much of it.
FEWEST_FILMS = 1000
# If the films or the links have grown or shrunk by more than this share, the dimensions themselves must be found again.
MOST_GROWTH = 0.05
# A patch that is larger than this share of its build is soon replaced, since every later patch would repeat it.
LARGE_PATCH = 0.25

# What this worker's last update started from, which need not be checked again.
_opened: Opened | None = None


class _Plan(NamedTuple):
    base: StoredSpace
    # Returns the arrays that may have changed.
    work: Callable[[], Arrays]
    # The patch whose other arrays still hold.
    earlier: Arrays
    facts: dict[str, Any]


def can_update(stored: StoredSpace, revision: Revision) -> bool:
    """Whether an update is worth trying. After an import of grades it is not.

    With very many films it is only for links, since it would take more memory than a rebuild.
    """
    return (
        stored.films >= FEWEST_FILMS
        and (stored.films <= MANY_FILMS or stored.kept_revisions == kept_revisions(revision))
        and stored.kept_revisions[-1:] == kept_revisions(revision)[-1:]
        and stored.recipe == site_recipe()
        and not is_withdrawn(stored.consents)
    )


def update() -> None:
    """The job. What it cannot do well, it leaves to a rebuild."""
    try:
        is_enough = _try_update()
    except copies.Damaged as damage:
        discard(damage)
        is_enough = False
    except NoSpace:
        is_enough = False
    if not is_enough and is_due(REBUILD_JOB):
        enqueue(REBUILD_JOB)


def release_pruned_files() -> None:
    """A deleted file stays on the disk for as long as it is mapped, and the next update may be weeks away."""
    global _opened
    if (opened := _opened) and not opened.is_untouched():
        _opened = None


def _try_update() -> bool:
    """Return whether a rebuild can wait."""
    global _opened
    started = time.perf_counter()
    opened = _opened = open_space(ready_spaces().filter(pk=_starting_point().pk), _opened)
    with consistent_read():
        revision = current_revision()
        if import_is_unfinished() or ready_spaces().filter(revision=revision.number).exists():
            return True
        plan = _plan(opened, revision) if can_update(opened.stored, revision) else None
        further = read_further_arrays()
    if plan is None:
        return False
    arrays = plan.work() | further
    patch = make_patch(opened.base.arrays, arrays, plan.earlier)
    films, links = len(arrays["vectors"]), len(arrays["links.data"])
    with Draft(plan.base, recipe=plan.base.recipe, revision=revision.number, **plan.facts) as draft:
        try:
            draft.add(patch)
        except (IntegrityError, FileNotFoundError):
            # A rebuild has replaced the base meanwhile. The next update starts from that.
            if StoredSpace.objects.filter(pk=plan.base.pk).exists() and not is_withdrawn(plan.facts["consents"]):
                raise
            return True
        draft.publish(films=films, links=links, seconds=time.perf_counter() - started)
    is_small = sum(array.nbytes for array in patch.values()) <= LARGE_PATCH * plan.base.size
    return is_small and abs(links - plan.base.links) <= MOST_GROWTH * plan.base.links


def _starting_point() -> StoredSpace:
    """The newest space. If it is an update that passed a rebuild by with edits to links alone, that rebuild instead."""
    newest, build = ready_spaces().first(), ready_spaces().filter(base=None).first()
    if newest is None or build is None:
        raise NoSpace
    return build if build.pk != newest.base_id and build.kept_revisions == newest.kept_revisions else newest


def _plan(opened: Opened, revision: Revision) -> _Plan | None:
    """Read what the update needs from the database."""
    last, base = opened.stored, opened.stored.base or opened.stored
    revisions = {"kept_revisions": kept_revisions(revision)}
    if last.kept_revisions == kept_revisions(revision):
        arrays = opened.private_arrays()
        work = partial(folding.with_links, arrays, read_links(arrays[f"{KEPT}keys"]))
        return _Plan(base, work, opened.patch.arrays if opened.patch else {}, kept_facts(last) | revisions)
    # A deleted film changes the positions of all later ones. Beside a rebuild, a second snapshot is one too many.
    films_left = Film.objects.filter(pk__lte=opened.base.arrays[f"{KEPT}keys"][-1].item()).count()
    if films_left != base.films or Film.objects.count() > (1 + MOST_GROWTH) * base.films or is_pending(REBUILD_JOB):
        return None
    snapshot, facts = read_everything(last)
    if not (snapshot.keys[: base.films] == opened.base.arrays[f"{KEPT}keys"]).all():
        return None
    return _Plan(base, partial(folding.with_catalogue, opened.base.arrays, snapshot), {}, facts | revisions)
