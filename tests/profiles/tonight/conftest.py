from datetime import timedelta

import pytest
from django.utils import timezone

from profiles.models import Mark, Profile
from similarity.space.rebuild import rebuild
from tests.helpers import key, load

# Three kinds of film that have nothing in common, by their ids' first word.
KINDS = {
    "crime": ("Crime", "A detective hunts a gang of thieves in the city."),
    "space": ("Science Fiction", "A crew flies its ship to a distant planet."),
    "farm": ("Family", "A piglet makes friends with the geese on a farm."),
}
FILMS_OF_A_KIND = 50


def catalogue_of_kinds(count):
    """Even numbers run 85 minutes and odd ones 140. Numbers from 25 on are little known. Farm films suit any age."""
    lines = ["id,title,year,directors,genres,plot,runtime,certificate,rating,votes,close"]
    for kind, (genre, plot) in KINDS.items():
        for n in range(count):
            title = f"{kind.title()} {chr(97 + n // 26)}{chr(97 + n % 26)}x"
            facts = f"{140 if n % 2 else 85},{'G' if kind == 'farm' else 'R'},{8 if n % 3 else 6},{90000 // (n + 1)}"
            links = "|".join(f"{kind}{(n + step) % count}" for step in (1, 2, 7))
            lines.append(f"{kind}{n},{title},{1970 + n % 7},{kind} maker {n // 2},{genre},{plot},{facts},{links}")
    return "\n".join(lines)


@pytest.fixture
def films(db):
    assert not load(films=catalogue_of_kinds(FILMS_OF_A_KIND)).problems
    rebuild()


def liking(client, name, *films, **fields):
    profile = Profile.objects.create(owner=client.user, name=name, **fields)
    for film in films:
        profile.grades.create(film_id=key(film), value=Mark.LIKE)
    return profile


@pytest.fixture
def mine(films, member):
    """A profile with two tastes."""
    return liking(member, "Mine", "crime0", "crime1", "crime2", "space0", "space1")


@pytest.fixture
def clock(monkeypatch):
    """`clock(days=1, hour=20)` sets the site's time, in UTC and counted from today."""
    today = timezone.now().replace(minute=0)

    def set_clock(days=0, hour=20):
        moment = today.replace(hour=hour) + timedelta(days=days)
        monkeypatch.setattr(timezone, "now", lambda: moment)

    set_clock()
    return set_clock


def picks(page):
    return [pick.film.id for pick in page.context["programme"].picks]


def rows(page):
    return {row.title: [film.id for film in row.films] for row in page.context["programme"].rows}


def everything(page):
    return picks(page) + [film for row in rows(page).values() for film in row]


def choose(client, **choices):
    return client.post("/tonight/choices", choices, follow=True)


def press(client, action, **fields):
    return client.post("/tonight/films", {"do": action, **fields}, follow=True)


def save(profile, *films):
    for one in films:
        profile.saved.create(film_id=key(one))


def kinds(films):
    return {one.rstrip("0123456789") for one in films}


def taste_rows(page):
    return [row for row in page.context["programme"].rows if row.title.startswith("Because you love")]
