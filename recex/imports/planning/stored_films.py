"""All that the catalogue holds about a film. It is read only for the films that an import's rows lead to."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from recex.catalog.attributes import NAME_LISTS
from recex.catalog.film_index import Values
from recex.catalog.models import Credit, Detail, Film
from recex.db.bulk import batches
from recex.db.reading import consistent_read, raw_rows
from recex.imports.formats.columns import KEPT
from recex.imports.planning.changes import FILM_FIELDS
from recex.imports.planning.film_lists import StoredItem

FILMS_AT_ONCE = 2000

# A film's lists, by an attribute's name, a credit's role, or `KEPT` and a detail's name.
Lists = dict[str, list[StoredItem]]


class StoredFilm(NamedTuple):
    # Empty if the film is not in the catalogue.
    values: Values
    lists: Lists


class StoredFilms:
    """Any film by its primary key. Those that have been asked for with `read_ahead` cost no further queries."""

    def __init__(self) -> None:
        self._films: dict[int, StoredFilm] = {}

    def __getitem__(self, pk: int) -> StoredFilm:
        if pk < 0:
            return StoredFilm({}, {})
        if pk not in self._films:
            self._read([pk])
        return self._films[pk]

    def read_ahead(self, pks: Iterable[int]) -> None:
        """Read these films, and forget all others."""
        self._films = {}
        for batch in batches(sorted({pk for pk in pks if pk > 0}), FILMS_AT_ONCE):
            self._read(batch)

    def _read(self, pks: Sequence[int]) -> None:
        with consistent_read():
            rows = raw_rows(Film.objects.filter(pk__in=pks).values_list("pk", *FILM_FIELDS))
            lists = read_lists(pks)
        values = {pk: dict(zip(FILM_FIELDS, row, strict=True)) for pk, *row in rows}
        self._films |= {pk: StoredFilm(values.get(pk, {}), dict(lists[pk])) for pk in pks}


def read_lists(films: Sequence[int]) -> dict[int, Lists]:
    lists: dict[int, Lists] = defaultdict(lambda: defaultdict(list))
    for names in NAME_LISTS:
        rows = names.through._default_manager.filter(film__in=films).order_by("pk")
        for film, name, target in raw_rows(rows.values_list("film_id", names.name_lookup, names.column)):
            lists[film][names.name].append(StoredItem(name, target))
    credits = Credit.objects.filter(film__in=films).order_by("billing", "pk")
    for film, role, name, person in raw_rows(credits.values_list("film_id", "role", "person__name", "person_id")):
        lists[film][role].append(StoredItem(name, person))
    for film, name, value in raw_rows(Detail.objects.filter(film__in=films).values_list("film_id", "name", "value")):
        lists[film][KEPT + name].append(StoredItem(value, None))
    return lists
