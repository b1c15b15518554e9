from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from recex.catalog.cards import film_cards
from recex.catalog.management.base import REBUILD_JOB
from recex.catalog.models import Alias, Film
from recex.catalog.queries import film_details
from recex.catalog.starter.services import starter_is_present
from recex.celery import broker_failure
from recex.extensions import film_panels
from recex.guards import is_staff, only
from recex.jobs import queries as jobs
from recex.jobs.services import enqueue
from similarity.query import Query
from similarity.rebuild import is_behind
from similarity.recommendations import angles_if_ready, recommend_if_ready
from similarity.store import ready_spaces

MORE_LIKE_THIS = 12


def film(request: HttpRequest, public_id: str) -> HttpResponse:
    found = Film.objects.filter(public_id=public_id).first()
    if found is None:
        return redirect(get_object_or_404(Alias, public_id=public_id).film)
    context = {
        "film": found,
        "card": film_cards([found.pk])[0],
        "recommendations": recommend_if_ready(Query((found.pk,)), MORE_LIKE_THIS),
        "rows": angles_if_ready(Query((found.pk,))),
        "panels": [panel(request, found) for panel in film_panels],
    }
    return render(request, "similarity/film.html", context | film_details(found))


@only(is_staff)
def status(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        enqueue(REBUILD_JOB, cold=True)
        messages.success(request, "A rebuild is queued.")
        return redirect("status")
    space = ready_spaces().first()
    context = {
        "space": space,
        "stale": space is None or is_behind(space),
        "rebuilding": jobs.is_pending(REBUILD_JOB),
        "worker": jobs.worker_is_alive(),
        "broker_failure": broker_failure(),
        "failure": jobs.last_failed(REBUILD_JOB),
        "starter": starter_is_present(),
    }
    return render(request, "similarity/status.html", context)
