"""Pages of films by genre, decade, country and person."""

from collections.abc import Mapping
from typing import Any

from django.core.paginator import Paginator
from django.db.models import F, Max, Min, QuerySet
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render

from recex.catalog.cards import film_cards
from recex.catalog.models import Country, Credit, Film, Genre, Person
from recex.catalog.queries import roles_of
from recex.catalog.validators import FIRST_YEAR, LAST_YEAR
from recex.parsing import choice, whole_number
from similarity.people import PeopleModule
from similarity.store import NoSpace, current_space

PAGE = 36
SIMILAR = 10
SORTS = {
    "popular": ("Best known", F("popularity").desc()),
    "newest": ("Newest", F("year").desc(nulls_last=True)),
    "oldest": ("Oldest", F("year").asc(nulls_last=True)),
    "title": ("Title", Lower("title").asc()),
}


def browse(request: HttpRequest) -> HttpResponse:
    genre, country = (request.GET.get(name, "") for name in ("genre", "country"))
    year = whole_number(request.GET, "decade", FIRST_YEAR, LAST_YEAR)
    films, decade = films_from(genre, country, year), str(year // 10 * 10) if year else ""
    # Apart, each is one look at the index.
    first, last = (Film.objects.aggregate(year=extreme("year"))["year"] for extreme in (Min, Max))
    decades = [str(start) for start in range(last // 10 * 10, first - 10, -10)] if first else []
    choices = [
        ("genre", "Genre", genre, [(name, name) for name in Genre.objects.values_list("name", flat=True)]),
        ("decade", "Decade", decade, [(start, f"{start}s") for start in decades]),
        ("country", "Country", country, [(name, name) for name in Country.objects.values_list("name", flat=True)]),
    ]
    context = {"choices": choices, "genre": genre, "country": country, "decade": decade}
    return render(request, "similarity/browse.html", context | _page_of(films, request.GET))


def person(request: HttpRequest, public_id: str) -> HttpResponse:
    found = get_object_or_404(Person, public_id=public_id)
    roles, role = roles_of(found), request.GET.get("role")
    try:
        similar = similar_people(found, roles, SIMILAR)
    except NoSpace:
        similar = []
    groups = [(module.plural, [other for other, _ in people]) for module, people in similar]
    context = {"person": found, "roles": roles, "role": role, "similar": groups}
    films = films_of(found, role if role in roles else None)
    return render(request, "similarity/person.html", context | _page_of(films, request.GET))


def _page_of(films: QuerySet[Film], parameters: QueryDict) -> dict[str, Any]:
    keys, sorts = sorted_keys(films, parameters)
    page = Paginator(keys, PAGE).get_page(parameters.get("page"))
    return {"page": page, "films": film_cards(list(page)), "sorts": sorts}


def films_from(genre: str, country: str, decade: int | None) -> QuerySet[Film]:
    """Any year stands for its decade."""
    films = Film.objects.all()
    if genre:
        films = films.filter(genres__name=genre)
    if country:
        films = films.filter(countries__name=country)
    if decade:
        films = films.filter(year__range=(decade // 10 * 10, decade // 10 * 10 + 9))
    return films


def films_of(someone: Person, role: str | None) -> QuerySet[Film]:
    credits = Credit.objects.filter(person=someone)
    return Film.objects.filter(pk__in=(credits.filter(role=role) if role else credits).values("film_id"))


def sorted_keys(films: QuerySet[Film], parameters: Mapping[str, Any]) -> tuple[QuerySet[Film, int], list[Any]]:
    """In the order that the parameter `sort` names, with the options for it."""
    order, sorts = choice(parameters, "sort", SORTS)
    return films.order_by(order, "pk").values_list("pk", flat=True), sorts


def similar_people(
    someone: Person, roles: list[str], count: int
) -> list[tuple[PeopleModule, list[tuple[Person, float]]]]:
    """For each of their roles that a module covers, the most similar people in it. Raises `NoSpace`."""
    similar = [
        (module, module.similar(someone.pk, count))
        for module in current_space().modules.values()
        if isinstance(module, PeopleModule) and module.role in roles
    ]
    people = Person.objects.in_bulk([key for _, found in similar for key, _ in found])
    return [
        (module, [(people[key], likeness) for key, likeness in found if key in people])
        for module, found in similar
        if found
    ]
