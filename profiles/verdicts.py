"""The answers to "How was it?", which is asked of a saved film once it is watched, and the grades that they become."""

from collections.abc import Sequence
from typing import NamedTuple

from django.core.exceptions import BadRequest

from profiles.models import FAVOURITE_STRENGTH, USUAL_STRENGTH, Mark, ProfileGrade, SavedFilm
from profiles.services import mark_film


class Verdict(NamedTuple):
    label: str
    mark: Mark
    strength: float = USUAL_STRENGTH


VERDICTS = {
    "loved": Verdict("Loved it", Mark.LIKE, FAVOURITE_STRENGTH),
    "liked": Verdict("Liked it", Mark.LIKE),
    "fine": Verdict("It was fine", Mark.SEEN),
    "disliked": Verdict("Not for me", Mark.DISLIKE),
}


def give(save: SavedFilm, name: str) -> None:
    """Grade the film in the profile that saved it. If it stays a like, it keeps the reasons that it is liked for."""
    if name not in VERDICTS:
        raise BadRequest(f"verdict must be one of: {', '.join(VERDICTS)}.")
    verdict = VERDICTS[name]
    same = save.profile.grades.filter(film_id=save.film_id, value=verdict.mark).first()
    mark_film(save.profile, save.film_id, verdict.mark, same.why.split() if same else (), verdict.strength)


def given_for(saves: Sequence[SavedFilm]) -> dict[int, str]:
    """The names of the verdicts that these saved films' grades amount to, by the keys of the rows."""
    rows = {(save.profile_id, save.film_id): save.pk for save in saves if save.watched}
    grades = ProfileGrade.objects.filter(
        profile__in={profile for profile, _ in rows}, film__in={film for _, film in rows}
    ).exclude(value=Mark.HIDE)
    return {
        rows[grade.profile_id, grade.film_id]: _name_of(grade)
        for grade in grades
        if (grade.profile_id, grade.film_id) in rows
    }


def _name_of(grade: ProfileGrade) -> str:
    if grade.value == Mark.LIKE:
        return "loved" if grade.strength >= FAVOURITE_STRENGTH else "liked"
    return "disliked" if grade.value == Mark.DISLIKE else "fine"
