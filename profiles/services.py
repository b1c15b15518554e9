from collections.abc import Iterable
from itertools import count

from django.db import transaction

from profiles.models import NAME_LENGTH, USUAL_STRENGTH, Mark, Profile, ProfileGrade, SavedFilm
from recex.accounts.models import User
from similarity.ranking.parameters import write_wishes
from similarity.ranking.query import Query


@transaction.atomic
def create_profile(profile: Profile, query: Query) -> None:
    """Save a new profile with the query's films, weights, filters, moods and wishes."""
    _steer(profile, query)
    profile.save()
    add_films(profile, query)


def add_films(profile: Profile, query: Query) -> None:
    """Give the profile the query's marked films. A film that it has already marked keeps its mark."""
    marks = {film: mark for mark, films in marked_films(query).items() for film in films}
    grades = [
        ProfileGrade(profile=profile, film_id=film, value=marks[film], why=" ".join(query.why.get(film, ())))
        for film in marks
    ]
    ProfileGrade.objects.bulk_create(grades, ignore_conflicts=True)


def marked_films(query: Query) -> dict[Mark, tuple[int, ...]]:
    return {Mark.HIDE: query.leave_out, Mark.SEEN: query.seen, Mark.DISLIKE: query.dislikes, Mark.LIKE: query.likes}


@transaction.atomic
def duplicate_profile(original: Profile) -> Profile:
    """A copy of its films, reasons and steering. Saved films, offers and sharing stay with the original."""
    copy = Profile.objects.create(
        owner=original.owner,
        name=free_name(original.owner, original.name),
        weights=original.weights,
        filters=original.filters,
        wishes=original.wishes,
        rewatches=original.rewatches,
        age_limit=original.age_limit,
    )
    copy_grades(original, copy)
    return copy


def copy_grades(original: Profile, copy: Profile) -> None:
    """A film that the copy has already marked keeps its mark."""
    grades = original.grades.order_by("pk").values("film_id", "value", "why", "strength")
    ProfileGrade.objects.bulk_create((ProfileGrade(profile=copy, **grade) for grade in grades), ignore_conflicts=True)


def free_name(owner: User, name: str) -> str:
    """Return the name, numbered if the account already uses it: "Snow", then "Snow (2)", then "Snow (3)"."""
    taken = set(owner.profiles.values_list("name", flat=True))
    if name not in taken:
        return name
    numbered = (f"{name[: NAME_LENGTH - 8]} ({number})" for number in count(2))
    return next(one for one in numbered if one not in taken)


def store_steering(profile: Profile, query: Query) -> None:
    _steer(profile, query)
    Profile.objects.filter(pk=profile.pk).update(
        weights=profile.weights, filters=profile.filters, wishes=profile.wishes
    )


def mark_film(
    profile: Profile, film: int, mark: Mark | None, why: Iterable[str] = (), strength: float | None = None
) -> None:
    """Set the profile's grade of a film, or remove it. A like keeps its strength unless a new one is given."""
    if mark is None:
        profile.grades.filter(film_id=film).delete()
        return
    fields: dict[str, object] = {"value": mark, "why": " ".join(why)}
    if mark != Mark.LIKE:
        fields["strength"] = USUAL_STRENGTH
    elif strength is not None:
        fields["strength"] = strength
    profile.grades.update_or_create(film_id=film, defaults=fields)


def save_film(profile: Profile, film: int, reason: str) -> bool:
    """Save the film, and return False if it was saved already."""
    _, created = SavedFilm.objects.get_or_create(profile=profile, film_id=film, defaults={"reason": reason})
    return created


def _steer(profile: Profile, query: Query) -> None:
    profile.weights = dict(query.weights)
    profile.filters = query.filters.stored()
    profile.wishes = {}
    for parameter, value in write_wishes(query):
        profile.wishes.setdefault(parameter, []).append(value)
