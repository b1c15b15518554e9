"""Finding readers who are already here from another source, under whatever name.

Few people share a reader's grades for obscure films. So each stored reader is indexed by their rarest grades, and a new
reader is compared grade by grade only with the stored readers whose rarest grades they share most.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto

import numpy as np
from django.db.models import Count
from scipy.sparse import csr_array

from recex.catalog.models import Grade
from recex.console import OnProgress
from recex.db.bulk import batches
from recex.db.reading import raw_rows
from recex.imports.formats.records import NO_TIME
from recex.imports.planning.spool import stored_grades

RAREST_GRADES = 16
CANDIDATES = 3
READERS_AT_ONCE = 200
GRADES_KEPT = 1_000_000

# One reader's grade and time, by film.
Grades = dict[int, tuple[int, int]]


class Sameness(Enum):
    NO = auto()
    LIKELY = auto()
    SURE = auto()


def find_duplicate_readers(
    parts: Callable[[], Iterable[np.ndarray]],
    readers: list[tuple[str, str]],
    stored: dict[tuple[str, str], int],
    progress: OnProgress,
) -> dict[int, int]:
    """Return the stored reader of each new reader who has one. New readers go by their place in `readers`."""
    sources = {source for source, _ in readers}
    # A reader whom these sources already know under one name is not also somebody else of theirs.
    known = {pk for (source, _), pk in stored.items() if source in sources}
    others = {pk: name for (_, name), pk in stored.items() if pk not in known}
    is_new = np.array([reader not in stored for reader in readers], bool)
    if not (others and is_new.any()):
        return {}
    index, namesakes = RareGrades(list(others), progress), {name: pk for pk, name in others.items()}
    found: dict[Sameness, dict[int, int]] = {Sameness.SURE: {}, Sameness.LIKELY: {}}
    taken: set[int] = set()
    their_grades = StoredGrades()
    for part in parts():
        ours = _by_reader(part[is_new[part["reader"]]])
        for numbers in batches(list(ours), READERS_AT_ONCE):
            candidates = {number: index.likeliest(ours[number]) for number in numbers}
            for number in numbers:
                if readers[number][1] in namesakes:
                    candidates[number].insert(0, namesakes[readers[number][1]])
            theirs = their_grades.of({pk for pks in candidates.values() for pk in pks})
            for number in numbers:
                for pk in candidates[number]:
                    sameness = Sameness.NO if pk in taken else _compare(ours[number], theirs[pk])
                    if sameness is not Sameness.NO:
                        found[sameness][number] = pk
                        taken.add(pk)
                        break
        progress("Looking for the same readers", int(part["reader"][-1]) + 1, len(readers))
    # A few equal grades may be chance, unless the same holds for most of the file.
    if 2 * len(taken) > is_new.sum():
        return found[Sameness.SURE] | found[Sameness.LIKELY]
    return found[Sameness.SURE]


class RareGrades:
    """The rarest grades of some stored readers."""

    def __init__(self, readers: Sequence[int], progress: OnProgress) -> None:
        counts = Grade.objects.values_list("film_id", "value").annotate(Count("pk"))
        times_given = {(film, value): count for film, value, count in raw_rows(counts)}
        self._rows = {grade: row for row, grade in enumerate(times_given)}
        rows, columns, weights = [], [], []
        for done, pks in enumerate(batches(readers, READERS_AT_ONCE)):
            progress("Reading the stored grades", done * READERS_AT_ONCE, len(readers))
            grades = defaultdict(list)
            for pk, film, value in raw_rows(
                Grade.objects.filter(reader__in=pks).values_list("reader", "film", "value")
            ):
                # An editor may have added a grade since they were counted.
                if (film, value) in times_given:
                    grades[pk].append((film, value))
            for pk, own in grades.items():
                rarest = sorted(own, key=times_given.__getitem__)[:RAREST_GRADES]
                rows += [self._rows[grade] for grade in rarest]
                columns += [pk] * len(rarest)
                weights += [1 / times_given[grade] for grade in rarest]
        progress("Reading the stored grades", len(readers), len(readers))
        # A row for each film and grade, and a column for each reader's primary key. Rarer grades weigh more.
        self._weights = csr_array((weights, (rows, columns)), shape=(len(self._rows), max(readers) + 1))
        self._total_weights = self._weights.sum(axis=0)

    def likeliest(self, grades: Grades) -> list[int]:
        """The primary keys of the few readers whose rarest grades count most among these."""
        given = ((film, value) for film, (value, _) in grades.items())
        shared = self._weights[[self._rows[grade] for grade in given if grade in self._rows]]
        readers, positions = np.unique(shared.indices, return_inverse=True)
        weights = np.bincount(positions, shared.data)
        # One very rare grade in common may be chance. Having most of a reader's rarest grades is not.
        scores = weights * (weights / self._total_weights[readers]) ** 2
        return list(readers[np.argsort(-scores, kind="stable")[:CANDIDATES]].tolist())


def _compare(ours: Grades, theirs: Grades) -> Sameness:
    same_grades = same_times = 0
    for film in ours.keys() & theirs.keys():
        (our_value, our_time), (their_value, their_time) = ours[film], theirs[film]
        if our_value == their_value and NO_TIME in (our_time, their_time):
            same_grades += 1
        elif ours[film] == theirs[film]:
            same_grades += 1
            same_times += 1
    fewer, more = sorted((len(ours), len(theirs)))
    if same_times >= max(3, 0.5 * fewer) or same_grades >= max(10, 0.9 * fewer, 0.7 * more):
        return Sameness.SURE
    return Sameness.LIKELY if same_grades == more or same_times == fewer > 0 else Sameness.NO


class StoredGrades:
    """Stored readers' grades. Those who have rated much are candidates again and again, so they are kept a while."""

    def __init__(self) -> None:
        self._by_reader: dict[int, Grades] = {}

    def of(self, readers: set[int]) -> dict[int, Grades]:
        if sum(map(len, self._by_reader.values())) > GRADES_KEPT:
            self._by_reader = {}
        missing = readers - self._by_reader.keys()
        found = _by_reader(stored_grades(missing))
        self._by_reader |= {pk: found[pk] for pk in missing}
        return self._by_reader


def _by_reader(grades: np.ndarray) -> dict[int, Grades]:
    found: dict[int, Grades] = defaultdict(dict)
    for reader, film, value, time in grades[["reader", "film", "value", "time"]].tolist():
        found[reader][film] = value, time
    return found
