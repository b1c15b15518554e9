"""What requests are taken to mean, written as the parameters of an address."""

from dataclasses import replace
from urllib.parse import parse_qsl

import pytest
from django.core.exceptions import BadRequest
from django.http import QueryDict
from django.utils.http import urlencode

from recex.catalog.models import Film
from recex.catalog.shelves.services import create_shelf
from similarity.asking.chips import chips
from similarity.asking.requests import ask, nudged
from similarity.ranking.parameters import read_query, write_query
from similarity.ranking.query import Query
from similarity.ranking.rank import rank

FILM_CASES = {
    "like Fargo but funnier": "like=fargo&prefer=genre:Comedy&mood=lighter",
    "i loved heat and ronin, what next": "like=heat&like=ronin",
    "I hated Alien but liked Amelie": "like=amelie&dislike=alien&avoid=series:alien",
    "Heat was boring, a comedy": "dislike=heat&with_genre=Comedy",
    "Dune (1984) but better": "like=dune84",
    "newer than 1917": "year_from=1918",
    "I liked Heat. I enjoy dark films": "like=heat",
    "I liked Heat, but darker": "like=heat&mood=darker",
    "like dune": "like=dune21",
    "like dune 1984": "like=dune84",
    "fargo 1997": "like=fargo",
    "like brave hart": "like=braveheart",
    "like 1917": "like=1917",
    "like her": "like=her",
    "something like Up": "like=up",
    "Alien meets Heat": "like=alien&like=heat",
    "a comedy, I've seen Fargo": "seen=fargo&with_genre=Comedy",
    "I've seen Alien, more like that but no sequels": "like=alien&avoid=series:alien",
    "a comedy but not Fargo": "skip=fargo&with_genre=Comedy",
    "like Fargo but shorter": "like=fargo&runtime_to=90",
    "like Fargo but newer": "like=fargo&year_from=1997",
    "i didn't like Heat. want a comedy": "dislike=heat&with_genre=Comedy",
    "we never liked Heat, a comedy": "dislike=heat&with_genre=Comedy",
    "couldn't get into Heat, a comedy": "dislike=heat&with_genre=Comedy",
    "her 2013 and heat": "like=her&like=heat",
    "michael mann vibes": "like=heat&prefer=person:michael-mann&want=themes:liked",
    "Michael Mann style but not by Michael Mann": "like=heat&without_person=michael-mann&want=themes:liked",
    # A common word is no film unless the sentence says so.
    "heat": "want=heat",
    "a writer in the heat": "want=writer in the heat",
    "a widow and her dog": "want=widow, dog",
    "a drama from 1917": "with_genre=Drama&year_from=1917&year_to=1917",
}
NAME_CASES = {
    "a slow-burn Korean thriller": "with_genre=Thriller&country=South Korea&mood=calmer",
    "romantic comedy": "all_genres=Romance&all_genres=Comedy",
    "horror, war or sci-fi": "with_genre=Horror&with_genre=War&with_genre=Science Fiction",
    "comedies and dramas": "with_genre=Comedy&with_genre=Drama",
    "I enjoy comedies": "prefer=genre:Comedy",
    "i'd like a comedy": "with_genre=Comedy",
    "I would like a comedy": "with_genre=Comedy",
    "I feel like watching a comedy with the others tonight": "with_genre=Comedy",
    "joel cohen": "person=joel-coen",
    "no horror, war or crime": "without_genre=Horror&without_genre=War&without_genre=Crime",
    "no horror, just comedy": "without_genre=Horror&with_genre=Comedy",
    "I don't want anything scary": "without_genre=Horror",
    "not too scary": "avoid=genre:Horror&mood=calmer",
    "no romcoms": "without_genre=Romance",
    "scary but not gory": "with_genre=Horror&without_keyword=gore",
    "non-american comedy": "with_genre=Comedy&without_country=United States",
    "scandinavian drama": "with_genre=Drama&country=Denmark",
    "in french but not from france": "language=fr&without_country=France",
    "no subtitles": "language=en",
    "subtitles are fine, a thriller": "with_genre=Thriller",
    "set in japan": "want=keyword:japan",
    "a film about war": "want=keyword:war",
    "cold war thriller": "with_genre=Thriller&want=keyword:cold war",
    "Bong Joon-ho": "person=bong-joon-ho",
    "robert de niro and al pacino": "all_people=robert-de-niro&all_people=al-pacino",
    "crime w/o the coens": "with_genre=Crime&without_person=joel-coen",
    "a hidden gem": "fame=2",
    "something i haven't heard of": "fame=2",
    "nothing dark": "mood=lighter",
    "i dont like horror": "without_genre=Horror",
    "i'm not into horror": "without_genre=Horror",
    "she loves monsters": "want=keyword:monsters",
    "war from the french side": "with_genre=War&want=keyword:french&want=side",
}
QUANTITY_CASES = {
    "90 minutes, fine for a nine-year-old": "runtime_to=90&max_age=9&prefer=genre:Family",
    "less than an hour and a half": "runtime_to=90",
    "1h45 max": "runtime_to=105",
    "no longer than 2 hours": "runtime_to=120",
    "at least two hours": "runtime_from=120",
    "90-110 min": "runtime_from=90&runtime_to=110",
    "a short film, under 100 minutes": "runtime_to=100",
    "no horror under 100 minutes": "without_genre=Horror&runtime_to=100",
    "ideally under 2 hours": "prefer=runtime:-120",
    "I enjoy comedies under 100 minutes": "prefer=genre:Comedy&runtime_to=100",
    "from the sixties": "year_from=1960&year_to=1969",
    "late 90s or early 2000s": "year_from=1995&year_to=2004",
    "nothing older than 2005": "year_from=2005",
    "pre-1960": "year_to=1959",
    "2010 onwards": "year_from=2010",
    "not from the 80s": "avoid=year:1980-1989",
    "set in the 1920s": "want=keyword:1920s",
    "my kids are 7 and 14": "max_age=7&prefer=genre:Family",
    "about a 12 year old": "want=12 year old",
    "PG-13 or lower": "max_age=13",
    "nothing R rated": "max_age=16",
    "rated above 7.5": "min_rating=7.5",
}


