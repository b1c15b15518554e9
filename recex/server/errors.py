"""Error pages that need more than a template."""

from django.core.exceptions import BadRequest, DisallowedHost
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views.defaults import page_not_found


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"error": "There is no such endpoint."}, status=404)
    return page_not_found(request, exception)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        # Plain text, and no context: a refused host must be shown nothing of the site.
        text = "This site does not answer to that host name. Its admin can add the name to RECEX_ALLOWED_HOSTS."
        return HttpResponse(text, status=400, content_type="text/plain")
    cause = str(exception) if isinstance(exception, BadRequest) else "The request cannot be read."
    if request.path.startswith("/api/"):
        return JsonResponse({"error": cause}, status=400)
    return HttpResponse(render_to_string("400.html", {"cause": cause}), status=400)
