"""Writing a plan in short transactions, each with the note that undoes it."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from django.apps import apps
from django.db import IntegrityError, transaction
from django.db.models import Field, ForeignKey, Max, Model

from recex.catalog.importing.changes import COLUMNS, Plan
from recex.catalog.models import Import, JournalEntry
from recex.catalog.queries import unreferenced
from recex.catalog.revisions import exclude_other_writers
from recex.console import OnProgress
from recex.db import bulk

BATCH = 5000

Rows = Sequence[Sequence[Any]]


def write_plan(run: Import, plan: Plan, progress: OnProgress) -> None:
    total, done = sum(map(len, plan.values())), 0
    for count in _write_batches(run, plan):
        done += count
        progress("Writing", done, total)


def roll_back(run: Import) -> None:
    """Undo what `run` wrote, newest first. Later edits stay, as does any row that something else now refers to."""
    undo: dict[str, Callable[[type[Model], Any], None]] = {
        "insert": _undo_insert,
        "update": _undo_update,
        "delete": _undo_delete,
    }
    while entry := run.journal.order_by("-pk").first():
        with transaction.atomic():
            exclude_other_writers()
            undo[entry.action](apps.get_model(entry.table), json.loads(entry.data))
            entry.delete()


def _write_batches(run: Import, plan: Plan) -> Iterator[int]:
    new_ids: dict[type[Model], list[int]] = {model: [] for model in plan}
    for model, changes in plan.items():
        rows = model._default_manager
        for pks in bulk.batches(changes.deletes, BATCH):
            with _journalled(run, model, "delete") as note:
                note["rows"] = list(rows.filter(pk__in=pks).values())
                rows.filter(pk__in=pks).delete()
            yield len(pks)
        for pks in bulk.batches(list(changes.updates), BATCH):
            with _journalled(run, model, "update") as note:
                after = {pk: changes.updates[pk] for pk in pks}
                note["rows"] = [
                    (row["id"], {column: (row[column], value) for column, value in after[row["id"]].items()})
                    for row in rows.filter(pk__in=pks).values()
                ]
                bulk.update(model, after)
            yield len(pks)
        for batch in bulk.batches(changes.inserts, BATCH):
            with _journalled(run, model, "insert") as note:
                # Nobody else is writing, so the ids above the old maximum are exactly this batch's, in order.
                last = rows.aggregate(last=Max("pk"))["last"] or 0
                bulk.insert(model, COLUMNS[model], _with_real_ids(model, batch, new_ids))
                added = [row[0] for row in rows.filter(pk__gt=last).order_by("pk").values_list("pk")]
                note["range"] = added[0], added[-1]
            new_ids[model] += added
            yield len(batch)


@contextmanager
def _journalled(run: Import, model: type[Model], action: str) -> Iterator[dict[str, Any]]:
    note: dict[str, Any] = {}
    with transaction.atomic():
        exclude_other_writers()
        yield note
        JournalEntry.objects.create(run=run, table=model._meta.label, action=action, data=json.dumps(note, default=str))


def _fields(model: type[Model]) -> dict[str, Field]:
    return {field.attname: field for field in model._meta.concrete_fields}


def _with_real_ids(model: type[Model], rows: Rows, new_ids: dict[type[Model], list[int]]) -> Rows:
    columns, fields = list(zip(*rows, strict=True)), _fields(model)
    for at, name in enumerate(COLUMNS[model]):
        if isinstance(field := fields[name], ForeignKey):
            real = new_ids[field.related_model]
            columns[at] = tuple([pk if pk > 0 else real[-pk - 1] for pk in columns[at]])
    return list(zip(*columns, strict=True))


def _undo_insert(model: type[Model], note: Any) -> None:
    unreferenced(model._default_manager.filter(pk__range=note["range"])).delete()


def _undo_update(model: type[Model], note: Any) -> None:
    fields, changes = _fields(model), dict(note["rows"])
    for row in model._default_manager.filter(pk__in=list(changes)).values():
        restore = {
            column: fields[column].to_python(before)
            for column, (before, after) in changes[row["id"]].items()
            if row[column] == fields[column].to_python(after)
        }
        # An editor may have given the old value, an id, to another row since.
        with suppress(IntegrityError), transaction.atomic():
            model._default_manager.filter(pk=row["id"]).update(**restore)


def _undo_delete(model: type[Model], note: Any) -> None:
    rows = note["rows"]
    for name, field in _fields(model).items():
        if isinstance(field, ForeignKey):
            parents = field.related_model._default_manager.filter(pk__in={row[name] for row in rows})
            alive = set(parents.values_list("pk", flat=True))
            rows = [row for row in rows if row[name] in alive]
    model._default_manager.bulk_create([model(**row) for row in rows], ignore_conflicts=True)
