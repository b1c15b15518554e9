"""SQLite adds a NOT NULL column by remaking the table, which forgets the highest key that the table has ever had.

A new film or link could then get the key of a deleted one, to which a space or an import's journal may still refer.
"""

from typing import Any

from django.db import migrations
from django.db.migrations.operations.base import Operation


def keeping_last_film_key(*operations: Operation) -> list[Operation]:
    return keeping_last_key("catalog_film", *operations)


def keeping_last_key(table: str, *operations: Operation) -> list[Operation]:
    # The name under which the key waits in `sqlite_sequence` while the table is remade.
    saved = f"{table} before remaking"

    def save(apps: Any, editor: Any) -> None:
        if editor.connection.vendor == "sqlite":
            editor.execute(
                "INSERT INTO sqlite_sequence SELECT %s, seq FROM sqlite_sequence WHERE name = %s", [saved, table]
            )

    def restore(apps: Any, editor: Any) -> None:
        if editor.connection.vendor == "sqlite":
            editor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            editor.execute("UPDATE sqlite_sequence SET name = %s WHERE name = %s", [table, saved])

    return [migrations.RunPython(save, restore), *operations, migrations.RunPython(restore, save)]
