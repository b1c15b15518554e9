"""Holds the picks in their places while a member presses the page's buttons.

Marking one pick as seen changes the ranking, and would otherwise move the other two. So each press leaves its page's
picks in the session. They lapse with the day, the choices, or any change of taste that is not about one of them.
"""

import hashlib

from django.http import HttpRequest

from profiles.models import Mark, ProfileGrade
from profiles.tonight.days import Day
from profiles.tonight.evening import Evening
from profiles.tonight.picking import PICKS
from recex.catalog.models import Film
from recex.catalog.text import tidy

SESSION_KEY = "held_picks"


def held_picks(request: HttpRequest, evening: Evening, day: Day) -> list[list[int]]:
    """For each place, the keys of the films that have stood there. The earliest comes first, so Undo brings it back."""
    held = request.session.get(SESSION_KEY)
    if held and held["digest"] == _digest(evening, day, held["places"]):
        return [list(films) for films in held["places"]]
    return [[] for _ in range(PICKS)]


def hold_picks(request: HttpRequest, evening: Evening, day: Day) -> None:
    """Call it before the press acts. The form names its page's picks in the fields `pick`."""
    shown = [tidy(public_id) for public_id in request.POST.getlist("pick")[:PICKS]]
    keys = dict(Film.objects.filter(public_id__in=shown).values_list("public_id", "pk"))
    places = held_picks(request, evening, day)
    for films, public_id in zip(places, shown, strict=False):
        if public_id in keys and keys[public_id] not in films:
            films.append(keys[public_id])
    request.session[SESSION_KEY] = {"places": places, "digest": _digest(evening, day, places)}


def _digest(evening: Evening, day: Day, places: list[list[int]]) -> str:
    """It changes whenever the member should get new picks."""
    choices = evening.choices
    grades = ProfileGrade.objects.filter(profile__in=evening.profiles, value__in=(Mark.LIKE, Mark.DISLIKE))
    grades = grades.exclude(film__in=[film for films in places for film in films])
    state = (
        day.start.toordinal(),
        (choices.minutes, choices.mood, choices.request, choices.shelves),
        [(one.pk, one.weights, one.filters, one.wishes) for one in evening.profiles],
        list(grades.order_by("pk").values_list("film_id", "value", "why", "strength")),
    )
    return hashlib.sha256(repr(state).encode()).hexdigest()
