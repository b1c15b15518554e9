"""Planning the changes to readers and their grades."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from recex.catalog.models import Grade, GradeValue, Reader
from recex.console import OnProgress
from recex.db.reading import raw_rows
from recex.imports.formats.grades import select
from recex.imports.formats.records import (
    DISLIKE_TO,
    LIKE_FROM,
    NO_TIME,
    UNGRADED,
    GradeBatch,
    GradeTable,
    Place,
    Problem,
)
from recex.imports.models import ReaderAlias
from recex.imports.planning.changes import Plan
from recex.imports.planning.duplicate_readers import find_duplicate_readers
from recex.imports.planning.matching import Deleted, FilmMatcher, NoMatch
from recex.imports.planning.pairs import PairIndex, pair_code
from recex.imports.planning.report import Report
from recex.imports.planning.spool import GRADE, ByReader, as_new_rows, as_rows, stored_grades


class Opinion(NamedTuple):
    value: int
    rating: float | None
    time: datetime | None


class GradePlanner:
    """Of two rows that disagree about one reader and film, the first counts."""

    def __init__(self, plan: Plan, matcher: FilmMatcher, report: Report, scratch: Path) -> None:
        self._plan, self._matcher, self._report = plan, matcher, report
        self._spool = ByReader(scratch)
        # Each reader's source and name, numbered in the order of arrival.
        self._readers: dict[tuple[str, str], int] = {}
        self._scales: list[float] = []
        self._names: list[str] = []

    def plan(self, tables: Iterable[GradeTable], progress: OnProgress) -> None:
        for table in tables:
            self._read(table, progress)
        keys, from_other_sources = self._plan_readers(progress)
        if from_other_sources:
            count = len(from_other_sources)
            message = f"{count:,} of its readers are here from another source; their grades count once."
            self._report.note(Problem(Place(self._names[0], 1), message))
        done = 0
        for part in self._parts():
            done += len(part)
            part = self._without_repeats(part)
            part["reader"] = keys[part["reader"]]
            self._plan_part(part, from_other_sources)
            progress("Checking grades", done, len(self._spool))

    def _plan_readers(self, progress: OnProgress) -> tuple[np.ndarray, set[int]]:
        """Return each reader's primary key, by number, and the keys of those who came from another source."""
        own = {row[1:]: row[0] for row in raw_rows(Reader.objects.values_list("pk", "source", "name"))}
        aliases = {row[1:]: row[0] for row in raw_rows(ReaderAlias.objects.values_list("reader_id", "source", "name"))}
        readers = list(self._readers)
        for number, pk in find_duplicate_readers(self._parts, readers, aliases | own, progress).items():
            aliases[readers[number]] = pk
            self._plan[ReaderAlias].add(pk, *readers[number])
        keys = [own.get(reader) or aliases.get(reader) or self._plan[Reader].add(*reader) for reader in readers]
        from_other_sources = {aliases[reader] for reader in readers if reader in aliases and reader not in own}
        return np.array(keys, np.int64), from_other_sources

    def _read(self, table: GradeTable, progress: OnProgress) -> None:
        films: dict[str, int] = {}
        of_duplicates: set[str] = set()
        for batch in table.batches(progress):
            if isinstance(batch, Problem):
                self._report.note(batch)
            else:
                self._spool.add(self._resolved(table, batch, films, of_duplicates))
        self._names.append(table.name)
        # A table that gives its grades outright has no scale, and needs none.
        self._scales.append(table.scale or 1)

    def _resolved(
        self, table: GradeTable, batch: GradeBatch, films: dict[str, int], of_duplicates: set[str]
    ) -> np.ndarray:
        """`films` and `of_duplicates` remember, from batch to batch, what the table's references to films mean."""
        failures: dict[str, NoMatch] = {}
        for reference in set(batch.films).difference(films):
            try:
                films[reference] = self._matcher.resolve(reference, table.outside_id)
            except NoMatch as error:
                failures[reference] = error
            else:
                if self._is_second_row(reference, films[reference], table.outside_id):
                    of_duplicates.add(reference)
        grades = np.empty(len(batch.rows), GRADE)
        grades["film"] = np.fromiter(map(films.get, batch.films, repeat(0)), np.int64)
        grades["value"], grades["rating"], grades["time"] = batch.values, batch.ratings, batch.times
        grades["table"], grades["row"] = len(self._names), batch.rows
        grades["yields"] = [reference in of_duplicates for reference in batch.films] if of_duplicates else False
        known = grades["film"] != 0
        for at in np.flatnonzero(~known).tolist():
            failure = failures[batch.films[at]]
            if isinstance(failure, Deleted):
                self._report.count("grades", "unchanged")
            else:
                self._report.reject("grades", Place(table.name, int(batch.rows[at])), str(failure))
        grades = grades[known]
        grades["reader"] = self._numbers_of_readers(batch if known.all() else select(batch, known))
        return grades

    def _numbers_of_readers(self, batch: GradeBatch) -> np.ndarray:
        readers, source = self._readers, self._matcher.claims.source
        if any(batch.reader_sources):
            pairs = zip(batch.reader_sources, batch.readers, strict=True)
            return np.array([readers.setdefault((given or source, name), len(readers)) for given, name in pairs])
        numbers = {name: readers.setdefault((source, name), len(readers)) for name in dict.fromkeys(batch.readers)}
        return np.fromiter(map(numbers.__getitem__, batch.readers), np.int64)

    def _is_second_row(self, reference: str, film: int, outside_id: str) -> bool:
        """Whether the reference names a merged duplicate, and the source may know the film by another name too."""
        is_duplicate = self._matcher.names_a_duplicate(reference, film, outside_id)
        return is_duplicate and self._matcher.claims.own_keys(film) != [reference]

    def _parts(self) -> Iterator[np.ndarray]:
        for part in self._spool.parts():
            share = np.round(part["rating"] / np.array(self._scales)[part["table"]], 6)
            verdicts = [share >= LIKE_FROM, share <= DISLIKE_TO]
            from_rating = np.select(verdicts, [GradeValue.LIKE, GradeValue.DISLIKE], GradeValue.SEEN)
            part["value"] = np.where(part["value"] == UNGRADED, from_rating, part["value"])
            yield part

    def _without_repeats(self, part: np.ndarray) -> np.ndarray:
        """Keep the first row for each reader and film. A later row that agrees with it may add a rating or a time."""
        is_first = np.ones(len(part), bool)
        is_first[1:] = (part["reader"][1:] != part["reader"][:-1]) | (part["film"][1:] != part["film"][:-1])
        firsts = np.maximum.accumulate(np.where(is_first, np.arange(len(part)), 0))
        for at in np.flatnonzero(~is_first).tolist():
            first, later = part[firsts[at]], part[at]
            pairs = zip(*as_rows(part[[firsts[at], at]]), strict=True)
            if all(one == other or None in (one, other) for one, other in pairs):
                first["rating"] = np.fmax(first["rating"], later["rating"])
                first["time"] = max(first["time"], later["time"])
            elif int(later["film"]) not in self._matcher.claims.merged_films:
                cause = f"It disagrees with {self._names[first['table']]}, row {first['row']}."
                self._report.reject("grades", Place(self._names[later["table"]], int(later["row"])), cause)
                continue
            self._report.count("grades", "unchanged")
        return part[is_first]

    def _plan_part(self, part: np.ndarray, from_other_sources: set[int]) -> None:
        stored = stored_grades(np.unique(part["reader"][part["reader"] > 0]).tolist())
        found = PairIndex(stored["reader"], stored["film"]).find(pair_code(part["reader"], part["film"]))
        is_stored = found >= 0
        ours, theirs = part[is_stored], stored[found[is_stored]]
        differs = ours["value"] != theirs["value"]
        differs |= ~np.isnan(ours["rating"]) & (ours["rating"] != theirs["rating"])
        differs |= (ours["time"] != NO_TIME) & (ours["time"] != theirs["time"])
        ours, theirs, updates = ours[differs], theirs[differs], {}
        rows = zip(theirs["pk"].tolist(), ours["yields"].tolist(), as_rows(theirs), as_rows(ours), strict=True)
        for pk, yields, (_, _, *before), (reader, film, *after) in rows:
            old, new = _opinion(*before), _opinion(*after)
            # A merge prefers a like or dislike to "seen", and importing again must not reverse that.
            lost_in_merge = film in self._matcher.claims.merged_films and new.value == GradeValue.SEEN != old.value
            is_copy = reader in from_other_sources and new.value == old.value
            update = _missing(old, new) if yields or lost_in_merge or is_copy else _differences(old, new)
            if update:
                updates[pk] = update
        added = as_new_rows(part[~is_stored])
        self._plan[Grade].arrays.append(added)
        self._plan[Grade].updates.extend(updates.items())
        self._report.count("grades", "added", len(added))
        self._report.count("grades", "updated", len(updates))
        self._report.count("grades", "unchanged", len(part) - len(added) - len(updates))


def _opinion(value: int, rating: float | None, time: datetime | None) -> Opinion:
    return Opinion(value, rating, time and time.replace(tzinfo=UTC))


def _differences(old: Opinion, new: Opinion) -> dict[str, Any]:
    columns = zip(Opinion._fields, old, new, strict=True)
    return {column: after for column, before, after in columns if after is not None and after != before}


def _missing(old: Opinion, new: Opinion) -> dict[str, Any]:
    """The rating and time that the stored grade lacks, if the two grades are the same."""
    if old.value != new.value:
        return {}
    return {column: value for column, value in _differences(old, new).items() if getattr(old, column) is None}
