"""Films by filter, decade and person, for the pages and the API."""

from collections.abc import Mapping
from typing import Any

from django.db.models import F, Max, Min, QuerySet
from django.db.models.functions import Lower
from django.utils.datastructures import MultiValueDict

from recex.catalog.attributes.filters import Parameters
from recex.catalog.models import Credit, Film, Person
from recex.catalog.shelves.choices import site_limit
from recex.catalog.shelves.limit import public_credits, public_films
from recex.parsing import choice
from similarity.ranking.filters import Filters
from similarity.ranking.parameters import read_filters
from similarity.signals.people import PeopleSignal
from similarity.space.store import current_space
from similarity.web.listing import Keys, Listing, keys_in_order

Films = Listing | QuerySet[Film]

SIMILAR = 10
SORTS = {
    "popular": ("Best known", F("popularity").desc()),
    "newest": ("Newest", F("year").desc(nulls_last=True)),
    "oldest": ("Oldest", F("year").asc(nulls_last=True)),
    "title": ("Title", Lower("title").asc()),
}


def browsing_filters(parameters: Parameters) -> Filters:
    """The usual filters. When browsing, `genre` is another name for `with_genre`."""
    merged = MultiValueDict(dict(parameters.lists()))
    merged.setlist("with_genre", [*parameters.getlist("genre"), *parameters.getlist("with_genre")])
    return read_filters(merged)


def films_passing(filters: Filters, decade: int | None) -> Listing:
    """Any year stands for its decade."""
    if not decade:
        return Listing(filters, Filters())
    start = decade // 10 * 10
    return Listing(filters, Filters(year_from=start, year_to=start + 9))


def decades() -> list[int]:
    """The first year of each decade from the newest film's to the oldest film's."""
    # As two queries, each is a single look at the index.
    first, last = (public_films().aggregate(year=extreme("year"))["year"] for extreme in (Min, Max))
    return list(range(last // 10 * 10, first - 10, -10)) if first else []


def films_of(someone: Person, role: str | None, filters: Filters) -> QuerySet[Film]:
    credits = Credit.objects.filter(person=someone)
    return Film.objects.filter(
        filters.condition(), pk__in=(credits.filter(role=role) if role else credits).values("film_id")
    )


def sorted_keys(films: Films, parameters: Mapping[str, Any]) -> tuple[Keys | QuerySet[Film, int], list[Any]]:
    """In the order that the parameter `sort` names, with the options for it."""
    order, sorts = choice(parameters, "sort", SORTS)
    return films.keys(order) if isinstance(films, Listing) else keys_in_order(films, order), sorts


def similar_people(
    someone: Person, roles: list[str], count: int
) -> list[tuple[PeopleSignal, list[tuple[Person, float]]]]:
    """For each of their roles that a signal covers, the most similar people in it. Raises `NoSpace`."""
    similar = [
        (signal, _most_similar(signal, someone, count))
        for signal in current_space().signals.values()
        if isinstance(signal, PeopleSignal) and signal.role in roles
    ]
    people = Person.objects.in_bulk([key for _, found in similar for key, _ in found])
    return [
        (signal, [(people[key], likeness) for key, likeness in found if key in people])
        for signal, found in similar
        if found
    ]


def _most_similar(signal: PeopleSignal, someone: Person, count: int) -> list[tuple[int, float]]:
    """Under the site's limit, only people who have this role in a film within it count."""
    if not site_limit():
        return signal.similar(someone.pk, count)
    allowed = set(public_credits().filter(role=signal.role).values_list("person", flat=True))
    return [(key, likeness) for key, likeness in signal.similar(someone.pk, len(signal.keys)) if key in allowed][:count]
