"""The list of profiles, and one profile's settings and films."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.db import IntegrityError
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from profiles import queries, services
from profiles.explore.actions import Action, apply_action
from profiles.explore.sections import liked_films
from profiles.explore.states import ProfileState
from profiles.explore.views import keep_outcome, take_outcome
from profiles.forms import AgeLimitForm, OfferForm, ProfileForm, SettingsForm
from profiles.models import MARKS_BY_VERB, Mark, Profile
from profiles.views.base import member, own_profile
from recex.catalog.cards import film_cards, find_card
from recex.catalog.search import search_films
from recex.extensions import profile_panels
from recex.parsing import whole_number
from similarity.asking.chips import chips
from similarity.ranking.parameters import read_query

PAGE = 50
MOST_SEARCH_RESULTS = 5000


@login_required
@never_cache
def profiles(request: HttpRequest) -> HttpResponse:
    """The address may carry a guest's query, with which the new profile starts, and a film to save in it.

    If the query was answered in the taste of a `profile`, the new one starts with that one's films and age limit.
    """
    query, _ = read_query(request.GET)
    likes = film_cards(query.likes)
    to_save = find_card(request.GET.get("save", ""))
    taste_key = whole_number(request.GET, "profile")
    taste = own_profile(request, taste_key) if taste_key else None
    labels = [chip.label for chip in chips(query)]
    name = f"Like {likes[0].title}" if likes else ", ".join(labels)
    name = services.free_name(member(request), name[:60].strip()) if name else ""
    new_profile = Profile(owner=member(request), name=name, age_limit=taste.age_limit if taste else None)
    form = ProfileForm(request.POST if "name" in request.POST else None, instance=new_profile)
    profile = None
    if chosen := whole_number(request.POST, "add_to"):
        profile = own_profile(request, chosen)
        services.add_films(profile, query)
    elif form.is_valid():
        try:
            services.create_profile(new_profile, query)
            profile = new_profile
            if taste:
                services.copy_grades(taste, profile)
        except IntegrityError:
            form.add_error("name", "Another page has just made a profile of that name.")
    if profile:
        if to_save:
            keep_outcome(request, apply_action(ProfileState(profile), Action("save", target=to_save.id)))
        return redirect(profile)
    context = {
        "form": form,
        "likes": likes,
        "labels": labels,
        "taste": taste,
        "to_save": to_save,
        "profiles": queries.profile_summaries(member(request)),
    }
    return render(request, "profiles/list.html", context)


@login_required
@never_cache
def settings(request: HttpRequest, pk: int) -> HttpResponse:
    """Several forms share the page. The name of the button says which was sent."""
    profile = own_profile(request, pk)
    if "delete" in request.POST:
        profile.delete()
        messages.success(request, f"The profile “{profile.name}” is deleted.")
        return redirect("profiles")
    if "duplicate" in request.POST:
        return redirect(services.duplicate_profile(profile))
    form = SettingsForm(request.POST if "rename" in request.POST else None, instance=own_profile(request, pk))
    if form.is_valid():
        form.instance.save(update_fields=form.Meta.fields)
        return redirect(profile)
    age_form = AgeLimitForm(request.POST if "limit" in request.POST else None, instance=own_profile(request, pk))
    if age_form.is_valid():
        age_form.instance.save(update_fields=["age_limit"])
        messages.success(request, "The age limit is saved.")
        return redirect("profile-settings", pk)
    offer = OfferForm(profile, request.POST if "offer" in request.POST else None)
    if offer.is_valid():
        offer.save()
    if withdrawn := request.POST.get("withdraw", "").replace("\0", ""):
        profile.offers.filter(recipient__username=withdrawn).delete()
    if offer.is_valid() or withdrawn:
        return redirect("profile-settings", pk)
    context = {
        "profile": profile,
        "form": form,
        "offer": offer,
        "recipients": profile.offers.order_by("pk").values_list("recipient__username", "shows_saved"),
        "age_form": age_form,
        "suitable_count": 0 if profile.age_limit is None else queries.suitable_for(profile.age_limit).count(),
        "panels": [panel(request, profile) for panel in profile_panels],
    }
    return render(request, "profiles/settings.html", context)


@login_required
@never_cache
def films(request: HttpRequest, pk: int) -> HttpResponse:
    profile = own_profile(request, pk)
    if request.method == "POST":
        keep_outcome(request, apply_action(ProfileState(profile), Action.parse(request.POST.get("do", ""))))
        return redirect(request.get_full_path())
    mark = MARKS_BY_VERB.get(request.GET.get("mark", "like"))
    if mark is None:
        raise BadRequest("mark must be like, dislike, seen or hide.")
    grades = profile.grades.filter(value=mark).order_by("-pk")
    text = request.GET.get("q", "").strip()
    if text:
        grades = grades.filter(film__in=search_films(text, MOST_SEARCH_RESULTS))
    page = Paginator(grades, PAGE).get_page(request.GET.get("page"))
    why = {grade.film_id: grade.why.split() for grade in page}
    strengths = {grade.film_id: grade.strength for grade in page}
    counts = dict(profile.grades.values_list("value").annotate(Count("pk")))
    context: dict[str, Any] = {
        "profile": profile,
        "verb": mark.verb,
        "marks": [(one.verb, one.label, counts.get(one, 0)) for one in Mark],
        "text": text,
        "page": page,
        "films": liked_films(film_cards(list(why)), why, strengths),
        "outcome": take_outcome(request),
    }
    return render(request, "profiles/films.html", context)
