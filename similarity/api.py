from typing import Any

from django.http import HttpRequest
from ninja import Router
from ninja.errors import HttpError

from similarity.parameters import read_count, read_query
from similarity.recommendations import recommend_if_ready

router = Router(tags=["recommendations"])


@router.get("/recommendations")
def recommendations(request: HttpRequest) -> dict[str, Any]:
    """Films for somebody who likes the given ones. The parameters are those of /explore."""
    query, unknown = read_query(request.GET)
    if unknown:
        raise HttpError(404, f'No film has the id "{unknown[0]}".')
    if not query.likes:
        raise HttpError(400, "Name at least one film, as like=ID.")
    found = recommend_if_ready(query, read_count(request.GET))
    if found is None:
        raise HttpError(503, "The similarity space has not been built yet.")
    return {"results": [recommendation.as_json() for recommendation in found]}
