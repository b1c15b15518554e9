from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from profiles.models import NAME_LENGTH, Mark, Profile
from profiles.tonight.models import Choices, Skip
from recex.accounts.models import User

# By then the day of a skip has ended in every time zone.
SKIPS_KEPT_FOR = timedelta(days=2)


@transaction.atomic
def store_choices(member: User, profiles: Sequence[Profile] | None = None, **fields: Any) -> None:
    """Change only what is given."""
    choices, _ = Choices.objects.update_or_create(owner=member, defaults=fields)
    if profiles is not None:
        choices.profiles.set(profiles)


def skip_film(member: User, film: int) -> None:
    Skip.objects.update_or_create(owner=member, film_id=film, defaults={"created_at": timezone.now()})


def take_back_skips(member: User, film: int | None = None) -> None:
    """That of one film, or all."""
    skips = Skip.objects.filter(owner=member)
    (skips if film is None else skips.filter(film_id=film)).delete()


def prune_skips() -> None:
    Skip.objects.filter(created_at__lt=timezone.now() - SKIPS_KEPT_FOR).delete()


def first_profile(member: User) -> Profile:
    """The profile for a newcomer's history. It bears their name, which is what "Who is watching" should show."""
    profile, _ = Profile.objects.get_or_create(owner=member, name=member.username[:NAME_LENGTH])
    return profile


def like_seen_films(profile: Profile, public_ids: Sequence[str]) -> int:
    """Return how many of these films the profile now likes. One that it dislikes or has not seen is passed over."""
    grades = profile.grades.filter(value__in=(Mark.SEEN, Mark.LIKE), film__public_id__in=public_ids)
    return grades.update(value=Mark.LIKE)
