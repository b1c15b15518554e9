"""The answer to a request as JSON, which the API and the command line share."""

from typing import Any

from similarity.asking.chips import chips_to_drop, understood_chips
from similarity.asking.combining import in_taste_of
from similarity.asking.requests import ask
from similarity.ranking.query import Query
from similarity.ranking.recommendations import recommend
from similarity.results import results_as_json
from similarity.space.space import Space


def answer_as_json(space: Space, request: str, query: Query, profile: Query | None, count: int) -> dict[str, Any]:
    answer = ask(space, request, query, profile)
    found = recommend(in_taste_of(space, profile, answer.query), count)
    droppable = [] if found else chips_to_drop(space, answer.query, profile)
    return {
        "results": results_as_json(found),
        "understood": [chip.as_json() for chip in understood_chips(answer.understood)],
        "notes": answer.notes,
        "could_drop": [one.as_json() for one in droppable],
    }
