"""Bringing the database up to date."""

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from recex.db.locks import lock


def prepare_database() -> None:
    """Migrate if anything is pending. Any number of processes may call this at once."""
    with lock("migrate"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            migrate()


def migrate() -> None:
    if connection.vendor == "sqlite":
        # Readers then never wait for a writer. The mode is stored in the file.
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA journal_mode=WAL")
    call_command("migrate", interactive=False, verbosity=0)
