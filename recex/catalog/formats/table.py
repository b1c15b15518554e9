"""Delimited text as people save it: any usual separator, notes above the header, empty rows, a broken row."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from recex.catalog.formats.records import Place, Unreadable
from recex.catalog.text import fold

SEPARATORS = ",;\t|"
HEADER_WITHIN = 30

_FORMULA = re.compile(r"'*[=+\-@]")


def guard_formula(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell. Reading takes it off again."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _unguard(cell: str) -> str:
    return cell[1:] if _FORMULA.match(cell, 1) else cell


@dataclass
class Table:
    name: str
    lines: list[str]
    separator: str
    columns: list[str]
    header_line: int

    def rows(self) -> Iterator[tuple[Place, dict[str, str] | str]]:
        """Each row's cells by column, or the reason why it cannot be read. Rows are numbered as a spreadsheet would."""
        width = len(self.columns)
        number = self.header_line + 1
        for cells in _split(self.lines, self.header_line + 1, self.separator):
            number += 1
            place = Place(self.name, number)
            if isinstance(cells, str):
                yield place, cells
            elif len(cells) > width and "".join(cells[width:]).strip():
                yield place, f"It has {len(cells)} cells and the header has {width}. Quote cells that hold a separator."
            elif "".join(cells).strip() and not self._is_header(cells):
                cells = [_unguard(cell) if cell[:1] == "'" else cell for cell in cells]
                row = dict(zip(self.columns, cells, strict=False))
                if row.pop("", "").strip():
                    yield place, "It has a value in a column without a heading."
                else:
                    yield place, row

    def _is_header(self, cells: list[str]) -> bool:
        """Files that were pasted together repeat it."""
        return len(self.columns) > 1 and cells[0][:1].lower() == self.columns[0][:1] and _names(cells) == self.columns


def open_table(name: str, text: str, recognise: Callable[[list[str]], int]) -> Table | None:
    """Find the header: the line and separator for which `recognise` counts the most known columns."""
    lines = io.StringIO(text, newline="").readlines()
    best, most = None, 0
    for number, line in enumerate(lines[:HEADER_WITHIN]):
        for separator in SEPARATORS:
            cells = next(_split([line], 0, separator))
            columns = [] if isinstance(cells, str) else _names(cells)
            if (known := recognise(columns)) > most:
                best, most = Table(name, lines, separator, columns, number), known
    if best:
        if repeated := [column for column in best.columns if column and best.columns.count(column) > 1]:
            raise Unreadable(f'{name} has two columns called "{repeated[0]}".')
        while best.columns and not best.columns[-1]:
            best.columns.pop()
        if best.columns == ["title"] and not any(mark in lines[best.header_line] for mark in SEPARATORS):
            best.separator = "\t"  # In a plain list of titles, a comma belongs to the title.
    return best


def _names(cells: list[str]) -> list[str]:
    return [fold(cell).replace(" ", "_") for cell in cells]


def _split(lines: list[str], start: int, separator: str) -> Iterator[list[str] | str]:
    """Rows from `start` on. A stray quotation mark costs its own line, not the lines that it would swallow."""
    while start < len(lines):
        source = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(source, delimiter=separator, strict=True, skipinitialspace=True)
        read = 0
        try:
            for cells in reader:
                read = reader.line_num
                yield cells
            return
        except csv.Error as error:
            too_long = "field limit" in str(error) and reader.line_num == read + 1
            yield "A cell is too long." if too_long else 'Its quotation marks do not pair up. Inside quotes, write "".'
            start += read + 1
