"""The staff's page about the space and the catalogue from which it is built."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from recex.celery import broker_failure
from recex.guards import is_staff, only
from recex.imports.starter.services import starter_is_present
from recex.jobs import queries as jobs
from recex.jobs.names import REBUILD_JOB
from recex.jobs.services import enqueue
from similarity.space.embedding import sentence_status
from similarity.space.rebuild import is_behind
from similarity.space.store import NoSpace, current_space, ready_spaces
from similarity.web.coverage import Coverage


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
        "sentences": sentence_status(),
        "coverage": _coverage(),
    }
    return render(request, "similarity/status.html", context)


def _coverage() -> Coverage | None:
    try:
        return Coverage.of(current_space())
    except NoSpace:
        return None
