"""The catalogue's own format: tables of films, links and grades, told apart by their headers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import TypeVar

from recex.catalog.formats import cells
from recex.catalog.formats.records import (
    Credited,
    FilmRecord,
    GradeRecord,
    LinkRecord,
    Place,
    Problem,
    Record,
    Subject,
    Unreadable,
)
from recex.catalog.formats.table import open_table
from recex.catalog.models import GradeValue, Link, Role
from recex.catalog.text import tidy
from recex.console import OnProgress

T = TypeVar("T")
Row = dict[str, str]

FILM_COLUMNS = [
    *("id", "title", "year", "other_titles", "directors", "actors", "genres", "countries", "runtime", "plot"),
    *("imdb_id", "tmdb_id", "movielens_id", "poster_url", "writers", "director_ids", "actor_ids", "writer_ids"),
    *("other_ids", "starter"),
]
LINK_COLUMNS = ["source", "target", "kind", "weight", "starter"]
GRADE_COLUMNS = ["reader", "film", "grade", "rating", "time"]

# These cells repeat a few values a great many times.
_often = lru_cache(maxsize=4096)
_kind = _often(cells.optional(cells.choice({kind: kind for kind in Link.Kind.values})))
_grade = _often(cells.optional(cells.choice({str(grade.label): grade.value for grade in GradeValue})))
_yes = _often(cells.optional(cells.choice({"yes": True, "no": False, "true": True, "false": False})))
_reader = _often(cells.name)
_rating = _often(cells.decimal)
_names = partial(cells.items, parse=_often(cells.name))
_titles = partial(cells.items, parse=cells.title)


class BadRow(ValueError):
    pass


def _cell(row: Row, column: str, parse: Callable[[str], T]) -> T:
    cell = row.get(column, "")
    try:
        return parse(cell)
    except cells.BadCell as error:
        shown = tidy(cell[:60]) + "…" * (len(cell) > 60)
        raise BadRow(f'The {column} "{shown}" {error}') from None


def _required(row: Row, column: str, parse: Callable[[str], T | None]) -> T:
    value = _cell(row, column, parse)
    if value is None or value == "":
        raise BadRow(f"The {column} is missing.")
    return value


def _credited(row: Row, role: str) -> list[Credited]:
    if not row.get(f"{role}_ids", "").strip():
        return [Credited(name) for name in _cell(row, f"{role}s", _names)] if row.get(f"{role}s") else []
    names = _cell(row, f"{role}s", lambda cell: [cells.name(item) for item in cell.split("|")])
    ids = _cell(row, f"{role}_ids", lambda cell: [cells.public_id(item) for item in cell.split("|")])
    if len(names) != len(ids):
        raise BadRow(f"There are {len(names)} {role}s and {len(ids)} {role}_ids.")
    return [Credited(*pair) for pair in zip(names, ids, strict=True) if pair[0]]


def _film(place: Place, row: Row) -> list[Record]:
    film = FilmRecord(
        place,
        title=_required(row, "title", cells.title),
        public_id=_cell(row, "id", cells.public_id),
        year=_cell(row, "year", cells.year),
        other_ids=_cell(row, "other_ids", partial(cells.items, parse=cells.public_id)),
        other_titles=_cell(row, "other_titles", _titles),
        credits={role: people for role in Role.values if (people := _credited(row, role))},
        genres=_cell(row, "genres", _names),
        countries=_cell(row, "countries", _names),
        runtime=_cell(row, "runtime", cells.runtime),
        plot=_cell(row, "plot", cells.plot),
        poster_url=_cell(row, "poster_url", cells.web_address) or "",
        imdb_id=_cell(row, "imdb_id", cells.imdb_id),
        tmdb_id=_cell(row, "tmdb_id", cells.outside_id),
        movielens_id=_cell(row, "movielens_id", cells.outside_id),
        starter=bool(_cell(row, "starter", _yes)),
    )
    links = [
        LinkRecord(place, film, target, kind, starter=film.starter)
        for kind in Link.Kind.values
        for target in _cell(row, kind, _titles)
    ]
    return [film, *links]


def _link(place: Place, row: Row) -> list[Record]:
    source, target = _required(row, "source", tidy), _required(row, "target", tidy)
    kind, weight = _cell(row, "kind", _kind), _cell(row, "weight", cells.weight)
    return [LinkRecord(place, source, target, kind or "", weight, bool(_cell(row, "starter", _yes)))]


def _graded(place: Place, row: Row) -> list[Record]:
    reader, film = _required(row, "reader", _reader), _required(row, "film", tidy)
    value = _required(row, "grade", _grade)
    time = _cell(row, "time", cells.time) if "time" in row else None
    return [GradeRecord(place, reader, film, value, _cell(row, "rating", _rating), time)]


@dataclass
class Layout:
    subject: Subject
    required: set[str]
    known: set[str]
    read: Callable[[Place, Row], list[Record]]


LAYOUTS = [
    Layout("grades", {"reader", "film", "grade"}, set(GRADE_COLUMNS), _graded),
    Layout("links", {"source", "target"}, set(LINK_COLUMNS), _link),
    Layout("films", {"title"}, {*FILM_COLUMNS, *Link.Kind.values}, _film),
]


def _layout(columns: list[str]) -> Layout | None:
    return next((layout for layout in LAYOUTS if layout.required.issubset(columns)), None)


def _count_known(columns: list[str]) -> int:
    layout = _layout(columns)
    return len(layout.known.intersection(columns)) if layout else 0


def read_records(name: str, text: str, progress: OnProgress) -> Iterator[Record]:
    table = open_table(name, text, _count_known)
    if not table or not (layout := _layout(table.columns)):
        if not text.strip():
            raise Unreadable(f"{name} is empty.")
        raise Unreadable(
            f'{name} has no header that RecEx knows. Films need a "title" column, links "source" and "target", '
            'and grades "reader", "film" and "grade".'
        )
    if unknown := [column for column in table.columns if column and column not in layout.known]:
        yield Problem(Place(name, table.header_line + 1), f"These columns are not read: {', '.join(unknown)}.")
    for place, row in table.rows():
        if place.row % 5000 == 0:
            progress(f"Reading {name}", place.row, len(table.lines))
        if isinstance(row, str):
            yield Problem(place, row, layout.subject)
            continue
        try:
            yield from layout.read(place, row)
        except BadRow as error:
            yield Problem(place, str(error), layout.subject, tidy(row.get("id", "")))
    progress(f"Reading {name}", len(table.lines), len(table.lines))
