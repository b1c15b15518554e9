from typing import Annotated, Any

from django.http import HttpRequest
from ninja import Query, Router, Schema
from pydantic import Field

from recex.catalog.cards import film_cards
from recex.catalog.search import MAX_QUERY_LENGTH, search_films

router = Router(tags=["films"])


class Search(Schema):
    q: Annotated[str, Field(max_length=MAX_QUERY_LENGTH)]
    n: Annotated[int, Field(ge=1, le=100)] = 20


@router.get("/films")
def films(request: HttpRequest, search: Query[Search]) -> dict[str, Any]:
    """Search films by title."""
    return {
        "results": [
            {"id": card.id, "title": card.title, "year": card.year, "directors": card.directors}
            for card in film_cards(search_films(search.q, search.n))
        ]
    }
