"""Reading the catalogue into arrays. Call these inside one `consistent_read`."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Case, F, QuerySet, When
from numpy.dtypes import StringDType
from scipy.sparse import csr_array

from recex.catalog.attributes import NAME_LISTS, SINGLE_VALUED, YEAR
from recex.catalog.attributes.kinds import NameList, Number
from recex.catalog.models import Credit, Film, Grade, Link, LinkEdit, Person, Role
from recex.db.reading import number_pages, read_numbers, row_pages
from similarity.engine.arrays import Array, Arrays
from similarity.engine.links import Links
from similarity.engine.snapshot import Credits, Grades, Snapshot, Tags, Texts

NO_STRINGS = np.zeros(0, StringDType())
# Gets the plots as soon as they are read, and returns the `plot_words` of the snapshot.
StartIndexing = Callable[[Texts], Future[Arrays] | None]


class _People(NamedTuple):
    keys: Array
    names: Array
    public_ids: Array


def read_snapshot(*, with_grades: bool = True, start_indexing: StartIndexing | None = None) -> Snapshot:
    columns = ["public_id", "title", "year", "plot", *(one.name for one in SINGLE_VALUED)]
    pks, public_ids, titles, years, plots, *values = _read_columns(Film.objects.all(), *columns, compact=["plot"])
    keys, plot_words = np.array(pks, np.int64), start_indexing(plots) if start_indexing else None
    numbers, tags, tag_places = {}, {}, {}
    for attribute, column in zip(SINGLE_VALUED, values, strict=True):
        if isinstance(attribute, Number):
            numbers[attribute.name] = _numbers(attribute, column)
        else:
            tags[attribute.name] = _labels(column)
    for name_list in NAME_LISTS:
        tags[name_list.name], places = _name_list(keys, name_list)
        if name_list.ordered:
            tag_places[name_list.name] = places
    return Snapshot(
        keys=keys,
        public_ids=public_ids,
        titles=titles,
        years=_numbers(YEAR, years),
        plots=plots,
        numbers=numbers,
        tags=tags,
        tag_places=tag_places,
        credits=_read_credits(keys),
        grades=_read_grades(keys) if with_grades else _no_grades(),
        links=read_links(keys),
        plot_words=plot_words,
    )


def read_links(keys: Array) -> Links:
    """The links among the films that have these keys."""
    # The flags travel as one number, since each column adds to the time.
    flags = Case(When(kind=Link.Kind.CLOSE, then=1), default=0) + Case(When(starter=True, then=2), default=0)
    columns = read_numbers(Link.objects.all(), "pk", "source_id", "target_id", flags)
    pks, source, target, flag = columns[:, np.argsort(columns[0], kind="stable")]
    weighted, weights = _read_columns(Link.objects.filter(weight__isnull=False), "weight")
    weight = np.full(len(pks), np.nan)
    weight[np.searchsorted(pks, weighted)] = weights
    sources, targets = _positions(keys, source), _positions(keys, target)
    edits = read_numbers(LinkEdit.objects.exclude(kind=""), "source_id", "target_id")
    edited_sources, edited_targets = (_positions(keys, ends) for ends in edits)
    width = len(keys) + 1
    edited = np.isin(sources * width + targets, edited_sources * width + edited_targets)
    by_starter = flag & 2 > 0
    links = Links(sources, targets, flag & 1 > 0, weight, by_starter | edited, by_starter)
    return links.among((sources >= 0) & (targets >= 0))


def _read_columns(rows: QuerySet, *names: str, compact: Sequence[str] = ()) -> list[Any]:
    """The keys in rising order, and then each of the named columns, as lists.

    A `compact` column is an array of strings instead, which takes less than half of the memory.
    """
    columns: dict[str, list[Any]] = {name: [] for name in ("pk", *names)}
    for page in row_pages(rows, *names):
        for (name, column), values in zip(columns.items(), zip(*page, strict=True), strict=True):
            column.extend([np.array(values, StringDType())] if name in compact else values)
    return [np.concatenate(column or [NO_STRINGS]) if name in compact else column for name, column in columns.items()]


def _positions(keys: Array, wanted: Array) -> Array:
    """Where each wanted key stands in the sorted `keys`, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    # A table is many times faster than a search, but its size follows the range of the keys.
    if keys[-1] - keys[0] > 8 * (len(keys) + len(wanted)):
        found = np.searchsorted(keys[:-1], wanted)
        return np.where(keys[found] == wanted, found, -1)
    table = np.full(keys[-1] - keys[0] + 3, -1)
    table[keys - keys[0] + 1] = np.arange(len(keys))
    return table.take(wanted - keys[0] + 1, mode="clip")


