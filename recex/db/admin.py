"""Admin behaviour that several apps share."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.db.models import CASCADE, Model, QuerySet
from django.http import HttpRequest

NAMES_SHOWN = 100


class ReadOnlyAdmin(admin.ModelAdmin):
    """For records that only the program writes."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


class CountedDeletion(admin.ModelAdmin):
    """Confirm a deletion with counts of what goes with it.

    Django's page names every dependent row, which is slow for a much-graded film and shows members' private lists.
    """

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[Any], dict[str, int], set[str], list[str]]:
        rows = objs if isinstance(objs, QuerySet) else self.model.objects.filter(pk__in=[obj.pk for obj in objs])
        counts: Counter[str] = Counter()
        for model, count in _cascade(rows):
            counts[str(model._meta.verbose_name_plural)] += count
        return [str(row) for row in rows[:NAMES_SHOWN]], dict(counts), set(), []


def _cascade(rows: QuerySet) -> Iterable[tuple[type[Model], int]]:
    if count := rows.count():
        yield rows.model, count
        for relation in rows.model._meta.related_objects:
            if relation.on_delete is CASCADE:
                dependents = relation.related_model._base_manager
                yield from _cascade(dependents.filter(**{f"{relation.field.name}__in": rows.values("pk")}))
