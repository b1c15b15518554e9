"""Tables of grades. They can be huge, so they are read in batches, column by column, and only when asked for."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from itertools import compress, repeat
from typing import Any

import numpy as np

from recex.catalog.models import GradeValue
from recex.catalog.text import tidy
from recex.console import OnProgress
from recex.imports.formats import cells
from recex.imports.formats.cells import BadRow, read_cell, required
from recex.imports.formats.native import check_rows
from recex.imports.formats.records import NO_TIME, UNGRADED, GradeBatch, GradeTable, Place, Problem
from recex.imports.formats.scales import SCALES, above_scale, detect_scale
from recex.imports.formats.table import InputTable

BATCH = 20_000
CELLS_KEPT = 500_000
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

_grade = cells.optional(cells.choice({str(grade.label): grade.value for grade in GradeValue}))


def read_grades(table: InputTable, *, scale: int | None = None, outside_id: str = "") -> GradeTable:
    """Return the table's grades, still unread. `scale` is the one that its data set is known to use.

    By the time the last batch has been read, the result and `table` both have the scale.
    """

    def batches(progress: OnProgress) -> Iterator[GradeBatch | Problem]:
        if "grade" in table.fields:
            # The grades are given, so a rating is only kept for the record and needs no scale.
            table.scale = None
            yield from _batches(table, progress)
        else:
            table.scale = table.scale or scale
            yield from _within_scale(table, _batches(table, progress))
        grades.scale = table.scale

    grades = GradeTable(table.name, batches, scale, outside_id)
    return grades


def microseconds(moment: datetime | None) -> int:
    return NO_TIME if moment is None else (moment - EPOCH) // timedelta(microseconds=1)


def _within_scale(table: InputTable, batches: Iterator[GradeBatch | Problem]) -> Iterator[GradeBatch | Problem]:
    """Pass the batches on, but reject the ratings that are above the table's scale, which is detected if need be.

    The file is read only once. A rating that is too high for the scale seen so far waits until the end, because the
    rest of the file may show a larger scale.
    """
    scale = table.scale or SCALES[0]
    counts: Counter[float] = Counter()
    waiting: list[GradeBatch] = []
    for batch in batches:
        if isinstance(batch, Problem):
            yield batch
            continue
        if not table.scale:
            ratings, times_given = np.unique(batch.ratings, return_counts=True)
            counts.update(dict(zip(ratings.tolist(), times_given.tolist(), strict=True)))
            scale = detect_scale(counts, smallest=scale)
        too_high = batch.ratings > scale
        if too_high.any():
            waiting.append(select(batch, too_high))
            batch = select(batch, ~too_high)
        yield batch
    table.scale = scale
    for batch in waiting:
        too_high = batch.ratings > scale
        for row, rating in zip(batch.rows[too_high].tolist(), batch.ratings[too_high].tolist(), strict=True):
            yield Problem(Place(table.name, row), above_scale(rating, scale), "grades")
        yield select(batch, ~too_high)


def select(batch: GradeBatch, wanted: np.ndarray) -> GradeBatch:
    flags = wanted.tolist()
    columns: list[Any] = [
        list(compress(column, flags)) if isinstance(column, list) else np.asarray(column)[wanted] for column in batch
    ]
    return GradeBatch(*columns)


def _batches(table: InputTable, progress: OnProgress) -> Iterator[GradeBatch | Problem]:
    parsed: dict[str, dict[str, Any]] = {}
    for numbers, columns, faults in table.batches(BATCH, progress):
        check_rows(table.name, "grades", max([*numbers[-1:], *faults]))
        yield from (Problem(Place(table.name, number), reason, "grades") for number, reason in faults.items())
        if numbers:
            yield from _parse_batch(table.name, numbers, dict(zip(table.fields, columns, strict=True)), parsed)


def _parse_batch(
    name: str, numbers: Sequence[int], columns: Mapping[str, Sequence[str]], parsed: dict[str, dict[str, Any]]
) -> Iterator[GradeBatch | Problem]:
    """`parsed` keeps the values of the cells that have been read, by field, from batch to batch."""
    # The first fault of each bad row, by its position in the batch.
    causes: dict[int, str] = {}

    def parse_column(field: str, parse: Callable[[str], Any], blank: Any, *, needed: bool = False) -> list[Any]:
        """Return the values of a column. Each distinct cell is parsed once."""
        if field not in columns:
            return [blank] * len(numbers)
        read = required if needed else read_cell
        values, errors = parsed.setdefault(field, {}), {}
        if len(values) > CELLS_KEPT:
            values.clear()
        for cell in set(columns[field]).difference(values):
            try:
                value = read({field: cell}, field, parse)
                values[cell] = blank if value is None else value
            except BadRow as error:
                errors[cell] = str(error)
        if errors:
            for position, cell in enumerate(columns[field]):
                if cell in errors:
                    causes.setdefault(position, errors[cell])
        return list(map(values.get, columns[field], repeat(blank)))

    readers = parse_column("reader", lambda cell: cells.name(cells.reference(cell)), "", needed=True)
    films = parse_column("film", cells.reference, "", needed=True)
    values = parse_column("grade", _grade, UNGRADED, needed=True)
    if "grade" in columns:
        ratings = parse_column("rating", cells.decimal, np.nan)
    else:
        ratings = parse_column("rating", cells.rating, np.nan, needed=True)
    sources = parse_column("reader_source", lambda cell: cells.name(cell) or None, "")
    times = _unix_times(columns.get("time", ()))
    if times is None:
        times = np.array(parse_column("time", lambda cell: microseconds(cells.time(tidy(cell))), NO_TIME), np.int64)
    for position, cause in causes.items():
        yield Problem(Place(name, numbers[position]), cause, "grades")
    good = np.ones(len(numbers), bool)
    good[list(causes)] = False
    batch = GradeBatch(np.array(numbers), readers, sources, films, np.array(values), np.array(ratings), times)
    yield select(batch, good) if causes else batch


def _unix_times(column: Sequence[str]) -> np.ndarray | None:
    """Read a column that holds nothing but seconds since 1970 the quick way. Return None for any other column."""
    digits = "".join(column)
    if digits.isascii() and digits.isdigit() and set(map(len, column)) <= {9, 10}:
        return np.fromiter(map(int, column), np.int64, len(column)) * 1_000_000
    return None
