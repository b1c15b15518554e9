"""Undoing an import from its journal, one field or list at a time.

A value goes back only if it is still what the import wrote. What has been edited since stays, and so does a new film
that somebody has taken up. Each function here returns a sentence for everything that it left in place.
"""

import json
from collections.abc import Callable, Collection, Iterable
from functools import cache, partial
from typing import Any

from django.apps import apps
from django.db import IntegrityError, transaction
from django.db.models import Exists, ForeignKey, Model, OuterRef, QuerySet

from recex.catalog.models import Alias, Film, Import, JournalEntry, Link, LinkEdit, SourceId
from recex.catalog.queries import PARTS_OF_A_FILM, unreferenced
from recex.catalog.revisions import exclude_other_writers
from recex.catalog.shelves.models import ShelvedFilm
from recex.db import bulk
from recex.imports.models import Sentence, Undo
from recex.imports.planning.film_lists import LIST_TABLES, ListTable
from recex.imports.planning.journal import fields_of, of_added_films, read_entries, replaced_lists
from recex.imports.planning.old_journals import upgrade_journal
from recex.imports.shelves.models import ShelfEntry

SENTENCES_KEPT = 500


def roll_back(run: Import) -> None:
    """Undo the newest entry first, so that links and grades have gone before we ask whether anything needs a film.

    Each entry is undone and deleted in one transaction, so another process can carry on after a crash.
    """
    upgrade_journal(run)
    # Other ids are undone before films are, so the films' entries are all there when this is first needed.
    former_ids = cache(partial(_former_ids, run))
    while entry := run.journal.order_by("-pk").first():
        with transaction.atomic():
            exclude_other_writers()
            _record(run, _undo_entry(run, entry, former_ids))
            entry.delete()


def needed_by_an_undo(model: type[Model]) -> set[int]:
    """The people, genres or the like that undoing the latest import would give back to a film."""
    needed: set[int] = set()
    for run in Import.objects.filter(pk__in=JournalEntry.objects.values("run")):
        upgrade_journal(run)
        for table in LIST_TABLES.values():
            if table.target is model:
                for data in read_entries(run, table.model, "replace"):
                    needed.update(item[0] for _, before, _ in data["lists"] for item in before)
    return needed


def _undo_entry(run: Import, entry: JournalEntry, former_ids: Callable[[], set[str]]) -> list[Sentence]:
    model, data = apps.get_model(entry.table), json.loads(entry.data)
    if entry.action == "insert":
        return _delete_added(run, model._default_manager.filter(pk__range=data["range"]), former_ids)
    if entry.action == "update":
        return _restore_fields(run, model, dict(data["rows"]))
    if entry.action == "replace":
        return _restore_lists(LIST_TABLES[model], data)
    _restore_deleted(model, data["rows"])
    return []


def _record(run: Import, sentences: list[Sentence]) -> None:
    undo = Undo.objects.filter(run=run).first()
    if undo and sentences:
        undo.left = (undo.left + sentences)[:SENTENCES_KEPT]
        undo.left_count += len(sentences)
        undo.save()


def _delete_added(run: Import, rows: QuerySet, former_ids: Callable[[], set[str]]) -> list[Sentence]:
    if rows.model is Film:
        return _delete_added_films(rows)
    if rows.model is Link:
        edited = _edited_links(run, rows)
        rows.exclude(pk__in=edited).delete()
        return [_edited_link_stays(link) for link in edited]
    if rows.model in PARTS_OF_A_FILM:
        # The parts of a new film go with it, or stay with it.
        rows = rows.exclude(of_added_films(run))
    if rows.model is Alias:
        # An id that a film had before the import stays as a redirect until the film has taken it back.
        rows = rows.filter(pk__in=[alias.pk for alias in rows if alias.public_id not in former_ids()])
    unreferenced(rows).delete()
    return []


def _delete_added_films(films: QuerySet[Film]) -> list[Sentence]:
    # Locking the films makes a member who is saving one this instant either count or fail, never lose it.
    list(films.select_for_update().values_list("pk"))
    # The site's shelves are the admin's, like the import, so they let a film go. A member's shelf keeps it.
    on_own_shelves = ShelvedFilm.objects.filter(film=OuterRef("pk"), shelf__owner__isnull=False)
    untouched = films.filter(~Exists(on_own_shelves), edited_at=None)
    unreferenced(untouched, ignoring=[*PARTS_OF_A_FILM, ShelvedFilm, ShelfEntry]).delete()
    return [
        [film.pk, " stays, because it was edited after the import."]
        if film.edited_at
        else [film.pk, " stays, because a member, a link or a grade refers to it."]
        for film in films.order_by("pk")
    ]


