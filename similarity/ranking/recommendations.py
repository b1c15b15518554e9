"""`rank` on the site's current space, with the facts that show each film."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from django.utils.http import urlencode

from recex.catalog.cards import Card, cards_by_key, film_cards, find_card
from recex.catalog.models import Film
from recex.catalog.queries import film_facts
from similarity.engine.signal import Angle
from similarity.ranking.angles import Row, angle_rows
from similarity.ranking.blending import Blend
from similarity.ranking.explorer import best_results, link_path, results_for, shortlisted_results
from similarity.ranking.filtering import with_shelves
from similarity.ranking.query import DEFAULT_METHOD, DEFAULT_WEIGHT, MAX_WEIGHT, Query, Result
from similarity.ranking.rank import rank
from similarity.ranking.reasons import NO_REASON
from similarity.ranking.shortlist import scored_among
from similarity.signals.registry import installed
from similarity.space.store import NoSpace, current_space

PREVIEW_DEPTH = 240
# A smaller part of a score would be shown as 0.00.
SMALLEST_BAR = 0.005
# What "More of this" does to a slider.
FILTERED_ANGLE_WEIGHT = 6
ANGLE_WEIGHT = 8
ANGLE_WEIGHT_STEP = 2


@dataclass(slots=True)
class Recommendation:
    film: Card
    result: Result

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.film.id,
            "title": self.film.title,
            "year": self.film.year,
            "score": self.result.score,
            "parts": self.result.parts,
            "reason": self.result.reason,
        }


def recommend(query: Query, n: int) -> list[Recommendation]:
    """Raises `NoSpace` before the first build."""
    space, query = current_space(), with_shelves(query)
    while True:
        results = rank(space, query, n)
        cards = film_cards([result.key for result in results])
        if len(cards) == len(results):
            return [Recommendation(*pair) for pair in zip(cards, results, strict=True)]
        # These have been deleted since the space was built.
        gone = {result.key for result in results} - {card.pk for card in cards}
        query = replace(query, leave_out=(*query.leave_out, *gone))


def recommend_if_ready(query: Query, n: int) -> list[Recommendation] | None:
    try:
        return recommend(query, n)
    except NoSpace:
        return None


@dataclass(slots=True)
class AngleRow:
    # Empty for a row that is one of the person's tastes.
    signal: str
    angle: Angle
    recommendations: list[Recommendation]
    # For one of the person's tastes, the keys of its liked films, the most typical first.
    likes: tuple[int, ...] = ()

    @property
    def filters(self) -> str:
        """The filters that describe this row, as a query string."""
        return urlencode(self.angle.only)

    @property
    def steering(self) -> str:
        """The weight and filters that ask for more of this row, starting from the defaults, as a query string."""
        weight = weight_for_more(DEFAULT_WEIGHT, is_filtered=bool(self.angle.only))
        return urlencode([(self.signal, f"{weight:g}"), *self.angle.only])


def weight_for_more(weight: float, *, is_filtered: bool) -> float:
    """Return the weight that "More of this" gives an angle's signal. It is never lower than the present one.

    Where filters already confine the list to the row's kind, 5 becomes 6 and 9 stays 9. Otherwise the weight must do
    all the work, so 5 becomes 8 and 8 becomes 10.
    """
    if is_filtered:
        return max(weight, FILTERED_ANGLE_WEIGHT)
    return min(max(weight + ANGLE_WEIGHT_STEP, ANGLE_WEIGHT), MAX_WEIGHT)


def angles_if_ready(query: Query) -> list[AngleRow] | None:
    try:
        rows = angle_rows(Blend(current_space(), with_shelves(query)))
    except NoSpace:
        return None
    return _with_cards(rows)


def list_and_angles(query: Query, n: int, most_rows: int) -> tuple[list[Recommendation], list[AngleRow]]:
    """The best n films, and rows of further ones, from one scoring. Raises `NoSpace` before the first build.

    Rows after the first `most_rows` come without their films.
    """
    blend = Blend(current_space(), with_shelves(query))
    best = shortlisted_results(blend, n)
    rows = angle_rows(blend, without=[result.key for result in best])
    rows[most_rows:] = [row._replace(results=[]) for row in rows[most_rows:]]
    listed, *angles = _with_cards([Row("", Angle(""), best), *rows])
    return listed.recommendations, angles


def some_and_others(query: Query, films: Collection[int], n: int) -> tuple[list[Recommendation], list[Recommendation]]:
    """The best n of these films, and the best n of the rest, from one scoring. Raises `NoSpace`."""
    space = current_space()
    blend, positions = Blend(space, with_shelves(query)), space.positions(films)
    is_among = np.zeros(len(space), bool)
    is_among[positions] = True
    some = best_results(scored_among(blend, positions).only(is_among), n) if len(positions) else []
    shown = {result.key for result in some}
    others = [result for result in shortlisted_results(blend, n + len(shown)) if result.key not in shown]
    first, second = _with_cards([Row("", Angle(""), some), Row("", Angle(""), others[:n])])
    return first.recommendations, second.recommendations


def _with_cards(rows: list[Row]) -> list[AngleRow]:
    """A film that has been deleted since the space was built is left out."""
    cards = cards_by_key([result.key for row in rows for result in row.results])
    return [
        AngleRow(signal, angle, [Recommendation(cards[one.key], one) for one in results if one.key in cards], likes)
        for signal, angle, results, likes in rows
    ]


class Appraisal(NamedTuple):
    """How a query scores one film, and the keys of the films on the link path to it."""

    result: Result
    path: list[int]


class Bar(NamedTuple):
    """One part of a score. The start and length are in per cent of the chart's width."""

    label: str
    value: float
    start: float
    length: float


