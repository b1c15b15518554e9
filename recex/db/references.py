"""Foreign keys that PostgreSQL checks once a statement. Its own check of each row takes twice as long as the COPY."""

from django.db import connection
from django.db.models import ForeignKey, Model


def check_by_statement(model: type[Model]) -> None:
    """Replace a table's foreign keys by triggers. That is sound only if all writers of these tables take one lock."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        for field in model._meta.concrete_fields:
            if isinstance(field, ForeignKey):
                for statement in _triggers(table, field.attname, field.related_model._meta.db_table):
                    cursor.execute(statement)
        for name, constraint in connection.introspection.get_constraints(cursor, table).items():
            if constraint["foreign_key"]:
                cursor.execute(f"ALTER TABLE {table} DROP CONSTRAINT {name}")


def _triggers(table: str, column: str, parent: str) -> list[str]:
    missing = f"SELECT FROM (SELECT DISTINCT {column} FROM changed) AS used "
    missing += f"WHERE (SELECT id FROM {parent} WHERE id = used.{column}) IS NULL"
    orphaned = f"SELECT FROM changed JOIN {table} ON {table}.{column} = changed.id"
    statements = []
    for on, event, rows, fault in (
        (table, "INSERT", "NEW", missing),
        (table, "UPDATE", "NEW", missing),
        (parent, "DELETE", "OLD", orphaned),
    ):
        name = f"check_{table}_{column}_{event}"
        statements += [
            f"CREATE OR REPLACE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
            f"IF EXISTS ({fault}) THEN "
            f"RAISE foreign_key_violation USING MESSAGE = '{table}.{column} would name no row of {parent}'; "
            "END IF; RETURN NULL; END $$",
            f"CREATE OR REPLACE TRIGGER {name} AFTER {event} ON {on} REFERENCING {rows} TABLE AS changed "
            f"FOR EACH STATEMENT EXECUTE FUNCTION {name}()",
        ]
    return statements
