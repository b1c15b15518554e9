"""Who sees the columns that an import has kept.

Whoever may see a film sees its kept columns, except those that an admin has made private. Staff see those on the
film's page and in exports. They never reach the API or another site.
"""

from collections.abc import Collection
from functools import cache

from django.db import connection, transaction
from django.db.models import QuerySet

from recex.catalog.models import Detail, PrivateColumn


def public_details() -> QuerySet[Detail]:
    return Detail.objects.exclude(name__in=PrivateColumn.objects.values("name"))


def column_names(details: QuerySet[Detail]) -> list[str]:
    return sorted(details.values_list("name", flat=True).distinct(), key=str.casefold)


def public_columns_of(films: Collection[int]) -> dict[int, dict[str, str]]:
    """Each of these films' values, by the name of their column."""
    columns: dict[int, dict[str, str]] = {film: {} for film in films}
    if columns:
        keys = ", ".join(["%s"] * len(columns))
        with connection.cursor() as cursor:
            cursor.execute(f"{_public_details_statement()} AND film_id IN ({keys}) ORDER BY id", list(columns))
            for film, name, value in cursor.fetchall():
                columns[film][name] = value
    return columns


@cache
def _public_details_statement() -> str:
    """Every reply of the API runs this statement, and building it takes longer than running it."""
    return str(public_details().values_list("film_id", "name", "value").query)


@transaction.atomic
def set_private_columns(names: Collection[str]) -> None:
    PrivateColumn.objects.exclude(name__in=names).delete()
    PrivateColumn.objects.bulk_create([PrivateColumn(name=name) for name in names], ignore_conflicts=True)
