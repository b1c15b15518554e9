"""The explore page of a guest and of a profile, the preview of a film, and the box's suggestions.

An htmx request gets only the sections that can change. Without JavaScript, an action redirects to the whole page.
"""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django.utils.http import urlencode
from django.views.decorators.cache import never_cache

from profiles import guest_lists, queries
from profiles.explore import sections, steering
from profiles.explore.actions import Action, Outcome, apply_action, apply_form
from profiles.explore.explaining import score_in_words
from profiles.explore.sections import ResultsView
from profiles.explore.states import ExploreState, GuestState, ProfileState, with_steering
from profiles.views.base import own_profile
from recex.parsing import whole_number
from similarity.asking.combining import refined
from similarity.asking.suggestions import suggest
from similarity.ranking.parameters import read_query, write_steering, write_wishes
from similarity.ranking.query import Query
from similarity.ranking.recommendations import preview
from similarity.ranking.wishes import ATTITUDES
from similarity.signals.registry import installed
from similarity.web.filter_controls import CONTROLLED_PARAMETERS
from similarity.web.outside_links import outside_links

# The parameters that add a request to whatever else the address says.
REQUEST_VERBS = ("ask", "nudge")
# In a profile's address, any of these starts a request. `request` does so for filters, which would not by themselves.
STARTS_A_REQUEST = frozenset({*REQUEST_VERBS, *ATTITUDES, "mood", "request"})


def guest_page(request: HttpRequest) -> HttpResponse:
    """Members use it too, to explore without changing a profile. With `profile`, they do so in that one's taste."""
    query, unknown = read_query(request.GET)
    taste_key = whole_number(request.GET, "profile")
    if not taste_key:
        state = GuestState(query)
        response = _explore_in_address(request, state, unknown)
        guest_lists.remember(request, response, state)
        return response
    if not request.user.is_authenticated:
        return redirect_to_login(request.get_full_path())
    response = _explore_in_address(request, GuestState(query, own_profile(request, taste_key)), unknown)
    add_never_cache_headers(response)
    return response


def _explore_in_address(request: HttpRequest, state: GuestState, unknown: list[str]) -> HttpResponse:
    outcome = Outcome()
    for verb in REQUEST_VERBS:
        if text := request.GET.get(verb, "").strip():
            outcome = apply_action(state, Action(verb, target=text))
    if "preview" in request.GET:
        return show_preview(request, sections.as_ranked(state, state.query), can_mark=True)
    view = _results_view(request.GET)
    if request.GET.get("do"):
        outcome = apply_form(state, request.GET)
        # A redirect would lose what there is to say about a request.
        if not _is_in_place(request) and not outcome.request:
            return redirect(state.address(state.parameters() + view.parameters()))
    # A profile knows what its owner has seen, and whether they allow rewatches.
    seen = queries.seen_films(request.user.pk) if request.user.pk and not state.taste_profile else ()
    context = sections.results(state, view, tuple(seen)) | sections.taste(state)
    return _render(request, state, view, context | {"outcome": outcome, "unknown": unknown})


@login_required
@never_cache
def profile_page(request: HttpRequest, pk: int) -> HttpResponse:
    if "do" in request.GET:
        raise BadRequest("A profile is changed by its forms, not by its address.")
    state = ProfileState(own_profile(request, pk))
    if request.method == "GET" and request.GET.keys() & STARTS_A_REQUEST and "earlier" not in request.GET:
        # A request goes on in the address, starting from the profile's steering, and so stores nothing.
        given, unknown = read_query(request.GET)
        query = refined(with_steering(Query(), state.query), given)
        return _explore_in_address(request, GuestState(query, state.profile), unknown)
    if "preview" in request.GET:
        return show_preview(request, state.query, can_mark=True, profile=state.profile)
    if request.POST.get("do"):
        return _change_profile(request, state)
    view = _results_view(request.GET)
    if "earlier" in request.GET:
        return _show_earlier_steering(request, state, view)
    return _render_profile(request, state, view, sections.taste(state) | {"outcome": take_outcome(request)})


def _change_profile(request: HttpRequest, state: ProfileState) -> HttpResponse:
    view = _results_view(request.POST)
    outcome = apply_form(state, request.POST)
    if not _is_in_place(request):
        keep_outcome(request, outcome)
        return redirect(state.address(view.parameters()))
    # Moving a control leaves the marked films as they are.
    taste = {} if request.POST["do"] == "steer:" else sections.taste(state)
    return _render_profile(request, state, view, taste | {"outcome": outcome})


