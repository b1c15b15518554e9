"""Who may change the catalogue, and how large an upload may be."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from recex.catalog.formats.files import MB
from recex.parsing import refuse_nul

View = Callable[..., HttpResponse]


def is_admin(user: Any) -> bool:
    return bool(user.is_superuser)


def is_editor(user: Any) -> bool:
    return bool(user.has_perm("catalog.change_link"))


def upload_limit(limit: int) -> Callable[[View], View]:
    """Refuse a larger request unread. The CSRF check reads the body, so it moves behind this one."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
            length = request.META.get("CONTENT_LENGTH", "")
            if str(length).isdecimal() and int(length) > limit + MB:
                return render(request, "catalog/too_large.html", {"megabytes": limit // MB}, status=413)
            refuse_nul(request.POST)
            return csrf_protect(view)(request, *args, **kwargs)

        return csrf_exempt(guarded)

    return decorate
