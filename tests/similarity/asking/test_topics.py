"""Whether the films that are all that a request asks for come first, and how subjects and studios are read."""

from dataclasses import replace

import pytest

from similarity.asking.chips import chips_to_drop
from similarity.asking.requests import ask
from similarity.ranking.rank import rank
from similarity.ranking.wish_labels import listed_labels
from similarity.space.rebuild import rebuild
from similarity.space.store import current_space
from tests.helpers import load
from tests.similarity.asking.helpers import answer, labels, space_of

# The films with real titles are in the starter or in a studio's list. None has its labels as keywords here.
FILMS = """id,title,year,directors,actors,genres,countries,language,votes,rating,keywords,plot
famous,Big Dog,2001,Ann Abel,,Comedy,United States,en,90000,8.5,dog,A dog wins a show.
other,Big Flood,2002,Ann Abel,,Drama,United States,en,80000,8.4,flood,A flood takes a town.
both,Wet Paws,2003,Bo Berg,,Drama,United States,en,5,5.0,dog|flood,A dog swims through a flood.
noodles,Noodle Shop,1999,Ken Ito,,Comedy,Japan,ja,10,5.5,cooking,A widow learns cooking.
swords,Nine Swords,1960,Ken Ito,,Drama,Japan,ja,50000,8.6,duel,Swordsmen guard a village.
agent,Agent Chef,2011,Bo Berg,,Comedy,United States|Japan,en,70000,8,cooking,An agent takes up cooking.
cards,Full House,2005,Bo Berg,,Drama,United States,en,100,6,poker,A clerk plays poker.
waves,Big Waves,2006,Bo Berg,,Drama,United States,en,100,6,,A surfer waits for a storm.
window,Rear Window,1954,Alfred Hitchcock,,Thriller,United States,en,100,6,,A man watches his neighbours.
rope,Rope,1948,Alfred Hitchcock,,Thriller,United States,en,100,6,,Two students give a party.
totoro,My Neighbor Totoro,1988,Hayao Miyazaki,,Animation,Japan,ja,100,6,,Sisters meet a spirit.
aladdin,Aladdin,1992,Ron Clements,,Animation,United States,en,90000,8.6,paris,A thief finds a lamp.
drawn,Small Drawing,1993,Ron Clements,,Animation,United States,en,3,5,paris,A line goes for a walk.
"""


@pytest.fixture
def space(db):
    return space_of(FILMS)


def test_an_obscure_film_with_everything_comes_before_famous_ones_with_a_part(space):
    assert answer(space, "a dog in a flood")[0] == "both"
    assert answer(space, "japanese film about food")[0] == "noodles"


def test_either_of_two_subjects_will_do(space):
    assert labels(space, "about poker or floods") == ["About poker or floods"]
    assert set(answer(space, "about poker or floods")[:3]) == {"cards", "other", "both"}


def test_another_form_of_a_word_matches(space):
    assert answer(space, "surfing")[0] == "waves"


def test_styles_and_studios_are_known_although_the_catalogue_lacks_them(space):
    assert set(answer(space, "takes place in one room")[:2]) == {"window", "rope"}
    assert (labels(space, "studio ghibli"), answer(space, "studio ghibli")[0]) == (["Studio Ghibli"], "totoro")
    assert labels(space, "ghibli style") == ["Ideally Studio Ghibli", "Above all the same themes"]
    assert ask(space, "ghibli style").query.likes == (space.keys[list(space.ids).index("totoro")],)
    assert answer(space, "a cartoon")[0] == "aladdin"
    assert set(answer(space, "a cartoon that isn't disney")) == {"totoro", "drawn"}


def test_every_listed_label_can_be_asked_for(space):
    for label in listed_labels().values():
        assert labels(space, label.lower()) == [label]


@pytest.mark.parametrize("ending", ["but not by him", "but not his", "by someone else"])
def test_a_pronoun_refuses_the_person_whose_style_is_asked_for(space, ending):
    assert labels(space, f"alfred hitchcock vibes {ending}") == [
        "Without Alfred Hitchcock",
        "Above all the same themes",
    ]


def test_words_about_the_evening_are_no_subject(space):
    assert labels(space, "a comedy to watch with beers") == ["Comedy"]
    assert labels(space, "a comedy for watching on a plane") == ["Comedy"]
    assert len(labels(space, "a comedy set on a plane")) == 2


