"""A query with other weights and filters, as the explore page's controls and buttons ask for them."""

from dataclasses import replace

from django.core.exceptions import BadRequest
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict

from recex.catalog.attributes import FILTERS
from similarity.asking.chips import KEY_JOINER, MOST_KEYS, chips
from similarity.asking.combining import refined
from similarity.ranking.filters import Filters
from similarity.ranking.parameters import read_filters, read_moods, read_weights, read_wishes
from similarity.ranking.query import DEFAULT_WEIGHT, Query
from similarity.ranking.recommendations import weight_for_more
from similarity.signals.registry import installed


def with_all_controls(query: Query, form: QueryDict) -> Query:
    """Whatever the form lacks goes back to its default."""
    weights, filters = read_weights(form), read_filters(form, query.filters)
    return replace(query, weights=weights, filters=filters, moods=read_moods(form), wishes=read_wishes(form))


def with_moved_controls(query: Query, form: QueryDict) -> Query:
    """Change only the controls that the field `only` names. The others may have been changed on another tab."""
    moved = MultiValueDict({name: form.getlist(name) for name in form.getlist("only")})
    unmoved_weights = {name: weight for name, weight in query.weights.items() if name not in moved}
    return replace(query, weights=unmoved_weights | read_weights(moved), filters=query.filters.overridden_by(moved))


def with_more_of(query: Query, signal: str, angle_filters: QueryDict) -> Query:
    """Lean towards one angle: raise its signal's weight, and set the filters that describe its row."""
    if signal not in installed() or not angle_filters.keys() <= {one.parameter for one in FILTERS}:
        raise BadRequest("There is no such angle.")
    weight = weight_for_more(query.weights.get(signal, DEFAULT_WEIGHT), is_filtered=bool(angle_filters))
    return replace(query, weights={**query.weights, signal: weight}, filters=query.filters.overridden_by(angle_filters))


def with_filters(query: Query, parameters: QueryDict) -> Query:
    return refined(query, Query(filters=read_filters(parameters)))


def with_changed_chip(query: Query, key: str, *, flips: bool) -> Query:
    """The key may name several chips. One that has already gone, as after a second press, changes nothing."""
    for one in key.split(KEY_JOINER, MOST_KEYS):
        if chip := next((chip for chip in chips(query) if chip.key == one), None):
            query = chip.flipped() if flips else chip.removed
    return query


def without_filter(query: Query, parameter: str) -> Query:
    """Clear the filter that the parameter names, or with no name, every filter."""
    filters = query.filters.overridden_by(MultiValueDict({parameter: [""]})) if parameter else Filters()
    return replace(query, filters=filters)
