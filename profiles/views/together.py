"""Films for several profiles at once."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.datastructures import MultiValueDict
from django.views.decorators.cache import never_cache

from profiles import services
from profiles.company import SET_ASIDE, Company, Limit
from profiles.explore.actions import Action
from profiles.explore.views import show_preview
from profiles.forms import OfferForm
from profiles.models import Offer, Profile
from profiles.queries import blendable_profiles
from profiles.views.base import member, own_profile
from profiles.views.requests import RequestAddresses, read_request, with_words
from profiles.watchlists import comparable_profiles, saved_in_common
from recex.catalog.cards import find_card
from recex.parsing import whole_number
from similarity.asking.requests import NUDGES, nudged
from similarity.ranking.parameters import DEFAULT_RESULTS, Pairs
from similarity.ranking.recommendations import Recommendation, reason_for, some_and_others
from similarity.space.store import NoSpace, current_space


@login_required
@never_cache
def together(request: HttpRequest) -> HttpResponse:
    me = member(request)
    available = list(blendable_profiles(me))
    asked = set(request.GET.getlist("profile"))
    chosen = [one for one in available if str(one.pk) in asked]
    company = Company(me, chosen, read_request(request.GET), request.GET.getlist(SET_ASIDE))
    saves_in = _profile_to_save_in(company, available)
    offer = None
    if "offer" in request.POST:
        offer = OfferForm(own_profile(request, whole_number(request.POST, "offered") or 0), request.POST)
    if request.method == "POST" and (offer is None or offer.is_valid()):
        _change(request, company, offer, saves_in)
        return redirect(_addresses(request, company).address())
    if request.GET.get("ask", "").strip() or "nudge" in request.GET:
        return redirect(_addresses(request, _with_verbs(request, company)).address())
    in_common, others = _films(company) if _can_blend(company) else ([], [])
    if "preview" in request.GET:
        return _preview(request, company, [*in_common, *(others or ())], saves_in)
    comparable = comparable_profiles(company)
    context = {
        "available": [(one, one in chosen, one.owner_id != me.pk) for one in available],
        "own_profiles": [one for one in available if one.owner_id == me.pk],
        "offered_profiles": [one for one in available if one.owner_id != me.pk],
        "offer": offer or OfferForm(Profile(owner=me), None),
        "company": company,
        "withdrawn": len(chosen) < len(asked),
        "enough": _can_blend(company),
        "in_common": in_common,
        "recommendations": others,
        "waiting": others is None,
        "saves_in": saves_in,
        "saved_films": set(saves_in.saved.values_list("film_id", flat=True)) if saves_in else (),
        "with_private_saves": [one for one in chosen if one not in comparable],
    }
    nothing_fits = _can_blend(company) and not in_common and others == []
    return render(request, "profiles/together.html", context | _steering(request, company, nothing_fits))


def _can_blend(company: Company) -> bool:
    return len(company.profiles) > 1 and not company.lacks_second_taste


def _films(company: Company) -> tuple[list[Recommendation], list[Recommendation] | None]:
    """The films that two of them have saved, and then the others. Those are None before the first build."""
    try:
        return some_and_others(company.query, saved_in_common(company), DEFAULT_RESULTS)
    except NoSpace:
        return [], None


def _with_verbs(request: HttpRequest, company: Company) -> Company:
    """Add the address's words, or its press of a button such as "Shorter", to the company's request."""
    query = company.request
    # Words such as "shorter" compare with a list, which must not be that of an offered profile alone.
    taste = Company(company.member, company.profiles).query if _can_blend(company) else None
    if request.GET.get("ask", "").strip():
        query = with_words(request, query, taste)
    if "nudge" in request.GET:
        with suppress(NoSpace):
            query = nudged(current_space(), request.GET["nudge"], query, taste)
    return replace(company, request=query)


def _preview(
    request: HttpRequest, company: Company, listed: list[Recommendation], saves_in: Profile | None
) -> HttpResponse:
    if not any(found.film.id == request.GET["preview"] for found in listed):
        raise Http404
    # With filters, any film can be brought into the list. Its scores would tell what an offered profile holds.
    without_figures: dict[str, Any] = {"bars": []} if company.has_offered_profile else {}
    return show_preview(request, company.query, profile=saves_in, **without_figures)


def _profile_to_save_in(company: Company, available: list[Profile]) -> Profile | None:
    """One of the member's own: a chosen one if there is any, and a child's only if there is no other."""
    own = [one for one in available if one.owner_id == company.member.pk]
    return min(own, key=lambda one: (one not in company.profiles, one.age_limit is not None), default=None)


def _change(request: HttpRequest, company: Company, offer: OfferForm | None, saves_in: Profile | None) -> None:
    if offer:
        offered = offer.save()
        messages.success(request, f"{offered.recipient.username} can now watch with {offered.profile.name}.")
    elif declined := whole_number(request.POST, "decline"):
        Offer.objects.filter(recipient=company.member, profile=declined).delete()
    elif "do" in request.POST:
        messages.success(request, _save_or_unsave(Action.parse(request.POST["do"]), company, saves_in))


def _save_or_unsave(action: Action, company: Company, profile: Profile | None) -> str:
    film = find_card(action.target)
    if action.verb not in ("save", "unsave") or profile is None:
        raise BadRequest("This page only saves films, in a profile of your own.")
    if film is None:
        raise BadRequest("That film is no longer in the catalogue.")
    if action.verb == "save":
        services.save_film(profile, film.pk, reason_for(company.query, film.pk) if _can_blend(company) else "")
        return f"{film.title} is saved in {profile.name}."
    saves = profile.saved.filter(film_id=film.pk)
    saves.filter(note="", watched=False).delete()
    if saves.exists():
        return f"{film.title} has a note or is watched, so it stays. You can remove it among your saved films."
    return f"{film.title} is no longer saved in {profile.name}."


def _own_parameters(company: Company, set_aside: list[Limit]) -> Pairs:
    return [("profile", str(one.pk)) for one in company.profiles] + [(SET_ASIDE, limit.key) for limit in set_aside]


def _addresses(request: HttpRequest, company: Company) -> RequestAddresses:
    return RequestAddresses(request.path, _own_parameters(company, company.limits_set_aside), company.request)


def _steering(request: HttpRequest, company: Company, nothing_fits: bool) -> dict[str, Any]:
    """The controls, the chips and any clash. Each limit comes with the address that switches it off, or on again."""
    addresses, set_aside = _addresses(request, company), company.limits_set_aside

    def without(limit: Limit) -> str:
        if limit.profile is None:
            filters = company.request.filters.overridden_by(MultiValueDict({limit.parameter: [""]}))
            return addresses.address(replace(company.request, filters=filters))
        return addresses.address(own=_own_parameters(company, [*set_aside, limit])) if limit.can_be_set_aside else ""

    def with_again(limit: Limit) -> str:
        return addresses.address(own=_own_parameters(company, [other for other in set_aside if other != limit]))

    return addresses.context() | {
        "address": addresses.address(),
        "nudges": NUDGES.items(),
        "nudge_address": f"{addresses.address()}&nudge=",
        "clash": [(limit, without(limit)) for limit in company.clash()] if nothing_fits else [],
        "set_aside": [(limit, with_again(limit)) for limit in set_aside],
    }
