"""Errors: pages that need more than a template, and under /api/ always `{"error": CAUSE}`."""

import sys

from django.conf import settings
from django.core.exceptions import BadRequest, DisallowedHost, RequestDataTooBig, TooManyFieldsSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

from recex.db.outages import outage_behind
from recex.server.outages import unavailable


def is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def api_error(status: int, cause: str, headers: dict[str, str] | None = None) -> HttpResponse:
    return JsonResponse({"error": cause}, status=status, headers=headers)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_api(request):
        return api_error(404, "There is no such endpoint. /api/v1/docs lists them.")
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    if found := outage_behind(sys.exception()):
        return unavailable(request, found[0])
    if is_api(request):
        return api_error(500, "The site failed to answer. Its log has the cause.")
    return defaults.server_error(request)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if found := outage_behind(exception):  # Django blames the request for a session that could not be stored.
        return unavailable(request, found[0])
    cause = _cause(exception)
    if is_api(request):
        return api_error(400, cause)
    if isinstance(exception, DisallowedHost):
        # Plain text, and no context: a refused host must be shown nothing of the site.
        return HttpResponse(cause, status=400, content_type="text/plain")
    return HttpResponse(render_to_string("400.html", {"cause": cause}), status=400)


def _cause(exception: Exception) -> str:
    match exception:
        case BadRequest():
            return str(exception)
        case DisallowedHost():
            return "This site does not answer to that host name. Its admin can add the name to RECEX_ALLOWED_HOSTS."
        case TooManyFieldsSent():
            return f"A request can have at most {settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} parameters."
        case RequestDataTooBig():
            return f"A request can hold at most {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes, files aside."
    return "The request cannot be read."
