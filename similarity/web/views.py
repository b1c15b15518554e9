from contextlib import suppress
from dataclasses import replace
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import urlencode

from recex.catalog.attributes import CERTIFICATE, FILTERS, KEYWORDS, RATING, SHELF, VOTES
from recex.catalog.attributes.filters import NameFilter, UnknownName
from recex.catalog.cards import film_cards
from recex.catalog.models import Alias, Film, Person
from recex.catalog.queries import attribute_lines, film_links, people_by_role, roles_of
from recex.catalog.shelves.choices import site_limit
from recex.catalog.shelves.limit import public_names
from recex.catalog.text import tidy
from recex.catalog.validators import FIRST_YEAR, LAST_YEAR
from recex.extensions import explore_addresses, film_footers, film_panels, films_seen_by
from recex.imports.shelves.views import shelving_buttons
from recex.parsing import whole_number
from similarity.asking.requests import NUDGES
from similarity.ranking.filters import Filters
from similarity.ranking.parameters import read_shelves
from similarity.ranking.query import Query
from similarity.ranking.recommendations import list_and_angles
from similarity.space.store import NoSpace
from similarity.web.browsing import (
    SIMILAR,
    Films,
    browsing_filters,
    decades,
    films_of,
    films_passing,
    similar_people,
    sorted_keys,
)
from similarity.web.filter_controls import CONTROLLED_PARAMETERS, filter_controls
from similarity.web.one_film import without_title
from similarity.web.outside_links import outside_links
from similarity.web.tone import tone_panel

MORE_LIKE_THIS = 12
# A film's page shows this many of its angles as rows of films, and links to the others.
ROWS_SHOWN = 1
THEMES_SHOWN = 8
SHOWN_APART = frozenset(one.name for one in (KEYWORDS, CERTIFICATE, RATING, VOTES))
PAGE = 36
# The filters that the browse page offers as menus.
MENU_FILTERS = [one for one in FILTERS if isinstance(one, NameFilter) and one.parameter in ("with_genre", "country")]


def film(request: HttpRequest, public_id: str) -> HttpResponse:
    found = Film.objects.filter(public_id=public_id).first()
    if found is None:
        return redirect(get_object_or_404(Alias, public_id=public_id).film)
    context: dict[str, Any] = {
        "film": found,
        "card": film_cards([found.pk])[0],
        "tone": tone_panel(found),
        "outside": outside_links(found),
        "shelving_buttons": shelving_buttons(request, found),
        "is_beyond_limit": not site_limit().among([found.pk]),
        "panels": [panel(request, found) for panel in film_panels],
        "footers": [footer(request, found) for footer in film_footers],
    }
    context |= _facts(found) | _more_like(request, found)
    context |= _links(found, context["films_on_cards"], in_full="links" in request.GET)
    return render(request, "similarity/film.html", context)


def _links(found: Film, on_cards: set[int], in_full: bool) -> dict[str, Any]:
    """Unless they are asked for in full, the two lists leave out the films that the page has already named."""
    outgoing, incoming = film_links(found)
    if not in_full:
        incoming = incoming.without(on_cards | {card.pk for card, _ in outgoing.links})
        outgoing = outgoing.without(on_cards)
    return {"links_out": outgoing, "links_in": incoming, "has_links_in_full": in_full}


def _facts(found: Film) -> dict[str, Any]:
    """The page has places of its own for some attributes, and lists all the others."""
    lines = {line.name: line for line in attribute_lines(found)}
    themes = lines[KEYWORDS.name].values if KEYWORDS.name in lines else []
    return {
        **people_by_role(found),
        "attribute_lines": [line for name, line in lines.items() if name not in SHOWN_APART],
        "themes": themes[:THEMES_SHOWN],
        "more_themes": themes[THEMES_SHOWN:],
    }


def _more_like(request: HttpRequest, found: Film) -> dict[str, Any]:
    """The recommendations are None until there is a space. Each row comes with the address of more like it."""
    query = Query((found.pk,), filters=read_shelves(request.GET))
    from_here, shelf_parameters = explore_addresses[0](found.public_id), urlencode(query.filters.pairs())
    recommendations, rows = None, []
    with suppress(NoSpace):
        recommendations, angles = list_and_angles(query, MORE_LIKE_THIS, ROWS_SHOWN)
        rows = [(row, "&".join(filter(None, (from_here, row.steering, shelf_parameters)))) for row in angles]
    for one in recommendations or ():
        one.result = replace(one.result, reason=without_title(one.result.reason, found.title))
    on_cards = [*(recommendations or ()), *(one for row, _ in rows for one in row.recommendations)]
    return {
        "recommendations": recommendations,
        "films_on_cards": {one.film.pk for one in on_cards},
        "rows": rows[:ROWS_SHOWN],
        "further_rows": rows[ROWS_SHOWN:],
        "from_here": from_here,
        "shelf_parameters": shelf_parameters,
        "nudges": NUDGES.items(),
        "seen_films": films_seen_by(request.user),
    }


