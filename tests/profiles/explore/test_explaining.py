from urllib.parse import parse_qs, urlsplit

import pytest

from profiles.explore.explaining import score_in_words
from profiles.models import Mark, Profile
from profiles.services import mark_film
from similarity.ranking.recommendations import Bar
from tests.helpers import command, key, load
from tests.profiles.conftest import listed


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({}, ""),
        ({"Plot": -0.2}, ""),
        ({"Plot": 0.2, "Tone": 0.01}, "It scores most on plot."),
        (
            {"Directors": 1, "Plot": 0.7, "Writers": 0.2, "Tone": -0.01, "Release date": -0.3},
            "It scores most on direction and plot, and also on writers. It loses on release date.",
        ),
    ],
)
def test_a_score_is_put_into_words(parts, words):
    assert score_in_words([Bar(label, value, 0, 0) for label, value in parts.items()]) == words


@pytest.mark.parametrize("in_profile", [False, True])
def test_more_of_a_taste_lists_that_taste_and_no_liked_film(db, client, django_user_model, in_profile):
    tastes = {"w": "Western", "h": "Horror", "m": "Musical", "c": "Comedy", "r": "Romance"}
    rows = [
        f"{mark}{n},{mark * 3} {chr(97 + n) * 4},1990,{genre},Maker {genre}\n"
        for mark, genre in tastes.items()
        for n in range(14)
    ]
    load(films="id,title,year,genres,directors\n" + "".join(rows))
    command("rebuild")
    likes = [f"{mark}{n}" for mark in tastes for n in range(5)]
    address = "/explore?view=angles&year_to=2000&like=" + "&like=".join(likes)
    if in_profile:
        profile = Profile.objects.create(owner=django_user_model.objects.create_user("ann"), name="All")
        for film in likes:
            mark_film(profile, key(film), Mark.LIKE, (), 1.0)
        client.force_login(profile.owner)
        client.post(profile.get_absolute_url(), {"do": "steer:", "year_to": 2000})
        address = f"{profile.get_absolute_url()}?view=angles"
    page = client.get(address)
    row, more = page.context["rows"][0]
    assert f'aria-label="More of this: {row.angle.label}"' in page.text
    assert parse_qs(urlsplit(more).query)["year_to"] == ["2000"]
    films = listed(client.get(more))
    assert {film[0] for film in films[:3]} == {row.recommendations[0].film.id[0]}
    assert set(films).isdisjoint(likes)
