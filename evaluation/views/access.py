from collections.abc import Callable
from typing import Any, TypeVar

from django.contrib.auth.decorators import login_required, permission_required

from evaluation.runs import PERMISSION

View = TypeVar("View", bound=Callable[..., Any])


def for_staff(view: View) -> View:
    """A guest is sent to sign in, and a member who may not run studies is refused."""
    return login_required(permission_required(PERMISSION, raise_exception=True)(view))
