from typing import Any, cast

from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.db.models import Count, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from profiles import queries, services
from profiles.forms import ProfileForm
from profiles.models import Profile
from recex.accounts.models import User
from recex.catalog.cards import Card, film_cards
from recex.catalog.models import GradeValue
from recex.catalog.queries import film_keys
from recex.catalog.search import search_films
from recex.catalog.text import tidy
from recex.extensions import home_panels, profile_panels
from similarity.parameters import DEFAULT_RESULTS, read_count, read_query
from similarity.recommendations import recommend_if_ready

SUGGESTIONS = 8


def home(request: HttpRequest) -> HttpResponse:
    return render(
        request,
        "profiles/home.html",
        {"films": queries.well_known_films(12), "panels": [panel(request) for panel in home_panels]},
    )


def explore(request: HttpRequest) -> HttpResponse:
    query, unknown = read_query(request.GET)
    likes, dislikes = film_cards(query.likes), film_cards(query.dislikes)
    state = [("like", film.id) for film in likes] + [("dislike", film.id) for film in dislikes]
    state += [(name, request.GET[name]) for name in ("method", "n") if name in request.GET]

    def without(name: str, films: list[Card]) -> list[tuple[Card, str]]:
        return [(film, urlencode([pair for pair in state if pair != (name, film.id)])) for film in films]

    context = {
        "likes": without("like", likes),
        "dislikes": without("dislike", dislikes),
        "state": state,
        "address": urlencode(state),
        "unknown": unknown,
    }
    context |= _suggestions(request)
    if request.headers.get("HX-Target") == "suggestions":
        return render(request, "profiles/_explore_suggestions.html", context)
    context["recommendations"] = recommend_if_ready(query, read_count(request.GET)) if likes else []
    return render(request, "profiles/explore.html", context)


@login_required
def profiles(request: HttpRequest) -> HttpResponse:
    owner = cast(User, request.user)
    query, _ = read_query(request.GET)
    form = ProfileForm(request.POST if request.method == "POST" else None, instance=Profile(owner=owner))
    if form.is_valid():
        services.create_profile(form.instance, query)
        return redirect(form.instance)
    liked = Count("grades", filter=Q(grades__value=GradeValue.LIKE))
    context = {"form": form, "likes": film_cards(query.likes), "profiles": owner.profiles.annotate(liked=liked)}
    return render(request, "profiles/list.html", context)


@login_required
def profile(request: HttpRequest, pk: int) -> HttpResponse:
    found = _own_profile(request, pk)
    context = {"profile": found, **_suggestions(request)}
    if request.headers.get("HX-Target") == "suggestions":
        return render(request, "profiles/_profile_suggestions.html", context)
    query = queries.profile_query(found)
    context |= {
        "likes": film_cards(query.likes),
        "dislikes": film_cards(query.dislikes),
        "saved": queries.saved_films(found),
        "recommendations": recommend_if_ready(query, DEFAULT_RESULTS) if query.likes else [],
    }
    return render(request, "profiles/profile.html", context)


@login_required
@require_POST
def change_film(request: HttpRequest, pk: int) -> HttpResponse:
    """The name of the button that was pressed is the action, and its value the film."""
    found = _own_profile(request, pk)
    action = next((name for name in ("like", "forget", "save", "unsave") if name in request.POST), None)
    if action is None:
        raise BadRequest("The form names no action.")
    public_id = tidy(request.POST.get(action, ""))
    if not (film := film_keys([public_id]).get(public_id)):
        raise Http404
    if action == "save":
        services.save(found, film, tidy(request.POST.get(f"reason-{public_id}", "")))
    else:
        {"like": services.like, "forget": services.forget, "unsave": services.unsave}[action](found, film)
    return redirect(found)


@login_required
def settings(request: HttpRequest, pk: int) -> HttpResponse:
    found = _own_profile(request, pk)
    if "delete" in request.POST:
        found.delete()
        return redirect("profiles")
    form = ProfileForm(request.POST if request.method == "POST" else None, instance=_own_profile(request, pk))
    if form.is_valid():
        return redirect(form.save())
    return render(
        request,
        "profiles/settings.html",
        {"profile": found, "form": form, "panels": [panel(request, found) for panel in profile_panels]},
    )


def _own_profile(request: HttpRequest, pk: int) -> Profile:
    return get_object_or_404(Profile, pk=pk, owner=request.user)


def _suggestions(request: HttpRequest) -> dict[str, Any]:
    text = request.GET.get("q", "").strip()
    return {"text": text, "suggestions": film_cards(search_films(text, SUGGESTIONS))}
