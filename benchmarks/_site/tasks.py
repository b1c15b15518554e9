"""Times what a web process or a worker does with the whole catalogue, and prints the seconds as JSON.

It changes the catalogue. BENCH_CLOCK=process_time leaves out what other processes take, the database server included.
"""

import json
import os
import time
from collections.abc import Callable, Iterable
from functools import partial
from random import Random
from statistics import mean
from typing import Any

from django.test import Client

from recex.accounts.models import User
from recex.catalog.film_names import FilmName
from recex.catalog.models import Film, Genre
from recex.catalog.name_matching import NameMatcher
from recex.catalog.revisions import current_revision
from recex.catalog.shelves.services import create_shelf
from recex.imports.formats.files import InputFile
from recex.imports.formats.records import FilmRecord, Place
from recex.imports.planning.services import import_records
from recex.imports.shelves import filling
from recex.imports.shelves.formats.reading import ShelfReading
from similarity.web.browsing import SORTS
from similarity.web.curation.duplicates import likely_duplicates
from similarity.web.curation.merging import merge

clock: Callable[[], float] = getattr(time, os.environ.get("BENCH_CLOCK", "perf_counter"))
NAMES = 1000


def main() -> None:
    rng, client = Random(0), Client(headers={"host": "localhost"})
    editor = User.objects.create_superuser("benchmark")
    client.force_login(editor)
    keys = rng.sample(list(Film.objects.values_list("pk", flat=True)), NAMES)
    films = list(Film.objects.filter(pk__in=keys))
    rng.shuffle(films)
    genres = list(Genre.objects.values_list("name", flat=True))[:8]
    # One name in ten has lost a letter.
    titles = [film.title if number % 10 else film.title[:3] + film.title[4:] for number, film in enumerate(films)]
    names = [FilmName(title, film.year) for title, film in zip(titles, films, strict=True)]

    def get(path: str, **parameters: Any) -> None:
        if (status := client.get(path, parameters).status_code) != 200:
            raise RuntimeError(f"{path} answered {status}.")

    def browse(choice: dict[str, Any]) -> None:
        get("/films", **choice)

    get("/search")  # The first request loads the views and templates.
    single: list[dict[str, Any]] = (
        [{"sort": sort} for sort in SORTS] + [{"genre": genre} for genre in genres] + [{"decade": 1990}]
    )
    combined = [
        {"genre": genre, "sort": sort, "decade": decade} for genre in genres for sort in SORTS for decade in ("", 1990)
    ]
    seconds = {
        "Browse, a choice's first use": _mean(browse, single),
        "Browse, new combinations of them": _mean(browse, combined),
        "the first search": _once(lambda: get("/search", q="the")),
        "search": _mean(lambda title: get("/search", q=title), titles[:100]),
        "type-ahead": _mean(lambda title: get("/suggestions", q=title[:5]), titles[:100]),
        "finding duplicates": _once(lambda: likely_duplicates(current_revision().films)),
        f"matching a history of {NAMES:,} films": _once(lambda: list(map(NameMatcher().match, names))),
        f"filling a shelf of {NAMES:,} films": _once(lambda: _fill_shelf(films)),
        "merging two films": _mean(lambda at: merge(editor, films[at], films[at + 1]), range(0, 20, 2)),
        "importing one film": _once(lambda: import_records("one", [FilmRecord(Place("one", 1), "Benchmark")])),
    }
    print(json.dumps(seconds))


def _fill_shelf(films: list[Film]) -> None:
    reading = ShelfReading().read_files([InputFile.of("films.txt", "\n".join(map(str, films)).encode())])
    shelf = create_shelf("Benchmark")
    filling.fill(shelf, reading.rows, replaces=True, adds_films=False)


def _once(task: Callable[[], object]) -> float:
    started = clock()
    task()
    return clock() - started


def _mean(task: Callable[[Any], object], arguments: Iterable[Any]) -> float:
    return mean(_once(partial(task, argument)) for argument in arguments)
