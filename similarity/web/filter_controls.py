"""The controls for the declared filters, as HTML. They are plain inputs for a form that the caller provides."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.text import get_text_list

from recex.catalog.attributes import FILTERS, RANGES
from recex.catalog.attributes.filters import Bound, Filter, MeasuresAtMost, NameFilter, NumberFilter
from recex.catalog.attributes.shelves import ShelfFilter
from recex.catalog.models import Film
from recex.catalog.shelves.choices import ShelfChoice, site_limit
from recex.catalog.shelves.models import ANY_SHELF
from recex.catalog.shelves.viewers import current_viewer
from similarity.ranking.filters import Filters
from similarity.space.space import Space
from similarity.space.store import NoSpace, current_space

# The parameters that `filter_controls` has inputs for. A form must carry any other filter in a hidden input.
CONTROLLED_PARAMETERS = frozenset(one.parameter for one in FILTERS if one.has_control)
MOST_CHIPS = 40
# Of an attribute with more names than `MANY_NAMES`, such as keywords, only a few are chips. The rest are typed.
MANY_NAMES, FEW_CHIPS = 200, 12


class Offer(NamedTuple):
    """What the catalogue has for one filter: the names that most films have, and how many there are in all.

    For a number, `total` is 1 if any film has it.
    """

    commonest: tuple[str, ...] = ()
    total: int = 0


def filter_controls(filters: Filters, without: tuple[str, ...] = ()) -> SafeString:
    """Render the controls, except those for the parameters in `without` and those for which no film has data."""
    try:
        space = current_space()
    except NoSpace:
        space = None
    shown = [one for one in FILTERS if one.has_control and one.parameter not in without]
    offers = tuple((one, _offer(space, one) if space else Offer()) for one in shown)
    # Shelves differ from member to member, so their controls stay out of the cache that everybody shares.
    shelves = [_shelves(filters, one) for one in shown if isinstance(one, ShelfFilter)]
    shelves = [control for control in shelves if control["chips"]]
    if not shelves:
        return _render(filters, offers)
    return render_to_string("filters/controls.html", {"controls": shelves}) + _render(filters, offers)


def _shelves(filters: Filters, declared: ShelfFilter) -> dict[str, Any]:
    viewer, chosen = current_viewer(), filters.value_of(declared)
    shelves = dict.fromkeys([*viewer.choices, *viewer.with_ids(chosen)])
    chips = [(shelf.name, shelf.public_id, shelf.public_id in chosen) for shelf in shelves]
    defaults = viewer.defaults if declared.takes_any else []
    if defaults:
        chips.append(("All films", ANY_SHELF, ANY_SHELF in chosen))
    return {
        "template": "filters/chips.html",
        "filter": declared,
        "is_open": declared.takes_any or bool(chosen),
        "chips": chips,
        "default": get_text_list([shelf.name for shelf in defaults], "and"),
    }


def _offer(space: Space, declared: Filter) -> Offer:
    if isinstance(declared, NameFilter | MeasuresAtMost):
        index = space.tags[declared.attribute.name]
        offer, limit = Offer(index.commonest, index.count), site_limit()
        return _within(limit, declared, offer) if limit and isinstance(declared, NameFilter) else offer
    if isinstance(declared, Bound):
        return Offer(total=int(space.numbers[declared.attribute.name].any()))
    return Offer()


@lru_cache(maxsize=64)
def _within(limit: ShelfChoice, declared: NameFilter, offer: Offer) -> Offer:
    """Leave out the names that no film within the limit has. `limit` is another value whenever its films change."""
    names = set(declared.attribute.known_names(among=Film.objects.filter(limit.condition())))
    return Offer(tuple(name for name in offer.commonest if name in names), len(names))


@lru_cache(maxsize=256)
def _render(filters: Filters, offers: tuple[tuple[Filter, Offer], ...]) -> SafeString:
    """Most people's filters are the same, and one person's seldom change between pages."""
    return render_to_string("filters/controls.html", {"controls": list(_controls(filters, dict(offers)))})


def _controls(filters: Filters, offers: dict[Filter, Offer]) -> Iterator[dict[str, Any]]:
    """The context of each control's template: first the ranges, then single numbers, then names."""
    for lower, upper in RANGES:
        if lower in offers and upper in offers:
            ends = [_number(filters, lower), _number(filters, upper)]
            yield {"template": "filters/range.html", "unit": lower.attribute.range_label, "ends": ends}
    in_ranges = {one for pair in RANGES for one in pair}
    is_set = {one for one, _ in filters}
    useful = [one for one, offer in offers.items() if one not in in_ranges and (offer.total or one in is_set)]
    for declared in useful:
        if isinstance(declared, NumberFilter):
            yield {"template": "filters/number.html", "number": _number(filters, declared)}
    for declared in useful:
        if isinstance(declared, NameFilter):
            yield {"template": "filters/chips.html", **_names(filters, declared, offers[declared])}


def _number(filters: Filters, declared: NumberFilter) -> dict[str, Any]:
    value = filters.value_of(declared)
    low, high = declared.limits
    text = "" if value is None else declared.write(value)[0]
    return {"filter": declared, "value": text, "low": str(low), "high": str(high)}


def _names(filters: Filters, declared: NameFilter, offer: Offer) -> dict[str, Any]:
    chosen = filters.value_of(declared)
    offered = offer.commonest[: FEW_CHIPS if offer.total > MANY_NAMES else MOST_CHIPS]
    display = declared.attribute.display
    return {
        "filter": declared,
        "is_open": bool(chosen),
        "chips": sorted((display(name), name, name in chosen) for name in {*offered, *chosen}),
        "has_more": offer.total > len(offered),
        "suggestions": sorted(display(name) for name in offer.commonest[len(offered) :]),
    }
