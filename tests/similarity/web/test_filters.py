"""Every filter means the same in a ranking, in the API, on the command line, in a profile and when browsing."""

import json
import re

import pytest
from django.core.exceptions import BadRequest
from django.http import QueryDict

from profiles.models import Profile
from recex.catalog.attributes import FILTERS
from recex.catalog.models import Film
from similarity.ranking.filtering import allowed_films, with_shelves
from similarity.ranking.filters import Filters
from similarity.ranking.parameters import FILM_LISTS, read_filters
from similarity.ranking.query import Query
from similarity.signals.registry import installed
from similarity.space.store import current_space
from similarity.web.filter_controls import CONTROLLED_PARAMETERS, filter_controls
from tests.helpers import command, load
from tests.recex.catalog.shelves.helpers import make_shelf

FILMS = """id,title,year,directors,genres,countries,runtime,keywords,language,certificate,rating,series
seed,Seed,1990,Ann,Comedy,France,90,,,,,
a,Apple,1991,Ann,Comedy|Romance,France,80,paris|rain,fr,G,7.1,Fruit
b,Banana,1992,Ann,Comedy,Italy|France,100,rain,it,GB:12A,7,Fruit
c,Cherry,2003,Bob,Romance|Drama,Japan,120,snow,ja,R,9,
d,Damson,,Bob,,,,,,NR,,
"""
CASES = {
    "shelf=Bowl": "ac",
    "not_shelf=bowl": "bd",
    "year_from=1992": "bc",
    "year_to=1991": "a",
    "year_from=2000&year_to=1992": "b",
    "runtime_from=100": "bc",
    "runtime_to=100": "ab",
    "with_genre=drama&with_genre=Comedy": "abc",
    "all_genres=Comedy&all_genres=Romance": "a",
    "without_genre=Comedy": "cd",
    "country=Italy": "b",
    "without_country=France": "cd",
    "language=French&language=ja": "ac",
    "language=German": "",
    "without_language=fra": "bcd",
    "keyword=RAIN": "ab",
    "keyword=paris&keyword=snow": "ac",
    "max_age=0": "a",
    "max_age=11": "a",
    "max_age=12": "ab",
    "max_age=99": "abc",
    "min_rating=7.1": "ac",
    "min_rating=0": "abc",
    "series=fruit": "ab",
    "person=bob": "cd",
    "directed_by=bob": "cd",
    "with_actor=bob": "",
    "all_people=bob": "cd",
    "all_people=ann&all_people=bob": "",
    "without_person=bob": "ab",
    "without_keyword=paris&without_keyword=snow": "bd",
    "keyword=rain&without_language=it": "a",
}


@pytest.fixture
def films(db):
    load(films=FILMS)
    make_shelf("Bowl", "a", "c")
    command("rebuild")


def found(results):
    return "".join(sorted(one["id"] for one in results if one["id"] != "seed"))


def test_every_filter_has_a_case_and_a_parameter_of_its_own():
    parameters = [one.parameter for one in FILTERS]
    assert set(parameters) == {name for case in CASES for name in QueryDict(case)}
    names = [*parameters, *installed(), *FILM_LISTS]
    assert len(set(names)) == len(names)


def test_a_filter_means_the_same_everywhere(films, client):
    space = current_space()
    for case, expected in CASES.items():
        filters = read_filters(QueryDict(case))
        assert Filters.from_stored(json.loads(json.dumps(filters.stored()))) == filters, case
        allowed = allowed_films(space, with_shelves(Query(filters=filters))).nonzero()[0]
        assert found({"id": space.ids[film]} for film in allowed) == expected, case
        assert found(client.get(f"/api/v1/browse?{case}").json()["results"]) == expected, case
        page = client.get(f"/films?{case}").text
        assert "".join(sorted(set(re.findall(r'href="/films/(\w)"', page)))) == expected, case
        ranked = client.get(f"/api/v1/recommendations?like=seed&{case}").json()["results"]
        options = [f"--{name.replace('_', '-')}={value}" for name, value in filters.pairs()]
        printed = json.loads(command("recommend", "--like", "seed", "--format", "json", *options))["results"]
        assert found(ranked) == found(printed) == expected, case


