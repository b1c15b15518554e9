"""Places on shared pages that apps fill as they load."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.http import HttpRequest


class StaffLink(NamedTuple):
    label: str
    url_name: str
    allowed: Callable[[Any], bool]


# Each takes the request and a film, and returns safe HTML for that film's page, or nothing.
film_panels: list[Callable[[HttpRequest, Any], str]] = []

# Likewise for the home page, under its search box, and for a profile's settings page, given the profile.
home_panels: list[Callable[[HttpRequest], str]] = []
profile_panels: list[Callable[[HttpRequest, Any], str]] = []

staff_links: list[StaffLink] = [StaffLink("Admin", "admin:index", lambda user: user.is_staff)]


def staff_navigation(request: HttpRequest) -> dict[str, Callable[[], list[StaffLink]]]:
    """The context processor behind `parts/staff_nav.html`."""
    return {"staff_links": lambda: [link for link in reversed(staff_links) if link.allowed(request.user)]}
