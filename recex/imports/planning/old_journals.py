"""Bringing a journal that version 0.1.0 wrote up to date.

That version journalled single rows of a film's lists. An undo needs each list whole, as it was before and after.
"""

from collections import defaultdict

from django.db import transaction

from recex.catalog.models import Import
from recex.db import bulk
from recex.imports.planning.film_lists import LIST_TABLES, Item, ListKey, ListTable
from recex.imports.planning.journal import add_entry, of_added_films, read_entries

FILMS_IN_AN_ENTRY = 500


@transaction.atomic
def upgrade_journal(run: Import) -> None:
    """Turn the entries for single rows of older films' lists into `replace` entries. It is safe to repeat."""
    for table in LIST_TABLES.values():
        entries = run.journal.filter(table=table.model._meta.label).exclude(action="replace")
        if entries.exists():
            _add_replace_entries(run, table)
            # The rows of new films need no entry: they go when their film goes.
            entries.delete()


def _add_replace_entries(run: Import, table: ListTable) -> None:
    rows = table.model._default_manager.exclude(of_added_films(run))
    removed: dict[ListKey, list[Item]] = defaultdict(list)
    written: dict[ListKey, dict[int, Item]] = defaultdict(dict)
    last_written = None
    for data in read_entries(run, table.model, "delete"):
        for key, item in map(table.split, data["rows"]):
            removed[key].append(item)
    for data in read_entries(run, table.model, "insert"):
        last_written = max(data["range"][1], last_written or 0)
        for row in rows.filter(pk__range=data["range"]).values():
            key, item = table.split(row)
            written[key][row["id"]] = item
    for data in read_entries(run, table.model, "update"):
        changes = dict(data["rows"])
        for row in rows.filter(pk__in=list(changes)).values():
            before, after = ({column: pair[side] for column, pair in changes[row["id"]].items()} for side in (0, 1))
            key, item = table.split(row | before)
            removed[key].append(item)
            written[key][row["id"]] = table.split(row | after)[1]
    for keys in bulk.batches(sorted({*removed, *written}), FILMS_IN_AN_ENTRY):
        stored, lists = table.read({key.film for key in keys}), []
        for key in keys:
            # A row that is newer than all of the import's is an editor's, and was in the list neither before nor after.
            untouched = [
                item
                for item, pk in stored[key].items()
                if pk not in written[key] and (last_written is None or pk < last_written)
            ]
            lists.append((key, untouched + removed[key], [*untouched, *written[key].values()]))
        add_entry(run, table.model, "replace", {"lists": lists})
