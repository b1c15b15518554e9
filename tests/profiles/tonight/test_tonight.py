import io
import json
import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from profiles.models import Mark, Offer
from profiles.tonight.models import Choices, Skip
from profiles.tonight.services import prune_skips
from profiles.watchlists import ranked_by_taste
from recex.accounts.portability import CannotLoad, dump_account, load_account
from recex.catalog.models import Film
from recex.catalog.shelves.models import Shelf
from recex.catalog.shelves.services import create_shelf, replace_films
from similarity.ranking.recommendations import recommend
from similarity.ranking.scoring import PersonScores
from similarity.space.rebuild import rebuild
from similarity.web.curation.merging import merge
from tests.conftest import signed_in
from tests.helpers import film, key
from tests.profiles.tonight.conftest import choose, everything, kinds, liking, picks, press, rows, save, taste_rows
from tests.recex.catalog.shelves.helpers import make_shelf

pytestmark = pytest.mark.usefixtures("clock")


def test_three_picks_have_a_reason_a_runtime_and_a_play_link(mine, member):
    shelf = create_shelf("Attic")
    replace_films(shelf, {pk: f"https://attic.example/{pk}" for pk in Film.objects.values_list("pk", flat=True)})
    page = member.get("/")
    found = page.context["programme"].picks
    cards = page.text.split('<li class="pick">')[1:]
    assert len(found) == len(cards) == 3
    assert kinds(picks(page)) == {"crime", "space"}
    for pick, card in zip(found, cards, strict=True):
        card = card.partition("</li>")[0]
        assert pick.reason
        assert film(pick.film.id).plot in card
        assert f"{pick.film.runtime}\N{NO-BREAK SPACE}min" in card
        assert f'href="https://attic.example/{pick.film.pk}"' in card
    assert "no-store" in page["Cache-Control"]


def test_a_guest_keeps_the_plain_home_page(mine, client):
    assert "Name a film you love" in client.get("/").text


def test_the_rows_are_what_their_titles_say_and_repeat_no_film(mine, member):
    saved = ("farm3", "crime4", "space5", "crime9", "farm8")
    save(mine, *saved)
    shelf = create_shelf("Attic")
    long_ago = {key("farm2"): timezone.now() - timedelta(days=40)}
    replace_films(shelf, dict.fromkeys(map(key, ("farm0", "farm1", "farm2", "crime0")), ""), arrived=long_ago)
    page = member.get("/")
    shown = rows(page)
    assert len(everything(page)) == len(set(everything(page)))
    assert not {"crime0", "crime1", "crime2", "space0", "space1"} & set(everything(page))

    by_taste = ranked_by_taste(page.context["evening"].company.query, set(map(key, saved)), 5)
    assert shown["From your watchlist"] == [one.film.id for one in by_taste if one.film.id not in picks(page)]
    assert [kinds(shown[row.title]) for row in taste_rows(page)] == [{"crime"}, {"space"}]
    assert all(film(one).rating == 8 and film(one).votes < 7000 for one in shown["Hidden gems"])
    assert set(shown["New on your shelves"]) == {"farm0", "farm1"}


def test_more_of_a_taste_keeps_the_choices(mine, member):
    for row, kind in zip(taste_rows(choose(member, minutes=90)), ("crime", "space"), strict=True):
        listed = [one.film for one in member.get(row.address).context["recommendations"]]
        assert kinds(one.id for one in listed[:12]) == {kind}
        assert {one.runtime for one in listed} == {85}


def test_the_page_is_steady_all_evening_and_new_and_good_tomorrow(mine, member, clock):
    evening = member.get("/")
    best = [one.film.id for one in recommend(evening.context["evening"].company.query, 30)]
    rebuild()
    clock(days=1, hour=4)
    assert everything(member.get("/")) == everything(evening)
    clock(days=1, hour=5)
    morning = member.get("/")
    assert len(set(picks(morning)) & set(picks(evening))) <= 1
    assert all(one.films != other.films for one, other in zip(taste_rows(morning), taste_rows(evening), strict=True))
    assert set(picks(morning) + picks(evening)) <= set(best)


def test_the_day_follows_the_browsers_clock(mine, member, clock):
    member.cookies["recex_utc_offset"] = "-480"
    evening = everything(member.get("/"))
    clock(days=1, hour=7)
    assert everything(member.get("/")) == evening
    member.cookies["recex_utc_offset"] = "99999"
    assert everything(member.get("/")) != evening


