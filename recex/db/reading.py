"""Large, consistent reads."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import Expression, QuerySet
from numpy.typing import NDArray

# True inside `consistent_read`, where nothing can be written.
reading = ContextVar("reading", default=False)
# `number_pages` reads the rows of this many keys at once.
KEYS_IN_A_PAGE = 500_000


@contextmanager
def consistent_read() -> Iterator[None]:
    """Every query in the block sees one moment of the database. Unlike `atomic`, it blocks no writer."""
    if connection.in_atomic_block or reading.get():
        yield
        return
    postgresql = connection.vendor == "postgresql"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" if postgresql else "BEGIN DEFERRED")
        token = reading.set(True)
        try:
            yield
        finally:
            reading.reset(token)
            cursor.execute("ROLLBACK")


def raw_rows(rows: QuerySet) -> list[tuple[Any, ...]]:
    """A `values_list` of numbers and text, without the ORM's work on each row."""
    with connection.cursor() as cursor:
        cursor.execute(*rows.query.sql_with_params())
        return list(cursor.fetchall())


def number_pages(rows: QuerySet, *columns: str | Expression) -> Iterator[NDArray[np.int64]]:
    """Yield (columns, some rows) of whole numbers that are never null, in no particular order.

    The database joins each column into one text, which is several times faster than making an object of each number.
    """
    names = [f"c{number}" for number in range(len(columns))]
    join = "string_agg({}::text, ',')" if connection.vendor == "postgresql" else "group_concat({})"
    keys = rows.model._base_manager.order_by("pk").values_list("pk", flat=True)
    first = keys.first()
    while first is not None:
        page = rows.filter(pk__gte=first, pk__lt=first + KEYS_IN_A_PAGE).order_by().values_list(*columns)
        query, parameters = page.query.sql_with_params()
        with connection.cursor() as cursor:
            joined = ", ".join(map(join.format, names))
            cursor.execute(f"WITH page ({', '.join(names)}) AS ({query}) SELECT {joined} FROM page", parameters)
            texts = cursor.fetchone()
        if texts[0] is not None:
            yield np.array([np.fromstring(text, np.int64, sep=",") for text in texts])
        first = keys.filter(pk__gte=first + KEYS_IN_A_PAGE).first()


def read_numbers(rows: QuerySet, *columns: str | Expression) -> NDArray[np.int64]:
    """All the `number_pages` as one array."""
    return np.hstack([np.zeros((len(columns), 0), np.int64), *number_pages(rows, *columns)])


def row_pages(rows: QuerySet, *columns: str, size: int = 20_000) -> Iterator[list[tuple[Any, ...]]]:
    """Yield `raw_rows` in the order of their keys, a page at a time. Each row starts with its key."""
    rest = ordered = rows.order_by("pk").values_list("pk", *columns)
    while page := raw_rows(rest[:size]):
        yield page
        rest = ordered.filter(pk__gt=page[-1][0])
