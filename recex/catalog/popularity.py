"""Keeping `Film.popularity`, which orders search results."""

from collections import Counter

from django.db import transaction
from django.db.models import Count

from recex.catalog.models import Film, Grade, GradeValue, Link
from recex.db import bulk
from recex.db.reading import raw_rows


def refresh_popularity() -> None:
    votes = Counter(dict(raw_rows(Link.objects.values_list("target_id").annotate(Count("pk")))))
    votes.update(
        dict(raw_rows(Grade.objects.filter(value=GradeValue.LIKE).values_list("film_id").annotate(Count("pk"))))
    )
    stale = [pk for pk, popularity in raw_rows(Film.objects.values_list("pk", "popularity")) if popularity != votes[pk]]
    for pks in bulk.batches(stale, 5000):
        with transaction.atomic():
            bulk.update(Film, {pk: {"popularity": votes[pk]} for pk in pks})