def test_a_saved_film_is_the_third_pick_on_its_turn(mine, member, clock):
    save(mine, "crime9")
    third_picks = []
    for day in range(6):
        clock(days=day)
        page = member.get("/")
        third_picks.append(picks(page)[2])
        assert everything(page).count("crime9") == 1
        assert ("On your watchlist" in page.text) == (third_picks[-1] == "crime9")
    assert third_picks.count("crime9") in (1, 2)


def test_not_tonight_replaces_one_pick_until_the_morning(mine, member, clock):
    first, second, third = picks(member.get("/"))
    press(member, f"skip:{second}")
    page = press(member, f"skip:{second}")
    assert picks(page)[::2] == [first, third]
    assert second not in everything(page)
    assert mine.grades.count() == 5
    assert picks(press(member, page.context["outcome"].undo)) == [first, second, third]

    press(member, f"skip:{first}")
    assert picks(press(member, "unskip:")) == [first, second, third]
    press(member, f"skip:{first}")
    clock(days=1)
    assert member.get("/").context["programme"].skipped == []
    prune_skips()
    assert Skip.objects.exists()
    clock(days=3)
    prune_skips()
    assert not Skip.objects.exists()


def test_a_pick_can_be_marked_seen_in_the_members_own_profile_only(mine, member, stranger):
    first = picks(member.get("/"))[0]
    assert press(stranger, f"seen:{first}", profile=mine.pk).status_code == 404
    assert first not in everything(press(member, f"seen:{first}", profile=mine.pk))
    assert mine.grades.get(film=film(first)).value == Mark.SEEN


def test_choices_hold_for_the_whole_page_and_on_another_device(mine, member):
    shelved = [f"crime{n}" for n in range(30)]
    make_shelf("Attic", *shelved)
    save(mine, "crime10", "crime11", "crime40")
    page = choose(member, profiles=[mine.pk], minutes=90, mood="lighter", shelves=["attic"])
    assert "crime10" in everything(page)
    assert set(everything(page)) <= set(shelved[::2])
    assert page.context["evening"].company.query.moods == ("lighter",)
    assert everything(signed_in(member.user).get("/")) == everything(page)

    Shelf.objects.all().delete()
    assert member.get("/").context["controls"]["where"] == "Anywhere"


def test_another_page_can_open_tonight_for_one_of_the_members_profiles(mine, member, stranger):
    other = liking(member, "Other", "farm0", "farm1")
    choose(member, profiles=[mine.pk], minutes=90)
    evening = choose(member, watch=other.pk).context["evening"]
    assert (evening.profiles, evening.choices.minutes) == ([other], 90)
    assert choose(stranger, watch=other.pk).status_code == 404


def test_a_request_is_answered_and_can_be_cleared(mine, member):
    page = choose(member, request="a family film", minutes=90)
    assert kinds(everything(page)) == {"farm"}
    assert "More for your request" in rows(page)
    assert not taste_rows(page)
    page = choose(member, clear="request")
    assert kinds(picks(page)) == {"crime", "space"}
    assert page.context["evening"].choices.minutes == 90


def test_short_films_are_offered_only_when_few_others_fit(mine, member):
    shorts = set(picks(member.get("/")))
    Film.objects.filter(public_id__in=shorts).update(runtime=12)
    rebuild()
    assert not shorts & set(everything(member.get("/")))
    make_shelf("Cartoons", *shorts)
    assert set(picks(choose(member, shelves=["cartoons"]))) == shorts


def test_when_nothing_fits_the_page_names_the_clash(mine, member):
    make_shelf("Epics", "crime5", "crime7")
    page = choose(member, minutes=90, shelves=["epics"])
    assert "No film fits" in page.text
    assert {limit.parameter for limit in page.context["clash"]} == {"runtime_to", "shelf"}
    assert len(picks(choose(member, clear="all"))) == 3


@pytest.mark.parametrize("likes", [(), ("farm0",)])
def test_a_childs_age_limit_holds_for_every_film_on_the_page(mine, member, likes):
    child = liking(member, "Child", *likes, age_limit=6)
    save(mine, "crime9", *(f"farm{n}" for n in range(9, 14)))
    make_shelf("Attic", "crime20", "farm20")
    for request in ("", "fine for a 17-year-old"):
        page = choose(member, profiles=[mine.pk, child.pk], request=request)
        assert kinds(everything(page)) == {"farm"}
        assert "From your watchlist" in rows(page)
        for row in page.context["programme"].rows:
            if row.address:
                assert kinds(re.findall(r'href="/films/(\w+)"', member.get(row.address).text)) == {"farm"}


