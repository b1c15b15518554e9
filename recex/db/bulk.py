"""Writing many rows without making model instances. Columns are attribute names, such as `film_id`."""

import io
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from itertools import chain, groupby, islice
from typing import Any, TypeVar, cast

import numpy as np
from django.db import connection, models, transaction

from recex.db import arrays

T = TypeVar("T")
Row = Sequence[Any]
Column = Sequence[Any] | np.ndarray

# The most values that every version of SQLite takes in one statement.
SQLITE_VARIABLES = 999
LARGE_CACHE_KILOBYTES = 200_000

_COPY_ESCAPES = str.maketrans({"\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r"})


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def insert(model: type[models.Model], columns: Sequence[str], rows: Sequence[Row]) -> None:
    if rows:
        with transaction.atomic(savepoint=False):
            prepare_insert(model, columns, list(zip(*rows, strict=True)))()


def prepare_insert(model: type[models.Model], columns: Sequence[str], values: Sequence[Column]) -> Callable[[], None]:
    """Return a function that inserts the rows, which are given by column, in their order. PostgreSQL uses COPY.

    Either all columns are arrays or none is. Call the function in a transaction, and roll that back if it fails.
    """
    target, fields = _target(model, columns), _fields(model, columns)
    as_arrays = [column for column in values if isinstance(column, np.ndarray)]
    if connection.vendor != "postgresql":
        ready = map(arrays.sqlite_values, as_arrays) if as_arrays else map(_sqlite_column, fields, values)
        return partial(_insert_on_sqlite, target, len(columns), list(chain.from_iterable(zip(*ready, strict=True))))
    if as_arrays:
        return partial(_copy, f"COPY {target} FROM STDIN (FORMAT binary)", arrays.binary_copy(fields, as_arrays))
    lines = "\n".join(map("\t".join, zip(*map(_copy_column, values), strict=True)))
    return partial(_copy, f"COPY {target} FROM STDIN", f"{lines}\n".encode())


def insert_large(model: type[models.Model], **values: int | str | bytes | bytearray) -> None:
    """Insert one row that holds megabytes. In a statement, PostgreSQL would have to parse them as hexadecimal text."""
    if connection.vendor == "postgresql":
        row = arrays.binary_copy_of_row(_fields(model, list(values)), list(values.values()))
        _copy(f"COPY {_target(model, list(values))} FROM STDIN (FORMAT binary)", row)
    else:
        model._default_manager.create(**values)


def _target(model: type[models.Model], columns: Sequence[str]) -> str:
    return f"{_quote(model._meta.db_table)} ({', '.join(map(_quote, columns))})"


def _copy(statement: str, data: bytes) -> None:
    with connection.cursor() as cursor, connection.wrap_database_errors:
        cursor.copy_expert(statement, io.BytesIO(data), size=1 << 20)


def _insert_on_sqlite(target: str, width: int, values: list[Any]) -> None:
    """`values` holds the rows one after the other. Many rows in one statement are quicker than a statement for each."""
    row, size = f"({', '.join(['%s'] * width)})", SQLITE_VARIABLES // width * width
    with connection.cursor() as cursor:
        for length, groups in groupby(batches(values, size), key=len):
            # With OR FAIL, SQLite need not copy every page that a statement changes in case it must take it back.
            statement = f"INSERT OR FAIL INTO {target} VALUES {', '.join([row] * (length // width))}"
            cursor.executemany(statement, list(groups))


def update(model: type[models.Model], changes: Mapping[int, Mapping[str, Any]]) -> None:
    """Set the given columns, and no others, of the rows with the given ids."""
    groups = defaultdict(list)
    for pk, values in changes.items():
        groups[tuple(values)].append((*values.values(), pk))
    table = _quote(model._meta.db_table)
    with connection.cursor() as cursor:
        for columns, rows in groups.items():
            names = [_quote(column) for column in columns]
            if connection.vendor == "postgresql":
                records = [dict(zip((*columns, "id"), row, strict=True)) for row in rows]
                cursor.execute(
                    f"UPDATE {table} SET {', '.join(f'{name} = new.{name}' for name in names)} "
                    f"FROM json_populate_recordset(NULL::{table}, %s) AS new WHERE {table}.id = new.id",
                    [json.dumps(records, default=str)],
                )
            else:
                assignments = ", ".join(f"{name} = %s" for name in names)
                ready = map(_sqlite_column, _fields(model, (*columns, "id")), zip(*rows, strict=True))
                cursor.executemany(f"UPDATE {table} SET {assignments} WHERE id = %s", list(zip(*ready, strict=True)))


def _quote(name: str) -> str:
    return connection.ops.quote_name(name)


def _copy_column(values: Column) -> Iterable[str]:
    kinds = set(map(type, values))
    if kinds == {datetime}:
        return map(datetime.isoformat, values)
    if kinds <= {int, float}:
        return map(repr, values)
    return ["\\N" if value is None else str(value).translate(_COPY_ESCAPES) for value in values]


def _fields(model: type[models.Model], columns: Sequence[str]) -> list[models.Field]:
    return [cast(models.Field, model._meta.get_field(column)) for column in columns]


def _sqlite_column(field: models.Field, values: Column) -> list[Any]:
    """Write times as Django writes them. SQLite takes every other value as it is."""
    if isinstance(field, models.DateTimeField):
        return list(map(connection.ops.adapt_datetimefield_value, values))
    return list(values)


@contextmanager
def larger_cache() -> Iterator[None]:
    """Use this around a large write. SQLite would otherwise read the same pages of its indexes again and again."""
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        [(usual,)] = cursor.execute("PRAGMA cache_size").fetchall()
        cursor.execute(f"PRAGMA cache_size=-{LARGE_CACHE_KILOBYTES}")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA cache_size={usual}")


def refresh_statistics(tables: Iterable[str]) -> None:
    """Call this after a large write. PostgreSQL would otherwise plan queries as if the new rows were not there."""
    names = ", ".join(map(_quote, tables))
    if names and connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {names}")
