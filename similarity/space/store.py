"""Spaces travel through the database, in chunks. Each machine keeps a copy on disk, which its processes map."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple
from uuid import UUID

from django.db import Error, connection
from django.db.models import F, QuerySet, Subquery

from recex.db.reading import consistent_read
from similarity.engine.arrays import Arrays
from similarity.engine.patches import apply_patch
from similarity.models import Chunk, StoredSpace, Tuning
from similarity.space import copies
from similarity.space.shared_grades import is_withdrawn
from similarity.space.space import LAYOUT, Space

# Seconds between a web process's looks for a newer space, and its pause after a failure.
LOOK_EVERY, PAUSE = 0.1, 2
# A space of up to this many bytes opens in the time that a request takes anyway, so a request may open it.
OPENS_AT_ONCE = 2 * 1024**2

# Each is called with a new space before a web process switches to it, so that no request is the first to use it.
rehearsals: list[Callable[[Space], object]] = []

logger = logging.getLogger(__name__)


class NoSpace(Exception):
    """No space has been built yet, or the newest was damaged and is being built again."""


class Opened(NamedTuple):
    """A stored space whose files have been checked: a full build, and a patch for it if the space is an update."""

    stored: StoredSpace
    base: copies.Copy
    patch: copies.Copy | None

    def is_untouched(self) -> bool:
        return self.base.is_untouched() and (self.patch is None or self.patch.is_untouched())

    def is_intact(self) -> bool:
        return self.base.is_intact() and (self.patch is None or self.patch.is_intact())

    def private_arrays(self) -> Arrays:
        """The space's arrays. Writing to one changes no file, and costs only the pages that are written."""
        return apply_patch(self.base.private_arrays(), self.patch.private_arrays() if self.patch else {})

    def arrays(self) -> Arrays:
        if self.patch is None:
            return self.base.arrays
        arrays = self.private_arrays()
        for array in arrays.values():
            array.flags.writeable = False
        return arrays

    def has_the_facts_of(self, other: "Opened") -> bool:
        """Whether the two differ in their links at most."""
        return self.base.token == other.base.token and self.stored.kept_revisions == other.stored.kept_revisions


class Loaded(NamedTuple):
    space: Space
    opened: Opened
    # The key of the adopted weights that the space carries.
    tuning: int | None


class Newest(NamedTuple):
    token: UUID
    size: int
    tuning: int | None

    def is_in(self, loaded: Loaded) -> bool:
        return (loaded.opened.stored.token, loaded.tuning) == (self.token, self.tuning)


_loaded: Loaded | None = None
_loading = threading.Lock()
_follower: threading.Thread | None = None


def ready_spaces() -> QuerySet[StoredSpace]:
    """Newest first: by the catalogue that they saw, then a full build before an update, then whichever began last."""
    spaces = StoredSpace.objects.filter(ready=True, layout=LAYOUT)
    return spaces.order_by("-revision", F("base_id").desc(nulls_first=True), "-pk")


def adopted_weights() -> dict[str, float]:
    return Tuning.objects.order_by("-pk").values_list("weights", flat=True).first() or {}


def current_space() -> Space:
    """The newest space, with the adopted weights. In a web process, the last one serves while the next is fetched."""
    newest, loaded = _newest(), _loaded
    if loaded and newest.is_in(loaded) and loaded.opened.is_untouched():
        return loaded.space
    if loaded and _is_left_to_the_follower(newest.size) and loaded.opened.is_intact():
        return loaded.space if loaded.tuning == newest.tuning else loaded.space.tuned(adopted_weights())
    return _load(newest).space


def is_awaited(stored: StoredSpace) -> bool:
    """Whether this web process still answers from another space, and will until its thread has opened this one."""
    loaded = _loaded
    return loaded is not None and loaded.opened.stored.token != stored.token and _is_left_to_the_follower(stored.size)


def _is_left_to_the_follower(size: int) -> bool:
    return size > OPENS_AT_ONCE and _follower is not None and _follower.is_alive()


def follow() -> None:
    """From now on, a thread of this process fetches and opens each new space, and then switches to it."""
    global _follower
    _follower = threading.Thread(target=_keep_following, name="spaces", daemon=True)
    _follower.start()