def _former_ids(run: Import) -> set[str]:
    changes = (columns for data in read_entries(run, Film, "update") for _, columns in data["rows"])
    return {columns["public_id"][0] for columns in changes if "public_id" in columns}


def _edited_links(run: Import, links: QuerySet[Link]) -> QuerySet[Link]:
    edits = LinkEdit.objects.filter(source=OuterRef("source"), target=OuterRef("target"), at__gte=run.started_at)
    return links.filter(Exists(edits)).order_by("pk")


def _edited_link_stays(link: Link) -> Sentence:
    return ["The link ", link.source_id, " → ", link.target_id, " stays, because it was edited after the import."]


def _restore_fields(run: Import, model: type[Model], changes: dict[int, dict[str, Any]]) -> list[Sentence]:
    """`changes` gives, by primary key and column, the value before and after the import."""
    rows, fields, left = model._default_manager.filter(pk__in=list(changes)), fields_of(model), []
    if model is Link:
        # A link's kind and weight are one judgement.
        edited_links = _edited_links(run, Link.objects.filter(pk__in=list(changes)))
        left += [_edited_link_stays(link) for link in edited_links]
        rows = rows.exclude(pk__in=edited_links)
    restored = {}
    for row in rows.order_by("pk").values():
        values, edited = {}, []
        for column, (before, after) in changes[row["id"]].items():
            if row[column] == fields[column].to_python(after):
                values[column] = fields[column].to_python(before)
            elif row[column] != fields[column].to_python(before):
                edited.append(str(fields[column].verbose_name))
        if edited or row.get("edited_at"):
            values.pop("starter", None)
        if edited and model is not SourceId:
            left += [_edited_value_stays(rows.get(pk=row["id"]), name) for name in edited]
        if values:
            restored[row["id"]] = values
    return left + _write_restored(model, restored)


def _write_restored(model: type[Model], restored: dict[int, dict[str, Any]]) -> list[Sentence]:
    left: list[Sentence] = []
    if not _try_update(model, restored):
        # An editor has given one of the old ids to another row since. Every other value can still go back.
        for pk, values in restored.items():
            for column in list(values):
                if not _try_update(model, {pk: {column: values[column]}}):
                    row, name = model._default_manager.get(pk=pk), fields_of(model)[column].verbose_name
                    left.append(_about(row, f"keeps its {name}, because {values.pop(column)} is now in use elsewhere."))
    if model is Film:
        taken_back = [values["public_id"] for values in restored.values() if "public_id" in values]
        Alias.objects.filter(public_id__in=taken_back).delete()
    return left


def _try_update(model: type[Model], values: dict[int, dict[str, Any]]) -> bool:
    try:
        with transaction.atomic():
            bulk.update(model, values)
    except IntegrityError:
        return False
    return True


def _edited_value_stays(row: Model, name: str) -> Sentence:
    return _about(row, f"keeps its {name}, which somebody edited after the import.")


def _about(row: Model, predicate: str) -> Sentence:
    return [row.pk if isinstance(row, Film) else str(row), f" {predicate}"]


def _restore_lists(table: ListTable, data: dict[str, Any]) -> list[Sentence]:
    lists = list(replaced_lists(data))
    films = Film.objects.only("pk").in_bulk({key.film for key, _, _ in lists})
    stored, restored, left = table.read(films), {}, []
    for key, before, after in lists:
        if key.film not in films:
            continue
        if stored[key].keys() == set(after):
            restored[key] = before
        elif stored[key].keys() != set(before):
            left.append(_edited_value_stays(films[key.film], table.label(key)))
    if table.target:
        # A person or genre that an editor has deleted since does not come back.
        existing = _existing(table.target, (item[0] for items in restored.values() for item in items))
        restored = {key: [item for item in items if item[0] in existing] for key, items in restored.items()}
    table.replace(restored)
    return left


def _restore_deleted(model: type[Model], rows: list[dict[str, Any]]) -> None:
    for name, field in fields_of(model).items():
        if isinstance(field, ForeignKey):
            existing = _existing(field.related_model, (row[name] for row in rows if row[name]))
            rows = [row for row in rows if row[name] is None or row[name] in existing]
    model._default_manager.bulk_create([model(**row) for row in rows], ignore_conflicts=True)


def _existing(model: type[Model], pks: Iterable[int]) -> Collection[int]:
    return model._default_manager.only("pk").in_bulk(set(pks)).keys()
