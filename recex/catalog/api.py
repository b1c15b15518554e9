"""Films and people as the catalogue knows them."""

import re
from collections.abc import Collection, Sequence
from typing import Annotated, Any

from django.http import Http404, HttpRequest, HttpResponse
from ninja import Query, Router
from pydantic import BaseModel, Field

from recex.catalog.attributes import ATTRIBUTES, FILTERS
from recex.catalog.attributes.filters import NameFilter
from recex.catalog.attributes.kinds import Label, NameList
from recex.catalog.attributes.schemas import with_attributes
from recex.catalog.cards import Card, film_cards
from recex.catalog.kept_columns import public_columns_of
from recex.catalog.models import Film, Person, Role
from recex.catalog.provenance import model_written
from recex.catalog.queries import film_keys, people_by_role, people_named, roles_of
from recex.catalog.search import MAX_QUERY_LENGTH
from recex.catalog.shelves.limit import public_names, public_people
from recex.catalog.shelves.search import search_public_films
from recex.endpoints import Page, Paging, Results, quick_results

OUTSIDE_ID = re.compile(r"(imdb):(tt[0-9]{7,10})|(tmdb):([0-9]{1,10})")

router = Router(tags=["films"])

KeptColumns = Annotated[dict[str, str], Field(description="The kept columns by name, without the private ones.")]


class BriefFilm(BaseModel):
    id: str
    title: str
    year: int | None
    directors: list[str]
    poster_url: str
    details: KeptColumns


class BriefPerson(BaseModel):
    id: str
    name: str


class FullPerson(BriefPerson):
    roles: list[Role]


@with_attributes
class FullFilm(BaseModel):
    id: str
    title: str
    year: int | None
    other_titles: list[str]
    plot: str
    poster_url: str
    imdb_id: str | None
    tmdb_id: int | None
    directors: list[BriefPerson]
    actors: list[BriefPerson]
    writers: list[BriefPerson]
    details: KeptColumns
    model_written: list[str] = Field(description="The fields whose values a model wrote, for the starter catalogue.")


class Search(BaseModel):
    q: Annotated[str, Field(max_length=MAX_QUERY_LENGTH, description="A title or part of one, typos and all.")]
    n: Annotated[int, Field(ge=1, le=100)] = 20


class NameSearch(Paging):
    q: Annotated[str, Field(max_length=MAX_QUERY_LENGTH, description="Part of a name.")] = ""


def keys_by_any_id(ids: Collection[str]) -> dict[str, int]:
    """`film_keys`, which here knows `imdb:tt0116282` and `tmdb:275` too."""
    keys = film_keys(ids)
    outside: dict[str, dict[str, str]] = {}
    for one in ids:
        if one not in keys and (match := OUTSIDE_ID.fullmatch(one)):
            site, value = filter(None, match.groups())
            outside.setdefault(f"{site}_id", {})[value] = one
    for field, named in outside.items():
        found = Film.objects.filter(**{f"{field}__in": list(named)}).values_list(field, "pk")
        keys.update((named[str(value)], pk) for value, pk in found if str(value) in named)
    return keys


def no_film(film_id: str) -> Http404:
    return Http404(f'No film has the id "{film_id}".')


def film_or_404(film_id: str) -> Film:
    if film := Film.objects.filter(pk__in=keys_by_any_id([film_id]).values()).first():
        return film
    raise no_film(film_id)


def person_or_404(person_id: str) -> Person:
    if person := Person.objects.filter(public_id=person_id).first():
        return person
    raise Http404(f'No person has the id "{person_id}".')


def brief_films(pks: Sequence[int]) -> dict[int, dict[str, Any]]:
    """By key, in the order given."""
    return briefs_of_cards(film_cards(pks))


def briefs_of_cards(cards: Sequence[Card]) -> dict[int, dict[str, Any]]:
    """The fields of `BriefFilm` by key, in the order given."""
    details = public_columns_of([card.pk for card in cards])
    return {
        card.pk: {
            "id": card.id,
            "title": card.title,
            "year": card.year,
            "directors": card.directors,
            "poster_url": card.poster_url,
            "details": details[card.pk],
        }
        for card in cards
    }


def brief_people(people: Sequence[Person]) -> list[dict[str, str]]:
    return [{"id": person.public_id, "name": person.name} for person in people]


@router.get("/films", response=Results[BriefFilm])
def search(request: HttpRequest, asked: Query[Search]) -> HttpResponse:
    """Films by title, best fit first."""
    return quick_results(list(brief_films(search_public_films(asked.q, asked.n)).values()))


@router.get("/films/{film_id}", response=FullFilm)
def get_film(request: HttpRequest, film_id: str) -> dict[str, Any]:
    """By its id, an earlier id, `imdb:tt0116282` or `tmdb:275`."""
    film = film_or_404(film_id)
    return {
        **vars(film),
        "id": film.public_id,
        "other_titles": film.other_titles.splitlines(),
        "details": public_columns_of([film.pk])[film.pk],
        "model_written": model_written(film),
        **{attribute.name: attribute.value_of(film) for attribute in ATTRIBUTES},
        **{role: brief_people(people) for role, people in people_by_role(film).items()},
    }


def _add_list_of_names(attribute: Label | NameList) -> None:
    """Add an endpoint such as `/genres` or `/languages`."""
    plural = attribute.name if attribute.name.endswith("s") else f"{attribute.name}s"

    @router.get(
        f"/{plural}",
        response=Page[str],
        url_name=f"list_{plural}",
        operation_id=f"list_{plural}",
        summary=f"List {plural}",
    )
    def list_names(request: HttpRequest, asked: Query[NameSearch]) -> dict[str, Any]:
        """The names that filters take."""
        return asked.of(public_names(attribute, containing=asked.q))


for filtered in dict.fromkeys(one.attribute for one in FILTERS if isinstance(one, NameFilter)):
    _add_list_of_names(filtered)


@router.get("/people", response=Page[BriefPerson], tags=["people"])
def list_people(request: HttpRequest, asked: Query[NameSearch]) -> dict[str, Any]:
    """In the order of their names."""
    return asked.of(people_named(public_people().order_by("name", "pk"), asked.q), brief_people)


@router.get("/people/{person_id}", response=FullPerson, tags=["people"])
def get_person(request: HttpRequest, person_id: str) -> dict[str, Any]:
    person = person_or_404(person_id)
    return {"id": person.public_id, "name": person.name, "roles": roles_of(person)}
