"""Building the space in full."""

import gc
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.utils import timezone

from recex.catalog.models import Revision
from recex.catalog.revisions import current_revision
from recex.db.reading import consistent_read
from recex.imports.planning.recovery import import_is_running, import_is_unfinished, settle
from similarity.engine.arrays import Arrays
from similarity.engine.cores import MANY_FILMS, return_free_memory
from similarity.engine.paper import PaperConfig
from similarity.engine.settings import ModelSettings
from similarity.engine.snapshot import Snapshot, Texts
from similarity.models import StoredSpace
from similarity.sentences.store import with_sentences
from similarity.signals.plots.signal import Plots
from similarity.signals.plots.words import index_words
from similarity.signals.registry import installed
from similarity.space import copies, shared_grades
from similarity.space.building import build_arrays, relink
from similarity.space.publishing import Draft
from similarity.space.snapshot import read_links, read_snapshot
from similarity.space.space import KEPT, Space
from similarity.space.store import is_awaited, open_space, ready_spaces

# Members' grading causes at most one rebuild in this time.
THROTTLE = timedelta(minutes=3)
# Seconds for which a thread that runs Python may keep one that multiplies waiting. Python's own figure is 0.005.
SWITCH_INTERVAL = 0.0002

# Each gives more arrays to store with a new space. It gets that, and the last one's arrays if only links have changed.
# It runs in a thread, and must not use the database. Its arrays' names start with a word of their own.
additions: list[Callable[[Space, Arrays], Arrays]] = []
# Each reads more arrays from the database, for every build and every update. Their names follow the same rule.
readings: list[Callable[[], Arrays]] = []


def site_settings() -> ModelSettings:
    try:
        return ModelSettings.parse(settings.MODEL_CHANGES)
    except ValueError as error:
        raise ImproperlyConfigured(f"RECEX_MODEL: {error}") from None


def site_recipe() -> dict[str, Any]:
    """The settings on which a space depends. With the defaults among them, a release that changes one rebuilds."""
    return {
        "paper": settings.PAPER,
        "signals": list(installed()),
        "model": site_settings().values(),
        "sentence_model": settings.SENTENCE_MODEL,
    }


def is_behind(stored: StoredSpace) -> bool:
    """Whether the catalogue has changed since, a member has withdrawn, or this process has yet to switch to it.

    Members' new grades can wait.
    """
    has_changed = stored.revision != current_revision().number or shared_grades.is_withdrawn(stored.consents)
    return has_changed or is_awaited(stored)


def is_current() -> bool:
    newest = ready_spaces().first()
    return newest is not None and not is_behind(newest) and newest.recipe == site_recipe()


def is_built_in_full() -> bool:
    """Whether the newest space is current, and is no update."""
    return is_current() and not ready_spaces().values_list("base_id", flat=True).first()


def must_build_first() -> bool:
    """For a command that reads the space. While an import is being written, the last good space answers."""
    return not is_built_in_full() and not (import_is_running() and ready_spaces().exists())


def kept_revisions(revision: Revision) -> list[int]:
    """The counters for everything but links. That of the grades comes last."""
    return [revision.films, revision.credits, revision.grades]


def kept_facts(stored: StoredSpace) -> dict[str, Any]:
    """The fields of a stored space that a link edit leaves as they are."""
    return {name: getattr(stored, name) for name in ("consents", "shared_digest", "shared_at", "texts_without_vectors")}


def rebuild(cold: bool = False) -> None:
    """The job. Unless `cold`, it reuses what it can of the last full build, and does nothing when that is current."""
    while not try_rebuild(cold):
        settle()


@contextmanager
def _at_full_speed() -> Iterator[None]:
    """A build makes millions of objects and no cycles, so the garbage collector would walk them in vain."""
    interval, collecting = sys.getswitchinterval(), gc.isenabled()
    sys.setswitchinterval(SWITCH_INTERVAL)
    gc.disable()
    try:
        yield
    finally:
        sys.setswitchinterval(interval)
        if collecting:
            gc.enable()


