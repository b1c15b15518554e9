"""A member's profiles and their recommendations."""

from dataclasses import replace
from datetime import datetime
from typing import Annotated, Any

from django.core.exceptions import BadRequest
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.utils.datastructures import MultiValueDict
from ninja import Query, Router, Status
from ninja.errors import HttpError
from pydantic import BaseModel, Field

from profiles import services
from profiles.forms import SettingsForm
from profiles.models import NAME_LENGTH, OLDEST_AGE_LIMIT, Profile
from profiles.queries import profile_query
from profiles.views.base import member, own_profile
from recex.catalog.attributes import FILTERS
from recex.catalog.attributes.schemas import with_filter_parameters
from recex.endpoints import Input, Page, Paging, Token, validated
from similarity.ranking import query as queries
from similarity.ranking.parameters import (
    FILM_LISTS,
    read_filters,
    read_query,
    read_weights,
)
from similarity.signals.registry import installed
from similarity.web.api.options import documented
from similarity.web.api.recommendations import Recommendations, ranked

Name = Annotated[str, Field(min_length=1, max_length=NAME_LENGTH)]
Weights = Annotated[
    dict[str, Annotated[float, Field(ge=0, le=queries.MAX_WEIGHT)]],
    Field(description="The sliders that are not at their default.", examples=[{"links": 8}]),
]
AgeLimit = Annotated[
    int | None,
    Field(ge=0, le=OLDEST_AGE_LIMIT, description="A child's age, which every list for it must suit. null is no limit."),
]
# A profile brings its own.
FILM_OPTIONS = (*FILM_LISTS, "why")

router = Router(tags=["profiles"], auth=Token())


@with_filter_parameters
class Filters(Input):
    """As the parameters of /recommendations."""


class ProfileChanges(Input):
    """What is left out stays. `weights` and `filters` are each replaced whole."""

    name: Name | None = None
    rewatches: bool | None = None
    age_limit: AgeLimit = None
    weights: Weights | None = None
    filters: Filters | None = Field(None, examples=[{"year_from": 1990}])


class NewProfile(ProfileChanges):
    name: Name


class FullProfile(BaseModel):
    id: int
    name: str
    rewatches: bool
    age_limit: AgeLimit
    weights: Weights
    filters: Filters
    created_at: datetime


@router.get("/profiles", response=Page[FullProfile])
def list_profiles(request: HttpRequest, paging: Query[Paging]) -> dict[str, Any]:
    return paging.of(member(request).profiles.order_by("name"), lambda profiles: map(_shown, profiles))


@router.post("/profiles", response={201: FullProfile})
def create_profile(request: HttpRequest, body: NewProfile) -> Status:
    return Status(201, _change(Profile(owner=member(request)), body))


@router.get("/profiles/{int:profile_id}", response=FullProfile)
def get_profile(request: HttpRequest, profile_id: int) -> dict[str, Any]:
    return _shown(own_profile(request, profile_id))


@router.patch("/profiles/{int:profile_id}", response=FullProfile)
def change_profile(request: HttpRequest, profile_id: int, body: ProfileChanges) -> dict[str, Any]:
    with transaction.atomic():
        return _change(own_profile(request, profile_id, lock=True), body)


@router.delete("/profiles/{int:profile_id}", response={204: None})
def delete_profile(request: HttpRequest, profile_id: int) -> None:
    """With its grades and saved films."""
    own_profile(request, profile_id).delete()


@router.get(
    "/profiles/{int:profile_id}/recommendations",
    response=Recommendations,
    openapi_extra=documented(without=FILM_OPTIONS),
)
def recommend_for_profile(request: HttpRequest, profile_id: int) -> HttpResponse:
    """What the profile's page shows. A weight, filter or request given here counts for this reply alone."""
    stored = profile_query(own_profile(request, profile_id))
    if any(name in request.GET for name in FILM_OPTIONS):
        raise BadRequest(f"A profile's films are its grades, so it takes none of: {', '.join(FILM_OPTIONS)}.")
    if request.GET.keys() - {"n"}:
        parameters = _as_parameters(dict(stored.weights))
        for name, values in request.GET.lists():
            parameters.setlist(name, values)
        asked, _ = read_query(parameters)
        filters = stored.filters.overridden_by(request.GET)
        stored = replace(stored, weights=asked.weights, filters=filters, method=asked.method, table=asked.table)
    return ranked(stored, request.GET, is_profile=True)


def _change(profile: Profile, body: ProfileChanges) -> dict[str, Any]:
    given = body.model_dump(exclude_none=True)
    validated(SettingsForm({"name": profile.name, "rewatches": profile.rewatches} | given, instance=profile))
    if "age_limit" in body.model_fields_set:
        profile.age_limit = body.age_limit
    query = profile_query(profile) if profile.pk else queries.Query()
    if body.weights is not None:
        if body.weights.keys() - installed().keys():
            raise BadRequest(f"The weights are: {', '.join(installed())}.")
        query = replace(query, weights=read_weights(_as_parameters(body.weights)))
    if body.filters is not None:
        query = replace(query, filters=read_filters(_as_parameters(given["filters"]), query.filters))
    try:
        with transaction.atomic():
            profile.save()
            services.store_steering(profile, query)
    except IntegrityError:
        raise HttpError(409, "Another request has just taken that name.") from None
    return _shown(profile)


def _as_parameters(fields: dict[str, Any]) -> MultiValueDict[str, str]:
    return MultiValueDict({name: value if isinstance(value, list) else [str(value)] for name, value in fields.items()})


def _shown(profile: Profile) -> dict[str, Any]:
    filters = {one.parameter: profile.filters[one.key] for one in FILTERS if one.key in profile.filters}
    return vars(profile) | {"filters": filters}
