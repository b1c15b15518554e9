"""`/healthz`."""

from collections.abc import Callable
from typing import Any

from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.utils.log import log_response
from django.views.decorators.cache import never_cache

from recex.accounts.access import open_to_guests
from recex.jobs.queries import worker_is_alive

# Apps add checks as they load. Each returns whether the site can serve, and facts for the reply.
checks: list[Callable[[], tuple[bool, dict[str, Any]]]] = []


@open_to_guests
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        results = [check() for check in checks]
        facts = {"database": True, "worker": worker_is_alive()}
    except Error as error:
        response = JsonResponse({"ready": False, "database": False}, status=503)
        log_response("%s: %s", response.reason_phrase, request.path, response=response, exception=error)
        return response
    ready = all(passed for passed, _ in results)
    for _, more in results:
        facts |= more
    return JsonResponse({"ready": ready, **facts}, status=200 if ready else 503)
