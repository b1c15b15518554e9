"""How an app registers itself as it loads, and the places on shared pages that it can fill."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

from django.apps import AppConfig
from django.http import HttpRequest

from recex.guards import is_staff


class HookedConfig(AppConfig):
    """An app whose `hooks` module is imported once Django has loaded."""

    def ready(self) -> None:
        import_module(f"{self.name}.hooks")


class StaffLink(NamedTuple):
    label: str
    url_name: str
    allowed: Callable[[Any], bool]


# Each takes the request and a film, and returns safe HTML for that film's page, or nothing.
film_panels: list[Callable[[HttpRequest, Any], str]] = []

# Likewise for the home page, under its search box, and for a profile's settings page, given the profile.
home_panels: list[Callable[[HttpRequest], str]] = []
profile_panels: list[Callable[[HttpRequest, Any], str]] = []

staff_links: list[StaffLink] = [StaffLink("Admin", "admin:index", is_staff)]


def staff_navigation(request: HttpRequest) -> dict[str, Callable[[], list[StaffLink]]]:
    """The context processor behind `parts/staff_nav.html`."""
    return {"staff_links": lambda: [link for link in reversed(staff_links) if link.allowed(request.user)]}
