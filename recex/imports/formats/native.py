"""Tables of films and of links: the catalogue's own format, and records like it under other column names."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial

from recex.catalog.attributes import ATTRIBUTES, SINGLE_VALUED
from recex.catalog.models import Link, Role
from recex.catalog.text import split_year, tidy
from recex.console import OnProgress
from recex.imports.formats import cells, lists
from recex.imports.formats.attributes import READERS
from recex.imports.formats.cells import BadRow, Row, read_cell, required
from recex.imports.formats.columns import KEEP, KEPT, LISTS
from recex.imports.formats.records import (
    Credited,
    FilmRecord,
    LinkRecord,
    Place,
    Problem,
    Record,
    Subject,
    Unreadable,
)
from recex.imports.formats.table import InputTable

MAX_ROWS = {"films": 2_000_000, "links": 5_000_000, "grades": 200_000_000}

FILM_COLUMNS = [
    *("id", "title", "year", "other_titles", "directors", "actors"),
    *(attribute.name for attribute in ATTRIBUTES),
    "plot",
    *("imdb_id", "tmdb_id", "movielens_id", "poster_url", "writers", "director_ids", "actor_ids", "writer_ids"),
    *("other_ids", "starter"),
]
LINK_COLUMNS = ["source", "target", "kind", "weight", "starter", "reason"]
GRADE_COLUMNS = ["reader", "film", "grade", "rating", "time", "reader_source"]

# These cells repeat a few values a great many times.
_cached = lru_cache(maxsize=4096)
_kind = _cached(cells.optional(cells.choice({kind: kind for kind in Link.Kind.values})))
_yes = _cached(cells.optional(cells.choice({"yes": True, "no": False, "true": True, "false": False})))
_names = partial(cells.items, parse=_cached(cells.name))
_titles = partial(cells.items, parse=cells.title)
_OPTIONAL_READERS = READERS | {"poster_url": cells.web_address}
_PRINTED = re.compile(r"""[\[{]\s*['"{\]]""")
_NOTHING = re.compile(r"(?i)\s*(n/a|#n/a|\\n|nan|null|none|unknown|[-–—?]|\(no genres listed\))\s*")


def check_rows(name: str, subject: Subject, count: int) -> None:
    if count > MAX_ROWS[subject]:
        raise Unreadable(f"{name} has more {subject} than the limit of {MAX_ROWS[subject]:,}.")


def read_rows(
    table: InputTable, subject: Subject, read: Callable[[Place, list[str]], list[Record]], progress: OnProgress
) -> Iterator[Record]:
    """What `read` makes of each row, or the problem with it."""
    for number, row in table.rows(progress):
        place = Place(table.name, number)
        check_rows(table.name, subject, number)
        if isinstance(row, str):
            yield Problem(place, row, subject)
            continue
        try:
            yield from read(place, row)
        except BadRow as error:
            row_id = cells.reference(row[table.fields.index("id")]) if "id" in table.fields else ""
            yield Problem(place, str(error), subject, row_id)


def read_links(table: InputTable, progress: OnProgress) -> Iterator[Record]:
    def read(place: Place, values: list[str]) -> list[Record]:
        row = dict(zip(table.fields, values, strict=True))
        source, target = required(row, "source", cells.reference), required(row, "target", cells.reference)
        kind, weight = read_cell(row, "kind", _kind), read_cell(row, "weight", cells.weight)
        link = LinkRecord(place, source, target, kind or "", weight, bool(read_cell(row, "starter", _yes)))
        try:
            link.reason = read_cell(row, "reason", cells.reason) if row.get("reason") else ""
        except BadRow as error:
            return [link, Problem(place, f"{error} The link is taken without it.")]
        return [link]

    return read_rows(table, "links", read, progress)


def is_export(table: InputTable) -> bool:
    """An export means every cell to the letter. Elsewhere "N/A" is no director, and a comma may separate items."""
    return {"other_ids", "starter"}.issubset(table.fields)


def read_films(table: InputTable, progress: OnProgress) -> Iterator[Record]:
    exported = is_export(table)
    splitters = _list_splitters(table, progress)
    kept = {at: table.headings[at].removeprefix(KEPT) for at, field in enumerate(table.fields) if field == KEEP}

    def read(place: Place, values: list[str]) -> list[Record]:
        row = dict(zip(table.fields, values, strict=True))
        row |= _joined_lists(table.fields, values, splitters, row.get("crew", ""), exported)
        if cells.is_series(row.get("type", "")):
            return [Problem(place, f'Its type is "{tidy(row["type"][:60])}", which is not a film.', "films")]
        if not exported:
            _unwrap_printed_values(row)
        film, remarks = _film(place, row)
        for at, name in kept.items():
            if value := read_cell({name: values[at]}, name, cells.plot):
                film.details[name.strip() or "Note"] = value
        film.exported = exported
        if not exported:
            _tidy_up(film)
        links = [
            LinkRecord(place, film, cells.reference(target), kind, starter=film.starter)
            for kind in Link.Kind.values
            for target in read_cell(row, kind, _titles)
        ]
        return [film, *links, *remarks]

    return read_rows(table, "films", read, progress)


def _list_splitters(table: InputTable, progress: OnProgress) -> dict[int, lists.Split]:
    """How to split each column that holds a list, by position. `actor_1` comes before `actor_2` wherever it stands."""
    positions = [at for at, field in enumerate(table.fields) if field in LISTS]
    positions.sort(key=lambda at: [int(digits) for digits in re.findall(r"[0-9]{1,9}", table.headings[at])])
    evidence = {at: lists.StyleEvidence(table.fields[at]) for at in positions}
    for number, row in table.rows(progress):
        check_rows(table.name, "films", number)
        if not isinstance(row, str):
            for at in positions:
                evidence[at].add(row[at])
    if is_export(table):
        return dict.fromkeys(positions, lists.on_bars)
    return {at: lists.column_splitter(table, at, evidence[at].style) for at in positions}


def _joined_lists(
    fields: list[str], values: list[str], splitters: dict[int, lists.Split], crew: str, exported: bool
) -> Row:
    """Each list of a row as one cell with `|` between its items, however many columns it came from."""
    joined: dict[str, list[str]] = {fields[at]: [] for at in splitters}
    for at, split in splitters.items():
        if values[at] and (exported or not _NOTHING.fullmatch(values[at])):
            joined[fields[at]] += split(values[at])
    if not exported:
        joined |= {field: lists.credited(joined[field]) for field in lists.PEOPLE if field in joined}
    already_named = {field for field, items in joined.items() if items}
    for field, person in lists.crew(crew):
        if field not in already_named:
            joined.setdefault(field, []).append(person)
    return {field: "|".join(items) for field, items in joined.items()}


def _unwrap_printed_values(row: Row) -> None:
    """A program may have printed `['English', 'French']` or `{'id': 10, 'name': 'Alien Collection'}` for one value."""
    for attribute in SINGLE_VALUED:
        cell = row.get(attribute.name, "")
        if _PRINTED.match(cell):
            printed_list = f"[{cell}]" if cell.startswith("{") else cell
            row[attribute.name] = next(iter(lists.printed_list(printed_list, lists.on_bars)), "")
        elif cell.endswith("|"):  # This is how a list in a JSON file arrives.
            row[attribute.name] = cell.partition("|")[0]


def _film(place: Place, row: Row) -> tuple[FilmRecord, list[Problem]]:
    film = FilmRecord(
        place,
        title=required(row, "title", cells.title),
        public_id=read_cell(row, "id", lambda cell: cells.public_id(cells.reference(cell))),
        year=read_cell(row, "year", cells.year),
        other_ids=read_cell(row, "other_ids", partial(cells.items, parse=cells.public_id)),
        other_titles=read_cell(row, "other_titles", _titles),
        credits={role: people for role in Role.values if (people := _credited(row, role))},
        plot=read_cell(row, "plot", cells.plot),
        imdb_id=read_cell(row, "imdb_id", cells.imdb_id),
        tmdb_id=read_cell(row, "tmdb_id", cells.outside_id),
        movielens_id=read_cell(row, "movielens_id", cells.outside_id),
        starter=bool(read_cell(row, "starter", _yes)),
    )
    # A bad value in one of these columns is not worth the whole row.
    remarks = []
    for column in filter(row.get, _OPTIONAL_READERS):
        try:
            value = read_cell(row, column, _OPTIONAL_READERS[column])
        except BadRow as error:
            remarks.append(Problem(place, f"{error} The film is taken without it."))
            continue
        if column == "poster_url":
            film.poster_url = value or ""
        elif value:
            film.attributes[column] = value
    return film, remarks


def _tidy_up(film: FilmRecord) -> None:
    title, year = split_year(film.title)
    if year and cells.is_year(year) and film.year in (None, year):
        film.title, film.year = title, year
    film.other_titles = [other for other in film.other_titles if other != film.title]
    if _NOTHING.fullmatch(film.plot):
        film.plot = ""
    if not film.imdb_id and re.fullmatch(r"tt[0-9]{7,10}", film.public_id):
        film.imdb_id = film.public_id


def _credited(row: Row, role: str) -> list[Credited]:
    if not row.get(f"{role}_ids", "").strip():
        return [Credited(name) for name in read_cell(row, f"{role}s", _names)] if row.get(f"{role}s") else []
    names = read_cell(row, f"{role}s", lambda cell: [cells.name(item) for item in cell.split("|")])
    ids = read_cell(row, f"{role}_ids", partial(_person_ids, several=len(names) > 1))
    if len(ids) == len(names) + 1 and not ids[-1]:
        ids.pop()
    if len(names) != len(ids):
        raise BadRow(f"There are {len(names)} {role}s and {len(ids)} {role}_ids.")
    return [Credited(*pair) for pair in zip(names, ids, strict=True) if pair[0]]


def _person_ids(cell: str, several: bool) -> list[str]:
    items = re.split("[,;]", cell) if several and "|" not in cell else cell.split("|")
    return ["+".join(cells.public_id(cells.reference(one)) for one in item.split("+")).strip("+") for item in items]
