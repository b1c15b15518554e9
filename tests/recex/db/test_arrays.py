from datetime import UTC, datetime

import numpy as np
import pytest

from recex.catalog.models import Film, Grade, Reader
from recex.db import bulk
from recex.db.arrays import Microseconds
from recex.imports.formats.grades import microseconds

TIMES = [
    datetime(2018, 9, 24, 14, 27, 30, tzinfo=UTC),
    datetime(2018, 9, 24, 14, 27, 30, 999_900, tzinfo=UTC),
    datetime(1965, 1, 1, 0, 0, 0, 1, tzinfo=UTC),
    datetime(201, 1, 1, tzinfo=UTC),
    None,
]


@pytest.mark.django_db
def test_arrays_are_stored_as_django_would_store_them():
    film = Film.objects.create(public_id="fargo", title="Fargo")
    readers = Reader.objects.bulk_create(Reader(name=str(number)) for number in range(450))
    rows = [(one.pk, film.pk, at % 3 - 1, at / 7 if at % 4 else None, TIMES[at % 5]) for at, one in enumerate(readers)]
    names = ("reader_id", "film_id", "value", "rating", "time")
    *keys, ratings, times = zip(*rows, strict=True)
    stamps = np.array(list(map(microseconds, times))).astype("datetime64[us]")
    bulk.prepare_insert(Grade, names, [*map(np.array, keys), np.array(ratings, float), stamps])()
    assert list(Grade.objects.order_by("pk").values_list(*names)) == rows
    for time in TIMES[:-1]:
        read = Grade.objects.filter(time=time).values_list(Microseconds("time"), flat=True)
        assert list(read) == [microseconds(time)] * 90
