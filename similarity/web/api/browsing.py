"""Films by filter, decade and person, and similar people."""

from typing import Annotated, Any

from django.http import HttpRequest
from ninja import Query, Router
from ninja.errors import HttpError
from pydantic import Field

from recex.catalog.api import BriefFilm, BriefPerson, brief_films, person_or_404
from recex.catalog.models import Role
from recex.catalog.queries import roles_of
from recex.catalog.validators import FIRST_YEAR, LAST_YEAR
from recex.endpoints import Page, Paging, Results
from similarity.ranking.parameters import read_filters
from similarity.space.store import NoSpace
from similarity.web import browsing
from similarity.web.api.options import documented_filters
from similarity.web.api.recommendations import NOT_BUILT

router = Router(tags=["people"])


class Sorting(Paging):
    sort: str = Field("popular", json_schema_extra={"enum": [*browsing.SORTS]})

    def films(self, films: browsing.Films) -> dict[str, Any]:
        keys, _ = browsing.sorted_keys(films, {"sort": self.sort})
        return self.of(keys, lambda page: brief_films(page).values())


class Browsing(Sorting):
    genre: str = Field("", description="Another name for `with_genre`.")
    decade: Annotated[int, Field(ge=FIRST_YEAR, le=LAST_YEAR)] | None = None


class Work(Sorting):
    role: Role | None = None


class SimilarPerson(BriefPerson):
    role: Role
    similarity: float = Field(description="From 0 to 1.")


@router.get("/browse", response=Page[BriefFilm], tags=["films"], openapi_extra=documented_filters())
def browse(request: HttpRequest, asked: Query[Browsing]) -> dict[str, Any]:
    """The whole catalogue, or the films that pass some filters."""
    return asked.films(browsing.films_passing(browsing.browsing_filters(request.GET), asked.decade))


@router.get("/people/{person_id}/films", response=Page[BriefFilm], openapi_extra=documented_filters())
def films_of_person(request: HttpRequest, person_id: str, asked: Query[Work]) -> dict[str, Any]:
    """All of a person's films, or those that pass some filters."""
    return asked.films(browsing.films_of(person_or_404(person_id), asked.role, read_filters(request.GET)))


@router.get("/people/{person_id}/similar", response=Results[SimilarPerson])
def similar_people(
    request: HttpRequest, person_id: str, n: Annotated[int, Field(ge=1, le=100)] = browsing.SIMILAR
) -> dict[str, Any]:
    """For each of this person's roles, the `n` most similar people in it."""
    person = person_or_404(person_id)
    try:
        similar = browsing.similar_people(person, roles_of(person), n)
    except NoSpace:
        raise HttpError(503, NOT_BUILT) from None
    return {
        "results": [
            {"id": other.public_id, "name": other.name, "role": signal.role, "similarity": similarity}
            for signal, people in similar
            for other, similarity in people
        ]
    }
