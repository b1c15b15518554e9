"""The filters and the request that the address of Saved films or Watch together carries."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, QueryDict
from django.utils.http import urlencode

from profiles.services import marked_films
from recex.catalog.models import Film
from similarity.asking.chips import understood_chips
from similarity.asking.requests import ask
from similarity.ranking.parameters import MAX_REQUEST_LENGTH, Pairs, read_query, write_query
from similarity.ranking.query import DEFAULT_METHOD, Query
from similarity.space.store import NoSpace, current_space
from similarity.web.filter_controls import CONTROLLED_PARAMETERS, filter_controls

# The sliders that a request in words can move. The others are each profile's own.
SHARED_WEIGHTS = ("fame", "quality")
NOT_BUILT = "Requests can be read once the recommendations have been prepared. Try again in a moment."


def read_request(parameters: QueryDict) -> Query:
    """Everything but the words in `ask`, which `with_words` adds."""
    query, _ = read_query(parameters)
    weights = {name: weight for name, weight in query.weights.items() if name in SHARED_WEIGHTS}
    return replace(query, weights=weights, method=DEFAULT_METHOD)


def with_words(request: HttpRequest, query: Query, taste: Query | None = None) -> Query:
    """Add the words in `ask`, and leave any remarks on them for the next page."""
    try:
        answer = ask(current_space(), request.GET["ask"], query, taste)
    except NoSpace:
        messages.info(request, NOT_BUILT)
        return query
    for note in answer.notes:
        messages.info(request, note)
    return answer.query


class RequestAddresses:
    """The addresses of one page for different requests. `own` holds the page's other parameters."""

    def __init__(self, path: str, own: Pairs, query: Query) -> None:
        self._path, self._own, self._query = path, own, query
        films = [film for films in marked_films(query).values() for film in films]
        self._public_ids = dict(Film.objects.filter(pk__in=films).values_list("pk", "public_id"))

    def address(self, query: Query | None = None, own: Pairs | None = None) -> str:
        """This page's address, with another request or other parameters of its own if they are given."""
        pairs = (self._own if own is None else own) + write_query(query or self._query, self._public_ids)
        return f"{self._path}?{urlencode(pairs)}".rstrip("?")

    def context(self) -> dict[str, Any]:
        """For `profiles/_request_box.html` and `profiles/_request_chips.html`."""
        query = self._query
        pairs = write_query(query, self._public_ids)
        return {
            "query_chips": [(chip.label, self.address(chip.removed)) for chip in understood_chips(query)],
            "cleared_address": self.address(Query()),
            "request_fields": [(name, value) for name, value in pairs if name not in CONTROLLED_PARAMETERS],
            "request_length": MAX_REQUEST_LENGTH,
            "shelf_control": filter_controls(query.filters, without=tuple(CONTROLLED_PARAMETERS - {"shelf"})),
            "filter_controls": filter_controls(query.filters, without=("shelf",)),
        }