def reason_for(query: Query, film: int) -> str:
    """Return why the explorer would recommend any one film, or nothing if it would not."""
    appraisal = _appraise(query, film)
    if appraisal is None or appraisal.result.reason == NO_REASON:
        return ""
    return appraisal.result.reason


def preview(query: Query, public_id: str) -> dict[str, Any] | None:
    """Return a film's facts, with its reason, the parts of its score as bars, and the link path to it."""
    card = find_card(public_id)
    film = Film.objects.filter(pk=card.pk).first() if card else None
    if film is None:
        return None
    context = {"card": card, "film": film, **film_facts(film)}
    if appraisal := _appraise(query, film.pk):
        context["result"] = appraisal.result
        context["bars"] = _bars(appraisal.result.parts)
        context["path"] = film_cards(appraisal.path)
    return context


def _bars(parts: Mapping[str, float]) -> list[Bar]:
    """The largest part comes first. A negative part extends to the left of the others' start."""
    lowest, highest = min([0, *parts.values()]), max([SMALLEST_BAR, *parts.values()])
    scale = 100 / (highest - lowest)
    return [
        Bar(installed()[name].label, value, start=(min(value, 0) - lowest) * scale, length=abs(value) * scale)
        for name, value in sorted(parts.items(), key=lambda part: -part[1])
        if abs(value) >= SMALLEST_BAR
    ]


def _appraise(query: Query, film: int) -> Appraisal | None:
    try:
        space = current_space()
    except NoSpace:
        return None
    positions = space.positions([film]).tolist()
    if not positions or film in query.likes:
        return None
    query = with_shelves(query)
    if query.method != DEFAULT_METHOD:
        # The other methods cannot score one film alone.
        results = rank(space, query, PREVIEW_DEPTH)
        return next((Appraisal(result, []) for result in results if result.key == film), None)
    blend = scored_among(Blend(space, query), positions)
    if not blend.parts:
        return None
    path = space.keys[list(link_path(blend, positions[0]))].tolist()
    return Appraisal(results_for(blend, positions)[0], path)
