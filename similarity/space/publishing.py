"""Writing a space to the database and to this machine's copy, and deleting the spaces that it replaces."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self

from django.db import Error, connection, transaction
from django.db.models import Q

from recex.db import bulk
from recex.db.locks import lock
from similarity.engine.arrays import Arrays
from similarity.engine.bundles import bundles, pieces
from similarity.models import Chunk, StoredSpace
from similarity.space import copies
from similarity.space.shared_grades import is_withdrawn
from similarity.space.space import LAYOUT
from similarity.space.store import ready_spaces

CHUNK_BYTES = 4 * 1024**2
KEEP = 2


class Draft:
    """A space that is being stored, one short transaction a chunk. Nothing reads it until it is published.

    With a `base` it is an update, whose arrays are a patch for that full build. The caller holds its job's lock.
    """

    def __init__(self, base: StoredSpace | None = None, **facts: Any) -> None:
        self._stored = StoredSpace(base=base, layout=LAYOUT, **{"films": 0, "links": 0, "seconds": 0} | facts, size=0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        """Delete a draft that was not published. It may hold members' grades, and no withdrawal would find them."""
        with suppress(Error):
            if StoredSpace.objects.filter(token=self._stored.token, ready=False).delete()[0]:
                copies.try_pruning()

    def add(self, arrays: Arrays) -> Arrays:
        """Store those bundles of the arrays that are not stored yet. Return the arrays as views of their files."""
        stored = self._stored
        if stored.pk is None:
            StoredSpace.objects.filter(ready=False, base__isnull=stored.base is None).delete()
            stored.save()
        for name, own in bundles(arrays).items():
            if name not in stored.checksums:
                stored.checksums[name] = self._write(name, own)
                stored.size += sum(array.nbytes for array in own.values())
        return copies.mapped(stored.token, bundles(arrays))

    def publish(self, **facts: Any) -> None:
        """Switch the site to this space."""
        stored = self._stored
        facts |= {"checksums": stored.checksums, "size": stored.size + (stored.base.size if stored.base else 0)}
        # One transaction: once this space is the newest, nothing would notice a withdrawal from an older one.
        with lock("publishing"), _quick_deletes(), transaction.atomic():
            StoredSpace.objects.filter(pk=stored.pk).update(ready=True, **facts)
            _delete_all_but(self._wanted())
        with copies.locked():
            copies.prune()

    def _write(self, name: str, arrays: Arrays) -> int:
        """Return the bundle's checksum."""
        checksum = 0
        with copies.new_file(self._stored.token, name) as file:
            for piece in pieces(arrays, CHUNK_BYTES):
                checksum = copies.checksum(piece, checksum)
                file.write(piece)
                bulk.insert_large(Chunk, space_id=self._stored.pk, array=name, data=piece)
        return checksum

    def _wanted(self) -> set[int]:
        """The newest spaces and what they need. None but this one may rest on a withdrawal.

        Full builds are counted apart, so that no update waits while one of those is deleted.
        """
        newest = [*ready_spaces()[:KEEP], *ready_spaces().filter(base=None)[:KEEP]]
        wanted = [one for one in newest if one == self._stored or not is_withdrawn(one.consents)]
        return {one.pk for one in wanted} | {one.base_id for one in wanted if one.base_id}


def _delete_all_but(wanted: set[int]) -> None:
    """A rebuild and an update may run side by side, so drafts stay. An update's goes with its base or a consent."""
    drafts = StoredSpace.objects.filter(ready=False, base__isnull=False)
    withdrawn = [draft.pk for draft in drafts if is_withdrawn(draft.consents)]
    StoredSpace.objects.filter(Q(ready=True) | Q(pk__in=withdrawn)).exclude(pk__in=wanted).delete()


@contextmanager
def _quick_deletes() -> Iterator[None]:
    """Some builds of SQLite overwrite whatever is deleted. That is worth its time only for members' grades."""
    if connection.vendor != "sqlite" or any(StoredSpace.objects.values_list("consents", flat=True)):
        yield
        return
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA secure_delete").fetchone()
        cursor.execute("PRAGMA secure_delete = 0")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA secure_delete = {('OFF', 'ON', 'FAST')[usual]}")
