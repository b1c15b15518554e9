"""Keeping a view to some members. A test takes the user, as those of staff links and API tokens do."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.http.response import HttpResponseBase

View = Callable[..., HttpResponseBase]

RUN_STUDIES = "accounts.run_studies"


def is_staff(user: Any) -> bool:
    return bool(user.is_staff)


def runs_studies(user: Any) -> bool:
    return bool(user.has_perm(RUN_STUDIES))


def only(allowed: Callable[[Any], bool]) -> Callable[[View], View]:
    """A guest is sent to sign in, and a member who is not `allowed` is refused."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not allowed(request.user):
                raise PermissionDenied
            return view(request, *args, **kwargs)

        return login_required(guarded)

    return decorate