def parameters(query):
    return sorted(write_query(query, dict(Film.objects.values_list("pk", "public_id"))))


@pytest.mark.parametrize("cases", [FILM_CASES, NAME_CASES, QUANTITY_CASES], ids=["films", "names", "quantities"])
def test_requests_become_ordinary_queries(films, cases):
    understood = {request: parameters(ask(films, request).query) for request in cases}
    assert understood == {request: sorted(parse_qsl(expected)) for request, expected in cases.items()}


def test_whatever_is_typed_gives_a_query_that_an_address_can_carry(films):
    odd = [
        "",
        " ",
        "(",
        '""',
        "( 1999 )",
        "like",
        "not",
        "§ no §",
        "0 minutes",
        "999 hours",
        "under 0h",
        "1880s",
        "½ Ⅷ ²",
    ]
    odd += [
        "for a 999 year old",
        "rated 9.9",
        "日本の映画",
        "a\0b",
        "genre:Comedy",
        "no " * 600,
        "like a " * 280,
        "🙂",
        "_",
    ]
    for request in [*odd, *FILM_CASES, *NAME_CASES, *QUANTITY_CASES]:
        written = parameters(ask(films, request).query)
        assert parameters(read_query(QueryDict(urlencode(written)))[0]) == written, request


AGES = {
    "for a 4 and a half year old": 4,
    "for a 3.5 year old": 3,
    "my 18 month old": 1,
    "my son just turned 6": 6,
    "she's 9 and likes horses": 9,
    "for a 7y/o": 7,
    "for a 10year old": 10,
    "a 9 yr. old": 9,
    "my third grader": 8,
    "under 10s": 10,
    "age rating 6": 6,
    "nothing over a 15": 15,
    "no R": 16,
    "for a boy who is 7": 7,
    "two boys, 6 and 8": 6,
    "with my cousin who is 7": 7,
    "a 14 year old and a toddler": 4,
    "family friendly, for a 15 year old": 15,
    "my kids, one is 4 and the other 12": 4,
    "something where a 6 year old won't be scared": 6,
}


