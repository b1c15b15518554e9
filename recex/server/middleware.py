"""What is checked before any view: input that no database can take, and the API's tokens and rate limits."""

import time
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.cache.backends.locmem import LocMemCache
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers

from recex.accounts.throttling import visitor_address
from recex.accounts.tokens import token_holder
from recex.parsing import LARGEST_KEY, refuse_nul
from recex.server.errors import api_error, is_api

View = Callable[[HttpRequest], HttpResponse]

WINDOW = 60
# In this process's memory, so that counting neither writes to the database nor waits for Redis.
counts = LocMemCache("api-rates", {"TIMEOUT": 2 * WINDOW, "OPTIONS": {"MAX_ENTRIES": 20_000}})


class RefuseUnstorable:
    """PostgreSQL cannot compare text that holds a NUL, nor SQLite a number past 64 bits, so neither reaches a view."""

    def __init__(self, get_response: View) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            raise BadRequest("The address holds a NUL character.")
        return self.get_response(request)

    def process_view(self, request: HttpRequest, view: View, args: Any, kwargs: dict[str, Any]) -> None:
        if any(isinstance(value, int) and value > LARGEST_KEY for value in kwargs.values()):
            raise BadRequest("The address holds a number that is too large.")
        # A view that takes large files is exempt so that it can refuse them unread. It checks its fields afterwards.
        unread = getattr(view, "csrf_exempt", False) and request.content_type == "multipart/form-data"
        if request.method == "POST" and not unread:
            refuse_nul(request.POST)


def guard_api(get_response: View) -> View:
    """It comes before the gate that closes the site to guests, which thus sees a token's holder as signed in."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not is_api(request):
            return get_response(request)
        response = _refusal(request) or get_response(request)
        if response.status_code == 405:
            allowed = ", ".join(sorted(response["Allow"].split(", ")))
            return api_error(405, f"This endpoint takes {allowed}.", {"Allow": allowed})
        if response.status_code == 401:
            response["WWW-Authenticate"] = "Bearer"
        if hasattr(request, "auth"):
            add_never_cache_headers(response)
        return response

    return middleware


def _refusal(request: HttpRequest) -> HttpResponse | None:
    # Any other scheme is for a proxy in front.
    scheme, _, code = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    has_token = scheme.lower() == "bearer"
    if has_token and (holder := token_holder(code.strip())):
        request.user = holder
        if refusal := _over_limit(f"account-{holder.pk}", settings.API_RATE_PER_ACCOUNT):
            return refusal
        writes = request.method not in ("GET", "HEAD", "OPTIONS")
        return api_error(403, "This token is read-only.") if writes and holder.token_read_only else None
    # A session counts by its address too: looking it up would cost the public endpoints two queries.
    if refusal := _over_limit(f"address-{visitor_address(request)}", settings.API_RATE_PER_ADDRESS):
        return refusal
    return api_error(401, "This token is unknown, or has been revoked.") if has_token else None


def _over_limit(caller: str, limit: int) -> HttpResponse | None:
    if not limit:
        return None
    window, elapsed = divmod(int(time.time()), WINDOW)
    key = f"{caller}-{window}"
    try:
        count = counts.incr(key)
    except ValueError:
        counts.add(key, count := 1)
    if count <= limit:
        return None
    wait = WINDOW - elapsed
    cause = f"The limit is {limit:,} requests a minute. Try again in {wait} s."
    return api_error(429, cause, {"Retry-After": str(wait)})
