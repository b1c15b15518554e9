"""Writing a plan in short transactions, each with the journal entry that undoes it.

An entry's data depends on its action:

- `insert` has `range`, the first and last primary key of the new rows.
- `update` has `rows`, each with its primary key and each changed column's value before and after.
- `delete` has `rows`, the deleted rows whole.
- `replace` has `lists`, each with its key and its items before and after.
"""

import json
from array import array
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Field, ForeignKey, Max, Min, Model, Q

from recex.catalog.models import Film, Import, JournalEntry
from recex.catalog.revisions import exclude_other_writers
from recex.console import OnProgress
from recex.db import bulk
from recex.db.bulk import Column
from recex.imports.planning.changes import COLUMNS, Changes, Plan
from recex.imports.planning.film_lists import LIST_TABLES, Item, ListKey

BATCH = 5000
# Rows of numbers are written several batches at once: each commit rewrites a page of an index for every film in it.
ARRAY_BATCHES = 8
ITEMS_IN_A_TYPICAL_LIST = 10

NewKeys = dict[type[Model], "array[int]"]


def write_plan(run: Import, plan: Plan, progress: OnProgress) -> None:
    writer, total, done = _Writer(run), sum(map(len, plan.values())), 0
    for model, changes in plan.items():
        for count in writer.write(model, changes):
            done += count
            progress("Writing", done, total)


def add_entry(run: Import, model: type[Model], action: str, data: dict[str, Any]) -> None:
    JournalEntry.objects.create(run=run, table=model._meta.label, action=action, data=json.dumps(data, default=str))


def read_entries(run: Import, model: type[Model], action: str) -> Iterator[dict[str, Any]]:
    entries = run.journal.filter(table=model._meta.label, action=action)
    return map(json.loads, entries.values_list("data", flat=True))


def replaced_lists(data: dict[str, Any]) -> Iterator[tuple[ListKey, list[Item], list[Item]]]:
    """Each list of a `replace` entry, with its items before and after."""
    for key, before, after in data["lists"]:
        yield ListKey(*key), list(map(tuple, before)), list(map(tuple, after))


def of_added_films(run: Import) -> Q:
    """Which rows, of a table with the column `film`, belong to the films that the import added."""
    ranges: list[list[int]] = []
    for first, last in sorted(data["range"] for data in read_entries(run, Film, "insert")):
        if ranges and ranges[-1][1] + 1 == first:
            ranges[-1][1] = last
        else:
            ranges.append([first, last])
    return Q(Q(pk__in=[]), *(Q(film__gte=first, film__lte=last) for first, last in ranges), _connector=Q.OR)


def fields_of(model: type[Model]) -> dict[str, Field]:
    return {field.attname: field for field in model._meta.concrete_fields}


class _Writer:
    """Its methods yield the size of each batch once that is committed."""

    def __init__(self, run: Import) -> None:
        self._run = run
        # The primary keys of the rows inserted so far, in the plan's order.
        self._new_keys: NewKeys = {model: array("q") for model in COLUMNS}

    def write(self, model: type[Model], changes: Changes) -> Iterator[int]:
        yield from self._delete(model, changes.deletes)
        yield from self._update(model, changes.updates)
        yield from self._replace(model, changes.replacements)
        for rows in bulk.batches(changes.inserts, BATCH):
            yield self._insert(model, list(zip(*rows, strict=True)))
        for arrays in _in_batches(changes.arrays, BATCH * ARRAY_BATCHES):
            yield self._insert(model, [arrays[column] for column in COLUMNS[model]])

    def _delete(self, model: type[Model], deletes: list[int]) -> Iterator[int]:
        for pks in bulk.batches(deletes, BATCH):
            with self._journalled(model, "delete") as data:
                rows = model._default_manager.filter(pk__in=pks)
                data["rows"] = list(rows.values())
                rows.delete()
            yield len(pks)

    def _update(self, model: type[Model], changes: Iterable[tuple[int, dict[str, Any]]]) -> Iterator[int]:
        for updates in map(dict, bulk.batches(changes, BATCH)):
            with self._journalled(model, "update") as data:
                data["rows"] = [
                    (row["id"], {column: (row[column], value) for column, value in updates[row["id"]].items()})
                    for row in model._default_manager.filter(pk__in=list(updates)).values()
                ]
                bulk.update(model, updates)
            yield len(updates)

    def _replace(self, model: type[Model], replacements: Iterable[tuple[ListKey, list[Item]]]) -> Iterator[int]:
        for after in map(dict, bulk.batches(replacements, max(1, BATCH // ITEMS_IN_A_TYPICAL_LIST))):
            table = LIST_TABLES[model]
            if table.target:
                for key, items in after.items():
                    after[key] = [(*_real_keys(item[:1], self._new_keys[table.target]), *item[1:]) for item in items]
            with self._journalled(model, "replace") as data:
                before = table.replace(after)
                data["lists"] = [(key, before[key], after[key]) for key in after]
            yield len(after)

    def _insert(self, model: type[Model], columns: list[Column]) -> int:
        # Made ready outside the transaction, which leaves other writers a turn between batches.
        insert = bulk.prepare_insert(model, COLUMNS[model], _with_real_ids(model, columns, self._new_keys))
        if model in LIST_TABLES:
            # These are the lists of new films. They need no entry, since they go when their film goes.
            with transaction.atomic():
                insert()
        else:
            self._insert_journalled(model, insert)
        return len(columns[0])

    def _insert_journalled(self, model: type[Model], insert: Callable[[], None]) -> None:
        rows = model._default_manager
        with self._journalled(model, "insert") as data:
            # Nobody else is writing, so the keys above the old maximum are exactly this batch's, in order.
            added = rows.filter(pk__gt=rows.aggregate(last=Max("pk"))["last"] or 0)
            insert()
            data["range"] = [added.aggregate(end=end("pk"))["end"] for end in (Min, Max)]
            if model._meta.related_objects:
                self._new_keys[model].extend(added.order_by("pk").values_list("pk", flat=True))

    @contextmanager
    def _journalled(self, model: type[Model], action: str) -> Iterator[dict[str, Any]]:
        data: dict[str, Any] = {}
        with transaction.atomic():
            exclude_other_writers()
            yield data
            add_entry(self._run, model, action, data)


def _in_batches(arrays: Iterable[np.ndarray], size: int) -> Iterator[np.ndarray]:
    """The same rows, in arrays of this size."""
    waiting = None
    for rows in arrays:
        waiting = rows if waiting is None else np.concatenate([waiting, rows])
        while len(waiting) >= size:
            yield waiting[:size]
            waiting = waiting[size:]
    if waiting is not None and len(waiting):
        yield waiting


def _with_real_ids(model: type[Model], columns: list[Column], new_keys: NewKeys) -> list[Column]:
    """The same columns, with the primary keys that the plan's new rows have been given."""
    fields, real = fields_of(model), list(columns)
    for position, name in enumerate(COLUMNS[model]):
        field = fields[name]
        if isinstance(field, ForeignKey):
            real[position] = _real_keys(columns[position], new_keys[field.related_model])
    return real


def _real_keys(keys: Column, new_keys: "array[int]") -> Column:
    if not isinstance(keys, np.ndarray):
        return [key if key > 0 else new_keys[-key - 1] for key in keys]
    real, is_new = keys.copy(), keys < 0
    real[is_new] = np.asarray(new_keys)[-keys[is_new] - 1]
    return real
