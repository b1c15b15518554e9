import pytest

from profiles.models import Profile
from recex.catalog.models import Genre
from tests.api.conftest import caller
from tests.conftest import signed_in
from tests.profiles.conftest import listed


@pytest.fixture
def path(space, api):
    path = f"/profiles/{api('POST /profiles', {'name': 'Snow'}, 201)['id']}"
    api(f"PUT {path}/grades/fargo", {"grade": "like", "why": ["director"]})
    return path


def test_a_profile_recommends_what_its_page_does(api, path):
    api(f"PUT {path}/grades/blood", {"grade": "seen"})
    api(f"PATCH {path}", {"weights": {"plot": 9}, "filters": {"year_from": 1990}})
    found = api.ids(f"{path}/recommendations")
    assert found == listed(signed_in(api.user).get(path)) != []
    same = "like=fargo&why=fargo:director&seen=blood"
    assert found == api.ids(f"/recommendations?{same}&plot=9&year_from=1990")
    before = api(f"GET {path}")
    for options, meant in (("year_from=&n=4", "plot=9&n=4"), ("plot=0", "plot=0&year_from=1990")):
        assert api(f"GET {path}/recommendations?{options}") == api(f"GET /recommendations?{same}&{meant}")
    assert api(f"GET {path}") == before
    api(f"GET {path}/recommendations?like=alien", status=400)


def test_an_option_works_after_a_stored_filter_has_left_the_catalogue(api, path):
    Genre.objects.create(name="Gone")
    api(f"PATCH {path}", {"filters": {"with_genre": ["Crime", "Gone"]}})
    Genre.objects.get(name="Gone").delete()
    same = "/recommendations?like=fargo&why=fargo:director&plot=9"
    assert api.ids(f"{path}/recommendations?plot=9") == api.ids(f"{same}&with_genre=Crime") != api.ids(same)
    assert api.ids(f"{path}/recommendations?plot=9&with_genre=") == api.ids(same)


def test_a_change_keeps_what_it_leaves_out(api, path):
    api(f"PATCH {path}", {"weights": {"plot": 9, "links": 5}, "filters": {"with_genre": ["crime"]}, "rewatches": True})
    profile = api(f"PATCH {path}", {"name": " Ice  cold "})
    assert (profile["name"], profile["rewatches"], profile["weights"]) == ("Ice cold", True, {"plot": 9})
    assert profile["filters"]["with_genre"] == ["Crime"]
    assert api("GET /profiles")["results"] == [profile] == [api(f"PATCH {path}", {"filters": profile["filters"]})]
    assert api(f"PATCH {path}", {"weights": {}})["weights"] == {}
    api(f"DELETE {path}", status=204)
    assert not Profile.objects.exists()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"name": "Snow"}, "already have"),
        ({"name": " "}, "name"),
        ({"name": "New", "wieghts": {}}, "wieghts"),
        ({"name": "New", "weights": {"mood": 1}}, "The weights are"),
        ({"name": "New", "weights": {"plot": 11}}, "weights.plot"),
        ({"name": "New", "filters": {"country": ["Atlantis"]}}, "Atlantis"),
        ({"name": "New", "filters": {"year_to": 10**30}}, "year_to"),
        ({"name": "a\0"}, "NUL"),
        ({"name": "\ud800"}, "surrogates"),
        ('{"name": "New", "weights": {"plot": NaN}}', "Cannot parse"),
        pytest.param("[" * 100_000, "Cannot parse", id="deep"),
        ("[]", "body"),
    ],
)
def test_a_bad_profile_is_refused_whole(catalogue, api, body, cause):
    api("POST /profiles", {"name": "Snow"}, 201)
    assert cause in api("POST /profiles", body, 400)
    assert Profile.objects.count() == 1


def test_grades(api, path):
    assert api(f"PUT {path}/grades/alien", {"grade": "dislike"})["film"]["title"] == "Alien"
    api(f"PUT {path}/grades/alien", {"grade": "hide"})
    api(f"PUT {path}/grades/alien", {"grade": "seen", "why": ["director"]}, 400)
    api(f"PUT {path}/grades/alien", {"grade": "like", "why": ["mood"]}, 400)
    grades = [(one["film"]["id"], one["grade"], one["why"]) for one in api(f"GET {path}/grades")["results"]]
    assert grades == [("alien", "hide", []), ("fargo", "like", ["director"])]
    api(f"DELETE {path}/grades/fargo", status=204)
    assert api(f"GET {path}/grades?grade=like")["count"] == 0
    assert api.ids(f"{path}/recommendations") == []


def test_saved_films(api, path):
    first = api(f"GET {path}/recommendations")["results"][0]
    address = f"{path}/saved/{first['id']}"
    assert api(f"PUT {address}")["reason"] == first["reason"]
    assert first["id"] not in api.ids(f"{path}/recommendations")
    api(f"PUT {address}", {"note": "In C:\\u0000\nWith Ann"})
    api(f"PUT {address}", {"note": "x" * 2001}, 400)
    saved = api(f"PUT {address}", {"watched": True})
    assert (saved["note"], saved["watched"], saved["reason"]) == ("In C:\\u0000\nWith Ann", True, first["reason"])
    assert api("GET /saved?show=watched")["results"] == api(f"GET {path}/saved")["results"] == [saved]
    assert api("GET /saved?show=unwatched")["count"] == 0
    for list_ in ("/saved", "/profiles"):
        assert caller("admin")(f"GET {list_}")["results"] == []
    api(f"DELETE {address}", status=204)
    assert api("GET /saved")["count"] == 0