def _no_grades() -> Grades:
    return Grades(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0, np.int8))


def _read_grades(keys: Array) -> Grades:
    """There may be tens of millions, so each page is narrowed as it arrives."""
    pages, readers = [_no_grades()], [np.zeros(0, np.int64)]
    for reader, film_and_value in number_pages(Grade.objects.all(), "reader_id", F("film_id") * 3 + F("value") + 1):
        film, value = np.divmod(film_and_value, 3)
        readers.append(np.unique(reader))
        among_these = _positions(readers[-1], reader).astype(np.int32)
        pages.append(Grades(among_these, _positions(keys, film).astype(np.int32), (value - 1).astype(np.int8)))
    everyone = np.unique(np.concatenate(readers))
    for page, own in zip(pages, readers, strict=True):
        page.reader[:] = np.searchsorted(everyone, own)[page.reader]
    return Grades(*map(np.concatenate, zip(*pages, strict=True)))


def _numbers(attribute: Number, values: Sequence[float | None]) -> Array:
    return np.array([value or 0 for value in values], np.int32 if attribute.is_whole else np.float32)


def _labels(values: Sequence[str]) -> Tags:
    """Each film has one name at most."""
    names = sorted(set(values) - {""})
    columns = {name: column for column, name in enumerate(names)}
    film = np.flatnonzero([bool(value) for value in values])
    tag = np.array([columns[value] for value in values if value], np.int64)
    return Tags(csr_array((np.ones(len(film), np.float32), (film, tag)), (len(values), len(names))), names)


def _name_list(keys: Array, attribute: NameList) -> tuple[Tags, csr_array]:
    """Return the tags, and each name's place in its film's list, counted from 1."""
    name_keys, names = _read_columns(attribute.model._default_manager.all(), "name")
    stored, film, tag = read_numbers(attribute.through._default_manager.all(), "pk", "film_id", attribute.column)
    by_film = np.lexsort((stored, film))
    film, tag = _positions(keys, film[by_film]), _positions(np.array(name_keys, np.int64), tag[by_film])
    cells = film.astype(np.int32), tag.astype(np.int32)
    places = csr_array((_places(film).astype(np.float32) + 1, cells), (len(keys), len(names)))
    return Tags(places.sign(), names), places


def _read_credits(keys: Array) -> dict[str, Credits]:
    texts = "name", "public_id"
    person_keys, names, public_ids = _read_columns(Person.objects.all(), *texts, compact=texts)
    people = _People(np.array(person_keys, np.int64), names, public_ids)
    return {role: _credits(keys, role, people) for role in Role.values}


def _credits(keys: Array, role: str, people: _People) -> Credits:
    stored, film, person, billing = read_numbers(
        Credit.objects.filter(role=role), "pk", "film_id", "person_id", "billing"
    )
    # Editors may number the bill 10, 20, 30: only the order counts.
    by_bill = np.lexsort((stored, billing, film))
    film, person = _positions(keys, film[by_bill]), _positions(people.keys, person[by_bill])
    in_role = np.flatnonzero(np.bincount(person))
    names, public_ids = people.names[in_role], people.public_ids[in_role]
    film, person, order = np.array([film, _positions(in_role, person), _places(film)], np.int32)
    return Credits(film, person, order, people.keys[in_role], names, public_ids)


def _places(film: Array) -> Array:
    """For entries that are sorted by film, each one's place among its film's, counted from 0."""
    counts = np.bincount(film)
    return np.arange(len(film)) - (counts.cumsum() - counts)[film]
