"""`rank` on the site's current space, with the facts that show each film."""

from dataclasses import dataclass, replace
from typing import Any

from recex.catalog.cards import Card, film_cards
from similarity.query import Query, Result
from similarity.ranking import rank
from similarity.store import NoSpace, current_space


@dataclass(slots=True)
class Recommendation:
    film: Card
    result: Result

    def as_json(self) -> dict[str, Any]:
        film, result = self.film, self.result
        return {
            **{"id": film.id, "title": film.title, "year": film.year},
            **{"score": result.score, "parts": result.parts, "reason": result.reason},
        }


def recommend(query: Query, n: int) -> list[Recommendation]:
    """Raises `NoSpace` before the first build."""
    space = current_space()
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
