"""Columns of numbers and times, given as arrays, in the form that each database takes fastest. NaN and NaT are null."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import BigIntegerField, Field, Func

_BINARY_TYPES = {
    "smallint": ">i2",
    "integer": ">i4",
    "bigint": ">i8",
    "double precision": ">f8",
    "timestamp with time zone": ">i8",
}
_COPY_HEADER, _COPY_TRAILER = b"PGCOPY\n\xff\r\n\0" + bytes(8), b"\xff\xff"
_POSTGRESQL_EPOCH = np.datetime64("2000-01-01", "us")


class Microseconds(Func):
    """A time as microseconds since 1970, which are much quicker to read than a `datetime`."""

    output_field = BigIntegerField()
    template = "(extract(epoch FROM %(expressions)s) * 1000000)::bigint"

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        # Django stores "2018-09-24 14:27:30", and six more digits after a point if they are not all 0.
        seconds = "strftime('%%%%s', substr(%(expressions)s, 1, 19))"
        template = f"({seconds} * 1000000 + CAST(substr(%(expressions)s, 21) AS INTEGER))"
        return self.as_sql(compiler, connection, template=template, **context)


def binary_copy(fields: Sequence[Field], columns: Sequence[np.ndarray]) -> bytes:
    """The rows in the binary format of PostgreSQL's COPY: the number of values, then each one's length and bytes."""
    count = len(columns[0])
    parts = [_as_bytes(np.full(count, len(columns)), ">i2")]
    is_kept = [np.ones_like(parts[0], bool)]
    for field, column in zip(fields, columns, strict=True):
        is_null = np.isnan(column)
        numbers = (column - _POSTGRESQL_EPOCH).view(np.int64) if column.dtype.kind == "M" else column
        values = _as_bytes(numbers, _BINARY_TYPES[str(field.db_type(connection))])
        lengths = _as_bytes(np.where(is_null, -1, values.shape[1]), ">i4")
        parts += [lengths, values]
        is_kept += [np.ones_like(lengths, bool), np.broadcast_to(~is_null[:, None], values.shape)]
    return _COPY_HEADER + np.hstack(parts)[np.hstack(is_kept)].tobytes() + _COPY_TRAILER


def binary_copy_of_row(fields: Sequence[Field], values: Sequence[int | str | bytes | bytearray]) -> bytes:
    """Likewise for one row of whole numbers, texts and bytes."""
    parts: list[bytes | bytearray] = [_COPY_HEADER, len(values).to_bytes(2)]
    for field, value in zip(fields, values, strict=True):
        if isinstance(value, int):
            data: bytes | bytearray = np.array(value, _BINARY_TYPES[str(field.db_type(connection))]).tobytes()
        else:
            data = value.encode() if isinstance(value, str) else value
        parts += [len(data).to_bytes(4), data]
    return b"".join([*parts, _COPY_TRAILER])


def sqlite_values(column: np.ndarray) -> list[Any]:
    """Times are written as Django writes them."""
    values = _time_texts(column) if column.dtype.kind == "M" else column
    is_null = np.isnan(column)
    return list((np.where(is_null, np.array(None), values) if is_null.any() else values).tolist())


def _as_bytes(numbers: np.ndarray, binary_type: str) -> np.ndarray:
    """A row of bytes for each number."""
    return numbers.astype(binary_type).view(np.uint8).reshape(len(numbers), -1)


def _time_texts(times: np.ndarray) -> np.ndarray:
    texts = times.astype("datetime64[us]").astype("S26")
    letters = texts.view(np.uint8).reshape(len(texts), -1)
    letters[:, len("2018-09-24")] = ord(" ")
    letters[times == times.astype("datetime64[s]"), len("2018-09-24 14:27:30") :] = 0
    return letters.astype(np.uint32).view("U26").ravel()
