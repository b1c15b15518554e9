"""How an app registers itself as it loads, and the places on shared pages that it can fill."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

from django.apps import AppConfig
from django.http import HttpRequest, HttpResponse

from recex.guards import is_staff


class HookedConfig(AppConfig):
    """An app whose `hooks` module is imported once Django has loaded."""

    def ready(self) -> None:
        import_module(f"{self.name}.hooks")


RESEARCH = "Research"


class StaffLink(NamedTuple):
    label: str
    url_name: str
    allowed: Callable[[Any], bool]
    # Links with the same group stand together in the staff menu, after its name.
    group: str = ""


# Each takes the request and a film, and returns safe HTML for that film's page, or nothing.
film_panels: list[Callable[[HttpRequest, Any], str]] = []
# These stand at the foot of that page, under its recommendations: tools and small print.
film_footers: list[Callable[[HttpRequest, Any], str]] = []

# Likewise for the home page, under its search box, and for a profile's settings page, given the profile.
home_panels: list[Callable[[HttpRequest], str]] = []
profile_panels: list[Callable[[HttpRequest, Any], str]] = []

# Each takes a film's public id, and returns an address that explores from that film. A film's page uses the first.
explore_addresses: list[Callable[[str], str]] = []

# Each takes the key of an account, and returns the keys of films that its member has seen.
seen_film_sources: list[Callable[[int], set[int]]] = []

# Each runs once somebody has signed up and is signed in. It takes the request, and the redirect that will answer it.
sign_up_steps: list[Callable[[HttpRequest, HttpResponse], None]] = []

staff_links: list[StaffLink] = [StaffLink("Admin", "admin:index", is_staff)]


def films_seen_by(user: Any) -> set[int]:
    """The keys of the films that a member has seen. A guest has seen none."""
    if not user.is_authenticated:
        return set()
    return {film for source in seen_film_sources for film in source(user.pk)}


def staff_navigation(request: HttpRequest) -> dict[str, Callable[[], list[StaffLink]]]:
    """The context processor behind `parts/staff_nav.html`. Only that template calls the function."""

    def allowed_links() -> list[StaffLink]:
        links = [link for link in reversed(staff_links) if link.allowed(request.user)]
        return sorted(links, key=lambda link: link.group)

    return {"staff_links": allowed_links}
