"""A member's home page, and its forms. Each form leads back to the page."""

import datetime
import re
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from profiles.explore.actions import Action, Outcome, apply_action
from profiles.explore.states import ProfileState
from profiles.explore.views import keep_outcome, show_preview, take_outcome
from profiles.models import FAVOURITE_STRENGTH, Mark, Profile
from profiles.queries import blendable_profiles
from profiles.tonight import first_steps, queries, services
from profiles.tonight.checklist import checklist
from profiles.tonight.controls import controls
from profiles.tonight.days import Day
from profiles.tonight.evening import Evening
from profiles.tonight.forms import ChoicesForm
from profiles.tonight.holding import held_picks, hold_picks
from profiles.tonight.programme import Programme
from profiles.verdicts import VERDICTS
from profiles.views.base import member, own_profile
from recex.catalog.cards import find_card
from recex.parsing import whole_number
from similarity.asking.chips import understood_chips
from similarity.space.store import NoSpace

# static/js/tonight.js keeps the browser's minutes ahead of UTC in it.
CLOCK_COOKIE = "recex_utc_offset"


@never_cache
def tonight(request: HttpRequest) -> HttpResponse:
    evening = _evening(request)
    if evening is None:
        return first_steps.welcome(request)
    if "preview" in request.GET:
        return _preview(request, evening)
    context = {
        "evening": evening,
        "controls": controls(evening),
        "understood": understood_chips(evening.answer.understood),
        "profile": evening.own_profile,
        "steps": checklist(evening.member, evening.choices, evening.main_profile),
        "imported": first_steps.import_summary(request),
        "outcome": take_outcome(request),
    }
    return render(request, "tonight/tonight.html", context | _films(request, evening))


def _evening(request: HttpRequest) -> Evening | None:
    """None until the member likes a film."""
    me = member(request)
    main_profile = queries.main_profile(me)
    return Evening(me, queries.choices_of(me), main_profile) if main_profile else None


def _films(request: HttpRequest, evening: Evening) -> dict[str, Any]:
    if evening.company.lacks_second_taste:
        return {}
    day = _today(request)
    try:
        programme = Programme(evening, day, held_picks(request, evening, day)).listing()
        return {"programme": programme, "clash": [] if programme.picks else evening.company.clash()}
    except NoSpace:
        return {"waiting": True}


def _preview(request: HttpRequest, evening: Evening) -> HttpResponse:
    context: dict[str, Any] = {"profile": evening.own_profile, "can_mark": evening.own_profile is not None}
    if evening.company.has_offered_profile:
        # A film's scores would tell what the other member's profile holds.
        context["bars"] = []
    return show_preview(request, evening.company.query, **context)


def _today(request: HttpRequest) -> Day:
    """By the browser's clock, or by UTC if it has not said."""
    offset = request.COOKIES.get(CLOCK_COOKIE, "")
    minutes = int(offset) if re.fullmatch(r"-?[0-9]{1,3}", offset) else 0
    zone = datetime.timezone(datetime.timedelta(minutes=minutes))
    return Day.at(timezone.now().astimezone(zone), member(request).pk)


@login_required
@require_POST
def choose(request: HttpRequest) -> HttpResponse:
    """The button `clear` drops the request, or everything but who is watching. `watch` changes only who is."""
    me, clear = member(request), request.POST.get("clear")
    if clear == "all":
        services.store_choices(me, minutes=None, mood="", request="", shelves=[])
    elif clear == "request":
        services.store_choices(me, request="")
    elif watching := whole_number(request.POST, "watch"):
        services.store_choices(me, [own_profile(request, watching)])
    else:
        form = ChoicesForm(request.POST, list(blendable_profiles(me)))
        if not form.is_valid():
            raise BadRequest(" ".join(str(error) for errors in form.errors.values() for error in errors))
        services.store_choices(me, **form.cleaned_data)
    return redirect("home")


@login_required
@require_POST
def press(request: HttpRequest) -> HttpResponse:
    """A film's buttons. They are those of the explore page, `skip:FILM`, and `unskip:` with a film or for all."""
    me, action = member(request), Action.parse(request.POST.get("do", ""))
    if evening := _evening(request):
        hold_picks(request, evening, _today(request))
    if action == Action("unskip"):
        services.take_back_skips(me)
    elif action.verb in ("skip", "unskip"):
        keep_outcome(request, _skip(request, action))
    else:
        profile = own_profile(request, whole_number(request.POST, "profile") or 0)
        outcome = _apply(profile, action)
        if outcome.message and me.profiles.count() > 1:
            outcome = outcome._replace(message=f"{profile.name}: {outcome.message}")
        keep_outcome(request, outcome)
    return redirect("home")


def _apply(profile: Profile, action: Action) -> Outcome:
    """Of a film that is newly marked as seen, ask how it was."""
    earlier_grades = profile.grades.filter(film__public_id=action.target).exclude(value=Mark.HIDE)
    is_newly_seen = action.verb == "seen" and not earlier_grades.exists()
    outcome = apply_action(ProfileState(profile), action)
    if not is_newly_seen:
        return outcome
    answers = []
    for verdict in VERDICTS.values():
        verb = "favourite" if verdict.strength == FAVOURITE_STRENGTH else verdict.mark.verb
        answers.append((verdict.label, str(Action(verb, target=action.target))))
    return outcome._replace(message=f"{outcome.message} How was it?", answers=tuple(answers))


def _skip(request: HttpRequest, action: Action) -> Outcome:
    film = find_card(action.target)
    if film is None:
        raise BadRequest("That film is no longer in the catalogue.")
    if action.verb == "unskip":
        services.take_back_skips(member(request), film.pk)
        return Outcome(f"{film.title} is back.")
    services.skip_film(member(request), film.pk)
    return Outcome(f"{film.title} can wait for another night.", str(Action("unskip", target=film.id)))
