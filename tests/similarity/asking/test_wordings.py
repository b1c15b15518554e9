"""Loose ways of typing a request: slips, bare titles, nicknames, and words that mean something else in their place."""

import pytest

from similarity.asking.requests import ask
from similarity.ranking.rank import rank
from tests.similarity.asking.helpers import answer, space_of, understood_labels

pytestmark = pytest.mark.django_db


def crowd(count, keywords=""):
    """Little-known films, under the headings id, title, year, votes and keywords."""
    return "".join(f"small{number},Small {number},2000,{number + 1},{keywords}\n" for number in range(count))


def test_slips_are_mended_but_words_that_the_catalogue_lacks_are_not(films):
    assert understood_labels(films, "horor comdey") == ["Horror", "Comedy"]
    assert understood_labels(films, "a koreen thriler") == ["Thriller", "Made in South Korea"]
    assert understood_labels(films, "a widow") == ["“widow”"]


def test_a_famous_title_before_a_variation_is_the_film():
    famous = """alien,Alien,1979,90000,alien
hard,Die Hard,1988,90000,
out,Get Out,2017,90000,
potter,Harry Potter and the Goblet of Fire,2005,90000,
"""
    space = space_of(f"id,title,year,votes,keywords\n{famous}{crowd(80, 'alien')}")
    for request, film in {
        "alien but more recent": "Alien (1979)",
        "die hard on a boat": "Die Hard (1988)",
        "get out vibes": "Get Out (2017)",
        "harry potter for adults": "Harry Potter and the Goblet of Fire (2005)",
    }.items():
        assert understood_labels(space, request)[0] == f"Like {film}", request
    assert understood_labels(space, "alien movies") == ["About alien"]


def test_a_series_before_but_is_a_model_and_not_what_is_asked_for():
    space = space_of("""id,title,year,genres,votes,series
one,First Mission,1962,Action,9000,Rex Quill Collection
two,Second Mission,1964,Action,9000,Rex Quill Collection
spoof,Silly Mission,1997,Comedy,10,
""")
    assert understood_labels(space, "Rex Quill but funny") == ["Like First Mission (1962)", "Comedy"]


def test_a_refused_hero_is_refused_in_every_series():
    space = space_of("""id,title,year,genres,votes,series,keywords,plot
old,Mothgirl,1989,Action,900,Mothgirl Collection,,Mothgirl fights a clown.
again,Mothgirl Again,1992,Action,900,Mothgirl Collection,,Mothgirl meets a cat.
night,The Grey Wing,2008,Action,90000,Grey Wing Collection,mothgirl,A city burns.
other,Plain Chase,2008,Action,10,,,Cars race.
""")
    assert answer(space, "action but not Mothgirl")[0] == "other"


CAREERS = "id,title,year,directors,actors,votes\n" + "".join(
    f"f{year},Film of {year},{year},Dana Lind,Nicolas Cage,9000\n" for year in range(1980, 1991)
)


def test_a_person_is_known_by_an_adjective_a_nickname_or_a_time_of_life():
    space = space_of(CAREERS)
    assert "Ideally with Dana Lind" in understood_labels(space, "something lindian")
    assert understood_labels(space, "nic cage") == ["With Nicolas Cage"]
    assert understood_labels(space, "early dana lind") == ["With Dana Lind", "Above all from 1980 to 1984"]


def test_the_name_of_an_actor_who_seldom_directs_means_their_parts():
    assert "made" not in answer(space_of(f"{CAREERS}made,Made Only,2002,Nicolas Cage,Bo Berg,9000\n"), "nicolas cage")


def test_a_family_in_a_story_is_no_genre(films):
    for request in ("he avenges his family", "family moves to a farm"):
        assert not ask(films, request).query.filters, request
    assert understood_labels(films, "family films on a farm")[0] == "Family"


def test_vague_words_are_dropped_beside_anything_else(films):
    assert understood_labels(films, "a comedy with two guys") == ["Comedy"]
    assert understood_labels(films, "a thriller for beginners") == ["Thriller"]


def test_the_viewers_day_is_no_subject(films):
    for occasion in (
        "after a long week at work",
        "for a lazy sunday afternoon",
        "while cooking",
        "for our anniversary",
        ", i'm so tired",
    ):
        assert understood_labels(films, f"a comedy {occasion}") == ["Comedy"], occasion


def test_a_sad_viewer_asks_for_no_sad_film(films):
    assert "Tearjerker" not in understood_labels(films, "i'm sad, cheer me up")
    assert "More intense" in understood_labels(films, "something that won't put me to sleep")


def test_a_plane_after_a_genre_is_a_setting(films):
    assert understood_labels(films, "a thriller on a plane") == ["Thriller", "“plane”"]


def test_true_crime_needs_no_crime_genre(films):
    assert "Crime" not in understood_labels(films, "true crime")


def test_colour_is_no_subject_and_black_and_white_describes_a_film(films):
    assert understood_labels(films, "in colour") == ["Rather not black and white", "Ideally from 1954"]
    assert "Up to 1975" in understood_labels(films, "old black and white")


def test_nonsense_draws_no_note_about_a_child(films):
    for request in ("yo yo blorp", "something kinder"):
        assert not any("age" in note for note in ask(films, request).notes), request


def test_films_made_for_children_come_first_unless_the_child_likes_something_else():
    space = space_of("""id,title,year,genres,certificate,votes,darkness,intensity,demand
adults,Dinner Talk,1977,Comedy,PG,90000,1,1,2
kids,Puppy Camp,1995,Comedy|Family,PG,100,1,1,1
chase,Junior Chase,1995,Action,PG,100,1,3,1
""")
    assert answer(space, "a comedy for kids and adults") == ["kids", "adults"]
    assert "Above all action" in understood_labels(space, "for a 12 year old who likes action")


def test_countries_tell_a_language_that_is_unknown():
    known = "".join(
        f"{code}{number},Film {code} {number},2000,{country},{code},10\n"
        for code, country in (("fr", "France"), ("en", "United States"))
        for number in range(3)
    )
    unknown = "paris,New French,2020,France,,5\nbig,New American,2020,United States,,90000\n"
    space = space_of(f"id,title,year,countries,language,votes\n{known}{unknown}")
    results = rank(space, ask(space, "a foreign film from 2020").query, 5)
    assert [(one.public_id, one.fits_in_part) for one in results] == [("paris", False), ("big", True)]