def test_another_members_profile_counts_only_in_company_and_stays_private(mine, member, stranger):
    theirs = liking(stranger, "Theirs", "farm0", "farm1")
    save(theirs, "farm30")
    assert choose(member, profiles=[mine.pk, theirs.pk]).status_code == 400
    offer = Offer.objects.create(profile=theirs, recipient=member.user)

    alone = choose(member, profiles=[theirs.pk])
    assert "Who else is watching?" in alone.text
    assert "data-film" not in alone.text
    page = choose(member, profiles=[mine.pk, theirs.pk])
    assert len(picks(page)) == 3
    assert "From your watchlist" not in rows(page)
    assert film("farm0").title not in page.text
    assert member.get("/?preview=farm2").context["bars"] == []

    offer.delete()
    page = member.get("/")
    assert "no longer offered" in page.text
    assert page.context["evening"].profiles == [mine]
    assert member.get("/?preview=farm2").context["bars"]


@pytest.mark.parametrize(
    "bad", [{"minutes": "7"}, {"mood": "purple"}, {"shelves": "nowhere"}, {"profiles": "x"}, {"request": "a" * 2001}]
)
def test_bad_choices_are_refused_and_change_nothing(mine, member, bad):
    choose(member, minutes=120)
    assert choose(member, **bad).status_code == 400
    assert Choices.objects.get().minutes == 120


def test_before_the_first_build_the_page_waits(catalogue, member):
    liking(member, "Mine", "fargo")
    assert "being prepared" in choose(member, request="a thriller").text


def test_a_film_that_was_deleted_since_the_build_is_not_shown(mine, member):
    page = member.get("/")
    gone = {picks(page)[0], everything(page)[-1]}
    Film.objects.filter(public_id__in=gone).delete()
    assert not gone & set(everything(member.get("/")))


def test_queries_and_scorings_do_not_grow_with_the_rows(films, member, monkeypatch):
    def cost():
        member.get("/")
        scorings.clear()
        with CaptureQueriesContext(connection) as captured:
            page = member.get("/")
        return len(rows(page)), len(captured), len(scorings)

    scorings, start = [], PersonScores.__init__
    monkeypatch.setattr(PersonScores, "__init__", lambda *arguments: scorings.append(start(*arguments)))
    profile = liking(member, "Mine", "crime0")
    save(profile, "crime9", "crime10")
    shelf = make_shelf("Attic", "crime0")
    few_rows, *few = cost()
    for one in (f"{kind}{n}" for kind in ("crime", "space", "farm") for n in (1, 2, 3)):
        profile.grades.create(film_id=key(one), value=Mark.LIKE)
    save(profile, *(f"space{n}" for n in range(10, 20)))
    replace_films(shelf, dict.fromkeys(Film.objects.values_list("pk", flat=True), ""))
    many_rows, *many = cost()
    assert many_rows >= few_rows + 2
    assert many == few
    assert many[1] == 1


def test_choices_and_skips_travel_in_the_data_file_and_go_with_the_account(mine, member, stranger):
    other = liking(member, "Other", "farm0")
    choose(member, profiles=[other.pk], minutes=90, mood="darker", request="a piglet")
    press(member, "skip:farm4")
    file = dump_account(member.user)
    load_account(stranger.user, io.BytesIO(file))
    assert json.loads(dump_account(stranger.user))["sections"]["tonight"] == json.loads(file)["sections"]["tonight"]
    page = stranger.get("/")
    assert (page.context["controls"]["who"], page.context["programme"].skipped) == ("Other", [key("farm4")])

    choose(stranger, minutes=150)
    load_account(stranger.user, io.BytesIO(file))
    assert Choices.objects.get(owner=stranger.user).minutes == 150
    with pytest.raises(CannotLoad, match=r"tonight\.choices\.minutes"):
        load_account(stranger.user, io.BytesIO(file.replace(b'"minutes": 90', b'"minutes": "soon"')))

    member.user.delete()
    assert [Choices.objects.get().owner, Skip.objects.get().owner] == [stranger.user] * 2


def test_a_skip_survives_a_merge(mine, member, admin):
    press(member, "skip:crime5")
    press(member, "skip:crime6")
    merge(admin.user, film("crime5"), film("crime6"))
    assert member.get("/").context["programme"].skipped == [key("crime6")]
