"""Keeping `Film.popularity`, which orders search results and the list of the best-known films."""

import numpy as np
from django.db import transaction
from django.db.models.functions import Coalesce

from recex.catalog.models import Film, Grade, GradeValue, Link
from recex.db import bulk
from recex.db.reading import consistent_read, number_pages, read_numbers

# What each mark of renown adds. The starter's links are chosen for likeness and not for fame, and no film has more than
# 20 of them, so they only reorder films of about the same renown.
RENOWN_POINTS = {1: 0, 2: 5, 3: 15, 4: 35, 5: 65}


def refresh_popularity() -> None:
    """Set each film's popularity to the sum of the links to it, its likes and the points for its renown."""
    with consistent_read():
        films, stored, renown = read_numbers(Film.objects.all(), "pk", "popularity", Coalesce("renown", 0))
        points = np.zeros(films.max(initial=0) + 1, np.int64)
        for rows, film in ((Link.objects.all(), "target_id"), (Grade.objects.filter(value=GradeValue.LIKE), "film_id")):
            for page in number_pages(rows, film):
                points += np.bincount(page[0], minlength=len(points))
    popularity = points[films]
    for mark, added in RENOWN_POINTS.items():
        popularity[renown == mark] += added
    is_stale = popularity != stored
    for batch in bulk.batches(zip(films[is_stale].tolist(), popularity[is_stale].tolist(), strict=True), 5000):
        with transaction.atomic():
            bulk.update(Film, {pk: {"popularity": value} for pk, value in batch})
