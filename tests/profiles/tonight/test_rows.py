"""The rows of Tonight in company, under narrow choices, and on a catalogue that is large enough for shortlists."""

import pytest

from profiles.models import Offer
from profiles.tonight import programme
from recex.catalog.models import Film
from similarity.ranking.scoring import PersonScores
from similarity.space.rebuild import rebuild
from tests.profiles.tonight.conftest import choose, everything, kinds, liking, picks, rows, save, taste_rows
from tests.recex.catalog.shelves.helpers import make_shelf

pytestmark = pytest.mark.usefixtures("clock")


def test_in_company_each_of_the_members_own_profiles_has_rows_of_its_tastes(mine, member):
    other = liking(member, "Other", "farm0", "farm1")
    without_likes = liking(member, "Newcomer")
    page = choose(member, profiles=[mine.pk, without_likes.pk, other.pk])
    assert next(iter(rows(page))) == "More for tonight"
    served = [(row.whose, kinds(one.id for one in row.films)) for row in taste_rows(page)]
    assert served == [("Mine", {"crime"}), ("Other", {"farm"}), ("Mine", {"space"})]
    assert '<span class="chip whose">Other</span>' in page.text
    assert len(everything(page)) == len(set(everything(page)))


def test_an_offered_profiles_tastes_get_no_rows(mine, member, stranger):
    theirs = liking(stranger, "Theirs", "farm0", "farm1")
    Offer.objects.create(profile=theirs, recipient=member.user)
    page = choose(member, profiles=[mine.pk, theirs.pk])
    assert [row.whose for row in taste_rows(page)] == ["Mine", "Mine"]
    assert not any("farm" in row.address for row in page.context["programme"].rows)


def test_a_taste_has_no_row_if_only_distant_films_fit(mine, member, monkeypatch):
    make_shelf("Attic", *(f"crime{n}" for n in range(18, 35)))
    assert taste_rows(choose(member, shelves=["attic"]))
    monkeypatch.setattr("profiles.tonight.rows.NEAR_AT_LEAST", 10)
    page = member.get("/")
    assert not taste_rows(page)
    assert rows(page)["More for tonight"]


def test_hidden_gems_that_are_all_alike_make_only_the_shortest_row(mine, member, monkeypatch):
    assert len(rows(member.get("/"))["Hidden gems"]) > 3
    monkeypatch.setattr("profiles.tonight.picking.ALIKE_COSINE", -1)
    assert len(rows(member.get("/"))["Hidden gems"]) == 3


@pytest.fixture
def dragons(mine):
    """Three films have a dragon, and only farm20 has a lighthouse too."""
    plots = {"farm20": "A dragon guards a lighthouse.", "farm30": "A dragon sleeps.", "farm40": "A dragon wakes."}
    for one, plot in plots.items():
        Film.objects.filter(public_id=one).update(plot=plot)
    rebuild()


def test_a_saved_film_can_be_the_best_answer_and_one_that_is_no_answer_is_left_out(mine, member, dragons, monkeypatch):
    monkeypatch.setattr(programme, "ANSWERS", 10)
    save(mine, "farm20", "crime25")
    page = choose(member, request="about a dragon")
    assert "farm20" in picks(page)
    assert "On your watchlist" in page.text
    assert "crime25" not in everything(page)


def test_a_pick_says_when_it_lacks_what_was_asked_for(member, dragons):
    assert "only in part" not in member.get("/").text
    page = choose(member, request="about a lighthouse")
    assert picks(page)[0] == "farm20"
    assert ["only in part" in card for card in page.text.split('<li class="pick">')[1:]] == [False, True, True]


def test_with_an_index_no_part_of_the_page_scores_every_film(mine, member, settings, monkeypatch):
    save(mine, "farm3", "crime4", "space5", "crime9")
    make_shelf("Attic", "farm0", "farm1")
    exact = member.get("/")
    settings.MODEL_CHANGES = "shortlist.from_thousands=0, shortlist.narrow=10, shortlist.finalists=60"
    rebuild()
    pools, start = [], PersonScores.__init__
    monkeypatch.setattr(PersonScores, "__init__", lambda *arguments: pools.append(start(*arguments) or arguments[2]))
    page = member.get("/")
    assert pools
    assert not any(pool.is_whole for pool in pools)
    assert picks(page) == picks(exact)
    assert list(rows(page)) == list(rows(exact))
    for title, films in rows(exact).items():
        assert len(set(films) & set(rows(page)[title])) >= 0.75 * len(films)
