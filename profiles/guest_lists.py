"""A guest's list lives in the explore page's address. A cookie holds a copy for when they leave that page.

A film's page then leads back to the list, and a new account starts with it. The cookie ends with the browser's session,
and the site stores nothing.
"""

from django.conf import settings
from django.contrib import messages
from django.core import signing
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, QueryDict
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.datastructures import MultiValueDict
from django.utils.http import urlencode

from profiles import services
from profiles.explore.states import GuestState
from profiles.models import Profile
from profiles.views.base import member
from recex.catalog.cards import film_cards
from recex.catalog.models import Film
from similarity.ranking.parameters import Pairs, read_query
from similarity.ranking.query import Query

COOKIE = "recex_list"
# Browsers drop a cookie of more than 4,096 bytes.
LONGEST_COOKIE = 3800
DROPPED_AT_ONCE = 10
TITLES_SHOWN = 3
FIRST_PROFILE = "My films"


def remember(request: HttpRequest, response: HttpResponse, state: GuestState) -> None:
    """Only a list with a liked film takes the place of the last. Taking the last like off a list forgets it."""
    if request.user.is_authenticated or _is_a_side_trip(request, state.query):
        return
    if state.query.likes:
        packed = _packed(state.parameters())
        response.set_cookie(COOKIE, packed, httponly=True, samesite="Lax", secure=settings.SESSION_COOKIE_SECURE)
    elif request.GET.get("do", "").startswith(("forget:", "dislike:", "restore")) and COOKIE in request.COOKIES:
        response.delete_cookie(COOKIE)


def remembered(request: HttpRequest) -> Query | None:
    """None if there is no list, or if the catalogue no longer has any of its liked films."""
    try:
        parameters = QueryDict(signing.loads(request.COOKIES.get(COOKIE, ""), salt=COOKIE))
    except signing.BadSignature:
        return None
    try:
        query, _ = read_query(parameters)
    except BadRequest:
        # A filter names a shelf or a genre that has gone since. The liked films are still worth having.
        query, _ = read_query(MultiValueDict({"like": parameters.getlist("like")}))
    return query if query.likes else None


def film_panel(request: HttpRequest, film: Film) -> str:
    """The way back from a film's page, with or without that film."""
    query = None if request.user.is_authenticated else remembered(request)
    if query is None:
        return ""
    state = GuestState(query)
    parameters = state.parameters()
    context = {
        "titles": [card.title for card in film_cards(query.likes[::-1][:TITLES_SHOWN])],
        "more": max(len(query.likes) - TITLES_SHOWN, 0),
        "address": state.address(parameters),
        "is_liked": film.pk in query.likes,
        "like_address": state.address([*parameters, ("do", f"like:{film.public_id}")]),
        "dislike_address": state.address([*parameters, ("do", f"dislike:{film.public_id}")]),
    }
    return render_to_string("profiles/_guest_list.html", context)


def keep_for_new_member(request: HttpRequest, response: HttpResponse) -> None:
    """Make the list the account's first profile."""
    query = remembered(request)
    if query is None:
        return
    response.delete_cookie(COOKIE)
    # Somebody who signed up in order to keep this list is on their way to the form that names it.
    if response.get("Location", "").startswith(f"{reverse('profiles')}?"):
        return
    services.create_profile(Profile(owner=member(request), name=FIRST_PROFILE), query)
    messages.success(request, f"The list that you made as a guest is kept, as the profile “{FIRST_PROFILE}”.")


def _is_a_side_trip(request: HttpRequest, query: Query) -> bool:
    """A film's page links to a list of that film alone. Merely opening it must not cost the guest a longer list."""
    if len(query.likes) != 1 or "do" in request.GET:
        return False
    earlier = remembered(request)
    return earlier is not None and len(earlier.likes) > 1


def _packed(parameters: Pairs) -> str:
    """A list that is too long for a cookie loses its hidden and seen films first, then dislikes, then early likes."""
    least_needed_first = [
        pair for name in ("skip", "seen", "why", "dislike", "like") for pair in parameters if pair[0] == name
    ]
    for count in range(0, len(least_needed_first), DROPPED_AT_ONCE):
        dropped = set(least_needed_first[:count])
        kept = urlencode([pair for pair in parameters if pair not in dropped])
        if len(packed := signing.dumps(kept, salt=COOKIE, compress=True)) <= LONGEST_COOKIE:
            return packed
    # The filters and wishes are too long by themselves.
    likes = [pair for pair in parameters if pair[0] == "like"]
    return signing.dumps(urlencode(likes[-DROPPED_AT_ONCE:]), salt=COOKIE, compress=True)
