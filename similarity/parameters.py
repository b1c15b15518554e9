"""A query as the parameters of an address, the same for pages and the API."""

from django.core.exceptions import BadRequest
from django.http import QueryDict

from recex.catalog.queries import film_keys
from similarity.query import DEFAULT_METHOD, METHODS, Query

DEFAULT_RESULTS = 24
MAX_RESULTS = 1000
MAX_FILMS = 500


def read_query(parameters: QueryDict) -> tuple[Query, list[str]]:
    """The query, and the ids in it that name no film. Anything malformed raises `BadRequest`."""
    likes, dislikes = (list(dict.fromkeys(filter(None, parameters.getlist(name)))) for name in ("like", "dislike"))
    if len(likes) + len(dislikes) > MAX_FILMS:
        raise BadRequest(f"An address can name at most {MAX_FILMS} films.")
    method = parameters.get("method") or DEFAULT_METHOD
    if method not in METHODS:
        raise BadRequest(f"method must be one of: {', '.join(METHODS)}.")
    keys = film_keys(likes + dislikes)
    liked, disliked = (tuple(dict.fromkeys(keys[one] for one in ids if one in keys)) for ids in (likes, dislikes))
    return Query(liked, disliked, method=method), [one for one in likes + dislikes if one not in keys]


def read_count(parameters: QueryDict) -> int:
    text = parameters.get("n") or str(DEFAULT_RESULTS)
    if not (text.isascii() and text.isdigit() and len(text) < 9 and 1 <= int(text) <= MAX_RESULTS):
        raise BadRequest(f"n must be a whole number from 1 to {MAX_RESULTS}.")
    return int(text)
