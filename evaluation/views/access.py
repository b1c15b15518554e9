from collections.abc import Callable
from typing import Any, TypeVar

from django.conf import settings
from django.contrib.auth.decorators import login_required, permission_required
from django.http import HttpRequest

from evaluation.runs import PERMISSION

View = TypeVar("View", bound=Callable[..., Any])


def for_staff(view: View) -> View:
    """A guest is sent to sign in, and a member who may not run studies is refused."""
    return login_required(permission_required(PERMISSION, raise_exception=True)(view))


def full_address(request: HttpRequest, path: str) -> str:
    """For a link that will be opened on another machine."""
    return request.build_absolute_uri(settings.SITE_URL + path)
