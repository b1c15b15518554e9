"""Ranked films. Their parameters are read by the code that reads /explore's, and described in `options`."""

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from ninja import Router
from ninja.errors import HttpError
from pydantic import BaseModel, Field
from pydantic_core import to_json

from recex.catalog.api import BriefFilm, keys_by_any_id, no_film
from recex.endpoints import Results, quick_results
from similarity.asking.combining import in_taste_of
from similarity.asking.replies import answer_as_json
from similarity.ranking.parameters import Parameters, check_length, read_count, read_moods, read_query, read_wishes
from similarity.ranking.query import Query
from similarity.ranking.recommendations import recommend as recommend_films
from similarity.results import results_as_json
from similarity.space.store import NoSpace, current_space
from similarity.web.api.options import documented

NOT_BUILT = "The similarity space has not been built yet."

router = Router(tags=["recommendations"])


class Recommendation(BriefFilm):
    score: float
    parts: dict[str, float] = Field(description="By weight. They add up to the score.")
    reason: str
    fits_in_part: bool = Field(description="True if it lacks something that was asked for. Such films come last.")


class Understood(BaseModel):
    """One thing that a request was taken to mean."""

    label: str
    parameter: str = Field(description="Giving this parameter these values asks for the same thing.")
    values: list[str]
    is_limit: bool = Field(description="A limit cuts the list. Anything else only tilts it.")


class Loosening(Understood):
    films: int = Field(description="How many films would fit without this limit.")
    together_with: list[Understood] = Field([], description="The limits that must go too, if no single one is enough.")


class Recommendations(Results[Recommendation]):
    understood: list[Understood] = Field([], description="Only with `ask`.")
    notes: list[str] = Field([], description="Only with `ask`: what it asked for that the catalogue lacks.")
    could_drop: list[Loosening] = Field([], description="Only with `ask`, when no film fits.")


def ranked(query: Query, parameters: Parameters, *, is_profile: bool = False) -> HttpResponse:
    """With `is_profile`, the query is the taste in which the parameters' request and wishes are answered."""
    count, request = read_count(parameters), parameters.get("ask", "")
    check_length(request)
    profile = query if is_profile else None
    own = Query(moods=read_moods(parameters), wishes=read_wishes(parameters), method=query.method, table=query.table)
    own = own if is_profile else query
    if not request.strip() and query.is_blank and own.is_blank:
        return quick_results([])
    try:
        if request.strip():
            reply = answer_as_json(current_space(), request, own, profile, count)
            return HttpResponse(to_json(reply), content_type="application/json; charset=utf-8")
        if profile and not own.is_blank:
            query = in_taste_of(current_space(), profile, own)
        return quick_results(results_as_json(recommend_films(query, count)))
    except NoSpace:
        raise HttpError(503, NOT_BUILT) from None


@router.get("/recommendations", response=Recommendations, openapi_extra=documented())
def recommend(request: HttpRequest) -> HttpResponse:
    """Films for somebody who likes the given ones, or for a request in words. The parameters are those of /explore."""
    return _answer(request.GET)


@router.get("/films/{film_id}/similar", response=Recommendations, openapi_extra=documented(without=["like"]))
def similar_films(request: HttpRequest, film_id: str) -> HttpResponse:
    """More like this film."""
    parameters = request.GET.copy()
    parameters.setlist("like", [film_id])
    return _answer(parameters)


def _answer(parameters: Parameters) -> HttpResponse:
    query, unknown = read_query(parameters, keys_by_any_id)
    if unknown:
        raise no_film(unknown[0])
    if query.is_blank and not parameters.get("ask", "").strip():
        raise BadRequest("Name at least one film, as like=ID, or give a request as ask=WORDS, a mood or a filter.")
    return ranked(query, parameters)