@_at_full_speed()
def try_rebuild(cold: bool) -> bool:
    """False if an import is partly written."""
    started, recipe = time.perf_counter(), site_recipe()
    paper_config = PaperConfig(**recipe["paper"])
    with consistent_read():
        if import_is_unfinished():
            return False
        if not cold and is_built_in_full():
            return True
        revision, last = current_revision(), ready_spaces().filter(base=None).first()
        before = {} if cold else _reusable_arrays(last, kept_revisions(revision), recipe)
        further = read_further_arrays()
        if last and before:
            links, facts = read_links(before[f"{KEPT}keys"]), kept_facts(last)
        else:
            # The snapshot stands in a list, so that the build can take it out, and free it when it is done with it.
            *snapshots, facts = read_everything(ready_spaces().first())
    with Draft(recipe=recipe, revision=revision.number, kept_revisions=kept_revisions(revision), **facts) as draft:
        if before:
            arrays = relink(before, links, paper_config, draft.add)
        else:
            arrays = build_arrays(snapshots.pop(), paper_config, site_settings(), None, draft.add)
        films = len(arrays["vectors"])
        if films > MANY_FILMS:
            return_free_memory(arrays.values())
        with ThreadPoolExecutor(1) as pool:
            added = pool.submit(_added_arrays, arrays, before)
            draft.add(arrays)
        draft.add(added.result() | further)
        draft.publish(films=films, links=len(arrays["links.data"]), seconds=time.perf_counter() - started)
    return True


def read_further_arrays() -> Arrays:
    return {name: array for read in readings for name, array in read().items()}


def _added_arrays(arrays: Arrays, before: Arrays) -> Arrays:
    added: Arrays = {}
    for add in additions:
        added |= add(Space(arrays | added), before)
    return added


def _reusable_arrays(last: StoredSpace | None, revisions: list[int], recipe: dict[str, Any]) -> Arrays:
    """The last build's arrays if only links have changed since, checked afresh so that no damage is handed on."""
    if last is None or (last.kept_revisions, last.recipe) != (revisions, recipe):
        return {}
    if shared_grades.is_withdrawn(last.consents):
        return {}
    try:
        return open_space(ready_spaces().filter(pk=last.pk)).arrays()
    except copies.Damaged:
        return {}


def read_everything(last: StoredSpace | None) -> tuple[Snapshot, dict[str, Any]]:
    """Return the snapshot for a cold build, and its `kept_facts`."""
    read_at, last_consent = timezone.now(), None
    # A withdrawal admits no new consent early, or switching off and on would defeat the throttle.
    if last and read_at - last.shared_at < THROTTLE and shared_grades.is_withdrawn(last.consents):
        read_at, last_consent = last.shared_at, last.consents[0]
    # An import may have run in this process.
    return_free_memory()
    shared = shared_grades.read(last_consent)
    snapshot = with_sentences(read_snapshot(start_indexing=_start_indexing))
    snapshot = shared.sample(site_settings().readers.member_sample).added_to(snapshot)
    return snapshot, {
        "consents": shared_grades.consents(last_consent),
        "shared_digest": shared.digest(),
        "shared_at": read_at,
        "texts_without_vectors": snapshot.sentences.missing if snapshot.sentences else 0,
    }


def _start_indexing(plots: Texts) -> Future[Arrays] | None:
    """Reading keeps one core busy, so another can index the plots meanwhile, if there is memory for both."""
    if len(plots) > MANY_FILMS or Plots.name not in installed():
        return None
    pool = ThreadPoolExecutor(1)
    words = pool.submit(index_words, plots, site_settings().plot)
    pool.shutdown(wait=False)
    return words


def health() -> tuple[bool, dict[str, Any]]:
    newest = ready_spaces().first()
    if newest is None:
        return False, {"stale": True}
    return True, {"stale": is_behind(newest), "films": newest.films}
