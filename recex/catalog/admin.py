"""Django's admin for the catalogue. Every list and picker is bounded, so it stays quick at any size."""

from django.contrib import admin
from django.db.models import Case, Q, QuerySet, When
from django.forms import BaseInlineFormSet, ModelForm
from django.http import HttpRequest

from recex.catalog import editing
from recex.catalog.models import Alias, Country, Credit, Film, Genre, Grade, Import, Link, Person, Reader
from recex.catalog.search import search_films
from recex.catalog.text import made_id
from recex.db.admin import CountedDeletion, ReadOnlyAdmin

SEARCH_LIMIT = 200


class CatalogueAdmin(CountedDeletion):
    list_per_page = 50
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    ordering = ["-pk"]
    # The fields that hold a film. The search box finds the film first, as the site's search does.
    film_fields: list[str] = []

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> tuple[QuerySet, bool]:
        if not self.film_fields or not search_term:
            return super().get_search_results(request, queryset, search_term)
        films = search_films(search_term, SEARCH_LIMIT)
        return queryset.filter(Q(*((f"{name}__in", films) for name in self.film_fields), _connector=Q.OR)), False


class CreditInline(admin.TabularInline):
    model = Credit
    fields = ["role", "person", "billing"]
    autocomplete_fields = ["person"]
    ordering = ["role", "billing"]
    extra = 1

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return super().get_queryset(request).select_related("person")


class LinkInline(admin.TabularInline):
    model = Link
    fk_name = "source"
    autocomplete_fields = ["target"]
    ordering = ["pk"]
    extra = 1

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return super().get_queryset(request).select_related("source", "target")


class AliasInline(admin.TabularInline):
    model = Alias
    classes = ["collapse"]
    extra = 0


@admin.register(Film)
class FilmAdmin(CatalogueAdmin):
    list_display = ["title", "year", "public_id", "imdb_id", "starter"]
    list_filter = ["starter", "genres"]
    search_fields = ["title"]
    search_help_text = f"A title, id or IMDb id. The best {SEARCH_LIMIT} matches are listed."
    autocomplete_fields = ["genres", "countries"]
    inlines = [CreditInline, LinkInline, AliasInline]
    fieldsets = [
        (None, {"fields": ["title", "year", "other_titles", "plot", "runtime", "genres", "countries", "poster_url"]}),
        ("Ids", {"fields": ["public_id", "imdb_id", "tmdb_id", "movielens_id"]}),
    ]

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> tuple[QuerySet, bool]:
        if not search_term:
            return queryset, False
        films = search_films(search_term, SEARCH_LIMIT)
        queryset = queryset.filter(pk__in=films)
        if films and "o" not in request.GET:
            queryset = queryset.order_by(Case(*(When(pk=pk, then=place) for place, pk in enumerate(films))))
        return queryset, False

    def save_model(self, request: HttpRequest, obj: Film, form: ModelForm, change: bool) -> None:
        editing.save_film(obj)

    def save_formset(self, request: HttpRequest, form: ModelForm, formset: BaseInlineFormSet, change: bool) -> None:
        for row in formset.forms:
            if isinstance(row.instance, Link) and row.has_changed():
                row.instance.starter = False
        formset.save()


@admin.register(Person)
class PersonAdmin(CatalogueAdmin):
    list_display = ["name", "public_id"]
    fields = ["name", "public_id"]
    search_fields = ["name"]
    ordering = ["name", "pk"]

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> tuple[QuerySet, bool]:
        if not search_term:
            return queryset, False
        # Most ids are the folded name, which finds "Almodóvar" from "almodovar".
        return queryset.filter(Q(name__icontains=search_term) | Q(public_id__contains=made_id(search_term))), False

    def save_model(self, request: HttpRequest, obj: Person, form: ModelForm, change: bool) -> None:
        editing.save_person(obj)


@admin.register(Credit)
class CreditAdmin(CatalogueAdmin):
    list_display = ["person", "role", "film", "billing"]
    list_select_related = ["person", "film"]
    list_filter = ["role"]
    autocomplete_fields = ["film", "person"]
    search_fields = film_fields = ["film"]

    def save_model(self, request: HttpRequest, obj: Credit, form: ModelForm, change: bool) -> None:
        obj.save()
        editing.touch_films([obj.film_id])

    def delete_model(self, request: HttpRequest, obj: Credit) -> None:
        self.delete_queryset(request, Credit.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet) -> None:
        editing.touch_films(queryset.values("film_id"))
        queryset.delete()


@admin.register(Link)
class LinkAdmin(CatalogueAdmin):
    list_display = ["source", "target", "kind", "weight", "starter"]
    list_select_related = ["source", "target"]
    list_filter = ["kind", "starter"]
    autocomplete_fields = ["source", "target"]
    search_fields = film_fields = ["source", "target"]
    actions = ["make_close", "make_creative"]

    def save_model(self, request: HttpRequest, obj: Link, form: ModelForm, change: bool) -> None:
        obj.starter = False
        obj.save()

    @admin.action(description="Make the selected links close", permissions=["change"])
    def make_close(self, request: HttpRequest, links: QuerySet[Link]) -> None:
        self._retype(request, links, Link.Kind.CLOSE)

    @admin.action(description="Make the selected links creative", permissions=["change"])
    def make_creative(self, request: HttpRequest, links: QuerySet[Link]) -> None:
        self._retype(request, links, Link.Kind.CREATIVE)

    def _retype(self, request: HttpRequest, links: QuerySet[Link], kind: str) -> None:
        count = links.update(kind=kind, weight=None, starter=False)
        self.message_user(request, f"Links now {kind}: {count:,}.")


@admin.register(Grade)
class GradeAdmin(CatalogueAdmin):
    list_display = ["reader", "film", "value", "rating", "time"]
    list_select_related = ["reader", "film"]
    list_filter = ["value"]
    autocomplete_fields = ["reader", "film"]
    search_fields = film_fields = ["film"]


@admin.register(Genre, Country, Reader)
class NamedAdmin(CatalogueAdmin):
    search_fields = ["name"]
    ordering = ["name"]


@admin.register(Import)
class ImportAdmin(ReadOnlyAdmin):
    list_display = ["name", "state", "started_at"]
