"""Reading the text of one cell as a value."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import TypeVar

from dateutil import parser as dates
from django.core.exceptions import ValidationError

from recex.catalog import validators as valid
from recex.catalog.text import ID_LENGTH, tidy, tidy_lines

T = TypeVar("T")
Row = dict[str, str]

# What exports and people write where they have no value. Only cells that are not free text are read this way.
BLANKS = frozenset({"", "-", "–", "—", "?", "\\n", "n/a", "#n/a", "na", "n.d.", "nan", "none", "null", "unknown"})

# A number with its digits grouped in thousands, such as "1,234.5" or "1 234,5".
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([,. '’])\d{3}(?:\2\d{3})*)((?!\2)[.,]\d+)?")
_DECIMAL = re.compile(r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d{1,2})?", re.IGNORECASE)
# "1,234" and "1.234", whose one mark may be a decimal mark or may group thousands.
_ONE_MARK = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_A_YEAR = re.compile(r"(?<![0-9])(?:1[89]|2[01])[0-9]{2}(?![0-9]|['’]?s|er)")
# Ways to say that the exact year is not known, such as "1930s", "19??" and "n.d.".
_NO_YEAR = re.compile(
    r"\W*(?:(?:ca?\.? ?|circa |early |mid[ -]|late )?(?:\d{3}0(?:['’]?s|er)|\d{2,3}[-?xu_]{1,2}|\d\d(?:th|st)[ -]c\w*)"
    r"|0|[ns]\W*d|o\W*j|s\W*[af]|tb[acd]|undated|no date|not (?:known|dated|recorded|stated)|various|unreleased|unk"
    r"|(?:date |year )?(?:unknown|uncertain)|unbekannt|ohne jahr|inconnue?|sans date|sin fecha|senza data)?\W*"
)
_SERIES = re.compile(
    r"s[eé]rie|serial|seri[aá]l|epis[oó]d|épisode|folge|aflevering|odcinek|season|show\b|podcast|game|spiel\b|jeu|gioco"
    r"|juego|jogo|сериал|эпизод|सीरीज|एपिसोड"
)
_GENRES = {"Sci-Fi": "Science Fiction", "Children": "Family", "Children's": "Family", "Film-Noir": "Film Noir"}
_MINUTES = re.compile(r"(.+?) ?(?:m|min|mins|minutes|minuten|['’′])\.?", re.IGNORECASE)
_HOURS = re.compile(r"(\d{1,3}) ?(?:h|hrs?\.?|hours?)(?: ?(\d\d?))?", re.ASCII | re.IGNORECASE)
# Hours, minutes and seconds. "1:38" is not accepted, because it could be hours and minutes or minutes and seconds.
_CLOCK = re.compile(r"(0?\d):([0-5]\d):[0-5]\d", re.ASCII)
_IMDB = re.compile(r"(?:(?:https?://)?(?:\w+\.)?imdb\.com/title/)?(?:tt)?(\d{1,10})(?:\.0|/\S*)?", re.ASCII)


class BadCell(ValueError):
    """The message ends a sentence about the cell: "is not a number." follows 'The year "soon"'."""


class BadRow(ValueError):
    """The message is a whole sentence that names the column, the cell and the fault."""


def read_cell(row: Row, column: str, parse: Callable[[str], T]) -> T:
    cell = row.get(column, "")
    try:
        return parse(cell)
    except BadCell as error:
        shown = tidy(cell[:60]) + "…" if len(cell) > 60 else tidy(cell)
        raise BadRow(f'The {column} "{shown}" {error}') from None


def required(row: Row, column: str, parse: Callable[[str], T | None]) -> T:
    value = read_cell(row, column, parse)
    if value is None or value == "":
        raise BadRow(f"The {column} is missing.")
    return value


def if_readable(parse: Callable[[str], T | None], cell: str) -> T | None:
    """Return None for a cell that cannot be read. Use this where a bad value should not cost the whole row."""
    with suppress(BadCell):
        return parse(cell) if cell else None
    return None


def optional(parse: Callable[[str], T]) -> Callable[[str], T | None]:
    """Make a parser return None for the cells that mean "no value"."""

    def parse_unless_blank(cell: str) -> T | None:
        cell = tidy(cell)
        return None if cell.lower() in BLANKS else parse(cell)

    return parse_unless_blank


def title(cell: str) -> str:
    return _at_most(valid.TITLE_LENGTH, tidy(cell))


def name(cell: str) -> str:
    cell = _at_most(valid.NAME_LENGTH, tidy(cell))
    # The validator is slow, and objects only to a bar.
    return _validated(valid.list_item, cell) if "|" in cell else cell


def reason(cell: str) -> str:
    return _at_most(valid.REASON_LENGTH, tidy(cell))


def plot(cell: str) -> str:
    return _at_most(valid.PLOT_LENGTH, tidy_lines(cell))


def public_id(cell: str) -> str:
    cell = _at_most(ID_LENGTH, tidy(cell))
    return _validated(valid.public_id, cell) if cell else ""


def reference(cell: str) -> str:
    """Read an id or a title. A spreadsheet or a data frame may have turned the id 12 into 12.0."""
    cell = tidy(cell)
    return cell[:-2] if cell.endswith(".0") and cell[:-2].isdigit() else cell


def is_series(kind: str) -> bool:
    """Say whether a type, in any of IMDb's languages, is a series, an episode or something else that is no film."""
    return bool(kind and _SERIES.search(kind[:100].lower()))


def usual_genres(names: Iterable[str]) -> list[str]:
    """Return a data set's genres under the names that other sources use."""
    return [_GENRES.get(name, name) for name in names if name not in ("(no genres listed)", "unknown", "IMAX")]


