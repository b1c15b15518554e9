"""Grades as arrays, and on disk, so that an import's memory does not grow with them."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from django.db.models.functions import Coalesce

from recex.catalog.models import Grade
from recex.db.arrays import Microseconds
from recex.db.reading import raw_rows
from recex.imports.formats.records import NO_TIME

GRADE = np.dtype(
    [
        ("reader", "i8"),
        ("film", "i8"),
        ("value", "i1"),
        ("rating", "f8"),
        ("time", "i8"),
        # Where the grade came from: the number of its table, and its row there.
        ("table", "i2"),
        ("row", "i4"),
        # The row names a merged duplicate, so it gives way to a grade for the kept film.
        ("yields", "?"),
    ]
)
GRADE_FIELDS = ["reader", "film", "value", "rating", "time"]
# A grade as its table takes it.
NEW_ROW = np.dtype([("reader_id", "i8"), ("film_id", "i8"), ("value", "i1"), ("rating", "f8"), ("time", "M8[us]")])
STORED_GRADE = np.dtype([("pk", "i8"), *((name, GRADE[name]) for name in GRADE_FIELDS)])
# The grades that gather before they are written. In a file that is not sorted by reader they go to many files.
WAITING_ROWS = 1_000_000
READERS_A_FILE = 32
PART_ROWS = 20_000
PART_READERS = 4096


class ByReader:
    """Takes grades in any order, and gives them back in parts that each hold all the grades of some readers."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._numbers: set[int] = set()
        self._waiting: list[np.ndarray] = []
        self._added = self._written = 0

    def __len__(self) -> int:
        return self._added

    def add(self, grades: np.ndarray) -> None:
        self._waiting.append(grades)
        self._added += len(grades)
        if self._added - self._written >= WAITING_ROWS:
            self._write()

    def _write(self) -> None:
        grades = np.concatenate([np.empty(0, GRADE), *self._waiting])
        self._waiting, self._written = [], self._added
        grades = grades[np.argsort(grades["reader"], kind="stable")]
        numbers, starts = np.unique(grades["reader"] // READERS_A_FILE, return_index=True)
        for number, group in zip(numbers.tolist(), np.split(grades, starts[1:]), strict=False):
            with (self._folder / str(number)).open("ab") as file:
                file.write(group.tobytes())
            self._numbers.add(number)

    def parts(self) -> Iterator[np.ndarray]:
        """Each is sorted by reader and film. Rows that yield come last, and the others keep the files' order."""
        self._write()
        groups: list[np.ndarray] = []
        numbers = sorted(self._numbers)
        for number in numbers:
            groups.append(np.fromfile(self._folder / str(number), GRADE))
            is_full = sum(map(len, groups)) >= PART_ROWS or len(groups) * READERS_A_FILE >= PART_READERS
            if is_full or number == numbers[-1]:
                part, groups = np.concatenate(groups), []
                yield part[np.lexsort((part["yields"], part["film"], part["reader"]))]


def stored_grades(readers: Collection[int]) -> np.ndarray:
    """The grades that the catalogue has of these readers."""
    if not readers:
        return np.empty(0, STORED_GRADE)
    columns = "pk", "reader_id", "film_id", "value", "rating", Coalesce(Microseconds("time"), NO_TIME)
    return np.array(raw_rows(Grade.objects.filter(reader__in=readers).values_list(*columns)), STORED_GRADE)


def as_new_rows(grades: np.ndarray) -> np.ndarray:
    return grades[GRADE_FIELDS].astype(NEW_ROW)


def as_rows(grades: np.ndarray) -> list[tuple[Any, ...]]:
    """Reader, film, value, rating and time, the last in UTC without a zone."""
    ratings = np.where(np.isnan(grades["rating"]), np.array(None), grades["rating"])
    columns = (grades["reader"], grades["film"], grades["value"], ratings, grades["time"].astype("datetime64[us]"))
    return list(zip(*(column.tolist() for column in columns), strict=True))
