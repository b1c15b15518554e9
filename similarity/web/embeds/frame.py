"""The list that other sites show in a frame. It is the same for every visitor, and uses and sets no cookie."""

from dataclasses import replace
from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from recex.accounts.access import closed_to_guests, open_to_guests
from recex.accounts.throttling import visitor_address
from recex.catalog.api import keys_by_any_id
from recex.catalog.kept_columns import public_details
from recex.catalog.models import Film
from recex.catalog.shelves.choices import choose_shelves
from recex.catalog.shelves.models import STREAMING_PREFIX
from recex.catalog.shelves.viewers import viewing_as
from recex.catalog.text import tidy
from recex.catalog.validators import OWN_POSTERS
from recex.guards import is_staff
from recex.rates import Tally, too_many_requests
from similarity.ranking.query import Query
from similarity.ranking.recommendations import recommend_if_ready
from similarity.web.curation.queries import refused_partners
from similarity.web.embeds.addresses import addresses_of
from similarity.web.embeds.models import Embed, EmbedAccess
from similarity.web.one_film import without_title

frame_requests = Tally(period=60)


def is_published(access: EmbedAccess) -> bool:
    """Whether embeds answer anybody but staff, who can always preview them."""
    return bool(access.origins) and (access.while_closed or not closed_to_guests())


def named_film(embed: Embed, name: str) -> int | None:
    """The key of the film that a page names, by the embed's kept column if it has one, and otherwise by any id."""
    if not embed.id_column:
        return keys_by_any_id([name]).get(name)
    details = public_details().filter(name=embed.id_column, value=name)
    return details.order_by("film").values_list("film", flat=True).first()


@open_to_guests
@require_safe
@never_cache
@xframe_options_exempt
def frame(request: HttpRequest, code: str) -> HttpResponse:
    access = EmbedAccess.current()
    if not (is_published(access) or is_staff(request.user)):
        raise Http404
    # A view that is open on a closed site is exempt from the limit on guests, so this one counts as the API does.
    if 0 < settings.API_RATE_PER_ADDRESS < frame_requests.add(visitor_address(request)):
        wait = frame_requests.seconds_left()
        return too_many_requests(request, f"Your address has asked too often. Try again in {wait} s.", wait)
    embed = get_object_or_404(Embed.objects.select_related("shelf"), code=code)
    film = named_film(embed, tidy(request.GET.get("film", "")))
    # A member who visits the other site gets what a guest gets, so their own shelves play no part.
    with viewing_as(None):
        context = _list_context(embed, film, access) if film else {}
        page = render_to_string("embeds/frame.html", {"embed": embed, "is_known": bool(film)} | context)
    response = HttpResponse(page)
    # django-csp reads this attribute. Its decorator sets the same one, but only to values that never change.
    response._csp_replace = {"frame-ancestors": ["'self'", *access.origin_list]}  # type: ignore[attr-defined]
    return response


def _list_context(embed: Embed, film: int, access: EmbedAccess) -> dict[str, Any]:
    shelf = embed.shelf
    if shelf and shelf.owner_id:
        return {}
    shelves = choose_shelves([[shelf.public_id]] if shelf else [])
    own = Film.objects.filter(pk=film).only("title").first()
    if own is None:
        return {}
    found = recommend_if_ready(Query((film,), leave_out=_ruled_out(own), shelf_mask=shelves.mask()), embed.count) or []
    cards, is_closed = [one.film for one in found], closed_to_guests()
    if embed.link_template:
        addresses = addresses_of([card.pk for card in cards], embed.link_template, access.origin_list)
    else:
        addresses = {} if is_closed else {card.pk: card.url for card in cards}
    if is_closed:
        # The posters that this site passes on from a media server stay behind its sign-in.
        cards = [replace(card, poster_url="") if card.poster_url.startswith(OWN_POSTERS) else card for card in cards]
    reasons = {one.film.pk: without_title(one.result.reason, own.title) for one in found}
    return {
        "rows": [(card, reasons[card.pk], addresses.get(card.pk)) for card in cards],
        "is_streamed": shelf and shelf.connection.startswith(STREAMING_PREFIX),
    }


def _ruled_out(film: Film) -> tuple[int, ...]:
    """The films that an editor has said no to for this one, unless it links to them all the same."""
    refused = refused_partners(film)
    return tuple(refused.difference(film.links_out.filter(target__in=refused).values_list("target_id", flat=True)))