def test_a_profile_keeps_an_age_of_zero_and_the_first_releases_keys(films, member):
    stored = {
        "year_from": 1990,
        "genres": ["Comedy"],
        "without_genres": ["Drama"],
        "countries": ["France"],
        "people": ["ann"],
    }
    assert Filters.from_stored(stored).pairs() == [
        ("year_from", "1990"),
        ("with_genre", "Comedy"),
        ("without_genre", "Drama"),
        ("country", "France"),
        ("person", "ann"),
    ]
    profile = Profile.objects.create(owner=member.user, name="Small", filters=stored | {"max_age": 0})
    profile.grades.create(film=Film.objects.get(public_id="seed"), value=1)
    page = member.get(profile.get_absolute_url()).text
    assert "Apple" in page
    assert "Banana" not in page


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ("max_age=-1", "max_age must be a whole number from 0 to 99"),
        ("min_rating=nan", "min_rating must be a number from 0 to 10"),
        ("language=Elvish", "is not the code or name of a language"),
        ("keyword=pariss", 'no keyword called "pariss". Did you mean "paris"'),
    ],
)
def test_a_bad_value_is_refused_with_its_cause(films, case, message):
    with pytest.raises(BadRequest, match=message):
        read_filters(QueryDict(case))


def test_a_stored_name_stays_valid_after_the_catalogue_has_lost_it(films):
    stored = Filters(keyword=("gone",), max_age=7)
    assert read_filters(QueryDict("keyword=gone&keyword=Rain"), stored) == Filters(keyword=("gone", "rain"))
    assert stored.overridden_by(QueryDict("max_age=")) == Filters(keyword=("gone",))


def test_filters_describe_themselves(films):
    filters = read_filters(QueryDict("all_genres=Comedy&all_genres=Drama&language=fr&language=it&max_age=0&person=ann"))
    assert [words for _, words in filters.described()] == [
        "Comedy and Drama",
        "In French or Italian",
        "Suitable at age 0",
        "With Ann",
    ]


def test_browsing_by_an_unknown_name_says_so_and_keeps_the_other_filters(films, client):
    page = client.get("/films?genre=Comedy&keyword=pariss").text
    assert "Did you mean" in page
    assert "Comedy films" in page
    assert "Apple" not in page


def test_each_filter_has_a_control_and_many_keywords_are_not_one_long_list(db):
    load(
        films=FILMS
        + "".join(f"k{n},K {n},,,,,,{'|'.join(f'word {n} {m}' for m in range(100))},,,,\n" for n in range(20))
    )
    command("rebuild")
    make_shelf("Bowl", "a", "c")
    html = filter_controls(Filters(keyword=("word 19 99",), max_age=0))
    assert set(re.findall(r'name="(\w+)"', html)) == CONTROLLED_PARAMETERS
    assert html.count('name="keyword"') == 12 + 1 + 1
    assert re.search(r'value="word 19 99"\s+checked', html)
    assert re.search(r'name="max_age"[^>]*value="0"', html)
    assert len(html) < 25_000


def test_the_explore_page_applies_a_new_filter_and_shows_its_control(films, client):
    page = client.get("/explore?like=seed&max_age=0").text
    assert re.search(r'name="max_age"[^>]*value="0"', page)
    assert "Apple" in page
    assert "Banana" not in page


def test_more_of_somebody_who_both_directs_and_acts_keeps_to_the_role_of_the_row(db, client):
    rows = [f"d{n},Directed {word},{1990 + n},Mel,\n" for n, word in enumerate(("Oak", "Elm", "Ash"))]
    rows += [f"a{n},Acted {word},{1990 + n},,Mel\n" for n, word in enumerate(("Fig", "Yew", "Fir"))]
    load(films="id,title,year,directors,actors\nseed,Seed,1995,Mel,Mel\n" + "".join(rows))
    command("rebuild")
    rows = client.get("/explore?like=seed&view=angles").context["rows"]
    addresses = {row.angle.label: f"/explore?like=seed&{row.steering}" for row, _ in rows}

    def listed(label):
        return sorted(re.findall(r'data-film="([ad]\d)"', client.get(addresses[label]).text))

    assert listed("Directed by Mel") == ["d0", "d1", "d2"]
    assert listed("With Mel") == ["a0", "a1", "a2"]