def items(cell: str, parse: Callable[[str], str]) -> list[str]:
    """Read a list separated by `|`, without blanks and repeats."""
    return [item for item in dict.fromkeys(map(parse, _at_most(valid.PLOT_LENGTH, cell).split("|"))) if item]


def choice(options: Mapping[str, T]) -> Callable[[str], T]:
    def parse(cell: str) -> T:
        try:
            return options[cell.lower()]
        except KeyError:
            raise BadCell(f"is not one of: {', '.join(options)}.") from None

    return parse


@optional
def year(cell: str) -> int | None:
    """Read the first year in the cell, as in "c. 1935", "1935-36" or a date. A decade is no year."""
    if match := _A_YEAR.search(cell):
        return int(match[0])
    return None if _NO_YEAR.fullmatch(cell[:40].lower()) else _whole(cell, valid.FIRST_YEAR, valid.LAST_YEAR)


def is_year(value: int) -> bool:
    return valid.FIRST_YEAR <= value <= valid.LAST_YEAR


@optional
def runtime(cell: str) -> int | None:
    """Read "98", "98 min", "1h 38m", "1:38:00" or ISO 8601's "PT1H38M" as minutes."""
    cell = cell.removeprefix("PT")
    if match := _MINUTES.fullmatch(cell):
        cell = match[1]
    if match := _HOURS.fullmatch(cell) or _CLOCK.fullmatch(cell):
        cell = str(int(match[1]) * 60 + int(match[2] or 0))
    return _whole(cell, 0, valid.MAX_RUNTIME) or None  # Film databases write 0 for "unknown".


@optional
def outside_id(cell: str) -> int | None:
    if "e" in cell.lower() and cell[0].isdigit():
        raise BadCell("may have lost digits to a spreadsheet. Format that column as text.")
    return _whole(cell, 0, valid.MAX_NUMBER) or None


@optional
def imdb_id(cell: str) -> str | None:
    """Spreadsheets and MovieLens drop the "tt" and the leading zeros."""
    match = _IMDB.fullmatch(cell.lower())
    if not match:
        raise BadCell("does not look like tt0116282.")
    return f"tt{int(match[1]):07d}" if int(match[1]) else None


@optional
def web_address(cell: str) -> str:
    return _validated(valid.web_address, _at_most(valid.URL_LENGTH, cell))


@optional
def decimal(cell: str) -> float:
    if not _ONE_MARK.fullmatch(cell):
        return number(cell)
    if "," in cell:
        raise BadCell(f"could be {cell.replace(',', '')} or {cell.replace(',', '.')}. Write one of those.")
    return float(cell)


def rating(cell: str) -> float | None:
    value = decimal(cell)
    if value is not None and not 0 <= value <= 100:
        raise BadCell("is not from 0 to 100.")
    return value


def weight(cell: str) -> float | None:
    value = decimal(cell)
    if value is not None and not valid.MIN_WEIGHT <= value <= valid.MAX_WEIGHT:
        raise BadCell(f"is not from {valid.MIN_WEIGHT:f} to {valid.MAX_WEIGHT:,.0f}.")
    return value


@optional
def time(cell: str) -> datetime:
    """Read a date in any unambiguous spelling, in UTC unless it says otherwise, or seconds since 1970."""
    try:
        if re.fullmatch(r"\d{9,10}(\.0+)?", cell):
            return datetime.fromtimestamp(float(cell), UTC)
        is_iso = re.match(r"\d{4}-\d\d-\d\d(?!.*[AP]M|.*UTC)", cell)
        moment = datetime.fromisoformat(cell) if is_iso else _unambiguous_date(cell)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, ArithmeticError):
        raise BadCell("is not a date that can be read in only one way. Write it as 2018-09-24 14:27:30.") from None


def _unambiguous_date(cell: str) -> datetime:
    """Read the date twice, with opposite assumptions, and refuse it if the results differ, as for "01/02/2024"."""

    def known_zone(name: str | None, offset: int | None) -> int | None:
        if name and offset is None:
            raise ValueError(name)
        return offset

    day_first = not cell[:4].isdigit()
    one = dates.parse(cell[:60], default=datetime(2000, 1, 1), tzinfos=known_zone)  # noqa: DTZ001
    other = dates.parse(cell[:60], default=datetime(2004, 3, 3), tzinfos=known_zone, dayfirst=day_first)  # noqa: DTZ001
    if one != other or str(one.year) not in cell:
        raise ValueError(cell)
    return one


def number(cell: str) -> float:
    """Read a number. Its digits may be grouped in thousands, and the decimal mark may be a comma."""
    cell = cell.replace("−", "-")
    if match := _GROUPED.fullmatch(cell):
        whole_part, group_mark, fraction = match.groups(default="")
        cell = whole_part.replace(group_mark, "") + fraction
    if len(cell) > 40 or not _DECIMAL.fullmatch(cell):
        raise BadCell("is not a number.")
    return float(cell.replace(",", "."))


def _whole(cell: str, low: int, high: int) -> int:
    value = number(cell)
    if not (value.is_integer() and low <= value <= high):
        raise BadCell(f"is not a whole number from {low} to {high}.")
    return int(value)


def _at_most(length: int, text: str) -> str:
    if len(text) > length:
        raise BadCell(f"is longer than {length:,} characters.")
    return text


def _validated(validator: Callable[[str], None], text: str) -> str:
    try:
        validator(text)
    except ValidationError as error:
        raise BadCell(f"is not allowed. {error.messages[0]}") from None
    return text
