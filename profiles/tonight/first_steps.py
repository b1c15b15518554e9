"""The home page of a member who has yet to like a film, and the way from a history file to their first picks."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from profiles.history.formats.answers import Answers
from profiles.history.formats.reading import MAX_BYTES
from profiles.history.models import History, HistoryImport
from profiles.history.queries import effect_of
from profiles.history.services import start_import
from profiles.history.views import uploaded_files
from profiles.models import Mark
from profiles.tonight import queries, services
from profiles.tonight.checklist import checklist
from profiles.views.base import member, own_profile
from recex.catalog.cards import film_cards
from recex.extensions import home_panels
from recex.guards import MB, upload_limit
from recex.imports.titles.entries import Status
from recex.jobs.queries import worker_is_alive
from recex.parsing import whole_number


def welcome(request: HttpRequest) -> HttpResponse:
    me = member(request)
    history = History.objects.filter(profile__owner=me).exclude(imports=None).select_related("job").last()
    context = {
        "steps": checklist(me, queries.choices_of(me), None),
        "history": history,
        "seen_films": film_cards(queries.best_known_seen_films(history.profile_id)) if history else [],
        "megabytes": MAX_BYTES // MB,
        "panels": [panel(request) for panel in home_panels],
    }
    return render(request, "tonight/welcome.html", context)


@login_required
@require_POST
@upload_limit(MAX_BYTES)
def upload_history(request: HttpRequest) -> HttpResponse:
    files = uploaded_files(request)
    if not files:
        messages.error(request, "Choose a file first.")
        return redirect("home")
    profile = services.first_profile(member(request))
    start_import(profile, files, Answers())
    return redirect("await-history", profile.pk)


@login_required
@never_cache
def await_history(request: HttpRequest, pk: int) -> HttpResponse:
    """Wait for the worker, and go home. If the file gave no film to like, the history's page says why."""
    history = History.objects.filter(profile=own_profile(request, pk)).first()
    if history is None:
        return redirect("history", pk)
    if history.job and history.job.is_pending:
        return render(request, "tonight/waiting.html", {"job": history.job, "worker_is_alive": worker_is_alive()})
    latest = history.imports.order_by("pk").last()
    likeable = history.profile.grades.filter(value__in=(Mark.LIKE, Mark.SEEN))
    if latest and latest.state == HistoryImport.State.DONE and likeable.exists():
        return redirect(reverse("home", query={"imported": pk}))
    return redirect(history)


@login_required
@require_POST
def like_seen_films(request: HttpRequest) -> HttpResponse:
    """A history without ratings, such as Netflix's, says only what was seen. The member ticks what they loved."""
    profile = own_profile(request, whole_number(request.POST, "profile") or 0)
    if not services.like_seen_films(profile, request.POST.getlist("film")):
        messages.error(request, "Tick at least one film that you loved.")
    return redirect("home")


def import_summary(request: HttpRequest) -> dict[str, Any] | None:
    """What the history of the profile that `imported` names has brought, for a line above the first picks."""
    key = whole_number(request.GET, "imported")
    history = History.objects.filter(profile_id=key, profile__owner=member(request)).first() if key else None
    if history is None:
        return None
    unmatched = history.entries.filter(status__in=(Status.AMBIGUOUS, Status.UNKNOWN))
    return {"effect": effect_of(history), "unmatched": unmatched.count(), "address": history.get_absolute_url()}


@login_required
@require_POST
def dismiss_checklist(request: HttpRequest) -> HttpResponse:
    services.store_choices(member(request), hides_checklist=True)
    return redirect("home")
