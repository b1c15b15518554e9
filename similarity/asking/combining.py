"""Laying one query over another: a refinement over a request, or a request over a profile."""

from dataclasses import replace
from typing import Any

import numpy as np

from recex.catalog.attributes import RANGES
from recex.catalog.attributes.filters import MAX_NAMES
from similarity.asking.query_builder import OPPOSITE_MOOD
from similarity.engine.arrays import Array, best_first
from similarity.engine.linear import unit
from similarity.engine.signal import Seeds
from similarity.ranking.filters import Filters
from similarity.ranking.parameters import within_steps
from similarity.ranking.query import Query
from similarity.ranking.tastes import find_tastes
from similarity.ranking.wish_scoring import implied_wishes
from similarity.ranking.wishes import MAX_WISHES, distinct_wishes
from similarity.space.space import Space

# By their keys: the filters that ask for some names of an attribute, and the one that refuses some.
WANTING_AND_REFUSING = (
    (("genres", "all_genres"), "without_genres"),
    (("countries",), "without_country"),
    (("language",), "without_language"),
    (("keyword",), "without_keyword"),
    (("people", "all_people", "directed_by", "with_actor"), "without_person"),
    (("shelf",), "not_shelf"),
)


def refined(query: Query, change: Query) -> Query:
    """Add `change` to the query. Where the two disagree, `change` stands."""
    named = {*change.likes, *change.dislikes, *change.seen, *change.leave_out}

    def together(own: tuple[int, ...], added: tuple[int, ...]) -> tuple[int, ...]:
        return (*(film for film in own if film not in named), *added)

    likes = together(query.likes, change.likes)
    moods = [mood for mood in query.moods if OPPOSITE_MOOD[mood] not in change.moods]
    return replace(
        query,
        likes=likes,
        dislikes=together(query.dislikes, change.dislikes),
        seen=together(query.seen, change.seen),
        leave_out=together(query.leave_out, change.leave_out),
        why={film: names for film, names in {**query.why, **change.why}.items() if film in set(likes)},
        weights={**query.weights, **change.weights},
        filters=refined_filters(query.filters, change.filters),
        moods=within_steps([*moods, *change.moods]),
        wishes=distinct_wishes([*query.wishes, *change.wishes][-MAX_WISHES:]),
    )


def refined_filters(filters: Filters, change: Filters) -> Filters:
    """What is asked for replaces what was: "French" after "Korean". What is refused adds up."""
    own, new = filters.stored(), change.stored()
    values: dict[str, Any] = own | new
    for wanting, refusing in WANTING_AND_REFUSING:
        wanted, refused = [name for key in wanting for name in new.get(key, ())], new.get(refusing, [])
        for key in wanting:
            values[key] = new.get(key) if wanted else [name for name in own.get(key, ()) if name not in refused]
        still_refused = [name for name in own.get(refusing, ()) if name not in wanted]
        values[refusing] = list(dict.fromkeys(still_refused + refused))[-MAX_NAMES:]
    for lower, upper in RANGES:
        if lower.key in values and upper.key in values and values[lower.key] > values[upper.key]:
            del values[upper.key if lower.key in new else lower.key]
    return Filters(**values)


def in_taste_of(space: Space, profile: Query | None, request: Query) -> Query:
    """Answer a request in a profile's taste, if there is one, and without the films that it has marked."""
    if profile is None:
        return request
    request = replace(request, wishes=(*implied_wishes(request), *request.wishes))
    query = replace(refined(profile, request), method=request.method, table=request.table)
    named = space.positions(request.likes)
    if not len(named):
        return query
    liked = space.positions(profile.likes)
    own = liked[np.isin(liked, space.positions(query.likes)) & ~np.isin(liked, named)]
    if not len(own):
        return query
    if np.isin(named, liked).all():
        own = own[np.isin(own, _of_the_same_tastes(space, liked, named))]
    # Among hundreds of likes, the films that the request names would count for nothing.
    settings = space.settings.wishes
    nearest = own[best_first(space.vectors[own] @ unit(space.vectors[named].sum(axis=0)), settings.profile_likes)]
    kept = space.keys[nearest].tolist()
    strength = settings.profile_share / (1 - settings.profile_share) * len(named) / max(len(kept), 1)
    return replace(
        query,
        likes=(*request.likes, *kept),
        leave_out=(*query.leave_out, *profile.likes),
        strengths=dict.fromkeys(kept, strength),
    )


def _of_the_same_tastes(space: Space, liked: Array, named: Array) -> Array:
    """Somebody who names only their own likes asks for that side of their taste, so the other sides have no say."""
    tastes = [taste.seeds.films for taste in find_tastes(space, Seeds.even(liked))]
    return np.concatenate([named, *(films for films in tastes if np.isin(films, named).any())])