def test_a_refused_place_has_its_capital(space):
    assert labels(space, "nothing about paris") == ["Not about Paris"]


def test_limits_that_must_go_together_are_named(space):
    loosenings = chips_to_drop(space, ask(space, "a japanese thriller from the 70s").query)
    assert {(one.labels, one.films) for one in loosenings} == {
        ("“From 1970” and “Thriller”", 1),
        ("“From 1970” and “Made in Japan”", 2),
        ("“Up to 1979” and “Thriller”", 3),
    }


def test_the_api_and_the_page_say_where_the_full_matches_end(space, client):
    results = client.get("/api/v1/recommendations", {"ask": "japanese film about food"}).json()["results"]
    assert [(one["id"], one["fits_in_part"]) for one in results[:1]] == [("noodles", False)]
    assert {one["id"] for one in results if one["fits_in_part"]} == {"swords", "agent", "totoro"}
    page = client.get("/explore", {"ask": "japanese film about food"}).text
    before, after = page.split("These fit only in part")
    assert "Noodle Shop" in before
    assert "Nine Swords" in after
    assert "Nothing fits fully" not in page
    assert "Nothing fits fully" in client.get("/explore", {"ask": "japanese film about poker"}).text
    assert "fit only in part" not in client.get("/explore", {"ask": "a comedy"}).text


def test_a_story_starts_with_the_first_part_that_fits(db):
    films = """id,title,year,genres,series,keywords,plot
one,Mara,2001,Fantasy,Mara Collection,school,Mara goes to school.
two,Mara 2,2002,Fantasy,Mara Collection,dragon,Mara meets a dragon.
cave,The Cave,2003,Fantasy,,dragon,A dragon sleeps.
"""
    assert not load(films=films).problems
    rebuild()
    results = rank(current_space(), ask(current_space(), "about dragons").query, 3)
    assert [(one.public_id, one.fits_in_part) for one in results][-1] == ("one", True)
    assert not any(one.fits_in_part for one in results[:2])


def test_the_starters_links_help_only_a_catalogue_that_lacks_them(db):
    titles = {
        "Knives Out": 2019,
        "Clue": 1985,
        "Gosford Park": 2001,
        "Murder by Death": 1976,
        "Murder on the Orient Express": 1974,
        "Glass Onion: A Knives Out Mystery": 2022,
    }
    rows = [f"f{at},{title},{year},Comedy,10,6" for at, (title, year) in enumerate(titles.items())]
    films = "\n".join(["id,title,year,genres,votes,rating", *rows, "famous,Big Laughs,2019,Comedy,90000,8.5\n"])
    assert not load(films=films).problems
    rebuild()
    assert labels(current_space(), "like Knives Out") == ["Ideally the same themes"]
    themed = ask(current_space(), "like Knives Out").query
    assert rank(current_space(), replace(themed, wishes=()), 1)[0].public_id == "famous"
    assert "famous" not in answer(current_space(), "like Knives Out")[:3]
    assert not load(links="source,target\n" + "".join(f"f0,f{at}\n" for at in range(1, 6))).problems
    rebuild()
    assert labels(current_space(), "like Knives Out") == []


def test_a_people_before_a_subject_and_an_author_are_no_limits(db):
    films = """id,title,year,directors,countries,keywords
one,Titans,2001,Ann Abel,United States,greek mythology|mary quill
two,Gods,2002,Ann Abel,United States,greek mythology|mary quill
three,Athens,2003,Mary Quill,Greece,
"""
    assert not load(films=films).problems
    rebuild()
    assert labels(current_space(), "greek mythology") == ["About greek mythology"]
    assert labels(current_space(), "based on mary quill books") == ["About mary quill"]


def test_a_film_for_adults_has_no_childrens_certificate(db):
    films = """id,title,year,genres,certificate,votes,rating
mild,Happy Bears,2001,Animation,G,90000,8.5
harsh,Grim Bears,2002,Animation,R,10,6
"""
    assert not load(films=films).problems
    rebuild()
    assert answer(current_space(), "a cartoon") == ["mild", "harsh"]
    assert answer(current_space(), "a cartoon for adults") == ["harsh", "mild"]
