from urllib.parse import parse_qs, urlsplit

import pytest

from recex.catalog.models import Film, Link
from recex.imports.starter.services import load_starter_once
from similarity.packs import making
from similarity.packs.models import PackEdit
from similarity.packs.queries import current_packs
from similarity.space.rebuild import rebuild
from tests.helpers import load

GENRES = ["Western", "Horror", "Comedy", "Documentary", "Wuxia"]


@pytest.fixture
def shelves(db):
    """Twelve films in each genre."""
    rows = [f"{genre}{n},{genre} tale {chr(97 + n) * 3},{genre}\n" for genre in GENRES for n in range(12)]
    load(films="id,title,genres\n" + "".join(rows))
    rebuild()


def pack(name):
    return next(one for one in current_packs() if one.name == name)


def test_the_starters_packs(db):
    load_starter_once()
    rebuild()
    packs = {one.name: {film.title for film in one.films} for one in current_packs()}
    assert len(packs) == 12
    assert max(map(len, packs.values())) * 4 <= sum(map(len, packs.values()))
    genres = ("Horror", "Western", "War", "Science Fiction", "Crime", "Family", "Mystery")
    # "Mysteries" is named after "Mystery" too.
    named = [(pack(name), genre) for name in packs for genre in genres if genre.lower().rstrip("y") in name.lower()]
    assert len(named) >= 5
    for one, genre in named:
        assert Film.objects.filter(pk__in=one.keys, genres__name=genre).count() == len(one.keys), one.name
    # People can only pick films that they know.
    for name in ("Horror films", "Westerns"):
        assert Film.objects.filter(pk__in=pack(name).keys, renown__gte=3).count() >= 0.75 * len(pack(name).keys)


def test_grades_make_the_packs_where_there_are_enough_and_a_link_edit_reuses_them(db, monkeypatch):
    films = "".join(f"f{n},Film {n}x\n" for n in range(120))
    grades = "".join(f"r{r},f{n},like\n" for r in range(120) for n in range(120) if n % 10 == r % 10 or n == r + 1)
    load(films="id,title\n" + films, grades="reader,film,grade\n" + grades)
    monkeypatch.setattr(making, "SPACE_WEIGHT", 0)
    rebuild()
    packs = current_packs()
    assert [len({film.id[-1] for film in one.films}) for one in packs] == [1] * 10
    assert all(one.name.startswith("Like Film") for one in packs)
    Link.objects.create(source_id=packs[0].keys[0], target_id=packs[1].keys[0])
    monkeypatch.setattr(making, "make_packs", None)
    rebuild()
    assert [one.keys for one in current_packs()] == [one.keys for one in packs]


def test_no_pack_holds_more_than_a_quarter_of_the_packed_films():
    assert making.largest_size([12, 4, 4, 3]) == 3
    assert making.largest_size([12, 12, 6, 6, 6]) == 9


def test_every_film_of_a_pack_fits_its_name(db):
    """A third of the cartoons do not sing."""
    rows = [f"c{n},Cartoon {n}x,1990,Family|{'Musical' if n % 3 else 'Comedy'}\n" for n in range(12)]
    rows += [f"{genre}{n},{genre} {n}x,1990,{genre}\n" for genre in ("Horror", "War") for n in range(12)]
    rows += [f"f{n},Lassie {n}x,1990,Family|Adventure|Drama|History\n" for n in range(12)]
    load(films="id,title,year,genres\n" + "".join(rows))
    rebuild()
    assert {film.id for film in pack("Musicals").films} == {f"c{n}" for n in range(12) if n % 3}


def test_keywords_name_a_pack_and_votes_choose_its_films_where_there_are_no_grades(db):
    kinds = {"Action": "superhero", "Comedy": "high school", "Horror": "", "Western": "3d"}
    rows = [
        f"{genre}{n},{genre} {n}x,{genre},{keyword},{1000 if n >= 2 else 1}\n"
        for genre, keyword in kinds.items()
        for n in range(14)
    ]
    load(films="id,title,genres,keywords,votes\n" + "".join(rows))
    rebuild()
    assert {one.name for one in current_packs()} == {"Superhero films", "Teen films", "Horror films", "Westerns"}
    assert {film.id for film in pack("Westerns").films} == {f"Western{n}" for n in range(2, 14)}


def test_a_tiny_catalogue_has_no_packs(space, client, staff):
    assert "Pick a pack" not in client.get("/").text
    assert "No packs yet" in staff.get("/staff/packs").text


def test_a_newcomer_gets_a_working_profile(shelves, client, member, django_assert_max_num_queries):
    assert {one.name for one in current_packs()} == {
        *("Westerns", "Horror films", "Comedies", "Documentaries", "Wuxia films")
    }
    picked = {"pack": [pack("Westerns").value, pack("Comedies").value]}
    with django_assert_max_num_queries(8):
        assert picked["pack"][0] in client.get("/").text
    address = urlsplit(client.get("/packs/start", picked).url)
    assert (address.path, len(parse_qs(address.query)["like"])) == ("/explore", 24)
    for _ in range(2):
        member.post("/profiles/from-packs", picked)
    first, second = member.user.profiles.order_by("pk")
    assert set(first.name.split(" + ")) == {"Westerns", "Comedies"}
    assert (second.name, first.grades.filter(value=1).count()) == (f"{first.name} (2)", 24)
    for reply in (client.get("/packs/start", follow=True), member.post("/profiles/from-packs", follow=True)):
        assert "Tick a pack" in reply.text


def test_renaming_and_hiding_survive_a_rebuild_that_changes_the_packs(shelves, staff, client):
    staff.post("/staff/packs", {"pack": pack("Westerns").value, "name": "Saddle <up>"})
    staff.post("/staff/packs", {"pack": pack("Horror films").value, "hidden": "on"})
    Film.objects.filter(public_id__in=["Western0", "Western1", "Horror0"]).delete()
    load(films="id,title,genres\n" + "".join(f"new{n},New {n}x,{GENRES[n % 2]}\n" for n in range(8)))
    rebuild(cold=True)
    page = client.get("/").text
    assert ("Saddle &lt;up&gt;" in page, "Westerns" in page, "Horror films" in page) == (True, False, False)
    staff.post("/staff/packs", {"pack": pack("Saddle <up>").value, "name": ""})
    assert "Westerns" in client.get("/").text
    assert "Nothing was changed" in staff.post("/staff/packs", {"pack": "gone", "name": "x"}, follow=True).text


def test_a_pack_that_was_hidden_twice_over_can_be_shown_again(shelves, staff, client):
    for name in ("Westerns", "Westerns", "Comedies"):
        PackEdit.objects.create(films=pack(name).keys, hidden=True)
    staff.post("/staff/packs", {"pack": pack("Westerns").value})
    page = client.get("/").text
    assert ("Westerns" in page, "Comedies" in page) == (True, False)
