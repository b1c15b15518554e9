"""Writing the catalogue in its own format."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.db.models import Q

from recex.catalog.attributes import NAME_LISTS
from recex.catalog.models import Alias, Credit, Detail, Film, Grade, GradeValue, Link
from recex.catalog.text import made_id
from recex.catalog.validators import OWN_POSTERS
from recex.console import OnProgress, no_progress
from recex.db.reading import consistent_read, raw_rows, row_pages
from recex.imports.formats.columns import KEPT
from recex.imports.formats.native import FILM_COLUMNS, GRADE_COLUMNS, LINK_COLUMNS
from recex.imports.formats.table import guard_formula
from recex.imports.planning.changes import FILM_FIELDS
from recex.imports.planning.recovery import settled

FILE_NAMES = ("films.csv", "links.csv", "grades.csv")
PAGE = 20_000


def export_catalogue(folder: Path, progress: OnProgress = no_progress) -> dict[str, int]:
    """Write the three files, each appearing only once all are whole. Returns their numbers of rows."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".export-") as drafts:
        with settled(), consistent_read():
            ids = dict(Film.objects.values_list("pk", "public_id"))
            kept = sorted(Detail.objects.values_list("name", flat=True).distinct())
            columns = FILM_COLUMNS + [KEPT + name for name in kept]
            tables = [
                (columns, _film_rows(columns), len(ids)),
                (LINK_COLUMNS, _link_rows(ids), Link.objects.count()),
                (GRADE_COLUMNS, _grade_rows(ids), Grade.objects.count()),
            ]
            counts = {
                name: _write(Path(drafts, name), *table, progress)
                for name, table in zip(FILE_NAMES, tables, strict=True)
            }
        for name in FILE_NAMES:
            Path(drafts, name).replace(folder / name)
    return counts


def _write(path: Path, columns: list[str], rows: Iterable[Iterable[Any]], total: int, progress: OnProgress) -> int:
    # Without the byte-order mark, Excel takes UTF-8 for the local code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(columns)
        for number, row in enumerate(rows):
            writer.writerow([guard_formula(cell) if isinstance(cell, str) else cell for cell in row])
            if number % PAGE == 0:
                progress(f"Writing {path.name}", number, total)
    progress(f"Writing {path.name}", total, total)
    return total


def _film_rows(columns: list[str]) -> Iterator[list[Any]]:
    for films in row_pages(Film.objects.all(), *FILM_FIELDS, size=PAGE):
        lists = _lists(Q(film__gte=films[0][0], film__lte=films[-1][0]))
        for pk, *values in films:
            row = dict(zip(FILM_FIELDS, values, strict=True))
            row |= {column: "|".join(items) for column, items in lists[pk].items() if any(items)}
            row |= {"id": row["public_id"], "other_titles": row["other_titles"].replace("\n", "|")}
            row["starter"] = _yes(row["starter"])
            if row["poster_url"].startswith(OWN_POSTERS):
                # A media server's poster means nothing on another site.
                row["poster_url"] = ""
            yield [row.get(column) for column in columns]


def _lists(of_films: Q) -> dict[int, dict[str, list[str]]]:
    """The items of each column that holds a list, by film."""
    lists: dict[int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for attribute in NAME_LISTS:
        rows = attribute.through._default_manager.filter(of_films).order_by("film_id", "pk")
        for film, name in raw_rows(rows.values_list("film_id", attribute.name_lookup)):
            lists[film][attribute.name].append(name)
    for film, public_id in Alias.objects.filter(of_films).order_by("pk").values_list("film_id", "public_id"):
        lists[film]["other_ids"].append(public_id)
    credits = Credit.objects.filter(of_films).order_by("billing", "pk")
    for film, role, name, public_id, other_ids in raw_rows(
        credits.values_list("film_id", "role", "person__name", "person__public_id", "person__other_ids")
    ):
        ids = "+".join([public_id, *other_ids.split()])
        lists[film][f"{role}s"].append(name)
        lists[film][f"{role}_ids"].append("" if ids == made_id(name) else ids)
    for film, name, value in Detail.objects.filter(of_films).values_list("film_id", "name", "value"):
        lists[film][KEPT + name].append(value)
    return lists


def _link_rows(ids: dict[int, str]) -> Iterator[list[Any]]:
    pages = row_pages(Link.objects.all(), "source_id", "target_id", *LINK_COLUMNS[2:], size=PAGE)
    for _, source, target, kind, weight, starter, reason in chain.from_iterable(pages):
        yield [ids[source], ids[target], kind, weight, _yes(starter), reason]


def _grade_rows(ids: dict[int, str]) -> Iterator[list[Any]]:
    labels = dict(GradeValue.choices)
    columns = "reader__name", "film_id", "value", "rating", "time", "reader__source"
    for page in row_pages(Grade.objects.all(), *columns, size=PAGE):
        for _, reader, film, value, rating, time, source in page:
            # Both databases give the time in UTC, but SQLite does not say so.
            yield [reader, ids[film], labels[value], rating, time and time.replace(tzinfo=UTC).isoformat(), source]


def _yes(flag: bool) -> str:
    return "yes" if flag else ""
