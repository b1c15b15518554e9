import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from recex.catalog.models import Alias, Film
from tests.helpers import film


def test_a_film_by_any_of_its_ids(catalogue, guest):
    Film.objects.filter(public_id="fargo").update(tmdb_id=275)
    Alias.objects.create(film=film("fargo"), public_id="old")
    fargo = guest("GET /films/fargo")
    assert (fargo["id"], fargo["year"], fargo["runtime"], fargo["genres"]) == ("fargo", 1996, 98, ["Comedy", "Crime"])
    assert [one["name"] for one in fargo["directors"]] == ["Joel Coen", "Ethan Coen"]
    for name in ("old", "imdb:tt0116282", "tmdb:275"):
        assert guest(f"GET /films/{name}") == fargo
    for name in ("nope", "tmdb:276", "tmdb:9999999999", f"tmdb:{10**30}", "imdb:"):
        assert guest(f"GET /films/{name}", status=404) == f'No film has the id "{name}".'


def test_a_films_own_id_comes_before_an_outside_one(catalogue, guest):
    Film.objects.filter(public_id="fargo").update(tmdb_id=275)
    Film.objects.filter(public_id="alien").update(public_id="tmdb:275")
    assert guest("GET /films/tmdb:275")["title"] == "Alien"


def test_similar_films_are_the_recommendations_for_one(space, guest):
    expected = guest("GET /recommendations?like=fargo&n=3&with_genre=Crime&director=9")
    assert len(expected["results"]) == 3
    assert guest("GET /films/imdb:tt0116282/similar?n=3&with_genre=Crime&director=9") == expected
    assert guest("GET /recommendations?like=imdb:tt0116282&n=3&with_genre=Crime&director=9") == expected


def test_pages_cover_a_list_once(catalogue, guest):
    pages = [guest(f"GET /browse?sort=oldest&n=5&page={page}") for page in (1, 2, 3, 4)]
    assert [(len(one["results"]), one["count"], one["pages"]) for one in pages] == [(n, 12, 3) for n in (5, 5, 2, 0)]
    listed = [one["id"] for page in pages for one in page["results"]]
    assert listed == list(Film.objects.order_by("year", "pk").values_list("public_id", flat=True))
    assert guest.ids("/browse?genre=Crime&decade=1980") == ["blood"]
    assert "Crime" in guest("GET /genres")["results"]
    assert "United States" in guest("GET /countries")["results"]


def test_people(space, guest):
    assert guest.ids("/people?q=COEN") == ["ethan-coen", "joel-coen"]
    assert guest("GET /people/joel-coen") == {"id": "joel-coen", "name": "Joel Coen", "roles": ["director"]}
    assert {"fargo", "blood"} <= set(guest.ids("/people/joel-coen/films"))
    assert guest.ids("/people/joel-coen/films?role=actor") == []
    (similar,) = guest("GET /people/joel-coen/similar?n=1")["results"]
    assert (similar["id"], similar["role"]) == ("ethan-coen", "director")
    guest("GET /people/nobody/similar", status=404)


@pytest.mark.parametrize("path", ["/films/fargo/similar", "/people/joel-coen/similar"])
def test_before_the_first_build(catalogue, guest, path):
    assert "not been built" in guest(f"GET {path}", status=503)


@pytest.mark.parametrize("path", ["/browse?", "/people?", "/recommendations?like=fargo&"])
def test_queries_do_not_grow_with_results(space, guest, django_assert_num_queries, path):
    guest(f"GET {path}")
    with CaptureQueriesContext(connection) as few:
        guest(f"GET {path}n=1")
    with django_assert_num_queries(len(few)):
        assert len(guest.ids(f"{path}n=8")) == 8


def test_browsing_reads_names_as_the_filters_do(catalogue, guest):
    assert guest.ids("/browse?genre=crime") == guest.ids("/browse?genre=Crime") != []
    assert "Atlantis" in guest("GET /browse?country=Atlantis", status=400)