def _show_earlier_steering(request: HttpRequest, state: ProfileState, view: ResultsView) -> HttpResponse:
    """Back shows the weights and filters that the profile had. They are stored only with the member's next change."""
    earlier = steering.with_all_controls(state.query, request.GET)
    context = sections.taste(state)
    if earlier != state.query:
        state.show_steering(earlier)
        context |= {
            "outcome": Outcome("These are earlier weights and filters.", "steer:", "Keep them"),
            "earlier": True,
        }
    return _render_profile(request, state, view, context)


def keep_outcome(request: HttpRequest, outcome: Outcome) -> None:
    """Leave an action's message and its Undo for the page that the redirect leads to."""
    if outcome.message:
        request.session["outcome"] = outcome


def take_outcome(request: HttpRequest) -> Outcome:
    return Outcome(*request.session.pop("outcome", ()))


def show_preview(request: HttpRequest, query: Query, **context: Any) -> HttpResponse:
    found = preview(query, request.GET["preview"])
    if found is None:
        raise Http404
    context = found | {"outside": outside_links(found["film"])} | context
    context["score_in_words"] = score_in_words(context.get("bars", ()))
    return render(request, "explore/_preview.html", context)


def suggestions(request: HttpRequest) -> HttpResponse:
    context = _suggestions(request, whole_number(request.GET, "profile")) | {"box": request.GET.get("box", "home")}
    return render(request, "explore/_suggestions.html", context)


def _suggestions(request: HttpRequest, profile_id: int | None) -> dict[str, Any]:
    """On a profile's page, every choice but a film leads to a request in that profile's taste."""
    text = request.GET.get("q", "").strip()
    if not text:
        return {"text": ""}
    found = suggest(text)
    groups = {
        "People": [(person.name, urlencode({"person": person.public_id})) for person in found.people],
        "Keywords": [(keyword, urlencode({"keyword": keyword})) for keyword in found.keywords],
    }
    return {
        "text": text,
        "suggestions": found,
        "other_choices": [(heading, choices) for heading, choices in groups.items() if choices],
        "profile_id": profile_id,
        "ask_path": reverse("profile", args=[profile_id]) if profile_id else reverse("explore"),
    }


def _is_in_place(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def _results_view(form: QueryDict) -> ResultsView:
    """The button "More of this" leads from the angles to the list."""
    return ResultsView() if Action.parse(form.get("do", "")).verb == "more" else ResultsView.read(form)


def _render_profile(
    request: HttpRequest, state: ProfileState, view: ResultsView, context: dict[str, Any]
) -> HttpResponse:
    profile = state.profile
    context |= sections.results(state, view)
    context["seen_films"] = queries.seen_films(profile.owner_id) if profile.rewatches else ()
    if not _is_in_place(request):
        context["profile_names"] = queries.profile_names(profile.owner_id)
    return _render(request, state, view, context)


def _render(request: HttpRequest, state: ExploreState, view: ResultsView, context: dict[str, Any]) -> HttpResponse:
    context |= {"profile": state.profile, "taste_profile": state.taste_profile} | _addresses(
        state, view, context["longer_count"]
    )
    if _is_in_place(request):
        return HttpResponse(render_to_string("explore/_changes.html", context))
    context |= (
        sections.controls(state.query)
        | _suggestions(request, state.profile.pk if state.profile else None)
        | {"return_to": context["address"]}
    )
    return render(request, "explore/page.html", context)


def _addresses(state: ExploreState, view: ResultsView, longer_count: int) -> dict[str, Any]:
    """The page's links, and what its forms must carry to come back to this state."""
    parameters = state.parameters()
    steering_pairs = write_steering(state.query.weights, state.query.filters) + write_wishes(state.query)
    controlled = {*installed(), *CONTROLLED_PARAMETERS}
    every_pair = dict.fromkeys([*parameters, *steering_pairs, *view.parameters()])
    return {
        "path": state.path,
        "parameters": parameters,
        "query_string": urlencode(parameters),
        "steering": urlencode(steering_pairs),
        "hidden_fields": [(name, value) for name, value in every_pair if name not in controlled],
        "address": state.address(parameters + view.parameters()),
        "list_address": state.address(parameters),
        "angles_address": state.address(parameters + ResultsView(by_angle=True).parameters()),
        "longer_address": state.address(parameters + ResultsView(length=longer_count).parameters()),
    }
