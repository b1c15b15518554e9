"""The template context for each section of the explore page: the marked films, the controls and the results."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from django.http import QueryDict
from django.template.loader import render_to_string

from profiles.explore.states import ExploreState, GuestState, with_steering
from profiles.models import FAVOURITE_STRENGTH, USUAL_STRENGTH
from recex.catalog.cards import Card, cards_by_key
from similarity.asking.chips import chips, chips_to_drop
from similarity.asking.combining import in_taste_of, refined
from similarity.asking.requests import NUDGES
from similarity.ranking.parameters import DEFAULT_RESULTS, Pairs, read_count
from similarity.ranking.query import DEFAULT_METHOD, DEFAULT_WEIGHT, Query
from similarity.ranking.recommendations import angles_if_ready, recommend_if_ready
from similarity.signals.registry import aspects, installed
from similarity.space.store import NoSpace, current_space
from similarity.web.filter_controls import filter_controls

MOST_CARDS = 240
# A profile's page shows its latest films, and links to the rest.
LIKES_SHOWN = 8
DISLIKES_SHOWN = 4
# "More of this" beside one of a person's tastes starts from this many of its most typical films.
LIKES_FOR_A_TASTE = 8


class Reason(NamedTuple):
    name: str
    label: str
    is_given: bool


class LikedFilm(NamedTuple):
    film: Card
    reasons: tuple[Reason, ...]
    # None for a guest, who cannot have favourites.
    is_favourite: bool | None

    @property
    def summary(self) -> str:
        return ", ".join(reason.label.lower() for reason in self.reasons if reason.is_given)

    def buttons(self) -> str:
        return _reason_buttons(self.film.id, self.film.label, self.reasons, self.is_favourite)


@lru_cache(maxsize=2048)
def _reason_buttons(public_id: str, label: str, reasons: tuple[Reason, ...], is_favourite: bool | None) -> str:
    """They are cached because every action redraws those of all the liked films, and changes at most one film's."""
    context = {"id": public_id, "label": label, "reasons": reasons, "is_favourite": is_favourite}
    return render_to_string("explore/_reasons.html", context)


class Slider(NamedTuple):
    name: str
    label: str
    value: str
    ends: Sequence[str] | None
    has_no_data: bool


class ResultsView(NamedTuple):
    """How the results are shown: in rows by angle, or as a list of `length` films."""

    by_angle: bool = False
    length: int = DEFAULT_RESULTS

    @classmethod
    def read(cls, parameters: QueryDict) -> "ResultsView":
        return cls(parameters.get("view") == "angles", min(read_count(parameters), MOST_CARDS))

    def parameters(self) -> Pairs:
        if self.by_angle:
            return [("view", "angles")]
        return [] if self.length == DEFAULT_RESULTS else [("n", str(self.length))]


def liked_films(
    cards: Sequence[Card], why: Mapping[int, Sequence[str]], strengths: Mapping[int, float] | None
) -> list[LikedFilm]:
    """`strengths` is None for a guest."""
    known = aspects()
    liked = []
    for card in cards:
        reasons = tuple(Reason(aspect.name, aspect.label, aspect.name in why.get(card.pk, ())) for aspect in known)
        is_favourite = None if strengths is None else strengths.get(card.pk, USUAL_STRENGTH) >= FAVOURITE_STRENGTH
        liked.append(LikedFilm(card, reasons, is_favourite))
    return liked


def taste(state: ExploreState) -> dict[str, Any]:
    """The marked films, newest first. A guest has no other page for them, and so sees them all."""
    query = state.query
    if state.profile:
        likes, dislikes = query.likes[:LIKES_SHOWN], query.dislikes[:DISLIKES_SHOWN]
        hidden: Sequence[int] = ()
    else:
        likes, dislikes = query.likes[::-1], query.dislikes[::-1]
        hidden = (query.leave_out + query.seen)[::-1]
    strengths = query.strengths if state.profile else None
    cards = cards_by_key([*likes, *dislikes, *hidden])
    return {
        "likes": liked_films([cards[film] for film in likes if film in cards], query.why, strengths),
        "dislikes": [cards[film] for film in dislikes if film in cards],
        "hidden": [cards[film] for film in hidden if film in cards],
        "can_keep": not state.profile and not query.is_blank,
        "more_likes": len(query.likes) - len(likes),
        "more_dislikes": len(query.dislikes) - len(dislikes),
    }


def controls(query: Query) -> dict[str, Any]:
    try:
        without_data = current_space().idle
    except NoSpace:
        without_data = ()
    return {
        "sliders": _sliders_html(tuple(query.weights.items()), without_data),
        "filter_controls": filter_controls(query.filters),
    }


@lru_cache(maxsize=256)
def _sliders_html(weights: tuple[tuple[str, float], ...], without_data: tuple[str, ...]) -> str:
    """It is cached because most people leave the sliders alone, and the others seldom move them between pages."""
    sliders = [
        Slider(name, signal.label, f"{dict(weights).get(name, DEFAULT_WEIGHT):g}", signal.ends, name in without_data)
        for name, signal in installed().items()
    ]
    return render_to_string("explore/_sliders.html", {"sliders": sliders, "usual": DEFAULT_WEIGHT})


def as_ranked(state: ExploreState, query: Query) -> Query:
    """The query with the films of the profile in whose taste it is answered, if there is one."""
    if state.taste is None:
        return query
    try:
        return in_taste_of(current_space(), state.taste, query)
    except NoSpace:
        return refined(state.taste, query)


def _more_of_taste(state: ExploreState, likes: Sequence[int]) -> str:
    """The address of a list for one of the person's tastes, given its likes, or "" for a row that is no taste.

    It keeps the page's steering and stores nothing. The other liked films stay off the list.
    """
    if not likes:
        return ""
    typical, profile = tuple(likes[:LIKES_FOR_A_TASTE]), state.profile or state.taste_profile
    query = with_steering(Query(), state.query) if state.profile else state.query
    others = tuple(film for film in query.likes if film not in typical)
    narrowed = GuestState(replace(query, likes=typical, seen=(*query.seen, *others)))
    in_profile = [("profile", str(profile.pk))] if profile else []
    return narrowed.address(in_profile + narrowed.parameters())


def results(state: ExploreState, view: ResultsView, seen: Sequence[int] = ()) -> dict[str, Any]:
    """`seen` is left out too. When too few films fit to make a row for any angle, they are shown as a list."""
    own = replace(state.query, seen=(*state.query.seen, *seen))
    query = as_ranked(state, own)
    wants_rows = view.by_angle and query.method == DEFAULT_METHOD and bool(query.likes)
    rows = angles_if_ready(query) if wants_rows else None
    found = [] if query.is_blank or rows else recommend_if_ready(query, view.length)
    has_more = not view.by_angle and len(found or ()) == view.length < MOST_CARDS
    nothing_fits = bool(query.filters) and found == [] and not rows
    return {
        "by_angle": view.by_angle,
        "rows": [(row, _more_of_taste(state, row.likes)) for row in rows or ()],
        "recommendations": found,
        "waiting": found is None,
        "query_chips": chips(state.query),
        "chips_to_drop": chips_to_drop(current_space(), own, state.taste) if nothing_fits else [],
        "nudges": NUDGES.items(),
        "nudge_address": f"{state.path}?nudge=" if state.profile else "",
        "has_likes": bool(query.likes),
        "is_blank": query.is_blank,
        "is_filtered": bool(query.filters),
        "longer_count": view.length + DEFAULT_RESULTS if has_more else 0,
    }