def catch_up() -> None:
    """One step of `follow`."""
    global _loaded
    newest, loaded = _newest(), _loaded
    if loaded and newest.is_in(loaded):
        return
    try:
        _load(newest, rehearse=newest.size > OPENS_AT_ONCE)
    except Exception:
        # Withdrawn grades must not go on serving because, say, the disk has no room for the space that lacks them.
        if loaded and is_withdrawn(loaded.opened.stored.consents):
            _loaded = None
        raise


def _keep_following() -> None:
    failing = False
    while True:
        time.sleep(PAUSE if failing else LOOK_EVERY)
        try:
            with suppress(NoSpace):
                catch_up()
            failing = False
        except Exception as error:
            # The requests report a database that is away.
            if not failing and not isinstance(error, Error):
                logger.exception("The newest space could not be opened, and will be tried again")
            failing = True
            with suppress(Error):
                connection.close()


def _newest() -> Newest:
    with connection.cursor() as cursor:
        cursor.execute(*_newest_query())
        row = cursor.fetchone()
    if row is None:
        raise NoSpace
    return Newest(UUID(str(row[0])), *row[1:])


@cache
def _newest_query() -> tuple[str, tuple[Any, ...]]:
    """A page asks this several times, and compiling it takes thirty times as long as running it."""
    newest_tuning = Subquery(Tuning.objects.order_by("-pk").values("pk")[:1])
    return ready_spaces().values_list("token", "size", newest_tuning)[:1].query.sql_with_params()


def _load(newest: Newest, rehearse: bool = False) -> Loaded:
    global _loaded
    with _loading:
        last = _loaded
        if last and newest.is_in(last) and last.opened.is_untouched():
            return last
        try:
            opened = open_space(ready_spaces(), last.opened if last else None)
        except copies.Damaged as damage:
            discard(damage)
            raise NoSpace from damage
        shares_indexes = last and opened.base is last.opened.base and opened.has_the_facts_of(last.opened)
        space = Space(opened.arrays(), last.space.indexes if last and shares_indexes else None).tuned(adopted_weights())
        # With no space to serve meanwhile, requests are waiting for this one.
        if rehearse and last:
            _rehearse(space, last.space)
        _loaded = Loaded(space, opened, newest.tuning)
        return _loaded


def _rehearse(space: Space, last: Space) -> None:
    """It only saves requests time, so its failure must not keep the last space serving."""
    try:
        for make in last.indexes.makers():
            space.indexes.get(make, space)
        for use in rehearsals:
            use(space)
    except Exception:
        logger.exception("The newest space could not be prepared for requests, and serves as it is")


def open_space(among: QuerySet[StoredSpace], last: Opened | None = None) -> Opened:
    """Open and check this machine's copy of the first of these spaces, which is fetched if it is missing or damaged.

    The full build of `last` is not checked again. Raises `copies.Damaged` if what the database holds is damaged too.
    """
    try:
        opened = _open_first(among, last, copies.open_copy)
    except copies.Damaged:
        # One consistent read, so that no worker can prune the chunks from under the download.
        with copies.locked():
            copies.prune()
            with consistent_read():
                return _open_first(among, last, _open_or_fetch)
    copies.try_pruning()
    return opened


def discard(damage: copies.Damaged) -> None:
    """Delete a space that is damaged in the database. A worker then finds the catalogue ahead, and builds another."""
    StoredSpace.objects.filter(token=damage.token).delete()


def _open_first(
    among: QuerySet[StoredSpace], last: Opened | None, open_copy: Callable[[StoredSpace], copies.Copy]
) -> Opened:
    stored = among.select_related("base").first()
    if stored is None:
        raise NoSpace
    build = stored.base or stored
    base = last.base if last and last.base.token == build.token and last.base.is_untouched() else open_copy(build)
    return Opened(stored, base, open_copy(stored) if stored.base else None)


def _open_or_fetch(stored: StoredSpace) -> copies.Copy:
    with suppress(copies.Damaged):
        return copies.open_copy(stored)
    with copies.new_copy(stored.token) as folder:
        for pk in stored.chunks.order_by("pk").values_list("pk", flat=True):
            chunk = Chunk.objects.get(pk=pk)
            with (folder / chunk.array).open("ab") as file:
                file.write(chunk.data)
    return copies.open_copy(stored)
