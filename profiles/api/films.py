"""A profile's grades and saved films."""

from datetime import datetime
from typing import Any, Literal

from django.core.exceptions import BadRequest
from django.db import transaction
from django.http import HttpRequest
from ninja import Query, Router
from ninja.errors import HttpError
from pydantic import BaseModel, Field

from profiles import services
from profiles.forms import NoteForm
from profiles.models import (
    FAVOURITE_STRENGTH,
    MARKS_BY_VERB,
    NOTE_LENGTH,
    USUAL_STRENGTH,
    Mark,
    Profile,
    ProfileGrade,
    SavedFilm,
)
from profiles.queries import profile_query
from profiles.saved_lists import BY_TASTE, SHOWS, SORTS, SavedList, needs_taste
from profiles.views.base import member, own_profile
from profiles.views.requests import read_request
from recex.catalog.api import BriefFilm, brief_films, film_or_404
from recex.endpoints import Input, Page, Paging, Token, validated
from recex.parsing import choice
from similarity.asking.requests import ask
from similarity.ranking.recommendations import reason_for
from similarity.signals.registry import aspects, installed
from similarity.space.store import NoSpace, current_space
from similarity.web.api.options import documented
from similarity.web.api.recommendations import NOT_BUILT

Verb = Literal["like", "dislike", "seen", "hide"]
REASONS = [aspect.name for aspect in aspects()]
# A list of saved films takes filters and requests. Its sliders are those of its profile, and its `n` is the page's.
SAVED_LIST_OPTIONS = documented(without=("n", "method", "table", "why", *installed()))

router = Router(tags=["grades and saved films"], auth=Token())


class NewGrade(Input):
    grade: Verb
    why: list[str] = Field([], json_schema_extra={"items": {"type": "string", "enum": [*REASONS]}})
    favourite: bool | None = Field(None, description="A favourite counts double. Left out, a like keeps its strength.")


class Grade(BaseModel):
    film: BriefFilm
    grade: Verb
    why: list[str]
    favourite: bool
    strength: float = Field(description="How much a like weighs: usually 1, and 2 for a favourite.")
    created_at: datetime


class GradeChoice(Paging):
    grade: Verb | None = None


class SaveChanges(Input):
    """What is left out stays."""

    note: str | None = Field(None, description=f"Up to {NOTE_LENGTH:,} characters.")
    watched: bool | None = None


class Save(BaseModel):
    profile_id: int
    film: BriefFilm
    reason: str = Field(description="Why it was recommended when it was saved.")
    note: str
    watched: bool
    created_at: datetime


class SaveChoice(Paging):
    sort: str = Field(
        "",
        description="By default `saved`, or `taste` if there is a request.",
        json_schema_extra={"enum": ["", *SORTS]},
    )
    show: str = Field("all", json_schema_extra={"enum": [*SHOWS]})

    def saves(self, request: HttpRequest, profiles: list[Profile]) -> dict[str, Any]:
        query = read_request(request.GET)
        if words := request.GET.get("ask", "").strip():
            try:
                query = ask(current_space(), words, query).query
            except NoSpace:
                raise HttpError(503, NOT_BUILT) from None
        order, _ = choice({"sort": self.sort or (BY_TASTE if needs_taste(query) else "")}, "sort", SORTS)
        condition, _ = choice(vars(self), "show", SHOWS)
        return self.of(SavedList(member(request), profiles, query, order, condition).rows, _with_films)


@router.get("/profiles/{int:profile_id}/grades", response=Page[Grade])
def list_grades(request: HttpRequest, profile_id: int, asked: Query[GradeChoice]) -> dict[str, Any]:
    """Newest first."""
    grades = own_profile(request, profile_id).grades.order_by("-pk")
    return asked.of(grades.filter(value=MARKS_BY_VERB[asked.grade]) if asked.grade else grades, _grades)


@router.put("/profiles/{int:profile_id}/grades/{film_id}", response=Grade)
@transaction.atomic
def set_grade(request: HttpRequest, profile_id: int, film_id: str, body: NewGrade) -> dict[str, Any]:
    """`hide` only keeps the film off this profile's lists. `why` names what a liked film is liked for."""
    profile, film = own_profile(request, profile_id, lock=True), film_or_404(film_id)
    if not set(body.why) <= set(REASONS if body.grade == "like" else ()):
        raise BadRequest(f"why is for a liked film, and takes: {', '.join(REASONS)}.")
    if body.favourite and body.grade != "like":
        raise BadRequest("Only a liked film can be a favourite.")
    strength = {True: FAVOURITE_STRENGTH, False: USUAL_STRENGTH, None: None}[body.favourite]
    services.mark_film(profile, film.pk, MARKS_BY_VERB[body.grade], dict.fromkeys(body.why), strength)
    return _grades([profile.grades.get(film=film)])[0]


@router.delete("/profiles/{int:profile_id}/grades/{film_id}", response={204: None})
def delete_grade(request: HttpRequest, profile_id: int, film_id: str) -> None:
    services.mark_film(own_profile(request, profile_id), film_or_404(film_id).pk, None)


@router.get("/saved", response=Page[Save], openapi_extra=SAVED_LIST_OPTIONS)
def list_all_saved_films(request: HttpRequest, asked: Query[SaveChoice]) -> dict[str, Any]:
    """Those of all the member's profiles."""
    return asked.saves(request, list(member(request).profiles.all()))


@router.get("/profiles/{int:profile_id}/saved", response=Page[Save], openapi_extra=SAVED_LIST_OPTIONS)
def list_saved_films(request: HttpRequest, profile_id: int, asked: Query[SaveChoice]) -> dict[str, Any]:
    return asked.saves(request, [own_profile(request, profile_id)])


@router.put("/profiles/{int:profile_id}/saved/{film_id}", response=Save)
def save_film(request: HttpRequest, profile_id: int, film_id: str, body: SaveChanges | None = None) -> dict[str, Any]:
    """Save it, or change its note or whether it has been watched."""
    profile, film = own_profile(request, profile_id), film_or_404(film_id)
    changes = body.model_dump(exclude_none=True) if body else {}
    if "note" in changes:
        changes |= validated(NoteForm(changes))
    reason, row = reason_for(profile_query(profile), film.pk), profile.saved.filter(film=film)
    with transaction.atomic():
        services.save_film(own_profile(request, profile_id, lock=True), film.pk, reason)
        row.update(**changes)
        return _with_films([row.get()])[0]


@router.delete("/profiles/{int:profile_id}/saved/{film_id}", response={204: None})
def unsave_film(request: HttpRequest, profile_id: int, film_id: str) -> None:
    own_profile(request, profile_id).saved.filter(film=film_or_404(film_id)).delete()


def _with_films(rows: list[ProfileGrade] | list[SavedFilm]) -> list[dict[str, Any]]:
    films = brief_films([row.film_id for row in rows])
    return [vars(row) | {"film": films[row.film_id]} for row in rows if row.film_id in films]


def _grades(rows: list[ProfileGrade]) -> list[dict[str, Any]]:
    grades = _with_films(rows)
    for grade in grades:
        grade["grade"] = Mark(grade["value"]).verb
        grade["why"] = grade["why"].split()
        grade["favourite"] = grade["strength"] >= FAVOURITE_STRENGTH
    return grades
