"""The lists that belong to a film: its genres and the like, its credits in each role, and each of its details.

An import, an undo and a merge all treat such a list as one value, which is replaced whole or not at all.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import Model, QuerySet

from recex.catalog.attributes import NAME_LISTS
from recex.catalog.models import Credit, Detail, Person, Role
from recex.db import bulk

# The values of a table's `item_columns`, such as a person's key and billing.
Item = tuple[Any, ...]


class ListKey(NamedTuple):
    """`group` is a credit's role or a detail's name. It is empty in a table that holds one list for each film."""

    film: int
    group: str = ""


@dataclass(frozen=True)
class ListTable:
    """A table of lists. If its items are rows of another table, `target` is that model and their key comes first."""

    model: type[Model]
    item_columns: tuple[str, ...]
    target: type[Model] | None = None
    group_column: str = ""
    # The name of the attribute, if the table holds a list of names.
    attribute: str = ""
    # Whether the order of the rows is the order of the list.
    ordered: bool = False

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(column for column in ("film_id", self.group_column, *self.item_columns) if column)

    def row(self, key: ListKey, item: Item) -> tuple[Any, ...]:
        """The values of `columns` for one item."""
        return (*key, *item) if self.group_column else (key.film, *item)

    def split(self, row: Mapping[str, Any]) -> tuple[ListKey, Item]:
        key = ListKey(row["film_id"], row[self.group_column] if self.group_column else "")
        return key, tuple(row[column] for column in self.item_columns)

    def label(self, key: ListKey) -> str:
        """What people call the list, such as "actors"."""
        if self.model is Credit:
            return f"{key.group}s"
        return self.attribute or f'detail "{key.group}"'

    def of_films(self, films: Collection[int]) -> QuerySet:
        return self.model._default_manager.filter(film__in=films)

    def read(self, films: Collection[int]) -> dict[ListKey, dict[Item, int]]:
        """The lists of these films. Each maps its items to the primary keys of their rows."""
        lists: dict[ListKey, dict[Item, int]] = defaultdict(dict)
        for row in self.of_films(films).order_by("pk").values("pk", *self.columns):
            key, item = self.split(row)
            lists[key][item] = row["pk"]
        return lists

    def replace(self, wanted: Mapping[ListKey, Sequence[Item]]) -> dict[ListKey, list[Item]]:
        """Make each list hold the wanted items, and return what it held before."""
        stored = self.read({key.film for key in wanted})
        deletes, updates, inserts = list[int](), dict[int, dict[str, Any]](), list[tuple[Any, ...]]()
        for key, items in wanted.items():
            stale = [pk for item, pk in stored[key].items() if item not in items]
            new = [item for item in items if item not in stored[key]]
            if self.ordered and list(stored[key]) != list(items):
                stale, new = list(stored[key].values()), list(items)
            if len(stale) == len(new) == 1:
                # Changing the row in place keeps a film's details in their order.
                updates[stale[0]] = dict(zip(self.item_columns, new[0], strict=True))
            else:
                deletes += stale
                inserts += [self.row(key, item) for item in new]
        for pks in bulk.batches(deletes, 5000):
            self.model._default_manager.filter(pk__in=pks).delete()
        bulk.update(self.model, updates)
        bulk.insert(self.model, self.columns, inserts)
        return {key: list(stored[key]) for key in wanted}


# By the name of the attribute: genres, countries and every other list of names.
NAME_TABLES = {
    names.name: ListTable(names.through, (names.column,), names.model, attribute=names.name, ordered=names.ordered)
    for names in NAME_LISTS
}
CREDITS = ListTable(Credit, ("person_id", "billing"), Person, group_column="role")
DETAILS = ListTable(Detail, ("value",), group_column="name")
LIST_TABLES = {table.model: table for table in (*NAME_TABLES.values(), CREDITS, DETAILS)}
ROLES = frozenset(Role.values)


class StoredItem(NamedTuple):
    """A genre's or person's name with its primary key, or a detail's value with none."""

    name: str
    target: int | None
