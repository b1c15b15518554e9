"""Reading what a member has chosen, and what is new on their shelves."""

from collections.abc import Sequence
from datetime import timedelta

from django.db.models import Count, F

from profiles.models import Mark, Profile, ProfileGrade
from profiles.tonight.days import Day
from profiles.tonight.models import Choices, Skip
from recex.accounts.models import User
from recex.catalog.shelves.models import ShelvedFilm
from recex.catalog.shelves.viewers import current_viewer

NEW_FOR = timedelta(days=30)
MOST_ARRIVALS = 1000
SEEN_FILMS_TO_ASK_ABOUT = 36


def choices_of(member: User) -> Choices:
    return Choices.objects.filter(owner=member).first() or Choices(owner=member)


def chosen_keys(choices: Choices) -> set[int]:
    """The keys of the chosen profiles. One that another member had offered may have been withdrawn since."""
    return set(choices.profiles.values_list("pk", flat=True)) if choices.pk else set()


def main_profile(member: User) -> Profile | None:
    """The member's profile with the most likes, a child's coming last. None if they have yet to like a film."""
    liking = member.profiles.filter(grades__value=Mark.LIKE).annotate(likes=Count("grades"))
    return liking.order_by(F("age_limit").desc(nulls_first=True), "-likes", "pk").first()


def best_known_seen_films(profile: int) -> list[int]:
    """The keys of some films that a profile has seen, with no word on how it liked them."""
    seen = ProfileGrade.objects.filter(profile_id=profile, value=Mark.SEEN).order_by("-film__popularity", "pk")
    return list(seen.values_list("film_id", flat=True)[:SEEN_FILMS_TO_ASK_ABOUT])


def skipped_films(day: Day) -> list[int]:
    """The keys of the films that the member has skipped today, the earliest first."""
    skips = Skip.objects.filter(owner_id=day.account, created_at__gte=day.start)
    return list(skips.order_by("created_at", "pk").values_list("film_id", flat=True))


def new_arrivals(shelf_ids: Sequence[str], day: Day) -> list[int]:
    """The keys of the films that came lately to these shelves or, if none is named, to any of the viewer's."""
    viewer = current_viewer()
    shelves = [shelf.pk for shelf in viewer.with_ids(shelf_ids) or viewer.offered]
    arrivals = ShelvedFilm.objects.filter(shelf__in=shelves, arrived_at__gte=day.start - NEW_FOR)
    return list(arrivals.order_by("-arrived_at", "-pk").values_list("film_id", flat=True)[:MOST_ARRIVALS])
