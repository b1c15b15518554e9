"""Pages of films by genre, decade, country and person."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import F, Max, Min, QuerySet
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render

from recex.catalog.cards import film_cards
from recex.catalog.models import Country, Credit, Film, Genre, Person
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
    films = Film.objects.all()
    genre, country, decade = (request.GET.get(name, "") for name in ("genre", "country", "decade"))
    if genre:
        films = films.filter(genres__name=genre)
    if country:
        films = films.filter(countries__name=country)
    if start := whole_number(request.GET, "decade", FIRST_YEAR, LAST_YEAR):
        decade = str(start := start // 10 * 10)
        films = films.filter(year__range=(start, start + 9))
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
    credits = Credit.objects.filter(person=found)
    roles = sorted(set(credits.values_list("role", flat=True)))
    if (role := request.GET.get("role")) in roles:
        credits = credits.filter(role=role)
    context = {"person": found, "roles": roles, "role": role, "similar": _similar_people(found, roles)}
    films = Film.objects.filter(pk__in=credits.values("film_id"))
    return render(request, "similarity/person.html", context | _page_of(films, request.GET))


def _page_of(films: QuerySet[Film], parameters: QueryDict) -> dict[str, Any]:
    order, sorts = choice(parameters, "sort", SORTS)
    page = Paginator(films.order_by(order, "pk").values_list("pk", flat=True), PAGE).get_page(parameters.get("page"))
    return {"page": page, "films": film_cards(list(page)), "sorts": sorts}


def _similar_people(someone: Person, roles: list[str]) -> list[tuple[str, list[Person]]]:
    """For each of their roles that a module covers: its name in the plural, and the most similar people in it."""
    try:
        modules = current_space().modules.values()
    except NoSpace:
        return []
    similar = {
        module.plural: [key for key, _ in module.similar(someone.pk, SIMILAR)]
        for module in modules
        if isinstance(module, PeopleModule) and module.role in roles
    }
    people = Person.objects.in_bulk([key for keys in similar.values() for key in keys])
    return [(plural, [people[key] for key in keys if key in people]) for plural, keys in similar.items() if keys]