def test_the_youngest_viewer_sets_the_only_limit(films):
    read = {request: ask(films, request).query.filters.stored() for request in AGES}
    assert read == {request: {"max_age": age} for request, age in AGES.items()}


def test_a_number_in_a_story_or_a_title_is_no_age(films):
    for request in ("mean girls 2", "a boy who is 12 finds a dragon", "two sisters who are 12", "they are 3 friends"):
        assert not ask(films, request).query.filters, request


def test_it_is_said_when_a_child_is_named_and_no_age_is_read(films):
    for request in ("a comedy for my son", "7+", "para niños de 5 años"):
        assert "No age limit is set" in ask(films, request).notes[0]
    assert not ask(films, "a comedy less than 5 years old").notes


def test_keywords_that_are_names_have_their_capitals(films):
    query = ask(films, "set in paris").query
    assert [chip.label for chip in chips(query)] == ["About Paris"]
    assert "“Paris”" in rank(films, query, 1)[0].reason


def test_fame_lifts_no_film_that_does_not_match(films):
    query = replace(ask(films, "heist").query, weights={"fame": 10.0})
    assert {one.public_id for one in rank(films, query, 2)} == {"heat", "ronin"}


def test_only_a_stated_age_raises_an_earlier_limit(films):
    earlier = ask(films, "for a 5 year old").query
    assert ask(films, "a comedy for the kids", earlier).query.filters.stored()["max_age"] == 5
    assert ask(films, "for a 12 year old", earlier).query.filters.stored()["max_age"] == 12
    assert not ask(films, "a comedy for my son", earlier).notes


def test_a_sad_film_is_no_dark_one(films):
    assert "darker" not in ask(films, "a tearjerker").query.moods
    assert ask(films, "nothing sad").query.moods == ("lighter",)


def test_what_the_catalogue_lacks_is_said(films):
    assert ask(films, "like Zzyzx Road (2006)").notes == ("No film here is called “Zzyzx Road” (2006).",)
    assert "“mongolian”" in ask(films, "a mongolian drama").notes[0]
    assert "read in English" in ask(films, "ein lustiger Streifen").notes[0]


def test_a_request_is_refused_past_2000_characters(films):
    assert ask(films, "x" * 2000).query.wishes
    with pytest.raises(BadRequest, match="at most 2,000 characters"):
        ask(films, "x" * 2001)


def test_a_request_can_name_a_shelf(films):
    create_shelf("Horror")
    assert parameters(ask(films, "a comedy on my horror shelf").query) == [
        ("shelf", "horror"),
        ("with_genre", "Comedy"),
    ]
    assert parameters(ask(films, "not on the horror shelf").query) == [("not_shelf", "horror")]
    assert parameters(ask(films, "horror").query) == [("with_genre", "Horror")]


def test_a_refinement_replaces_what_it_contradicts_and_keeps_the_rest(films):
    query = ask(films, "a dark Korean thriller from the 90s, no war").query
    query = ask(films, "make it French and lighter, after 2005, no horror", query).query
    expected = "with_genre=Thriller&country=France&mood=lighter&year_from=2006&without_genre=War&without_genre=Horror"
    assert parameters(query) == sorted(parse_qsl(expected))


def test_each_press_goes_further(films):
    assert nudged(films, "lighter", nudged(films, "lighter", Query(moods=("darker",)))).moods == ("lighter", "lighter")
    once = nudged(films, "shorter", ask(films, "crime").query)
    assert once.filters.stored()["runtime_to"] == 100  # The six crime films' median is 108 minutes.
    assert nudged(films, "shorter", once).filters.stored()["runtime_to"] == 90
    once = nudged(films, "less-famous", Query())
    assert (once.weights["fame"], nudged(films, "less-famous", once).weights["fame"]) == (2, 1)
