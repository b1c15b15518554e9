"""Rows as people save them: any usual separator, notes above the header, empty rows, a broken row."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple, Self

from recex.catalog.text import fold, tidy
from recex.console import OnProgress, no_progress
from recex.db import bulk
from recex.imports.formats.files import InputFile
from recex.imports.formats.plain_text import PlainText
from recex.imports.formats.records import Empty, Unreadable

SEPARATORS = ",;\t|"
HEADER_WITHIN = 30
MAX_COLUMNS = 1000
# A spreadsheet has no more rows than this, so it cannot have left more of them empty.
MAX_EMPTY_ROWS = 2**20
# Without this limit, a file in which every line swallows all the later ones would take hours.
MAX_LINES_READ_AGAIN = 500_000

# A row's cells, or the reason why they cannot be read.
Cells = list[str] | str
# Gives a table's rows, each time that it is called.
Grid = Callable[[OnProgress], Iterable[Cells]]
# Says how many of a row's cells are known headings, or 0 if the row is no header.
Recognise = Callable[[list[str]], int]

_FORMULA = re.compile(r"'*[=+\-@]")


class BrokenRow(str):
    """The reason why a row cannot be read, with as much of the row as somebody needs to correct it."""

    cells: list[str]

    def __new__(cls, reason: str, cells: list[str]) -> Self:
        row = super().__new__(cls, reason)
        row.cells = cells
        return row


def guard_formula(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would run as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguard_formula(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell, 1) else cell


@lru_cache(maxsize=4096)
def column_key(heading: str) -> str:
    """Return the form in which headings are compared, so that "IMDb ID", "imdb_id" and "imdbId" are one column."""
    return fold(heading[:200]).replace(" ", "")


class Batch(NamedTuple):
    """Some rows of a table. `faults` has the reason for each row that cannot be read, by its number."""

    numbers: Sequence[int]
    columns: Sequence[Sequence[str]]
    faults: dict[int, str]


@dataclass
class InputTable:
    """A table from any kind of file. `grid` gives the rows below the header, just as the file has them."""

    name: str
    headings: list[str]
    grid: Grid
    header_row: int = 0
    # What each column is read as, once that is known.
    fields: list[str] = field(default_factory=list)
    # How each column of lists separates its items, by column key. See `lists.column_splitter`.
    list_styles: dict[str, str] = field(default_factory=dict)
    # The fields of the columns whose values overrule their headings, by column key.
    overruled: dict[str, str] = field(default_factory=dict)
    # What its ratings are out of. If this is not given beforehand, reading the grades fills it in.
    scale: int | None = None
    # The file that `grid` reads, if its lines are the table's rows.
    plain_text: PlainText | None = None

    @property
    def keys(self) -> list[str]:
        return [column_key(heading) for heading in self.headings]

    def batches(self, size: int, progress: OnProgress) -> Iterator[Batch]:
        """Yield what `rows` yields, but by column, and up to `size` rows at a time."""
        done = 0
        for columns in self._plain_columns(progress):
            if columns is None:
                break
            for start in range(0, len(columns[0]), size):
                first, cells = self.header_row + done + 1, [column[start : start + size] for column in columns]
                done += len(cells[0])
                yield Batch(range(first, first + len(cells[0])), cells, {})
        else:
            return
        for rows in bulk.batches(self.rows(progress, skip=done), size):
            readable = {number: row for number, row in rows if not isinstance(row, str)}
            faults = {number: row for number, row in rows if isinstance(row, str)}
            yield Batch(list(readable), list(zip(*readable.values(), strict=True)), faults)

    def rows(self, progress: OnProgress = no_progress, skip: int = 0) -> Iterator[tuple[int, Cells]]:
        """Yield each row that has content, with one cell for each heading, numbered as a spreadsheet would."""
        keys, width, empty_rows = self.keys, len(self.headings), 0
        # Data frames write their row numbers in a first column without a heading, so that one may hold values.
        unnamed = [position for position in range(1, width) if not self.headings[position]]
        header_starts = self._header_starts()
        for number, cells in islice(enumerate(self.grid(progress), self.header_row + 1), skip, None):
            if isinstance(cells, str):
                yield number, cells
                continue
            text = "".join(cells)
            # Three backticks close a table that was copied from a Markdown page.
            if text.strip() in ("", "```"):
                empty_rows += 1
                # A long file may have an empty line after each row, and that is no reason to refuse it.
                if empty_rows > MAX_EMPTY_ROWS and empty_rows > 0.9 * number:
                    raise Unreadable(f"{self.name} has more empty rows than the limit of {MAX_EMPTY_ROWS:,}.")
                continue
            if len(cells) != width:
                if "".join(cells[width:]).strip():
                    advice = "Give each column a heading or, in a text file, quote the cells that hold a separator."
                    yield number, f"It has {len(cells)} cells and the header has {width}. {advice}"
                    continue
                cells = cells[:width] + [""] * (width - len(cells))
            # Files that were pasted together repeat the header.
            if cells[0] in header_starts and width > 1 and list(map(column_key, cells)) == keys:
                continue
            if unnamed and any(cells[position].strip() for position in unnamed):
                yield number, "It has a value in a column without a heading."
            elif "'" in text:
                yield number, list(map(unguard_formula, cells))
            else:
                yield number, cells

    def _header_starts(self) -> set[str]:
        first_heading = self.headings[0] if self.headings else ""
        return {first_heading, first_heading.lower(), first_heading.upper()}

    def _plain_columns(self, progress: OnProgress) -> Iterator[list[list[str]] | None]:
        """Yield the rows that `rows` would pass on as they are, by column, and None at the first that it might not."""
        if not self.plain_text or self.header_row > 1 or not all(self.headings):
            yield None
            return
        doubtful = {"", "`", "``", "```", *self._header_starts()}
        for columns in self.plain_text.columns(len(self.headings), progress, has_header=bool(self.header_row)):
            yield columns if columns and doubtful.isdisjoint(map(str.strip, set(columns[0]))) else None


def find_table(name: str, grids: Iterable[Grid], recognise: Recognise) -> InputTable:
    """Find the header among the first rows of these grids, which are different ways to read one file.

    It is the row with the most known headings or, if none is known, the row with the most cells.
    """
    best, best_score = InputTable(name, [], lambda progress: ()), (0, 0)
    for grid in grids:
        for number, cells in enumerate(islice(grid(no_progress), HEADER_WITHIN + 1), 1):
            # Recognising a row is slow, and one with no more cells than the best has known headings cannot beat it.
            if isinstance(cells, str) or len(cells) <= best_score[0]:
                continue
            headings = [tidy(cell[:200]) for cell in cells[: MAX_COLUMNS + 1]]
            while headings and not headings[-1]:
                headings.pop()
            known = recognise(headings[:MAX_COLUMNS])
            score = (known, 0) if known else (0, sum(map(bool, headings)))
            if score > best_score:
                best, best_score = InputTable(name, headings, partial(_below, grid, number), number), score
                best.plain_text = grid.plain_text if isinstance(grid, _Delimited) else None
    if len(best.headings) > MAX_COLUMNS:
        raise Unreadable(f"{name} has more columns than the limit of {MAX_COLUMNS:,}.")
    return best


def delimited_table(file: InputFile, recognise: Recognise) -> InputTable:
    head = "".join(islice(file.lines(), HEADER_WITHIN))
    if not head.strip() and not any(line.strip() for line in islice(file.lines(), MAX_EMPTY_ROWS)):
        raise Empty(f"{file.name} is empty.")
    # The first separator wins a tie. A line such as "title;;;" shows the separator of a table with one column.
    # Otherwise tabs come first, so that in a plain list of titles a comma belongs to the title.
    shown = [separator for separator in SEPARATORS if re.search(rf"(?m)^\w+{re.escape(separator)}+\r?$", head)]
    separators = dict.fromkeys([*shown, "\t", *SEPARATORS])
    return find_table(file.name, [_Delimited(PlainText(file, separator)) for separator in separators], recognise)


def plain_table(file: InputFile, separator: str, headings: list[str] | None = None) -> InputTable:
    """Open a data set that never quotes its cells. Unless `headings` are given, its first line has them."""

    def grid(progress: OnProgress) -> Iterator[list[str]]:
        return (line.rstrip("\r\n").split(separator) for line in file.lines(progress))

    if headings:
        return InputTable(file.name, headings, grid, plain_text=PlainText(file, separator))
    return InputTable(file.name, next(grid(no_progress)), partial(_below, grid, 1), header_row=1)


@dataclass
class _Delimited:
    """The grid of a CSV file."""

    plain_text: PlainText

    def __call__(self, progress: OnProgress) -> Iterator[Cells]:
        return _split(*self.plain_text, progress)


def _below(grid: Grid, row: int, progress: OnProgress) -> Iterable[Cells]:
    return islice(grid(progress), row, None)


def _split(file: InputFile, separator: str, progress: OnProgress) -> Iterator[Cells]:
    """Yield the rows of a CSV file.

    A stray quotation mark makes the CSV reader swallow the lines after it. Only the line with the mark is
    reported, and the swallowed lines are read again.
    """
    lines = file.lines(progress)
    lines_of_row: list[str] = []
    to_read_again: list[str] = []
    rows = lines_read_again = 0

    def recorded_lines() -> Iterator[str]:
        while to_read_again:
            lines_of_row.append(to_read_again.pop())
            yield lines_of_row[-1]
        for line in lines:
            lines_of_row.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(recorded_lines(), delimiter=separator, strict=True, skipinitialspace=True):
                lines_of_row.clear()
                rows += 1
                yield cells
            return
        except csv.Error as error:
            broken, *swallowed = lines_of_row
            if "field limit" in str(error) and not swallowed:
                reason = "A cell is too long."
            else:
                reason = 'Its quotation marks do not pair up. Inside quotes, write "".'
            yield BrokenRow(reason, _split_leniently(broken, separator))
            lines_read_again += len(swallowed)
            if lines_read_again > MAX_LINES_READ_AGAIN + 10 * rows:
                raise Unreadable(f"{file.name} has too many quotation marks that do not pair up.") from None
            to_read_again += reversed(swallowed)
            lines_of_row.clear()


def _split_leniently(line: str, separator: str) -> list[str]:
    """Split a broken line. Cells that are properly quoted lose their quotes, and a stray mark stays in its cell."""
    mark = re.escape(separator)
    cells = re.finditer(rf' *"((?:[^"]|"")*+)"{mark}|([^{mark}]*){mark}', line.rstrip("\r\n") + separator)
    return [cell[2] if cell[1] is None else cell[1].replace('""', '"') for cell in islice(cells, MAX_COLUMNS)]
