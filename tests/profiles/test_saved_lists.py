import pytest

from profiles.models import Mark
from recex.catalog.shelves.models import Shelf
from tests.helpers import load
from tests.profiles.conftest import act, make
from tests.profiles.history.conftest import HistoryPage
from tests.recex.catalog.shelves.helpers import make_shelf

SAVED = ("blood", "matrix", "aliens", "amelie")


@pytest.fixture(autouse=True)
def saves(profile, member):
    for film in SAVED:
        act(member, profile, f"save:{film}")


def films(page):
    return [card.id for _, card, *_ in page.context["rows"]]


def test_the_order_by_taste_follows_the_profile_and_loses_no_film(profile, member):
    assert films(member.get("/saved?sort=taste"))[0] == "blood"
    for action in ("forget:fargo", "like:alien", "dislike:matrix"):
        act(member, profile, action)
    load(films="id,title\nnew,Not in the space yet\n")
    act(member, profile, "save:new")
    act(member, profile, "steer:", year_from=2000)
    page = member.get(f"/profiles/{profile.pk}/saved?sort=taste")
    assert (films(page)[0], films(page)[-2:], len(films(page))) == ("aliens", ["new", "matrix"], 5)
    assert "Alien" in page.context["rows"][0][2]


def test_each_film_is_judged_by_the_profile_that_saved_it(member):
    other = make(member, "Space", "like=alien")
    for film in ("terminator", "plan"):
        act(member, other, f"save:{film}")
    assert set(films(member.get("/saved?sort=taste"))[:2]) == {"blood", "terminator"}


@pytest.mark.parametrize("sort", ["saved", "taste"])
def test_filters_and_shelves_cut_the_list_but_the_default_shelf_does_not(member, sort):
    make_shelf("DVDs", "matrix", "seven", use=Shelf.Use.DEFAULT)
    assert set(films(member.get(f"/saved?sort={sort}&with_genre=Action"))) == {"matrix", "aliens"}
    assert films(member.get(f"/saved?sort={sort}&shelf=dvds")) == ["matrix"]
    assert "No saved film fits" in member.get(f"/saved?sort={sort}&year_to=1950").text
    assert "Aliens" not in member.get(f"/saved?sort={sort}&shelf=dvds&csv=1").text


def test_a_request_ranks_and_cuts_alike_on_the_page_and_in_the_api(member):
    request = {"ask": "like Alien, before 2000"}
    on_page = films(member.get("/saved", request | {"sort": "title"}, follow=True))
    assert on_page[0] == "aliens"
    assert set(on_page) == {"aliens", "matrix", "blood"}
    assert [row["film"]["id"] for row in member.get("/api/v1/saved", request).json()["results"]] == on_page


def test_marking_a_film_watched_asks_how_it_was_and_the_answer_is_a_grade(profile, member):
    row = profile.saved.get(film__public_id="blood")
    page = member.post(f"/saved/{row.pk}?show=unwatched&sort=taste", {"watched": "yes"}, follow=True)
    assert films(page)[0] == "blood"
    assert page.text.count("How was it?") == 1
    for verdict, grade in {
        "loved": (Mark.LIKE, 2),
        "liked": (Mark.LIKE, 1),
        "fine": (Mark.SEEN, 1),
        "disliked": (Mark.DISLIKE, 1),
    }.items():
        page = member.post(f"/saved/{row.pk}?show=watched", {"verdict": verdict}, follow=True)
        assert profile.grades.values_list("value", "strength").get(film=row.film) == grade
        assert page.context["rows"][0][3] == verdict
    assert member.post(f"/saved/{row.pk}", {"verdict": "great"}).status_code == 400


def test_the_export_is_read_by_the_history_import_without_a_question(profile, member, stranger):
    load(films="id,title,year\nsum,=1+1,2000\n")
    act(member, profile, "save:sum")
    profile.saved.filter(film__public_id="blood").update(watched=True)
    profile.saved.update(note='5\n"loved", it')
    history = HistoryPage(stranger, make(stranger, "Copy"))
    profile.saved.filter(film__public_id="aliens").update(note="=1+1")
    profile.saved.filter(film__public_id="amelie").update(note="", watched=True)
    page = history.send("saved-films.csv", member.get("/saved?csv=1").content)
    assert history.saves == {"matrix": False, "aliens": False, "sum": False, "blood": True}
    notes = dict(history.profile.saved.values_list("film__public_id", "note"))
    assert notes == dict.fromkeys(["matrix", "sum", "blood"], '5\n"loved", it') | {"aliens": "=1+1"}
    assert history.grades == {"blood": Mark.SEEN, "amelie": Mark.SEEN}

    history.profile.saved.filter(film__public_id="matrix").update(note="Written since")
    history.undo(page)
    assert history.saves == {"matrix": False}


def test_the_notes_of_another_file_are_not_stored(stranger):
    history = HistoryPage(stranger, make(stranger, "Copy"))
    history.send("watchlist.csv", "Title,Year,Notes\nAlien,1979,Private\n")
    assert list(history.profile.saved.values_list("note", flat=True)) == [""]
    assert not history.profile.history.entries.exclude(note="").exists()
