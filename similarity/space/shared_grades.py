"""The grades that members share, on their way into a space.

Nothing announces a change. A space records what it was built from, and that is compared with the database, so no route
of writing or deleting can slip past and no crash can lose a withdrawal.
"""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from django.db.models import Count, Max, QuerySet, Sum
from django.utils.crypto import salted_hmac

from recex.db.reading import read_numbers
from similarity.engine.arrays import Array
from similarity.engine.reader_grades import FLOOR
from similarity.engine.snapshot import Grades, Snapshot


class Source(NamedTuple):
    # One row for each consent in force. A key is never used twice.
    consents: Callable[[], QuerySet]
    # The grades that those cover, with the key of their `consent`, `account`, `film_id` and a `value` of 1, -1 or 0.
    grades: Callable[[], QuerySet]


# Set by the app that keeps members' grades, as it loads.
source: Source | None = None


class Shared(NamedTuple):
    """Parallel arrays of keys and values, with at most one grade for an account and a film."""

    account: Array
    film: Array
    value: Array

    def digest(self) -> str:
        return hashlib.sha256(np.array(self, np.int64).tobytes()).hexdigest()

    def sample(self, share: float) -> "Shared":
        """Keep about this share of the grades, drawn afresh whenever an account starts or stops sharing.

        Whoever compares the scores before and after a member stops then sees every member's grades move at once, and
        cannot pick out the one member's. The draw hangs on the site's secret key, so nobody can repeat it. It stays the
        same while the same accounts share, so that many builds cannot be averaged.
        """
        secret = salted_hmac(__name__, np.unique(self.account).tobytes(), algorithm="sha256").digest()
        pairs = np.column_stack([self.account, self.film]).astype(np.int64)
        draws = np.array([hashlib.blake2b(pair.tobytes(), digest_size=1, key=secret).digest()[0] for pair in pairs])
        return Shared(*(column[draws < 256 * share] for column in self))

    def added_to(self, snapshot: Snapshot) -> Snapshot:
        """Each account becomes one more reader."""
        if not len(self.account):
            return snapshot
        members, reader = np.unique(self.account, return_inverse=True)
        own = reader + snapshot.grades.reader.max(initial=-1) + 1, np.searchsorted(snapshot.keys, self.film), self.value
        columns = zip(snapshot.grades, own, strict=True)
        grades = Grades(*(np.concatenate([imported, added], dtype=imported.dtype) for imported, added in columns))
        return replace(snapshot, grades=grades, members=members)


def read(up_to: int | None = None) -> Shared:
    """The grades that count: those on films which enough accounts have graded.

    `up_to` is the last consent to admit. Where one of an account's profiles likes a film and another dislikes it, the
    account has only seen it.
    """
    account, film, value = np.zeros((3, 0), np.int64)
    if source:
        grades = source.grades() if up_to is None else source.grades().filter(consent__lte=up_to)
        account, film, value = read_numbers(grades, "account", "film_id", "value")
    _, first, pair = np.unique(account * (film.max(initial=0) + 1) + film, return_index=True, return_inverse=True)
    liked, disliked = (np.bincount(pair[value == grade], minlength=len(first)) > 0 for grade in (1, -1))
    _, which, accounts = np.unique(film[first], return_inverse=True, return_counts=True)
    enough = accounts[which] >= FLOOR
    return Shared(account[first][enough], film[first][enough], (liked.astype(np.int64) - disliked)[enough])


def consents(up_to: int | None = None) -> list[int]:
    """A mark of the consents in force: their highest key, number and sum of keys. It is empty if there are none."""
    if source is None:
        return []
    rows = source.consents() if up_to is None else source.consents().filter(pk__lte=up_to)
    found = rows.aggregate(last=Max("pk"), count=Count("pk"), total=Sum("pk"))
    return [int(found[name]) for name in ("last", "count", "total")] if found["count"] else []


def is_withdrawn(mark: list[int]) -> bool:
    """Whether any consent under an earlier mark has ended."""
    return bool(mark) and consents(up_to=mark[0]) != mark