def browse(request: HttpRequest) -> HttpResponse:
    year = whole_number(request.GET, "decade", FIRST_YEAR, LAST_YEAR)
    decade = year // 10 * 10 if year else None
    filters, unknown_name = _known_filters(request.GET)
    films = Film.objects.none() if unknown_name else films_passing(filters, decade)
    # A menu shows one name. If a filter has several, it gets its usual control among the further filters instead.
    menus = {one.parameter: _menu(one, filters) for one in MENU_FILTERS if len(filters.value_of(one)) <= 1}
    context = {
        "menus": menus,
        "heading": _heading(menus, decade),
        "decades": [(str(start), f"{start}s", start == decade) for start in decades()],
        "descriptions": [words for parameter, words in filters.described() if parameter not in menus],
        "controls": filter_controls(filters, without=(*menus, SHELF.parameter)),
        "carried": [pair for pair in filters.pairs() if pair[0] not in CONTROLLED_PARAMETERS - {SHELF.parameter}],
        "unknown_name": unknown_name,
        **_nudges(filters.changed(year_from=decade, year_to=decade + 9) if decade else filters),
    }
    return render(request, "similarity/browse.html", context | _page_of(films, request.GET))


def _known_filters(parameters: QueryDict) -> tuple[Filters, str]:
    """Return the filters without any name that the catalogue lacks, and a message about such a name, or ""."""
    try:
        return browsing_filters(parameters), ""
    except UnknownName as error:
        remaining = parameters.copy()
        for parameter, values in parameters.lists():
            remaining.setlist(parameter, [value for value in values if tidy(value) != error.name])
        # If there are more such names, the form starts afresh.
        with suppress(UnknownName):
            return browsing_filters(remaining), str(error)
        return Filters(), str(error)


def _heading(menus: dict[str, dict[str, Any]], decade: int | None) -> str:
    """Such as "Crime films of the 1990s from France"."""
    genre, country = (menus.get(parameter, {}).get("chosen") for parameter in ("with_genre", "country"))
    heading = f"{genre} films" if genre else "Films"
    if decade:
        heading += f" of the {decade}s"
    if country:
        heading += f" from {country}"
    return heading


def _menu(declared: NameFilter, filters: Filters) -> dict[str, Any]:
    chosen = next(iter(filters.value_of(declared)), "")
    names = list(public_names(declared.attribute))
    if chosen and chosen not in names:
        names.append(chosen)
    options = [(name, name, name == chosen) for name in names]
    return {"label": declared.attribute.noun.capitalize(), "chosen": chosen, "options": options}


def person(request: HttpRequest, public_id: str) -> HttpResponse:
    found = get_object_or_404(Person, public_id=public_id)
    roles, role = roles_of(found), request.GET.get("role")
    try:
        similar = similar_people(found, roles, SIMILAR)
    except NoSpace:
        similar = []
    groups = [(signal.plural, [other for other, _ in people]) for signal, people in similar]
    context = {"person": found, "roles": roles, "role": role, "similar": groups}
    context |= _nudges(read_shelves(request.GET).changed(people=[found.public_id]))
    films = films_of(found, role if role in roles else None, read_shelves(request.GET))
    return render(request, "similarity/person.html", context | _page_of(films, request.GET))


def _nudges(filters: Filters) -> dict[str, Any]:
    """For the buttons such as "Lighter", which lead to a ranked list of the same films."""
    return {"nudges": NUDGES.items(), "nudge_parameters": urlencode([*filters.pairs(), ("nudge", "")])}


def _page_of(films: Films, parameters: QueryDict) -> dict[str, Any]:
    keys, sorts = sorted_keys(films, parameters)
    page = Paginator(keys, PAGE).get_page(parameters.get("page"))
    return {"page": page, "films": film_cards(list(page)), "sorts": sorts}
