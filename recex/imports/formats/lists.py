"""Cells that hold lists, however a file separates the items."""

import ast
import json
import re
import warnings
from collections.abc import Callable, Iterable, Iterator

from recex.catalog.validators import PLOT_LENGTH
from recex.imports.formats.table import InputTable
from recex.imports.formats.values import cell_text

Split = Callable[[str], list[str]]

# These separate items wherever they stand. A comma does so only in a cell that has none of them.
_SURE_SEPARATOR = re.compile(r"[;\n]| / ")
_NAME_COMMA = re.compile(r",(?! *(?:Jr|Sr|II|III|IV)\b)")
# "Coen, Joel" or "de Palma, Brian".
_SURNAME_FIRST = re.compile(r"\s*((?:(?:de|van|von|del|di|le|la) )*[^\s,]+), *(?!Jr|Sr)([^,]+?)\s*", re.IGNORECASE)
_AFTER_YEAR = re.compile(r"(?<=\(\d{4}\))\s*[,;/]|\n")
# The start of a list that a program printed, such as ['Crime', 'Drama'].
_PRINTED_LIST = re.compile(r"""\[\s*(?:['"{\d]|\]\Z)""")
# "Ethan Coen (screenplay)".
_WITH_JOB = re.compile(r"(.+?) \(([^\W\d][^()]{3,})\)")
JOBS = {"Director": "director", "Screenplay": "writer", "Writer": "writer"}
PEOPLE = ("directors", "actors", "writers")
# The ways to write a list: "Joel Coen|Ethan Coen", "Coen, Joel; Coen, Ethan" and "Joel Coen, Ethan Coen".
BARS, SURNAMES_FIRST, PUNCTUATION = "bars", "surnames first", "punctuation"


def on_bars(cell: str) -> list[str]:
    return cell.removesuffix("|").split("|")


class StyleEvidence:
    """What the cells of one column show about the way its lists are written."""

    def __init__(self, field: str) -> None:
        self._holds_people = field in PEOPLE
        self._has_bars = False
        self._with_comma = self._inverted = 0

    def add(self, cell: str) -> None:
        if self._has_bars or not cell or len(cell) > PLOT_LENGTH or _PRINTED_LIST.match(cell):
            return
        self._has_bars = "|" in cell
        if self._holds_people and "," in cell:
            with_comma = [piece for piece in _SURE_SEPARATOR.split(cell) if "," in piece]
            self._with_comma += len(with_comma)
            self._inverted += sum(1 for piece in with_comma if _SURNAME_FIRST.fullmatch(piece[:200]))

    @property
    def style(self) -> str:
        if self._has_bars:
            return BARS
        return SURNAMES_FIRST if self._inverted > self._with_comma / 2 else PUNCTUATION


def column_splitter(table: InputTable, position: int, style: str) -> Split:
    """Return the function that splits the cells of one column into their items. `style` is what its cells show.

    A `|` anywhere in the column means that its commas belong to the items. Otherwise a style that the table already
    has for the column is kept, since a few corrected rows cannot show how the whole file was written.
    """
    field, key = table.fields[position], table.keys[position]
    if style != BARS:
        style = table.list_styles.get(key, style)
    table.list_styles[key] = style
    return _splitter(field, style)


def _splitter(field: str, style: str) -> Split:
    if style == BARS:
        return on_bars
    split: Split = _names
    if field in ("close", "creative"):
        split = _references
    elif field == "other_titles":
        split = _SURE_SEPARATOR.split
    elif field in PEOPLE and style == SURNAMES_FIRST:
        split = _surnames_first
    return lambda cell: printed_list(cell, split) if _PRINTED_LIST.match(cell) else split(cell[: PLOT_LENGTH + 1])


def credited(items: Iterable[str]) -> list[str]:
    """Return the names without the job that may follow them."""
    return [_name_and_job(item)[0] for item in items]


def crew(cell: str) -> Iterator[tuple[str, str]]:
    """Yield the field and name of each director and writer in a list such as TMDB's, where everybody has a job."""
    for item in printed_list(cell, _names) if _PRINTED_LIST.match(cell) else on_bars(cell):
        name, job = _name_and_job(item)
        if role := JOBS.get(job.title()):
            yield f"{role}s", name


def _name_and_job(item: str) -> tuple[str, str]:
    match = _WITH_JOB.fullmatch(item[:300].strip())
    return (match[1], match[2]) if match else (item, "")


def _names(cell: str) -> list[str]:
    return _SURE_SEPARATOR.split(cell) if _SURE_SEPARATOR.search(cell) else _NAME_COMMA.split(cell)


def _surnames_first(cell: str) -> list[str]:
    """Split "Coen, Joel; Coen, Ethan", as libraries and archives write it, and turn the names round."""
    names = []
    for piece in _SURE_SEPARATOR.split(cell):
        if match := _SURNAME_FIRST.fullmatch(piece[:200]):
            surname, given_names = match.groups()
            names.append(f"{given_names} {surname}")
        else:
            names += _names(piece)
    return names


def _references(cell: str) -> list[str]:
    """Split a list of ids or titles. Where the titles have years, only a comma after a year separates them."""
    if re.search(r"\(\d{4}\)", cell):
        return [item for piece in _AFTER_YEAR.split(cell) for item in piece.split(";")]
    return _names(cell)


def printed_list(cell: str, otherwise: Split) -> list[str]:
    """Read a list that a program printed into the cell, in JSON or Python."""
    for parse in (json.loads, ast.literal_eval):
        try:
            with warnings.catch_warnings(action="ignore"):
                return on_bars(cell_text(list(parse(cell))))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return otherwise(cell)
