"""Importing, undoing and choosing on the history page."""

import random

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from profiles.history import updating
from profiles.history.formats.reading import Reading
from profiles.history.models import Entry, FileChunk, FilmState, HistoryImport
from profiles.models import Mark, Profile
from profiles.queries import profile_query
from profiles.services import mark_film, save_film
from recex.catalog.models import Film
from tests.helpers import film, key, load, run_jobs
from tests.profiles.history.conftest import PLAIN, RATED, RATINGS

pytestmark = pytest.mark.django_db

HEAT = PLAIN + "2024-01-01,Heat,1995,a\n"


def heat_rated(stars):
    return RATED + f"2024-01-01,Heat,1995,a,{stars}\n"


def test_a_web_process_only_stores_the_upload(history, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(Reading, "read")
        form = {"action": "import", "files": SimpleUploadedFile("ratings.csv", RATINGS.encode())}
        page = history.client.post(history.url, form, follow=True)
    assert "data-poll" in page.text
    assert not Entry.objects.exists()
    run_jobs()
    assert "1 liked, 1 disliked, 1 seen" in history.get().text


def test_the_page_offers_tonights_picks_for_its_own_profile(history):
    page = history.send("ratings.csv", RATINGS)
    assert 'action="/tonight/choices"' in page.text
    assert f'name="watch" value="{history.profile.pk}">See tonight' in page.text


def test_a_long_history_is_written_in_short_batches(history):
    rows_by_transaction = [0]

    def count_rows(execute, sql, parameters, many, context):
        if sql.startswith("RELEASE SAVEPOINT"):
            rows_by_transaction.append(Entry.objects.count())
        return execute(sql, parameters, many, context)

    with connection.execute_wrapper(count_rows):
        history.send("ratings.csv", RATED + "".join(f",Film {number},2000,{number},4\n" for number in range(3500)))
    assert sorted(set(rows_by_transaction)) == [0, 1000, 2000, 3000, 3500]


def test_a_file_that_has_lost_its_name_is_asked_about(history):
    page = history.send("export.csv", HEAT)
    assert "does not say" in page.text
    assert not Entry.objects.exists()
    history.answer(page, meaning="saved")
    assert history.saves == {"heat": False}


def test_unknown_columns_and_statuses_are_asked_about(history):
    page = history.send("export.csv", "Title,Arvosana,Status\nHeat,2,\nRan,,someday\n")
    assert "Arvosana" in page.text
    assert "someday" in page.text
    assert "required" in history.answer(page).text
    assert history.grades == {}
    history.answer(page, column1="rating", status0="saved")
    assert (history.grades, history.saves) == ({"heat": -1}, {"ran": False})


def test_the_scale_is_shown_and_can_be_set(history):
    page = history.send("export.csv", "Title,Rating\nHeat,4\n")
    assert "out of 5" in page.text
    assert "out of 10" in history.answer(page, scale=10).text
    assert history.grades == {"heat": -1}


def test_a_mistyped_rating_is_queried_and_can_be_corrected(history):
    page = history.send("a.csv", RATED + ",Heat,1995,a,4\n,Ran,1985,b,45\n")
    assert "row 3: The rating 45 is above 5" in page.text
    assert history.grades == {"heat": 1, "ran": 0}
    history.answer(page, rating3=4.5)
    assert history.strengths == {"heat": 1, "ran": 1.5}


@pytest.mark.parametrize(("rating", "strength"), [("3.5", 0.5), ("4", 1), ("4.5", 1.5), ("5", 2), ("9/10", 1.5)])
def test_stars_give_a_like_its_strength(history, rating, strength):
    history.send("ratings.csv", heat_rated(rating))
    history.send("films.csv", PLAIN + ",Ran,1985,b\n")
    assert history.strengths == {"heat": strength, "ran": 1}


def test_importing_again_applies_changes_and_keeps_the_members_own(history):
    history.send("ratings.csv", RATINGS)
    history.send("watchlist.csv", HEAT)
    assert (history.grades, history.saves) == ({"heat": 1, "ran": -1, "dune21": 0}, {"heat": False})
    history.profile.grades.filter(film=film("ran")).update(value=1)
    history.profile.grades.filter(film=film("dune21")).delete()
    history.profile.saved.all().delete()
    history.send("ratings.csv", RATINGS.replace("3.5", "1"))
    for name in ("films.csv", "watchlist.csv"):
        history.send(name, HEAT)
    assert (history.grades, history.saves, Entry.objects.count()) == ({"heat": -1, "ran": 1}, {}, 6)


def test_thresholds_move_grades_but_not_the_members_own(history):
    mark_film(history.profile, key("heat"), Mark.LIKE)
    history.send("ratings.csv", RATINGS)
    assert "must start above" in history.post("thresholds", like_from=2, dislike_to=3).text
    history.post("thresholds", like_from=3, dislike_to=1.5)
    assert history.grades == {"heat": 1, "ran": 0, "dune21": 1}
    history.post("thresholds", like_from=5, dislike_to=4)
    assert history.grades == {"heat": 1, "ran": -1, "dune21": -1}


def test_a_film_hidden_before_the_import_counts_as_seen(history):
    mark_film(history.profile, key("heat"), Mark.HIDE)
    page = history.send("ratings.csv", heat_rated(5))
    assert history.grades == {"heat": 1}
    other = Profile.objects.create(owner=history.profile.owner, name="Other")
    assert key("heat") in profile_query(other).leave_out
    history.undo(page)
    assert history.grades == {"heat": Mark.HIDE}


@pytest.mark.parametrize("saved_by_hand", [False, True])
def test_a_saved_film_that_a_later_import_rates_is_watched(history, saved_by_hand):
    if saved_by_hand:
        save_film(history.profile, key("heat"), "")
    else:
        history.send("watchlist.csv", HEAT)
    page = history.send("ratings.csv", heat_rated(5))
    assert history.saves == {"heat": True}
    history.undo(page)
    assert (history.grades, history.saves) == ({}, {"heat": False})


def test_undo_takes_back_one_import_and_leaves_the_members_own(history):
    first = history.send("ratings.csv", RATINGS)
    listed = history.send("watchlist.csv", PLAIN + ",Shoah,1985,s\n,Dune,1984,d\n")
    history.profile.saved.filter(film=film("shoah")).update(note="With Anna")
    mark_film(history.profile, key("heat"), Mark.LIKE, strength=2)
    rerated = history.send("ratings.csv", heat_rated(1))
    assert history.grades["heat"] == -1
    history.undo(rerated)
    assert history.strengths == {"heat": 2}
    history.undo(first)
    assert (history.grades, history.saves) == ({"heat": 1}, {"shoah": False, "dune84": False})
    history.undo(listed)
    assert "has been undone" in history.undo(rerated).text
    assert (history.strengths, history.saves) == ({"heat": 2}, {"shoah": False})
    assert not Entry.objects.exists()
    assert not FilmState.objects.exists()


def test_an_import_is_redone_with_another_meaning(history):
    page = history.post("import", text="Heat\nRan")
    assert history.grades == {"heat": 1, "ran": 1}
    page = history.answer(page, meaning="saved")
    assert (history.grades, history.saves) == ({}, {"heat": False, "ran": False})
    page = history.undo(page)
    assert history.saves == {}
    history.answer(page, meaning="seen")
    assert (history.grades, history.saves) == ({"heat": 0, "ran": 0}, {})


def test_the_chooser_and_a_catalogue_that_grows(history, stranger):
    crash, dune = history.send("ratings.csv", RATINGS).context["choosers"]
    assert [card.id for card in crash.cards] == ["crash1", "crash2"]
    assert stranger.get(history.url).status_code == 404
    history.post("choose", entry=crash.entry.pk, film=key("crash2"))
    assert not history.post("choose", entry=dune.entry.pk, film="").context["choosers"]
    load(films="title,year\nNothing,2001\n")
    updating.watch()
    run_jobs()
    assert history.grades == {"heat": 1, "ran": -1, "dune21": 0, "crash2": 0, "nothing-2001": 1}
    assert not updating.behind().exists()


def test_an_unknown_row_offers_likely_films_and_a_search(history):
    (row,) = history.post("import", text="Shoa (1999)").context["rows"]
    assert [card.id for card in row.cards] == ["shoah"]
    (found,) = history.get(entry=row.entry.pk, q="rebellion").context["choosers"]
    assert [card.id for card in found.cards] == ["ran"]


def test_any_choice_can_be_reopened(history):
    history.post("import", text="Crash (1996)\nHeat")
    crash = history.entry("Crash")
    for chosen, expected in [("crash1", {"crash1": 1}), ("", {}), ("crash2", {"crash2": 1})]:
        (chooser,) = history.get(entry=crash).context["choosers"]
        assert [card.id for card in chooser.cards] == ["crash1", "crash2"]
        history.post("choose", entry=crash, film=chosen and key(chosen))
        assert history.grades == {"heat": 1} | expected
    history.post("choose", entry=history.entry("Heat"), film=key("ran"))
    history.post("import", text="Crash (1996)\nHeat")
    assert history.grades == {"ran": 1, "crash2": 1}


def test_another_member_cannot_touch_an_import(history, stranger):
    page = history.send("ratings.csv", RATINGS)
    theirs = type(history)(stranger, Profile.objects.create(owner=stranger.user, name="Theirs"))
    theirs.post("import", text="Shoah")
    theirs.undo(page)
    assert theirs.post("choose", entry=history.entry("Heat"), film="").status_code == 404
    assert "ratings.csv" not in theirs.get(**{"import": page.context["open_import"].pk}).text
    assert history.grades == {"heat": 1, "ran": -1, "dune21": 0}


def test_bad_input_changes_nothing(history):
    assert "no column of titles" in history.send("bank.csv", "Amount,Payee\n3,Shop\n").text
    assert "Choose a file" in history.post("import").text
    page = history.send("export.zip", b"not a zip")
    assert "cannot be read" in page.text
    history.undo(page)
    assert (Entry.objects.count(), HistoryImport.objects.count()) == (0, 1)


def test_forgetting_keeps_the_profile(history):
    history.send("ratings.csv", RATINGS)
    history.post("forget")
    history.post("thresholds", like_from=5, dislike_to=4)
    assert history.grades == {"heat": 1, "ran": -1, "dune21": 0}
    assert not FileChunk.objects.exists()


@pytest.mark.parametrize("seed", range(5))
def test_repeating_changes_nothing_and_undoing_everything_restores_the_profile(history, seed):
    chance = random.Random(seed)
    titles = {"heat": "Heat,1995", "ran": "Ran,1985", "shoah": "Shoah,1985", "rocky2": "Rocky 2,1979"}
    for name in chance.sample(list(titles), 3):
        mark_film(history.profile, key(name), chance.choice(list(Mark)))
    save_film(history.profile, key(chance.choice(list(titles))), "")

    def profile():
        return history.grades, history.strengths, history.saves

    original, pages = profile(), []
    for _ in range(4):
        name = chance.choice(["ratings.csv", "ratings.csv", "watched.csv", "watchlist.csv", "films.csv"])
        lines = [f",{title},a" for title in chance.sample(list(titles.values()), 3)]
        if name == "ratings.csv":
            export = RATED + "".join(f"{line},{chance.randint(1, 10) / 2}\n" for line in lines)
        else:
            export = PLAIN + "\n".join(lines)
        before = profile()
        history.undo(history.send(name, export))
        assert profile() == before
        pages.append(history.send(name, export))
        after = profile()
        pages.append(history.send(name, export))
        assert profile() == after
    for page in chance.sample(pages, len(pages)):
        history.undo(page)
    assert profile() == original


def test_the_candidates_of_an_ambiguous_title_are_not_offered_until_the_member_has_chosen(history):
    def left_out(**options):
        return {Film.objects.get(pk=pk).public_id for pk in profile_query(history.profile, **options).leave_out}

    history.send("ratings.csv", "Title,Year,Rating\nHeat,1995,5\nDune,,3\n")
    history.send("watchlist.csv", "Date,Name,Year,Letterboxd URI\n2024-01-01,Crash,1996,a\n")
    assert left_out() == left_out(in_company=True, offered=True) == {"dune84", "dune21"}
    history.profile.rewatches = True
    assert left_out() == set()
    history.profile.rewatches = False
    history.post("choose", entry=history.entry("Dune"), film=key("dune84"))
    assert left_out() == {"dune84"}
