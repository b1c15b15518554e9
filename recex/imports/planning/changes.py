"""A plan: the rows to insert, update and delete in each table."""

from dataclasses import dataclass, field
from typing import Any

from django.db.models import Model

from recex.catalog.attributes import NAME_LISTS, SINGLE_VALUED
from recex.catalog.models import OUTSIDE_IDS, Alias, Film, Grade, Link, Person, Reader, SourceId
from recex.imports.models import ReaderAlias
from recex.imports.planning.film_lists import LIST_TABLES, Item, ListKey
from recex.imports.spilling import SpilledArrays, SpilledList

# The columns of a film that hold a value just as a row gives it.
FILM_VALUES = ("title", "year", "plot", "poster_url", *(one.name for one in SINGLE_VALUED), *OUTSIDE_IDS)
FILM_FIELDS = ("public_id", "other_titles", *FILM_VALUES, "starter")

# In an order in which each table refers only to earlier ones.
COLUMNS: dict[type[Model], tuple[str, ...]] = {
    **{names.model: ("name",) for names in NAME_LISTS},
    Reader: ("source", "name"),
    ReaderAlias: ("reader_id", "source", "name"),
    Person: ("public_id", "name", "other_ids"),
    Film: FILM_FIELDS,
    Alias: ("film_id", "public_id"),
    SourceId: ("film_id", "source", "key", "said", "merged"),
    **{model: table.columns for model, table in LIST_TABLES.items()},
    Link: ("source_id", "target_id", "kind", "weight", "reason", "starter"),
    Grade: ("reader_id", "film_id", "value", "rating", "time"),
}


@dataclass
class Changes:
    """One table's part of a plan. Until it is written, the nth new row goes by the primary key -n."""

    inserts: SpilledList[tuple[Any, ...]] = field(default_factory=SpilledList)
    # Each has a row's primary key, which comes only once, and its new values.
    updates: SpilledList[tuple[int, dict[str, Any]]] = field(default_factory=SpilledList)
    deletes: list[int] = field(default_factory=list)
    # In a table of lists, the new contents of lists that belong to stored films.
    replacements: SpilledList[tuple[ListKey, list[Item]]] = field(default_factory=SpilledList)
    # Further new rows, to which nothing refers.
    arrays: SpilledArrays = field(default_factory=SpilledArrays)

    def add(self, *row: Any) -> int:
        self.inserts.append(row)
        return -len(self.inserts)

    def update(self, pk: int, values: dict[str, Any]) -> None:
        self.updates.append((pk, values))

    def __len__(self) -> int:
        return len(self.inserts) + len(self.updates) + len(self.deletes) + len(self.replacements) + len(self.arrays)


Plan = dict[type[Model], Changes]


def empty_plan() -> Plan:
    return {model: Changes() for model in COLUMNS}


def differences(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    return {column: value for column, value in new.items() if value != old[column]}
