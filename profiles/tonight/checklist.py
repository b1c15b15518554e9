"""What an admin has still to do on a new site. Each step ticks itself off, however it was done."""

from typing import NamedTuple

from django.urls import reverse

from profiles.history.models import HistoryImport
from profiles.models import Profile
from profiles.tonight.models import Choices
from recex.accounts.models import User
from recex.accounts.services import open_invitations
from recex.catalog.models import Film
from recex.guards import is_admin
from recex.imports.services.servers.models import servers_in_use


class Step(NamedTuple):
    label: str
    detail: str
    address: str
    is_done: bool


def checklist(member: User, choices: Choices, profile: Profile | None) -> list[Step]:
    """It is empty for anybody but an admin, and once it is dismissed or done. A history would go into `profile`."""
    if not is_admin(member) or choices.hides_checklist:
        return []
    steps = [
        Step(
            "Bring your history",
            "From Letterboxd, IMDb, Trakt or Netflix",
            reverse("history", args=[profile.pk]) if profile else "#history-files",
            HistoryImport.objects.filter(history__profile__owner=member, state=HistoryImport.State.DONE).exists(),
        ),
        Step("Connect your server", "Jellyfin or Plex, for Play links", reverse("servers"), servers_in_use().exists()),
        Step("Get posters", "With a free key from TMDB", reverse("tmdb"), Film.objects.exclude(poster_url="").exists()),
        Step(
            "Invite someone",
            "To choose films together",
            reverse("members"),
            User.objects.exclude(pk=member.pk).exists() or open_invitations().exists(),
        ),
    ]
    return [] if all(step.is_done for step in steps) else steps
