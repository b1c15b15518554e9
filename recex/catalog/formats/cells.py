"""One cell's text to a value. What cannot be read raises `BadCell`, whose message completes "The year 'x' …"."""

import re
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import TypeVar

from django.core.exceptions import ValidationError

from recex.catalog import validators as valid
from recex.catalog.text import ID_LENGTH, tidy, tidy_lines

T = TypeVar("T")

# What exports and people write where they have no value. Only cells that are not free text are read this way.
BLANKS = frozenset({"", "-", "–", "—", "?", "\\n", "n/a", "#n/a", "na", "n.d.", "nan", "none", "null", "unknown"})

_WHOLE = re.compile(r"(\d{1,10})(?:[.,]0{1,2})?|([1-9]\d{0,2}(?:[,. '’]\d{3}){1,3})", re.ASCII)
_DECIMAL = re.compile(r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d{1,2})?", re.ASCII | re.IGNORECASE)
_YEAR = re.compile(r"(?:ca?\.? ?|circa )?[(\[]?(\d{4})(?:[.,]0+|\?|-\d\d-\d\d(?:[ T][\d:]+)?)?[)\]]?", re.ASCII)
_MINUTES = re.compile(r"(.+?) ?(?:m|min|mins|minutes)\.?", re.IGNORECASE)
_HOURS = re.compile(r"(\d{1,3}) ?h(?: ?(\d\d?))?", re.ASCII | re.IGNORECASE)
_IMDB = re.compile(r"(?:(?:https?://)?(?:\w+\.)?imdb\.com/title/)?(?:tt)?(\d{1,10})(?:\.0|/\S*)?", re.ASCII)


class BadCell(ValueError):
    pass


def optional(parse: Callable[[str], T]) -> Callable[[str], T | None]:
    def parse_unless_blank(cell: str) -> T | None:
        cell = tidy(cell)
        return None if cell.lower() in BLANKS else parse(cell)

    return parse_unless_blank


def title(cell: str) -> str:
    return _at_most(valid.TITLE_LENGTH, tidy(cell))


def name(cell: str) -> str:
    return _validated(valid.list_item, _at_most(valid.NAME_LENGTH, tidy(cell)))


def plot(cell: str) -> str:
    return _at_most(valid.PLOT_LENGTH, tidy_lines(cell))


def public_id(cell: str) -> str:
    cell = _at_most(ID_LENGTH, tidy(cell))
    return cell and _validated(valid.public_id, cell)


def items(cell: str, parse: Callable[[str], str]) -> list[str]:
    """A list separated by `|`, without blanks and repeats."""
    return [item for item in dict.fromkeys(map(parse, _at_most(valid.PLOT_LENGTH, cell).split("|"))) if item]


def choice(options: Mapping[str, T]) -> Callable[[str], T]:
    def parse(cell: str) -> T:
        try:
            return options[cell.lower()]
        except KeyError:
            raise BadCell(f"is not one of: {', '.join(options)}.") from None

    return parse


@optional
def year(cell: str) -> int:
    match = _YEAR.fullmatch(cell.lower())
    return _whole(match[1] if match else cell, valid.FIRST_YEAR, valid.LAST_YEAR)


@optional
def runtime(cell: str) -> int | None:
    if match := _MINUTES.fullmatch(cell):
        cell = match[1]
    if match := _HOURS.fullmatch(cell):
        cell = str(int(match[1]) * 60 + int(match[2] or 0))
    return _whole(cell, 0, valid.MAX_RUNTIME) or None  # Film databases write 0 for "unknown".


@optional
def outside_id(cell: str) -> int | None:
    return _whole(cell, 0, valid.MAX_NUMBER) or None


@optional
def imdb_id(cell: str) -> str | None:
    """Spreadsheets and MovieLens drop the "tt" and the leading zeros."""
    if not (match := _IMDB.fullmatch(cell.lower())):
        raise BadCell("does not look like tt0116282.")
    return f"tt{int(match[1]):07d}" if int(match[1]) else None


@optional
def web_address(cell: str) -> str:
    return _validated(valid.web_address, _at_most(valid.URL_LENGTH, cell))


@optional
def decimal(cell: str) -> float:
    cell = cell.replace("−", "-")
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell):
        raise BadCell(f"could be {cell.replace(',', '')} or {cell.replace(',', '.')}. Write one of those.")
    if len(cell) > 40 or not _DECIMAL.fullmatch(cell):
        raise BadCell("is not a number.")
    return float(cell.replace(",", "."))


def weight(cell: str) -> float | None:
    value = decimal(cell)
    if value is not None and not valid.MIN_WEIGHT <= value <= valid.MAX_WEIGHT:
        raise BadCell(f"is not from {valid.MIN_WEIGHT:f} to {valid.MAX_WEIGHT:,.0f}.")
    return value


@optional
def time(cell: str) -> datetime:
    """ISO 8601, in UTC unless it says otherwise, or seconds since 1970."""
    try:
        if re.fullmatch(r"\d{9,10}(\.0+)?", cell):
            return datetime.fromtimestamp(float(cell), UTC)
        moment = datetime.fromisoformat(cell)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise BadCell("is not written as 2018-09-24, 2018-09-24 14:27:30 or seconds since 1970.") from None


def _whole(cell: str, low: int, high: int) -> int:
    if match := _WHOLE.fullmatch(cell):
        value = int(match[1] or re.sub(r"\D", "", match[2]))
        if low <= value <= high:
            return value
    raise BadCell(f"is not a whole number from {low} to {high}.")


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
