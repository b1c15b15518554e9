from django.db import transaction

from profiles.models import Profile, ProfileGrade, SavedFilm
from recex.catalog.models import GradeValue
from similarity.query import Query

REASON_LENGTH = 1000


@transaction.atomic
def create_profile(profile: Profile, query: Query) -> None:
    """Save a new profile that starts with a query's liked and disliked films."""
    profile.save()
    grades = dict.fromkeys(query.dislikes, GradeValue.DISLIKE) | dict.fromkeys(query.likes, GradeValue.LIKE)
    ProfileGrade.objects.bulk_create(ProfileGrade(profile=profile, film_id=film, value=grades[film]) for film in grades)


def like(profile: Profile, film: int) -> None:
    profile.grades.update_or_create(film_id=film, defaults={"value": GradeValue.LIKE})


def forget(profile: Profile, film: int) -> None:
    profile.grades.filter(film_id=film).delete()


def save(profile: Profile, film: int, reason: str) -> None:
    reason = reason[:REASON_LENGTH]
    SavedFilm.objects.get_or_create(profile=profile, film_id=film, defaults={"reason": reason})


def unsave(profile: Profile, film: int) -> None:
    profile.saved.filter(film_id=film).delete()
