"""Readers' grades, where some readers are members of the site who must never stand out. Shapes: n films, r readers.

Exact figures, such as counts and Karlgren's plain sums, come from `imported` alone. Subtracting one from the same
figure a day later would otherwise list the likes of whoever had started or stopped sharing in between.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from similarity.engine.algebra import Opinions
from similarity.engine.arrays import Array, Arrays, locate, pack_sparse, unpack_sparse
from similarity.engine.snapshot import Grades
from similarity.engine.sparse_vectors import SparseVector, sum_rows

# Members' grades count only where at least this many readers stand behind a figure.
FLOOR = 5


@dataclass(frozen=True)
class ReaderGrades:
    """The last readers of `opinions` are the accounts whose sorted keys are `members`."""

    opinions: Opinions
    members: Array

    @classmethod
    def of(cls, grades: Grades, films: int, members: Array) -> "ReaderGrades":
        """Members' likes of a film are left out until `FLOOR` readers like it, and so are their dislikes."""
        if not len(members):
            return cls(Opinions.of(grades, films), members)
        first_member = grades.reader.max(initial=-1) + 1 - len(members)
        film_and_grade = 3 * grades.film + grades.value + 1
        counts = (grades.reader < first_member) | (np.bincount(film_and_grade) >= FLOOR)[film_and_grade]
        return cls(Opinions.of(grades._replace(value=grades.value * counts), films), members)

    @classmethod
    def unpack(cls, arrays: Mapping[str, Array]) -> "ReaderGrades":
        return cls(Opinions(unpack_sparse("likes", arrays), unpack_sparse("dislikes", arrays)), arrays["members"])

    def pack(self) -> Arrays:
        likes, dislikes = self.opinions.likes, self.opinions.dislikes
        return pack_sparse("likes", likes) | pack_sparse("dislikes", dislikes) | {"members": self.members}

    @property
    def first_member(self) -> int:
        return self.opinions.likes.shape[1] - len(self.members)

    @cached_property
    def imported(self) -> Opinions:
        return self.opinions.by(slice(self.first_member)) if len(self.members) else self.opinions

    def reader_of(self, account: int | None) -> Array:
        """An index that selects the account's reader, or nothing if the account is not among them."""
        return self.first_member + locate(self.members, [] if account is None else [account])

    def votes(self, by_reader: csr_array, weights: SparseVector) -> SparseVector:
        """For each film, the weights of the readers who have it in `by_reader`, their likes or dislikes, added up.

        Members' grades for a film count only if `FLOOR` weighted readers give them.
        """
        readers, values, _ = weights.only(weights.values != 0)
        is_member = readers >= self.first_member
        imported = sum_rows(by_reader, readers[~is_member], values[~is_member])
        if not is_member.any():
            return imported
        shared = sum_rows(by_reader, readers[is_member], values[is_member])
        voters = sum_rows(by_reader, readers, np.ones(len(readers), np.float32)).at(shared.indices)
        return SparseVector.total([imported, shared.only(voters >= FLOOR)], imported.size)
