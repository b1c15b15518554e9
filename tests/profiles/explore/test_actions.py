import re

import pytest
from django.contrib.sessions.models import Session

from profiles.models import Mark, Profile
from profiles.queries import profile_query
from profiles.services import duplicate_profile
from recex.catalog.models import Film
from tests.helpers import key
from tests.profiles.conftest import act, listed, make


@pytest.mark.parametrize("verb", ["save", "like", "dislike", "seen", "hide"])
def test_an_action_takes_the_film_off_the_list_and_can_be_undone(profile, member, verb):
    before = listed(member.get(profile.get_absolute_url()))
    page = act(member, profile, f"{verb}:{before[0]}")
    assert sorted(listed(page)) == sorted(before[1:])
    assert listed(act(member, profile, page.context["outcome"].undo)) == before


def test_undo_brings_back_the_earlier_mark_and_its_reasons(profile, member):
    for action in ("why.stars:fargo", "why.era:fargo", "why.stars:fargo", "why.story:fargo", "unwhy.story:fargo"):
        act(member, profile, action)
    for verb in ("forget", "dislike"):
        act(member, profile, act(member, profile, f"{verb}:fargo").context["outcome"].undo)
        assert list(profile.grades.values_list("value", "why")) == [(1, "era stars")]


def test_saving_keeps_the_reason_of_the_moment(profile, member):
    shown = member.get(profile.get_absolute_url()).context["recommendations"][0]
    for _ in range(2):
        act(member, profile, f"save:{shown.film.id}")
    act(member, profile, "forget:fargo")
    assert "Fargo" in shown.result.reason
    assert profile.saved.get().reason == shown.result.reason


def test_steering_is_stored_and_only_by_its_own_action(profile, member):
    act(member, profile, "steer:", director=9, fame=5, year_to=1985, with_genre="science fiction")
    act(member, profile, "seen:seven", director=1)
    profile.refresh_from_db()
    assert (profile.weights, profile.filters) == ({"director": 9}, {"year_to": 1985, "genres": ["Science Fiction"]})
    assert sorted(listed(member.get(profile.get_absolute_url()))) == ["alien", "solaris72", "terminator"]
    act(member, profile, "more.genre:with_genre=Crime")
    act(member, profile, "more.actors:")
    profile.refresh_from_db()
    assert (profile.weights, profile.filters["genres"]) == ({"director": 9, "genre": 6, "actors": 8}, ["Crime"])
    act(member, profile, "reset:")
    act(member, profile, "unfilter:")
    profile.refresh_from_db()
    assert (profile.weights, profile.filters) == ({}, {})


@pytest.mark.parametrize(
    "action", ["magic:fargo", "like:nope", "why.mood:fargo", "more.nope:", "more.genre:x=y", "more", "like:\0"]
)
def test_a_bad_action_is_refused(profile, member, action):
    assert act(member, profile, action).status_code == 400


def test_an_address_cannot_change_a_profile(profile, member):
    assert member.get(profile.get_absolute_url(), {"do": "forget:fargo"}).status_code == 400
    assert profile.grades.count() == 1


def test_other_profiles_only_leave_films_out(profile, member):
    url = profile.get_absolute_url()

    def parts(film):
        return member.get(url, {"preview": film}).context["result"].parts

    before, everything = parts("plan"), set(listed(member.get(url)))
    other = make(member, "Space", "like=alien&dislike=blood&skip=matrix&director=10")
    act(member, other, "seen:seven")
    act(member, other, "save:aliens")
    act(member, other, "save:amelie")
    other.saved.filter(film=key("amelie")).update(watched=True)
    assert everything - set(listed(member.get(url))) == {"alien", "blood", "seven", "amelie"}
    assert parts("plan") == before
    member.post(f"{url}/settings", {"rename": "", "name": "Snow", "rewatches": "on"})
    assert set(listed(member.get(url))) == everything


def test_a_guests_state_lives_in_the_address_and_becomes_a_profile(space, client, member):
    address = "/explore"
    for action in ("like:fargo", "like:alien", "why.stars:alien", "seen:blood", "dislike:amelie", "more.date:"):
        address = client.get(f"{address}{'&' if '?' in address else '?'}do={action}").url
    assert address == "/explore?like=fargo&like=alien&dislike=amelie&seen=blood&why=alien%3Astars&date=8"
    page = client.get(address)
    assert (list(client.cookies), Session.objects.count()) == (["recex_list"], 1)
    keep = f"/profiles?{page.context['query_string']}&save=plan"
    assert client.get(keep).url.startswith("/sign-in?next=")
    kept = member.post(keep, {"name": "Kept"}, follow=True)
    assert listed(kept) == [film for film in listed(page) if film != "plan"]
    assert Profile.objects.get().saved.get().film.public_id == "plan"
    assert Profile.objects.get().grades.get(film=key("blood")).value == 0


def test_a_member_exploring_is_spared_seen_films_and_can_add_to_a_profile(profile, member):
    act(member, profile, "seen:aliens")
    assert not {"aliens", "fargo"} & set(listed(member.get("/explore?like=alien")))
    member.post("/profiles?like=alien&dislike=fargo&save=matrix", {"add_to": profile.pk})
    assert set(profile.grades.filter(value=1).values_list("film__public_id", flat=True)) == {"fargo", "alien"}
    assert profile.saved.get().film.public_id == "matrix"


def test_one_tab_keeps_anothers_steering_and_looking_back_stores_nothing(profile, member):
    act(member, profile, "steer:", director=9, year_from=1990)
    act(member, profile, "steer:", only="plot", plot=6, director=5)
    assert "earlier weights" in member.get(profile.get_absolute_url(), {"earlier": 1, "fame": 0}).text
    profile.refresh_from_db()
    assert (profile.weights, profile.filters) == ({"director": 9, "plot": 6}, {"year_from": 1990})


def test_more_of_a_person_means_that_person(profile, member):
    assert sorted(listed(act(member, profile, "more.actors:person=bill-paxton"))) == ["aliens", "plan"]
    assert len(listed(act(member, profile, "unfilter:person"))) == 11


def test_a_preview_has_the_bars_and_the_path(space, client):
    page = client.get("/explore?like=fargo&preview=seven")
    assert [step.id for step in page.context["path"]] == ["fargo", "suspects", "seven"]
    assert sum(value for _, value, _, _ in page.context["bars"]) == pytest.approx(
        page.context["result"].score, abs=0.03
    )
    assert "Morgan Freeman" in page.text
    assert client.get("/explore?like=fargo&preview=nope").status_code == 404
    for query in ("like=fargo&preview=fargo", "preview=fargo", "like=fargo&method=raw&preview=alien"):
        assert "Why it is here" not in client.get(f"/explore?{query}").text


def test_duplicating_renaming_and_deleting(profile, member, stranger):
    act(member, profile, "why.era:fargo")
    act(member, profile, "steer:", plot=2)
    settings = f"{profile.get_absolute_url()}/settings"
    member.post(settings, {"duplicate": ""})
    copy = Profile.objects.get(name="Snow (2)")
    assert (copy.weights, copy.grades.get().why) == ({"plot": 2}, "era")
    assert "already have a profile" in member.post(settings, {"rename": "", "name": " Snow  (2) "}).text
    assert make(stranger, "Snow")
    member.post(settings, {"delete": ""})
    assert list(member.user.profiles.all()) == [copy]


def test_hidden_films_can_be_reviewed_and_found(profile, member):
    for film in ("alien", "matrix"):
        act(member, profile, f"hide:{film}")
    url = f"{profile.get_absolute_url()}/films?mark=hide"
    assert [one.film.id for one in member.get(url).context["films"]] == ["matrix", "alien"]
    assert [one.film.id for one in member.get(f"{url}&q=matirx").context["films"]] == ["matrix"]
    assert "Undo" in member.post(url, {"do": "forget:alien"}, follow=True).text
    assert "alien" in listed(member.get(profile.get_absolute_url()))


def test_a_films_page_acts_on_a_chosen_profile(profile, member):
    page = member.post("/profiles/add-film", {"profile": profile.pk, "do": "save:alien"}, follow=True)
    assert "Saved in Snow" in page.text
    Film.objects.filter(public_id="alien").delete()
    assert member.get("/saved").context["rows"] == []


@pytest.mark.parametrize(("verb", "mark"), [("like", Mark.LIKE), ("dislike", Mark.DISLIKE)])
def test_seen_on_a_films_page_keeps_an_opinion_and_the_chosen_profile(profile, member, verb, mark):
    other = make(member, "Winter")
    for action in (f"{verb}:alien", "seen:alien"):
        page = member.post("/profiles/add-film", {"profile": other.pk, "do": action}, follow=True)
    assert other.grades.get().value == mark
    assert "already counts as seen" in page.text
    assert re.search(rf'value="{other.pk}"\s+selected', page.text)


def test_undoing_a_like_brings_back_a_mere_seen(profile, member):
    act(member, profile, "seen:alien")
    act(member, profile, act(member, profile, "like:alien").context["outcome"].undo)
    assert profile.grades.get(film=key("alien")).value == Mark.SEEN


def test_a_favourite_weighs_double_until_it_is_taken_back(profile, member):
    def strengths():
        return profile_query(profile).strengths

    for action in ("favourite:fargo", "why.stars:fargo", "like:fargo"):
        page = act(member, profile, action)
    assert strengths() == {key("fargo"): 2}
    assert page.context["likes"][0].is_favourite
    assert profile_query(duplicate_profile(profile)).strengths == {key("fargo"): 2}
    act(member, profile, "unfavourite:fargo")
    assert strengths() == {}
    profile.grades.update(strength=0.5)
    act(member, profile, act(member, profile, "dislike:fargo").context["outcome"].undo)
    assert strengths() == {key("fargo"): 0.5}
    assert member.get("/explore?like=fargo&do=favourite:fargo").status_code == 400


@pytest.mark.parametrize(
    ("action", "before", "after"),
    [
        ("more.genre:with_genre=Crime", 2, 6),
        ("more.genre:with_genre=Crime", 9, 9),
        ("more.genre:", 2, 8),
        ("more.genre:", 8, 10),
        ("more.genre:", 10, 10),
    ],
)
def test_more_of_this_never_lowers_a_weight(profile, member, action, before, after):
    act(member, profile, "steer:", genre=before)
    act(member, profile, action)
    profile.refresh_from_db()
    assert profile.weights == {"genre": after}


def test_more_of_this_sets_all_of_the_angles_filters(profile, member):
    act(member, profile, "steer:", with_genre="Crime")
    act(member, profile, "more.date:year_from=1990&year_to=1999")
    profile.refresh_from_db()
    assert profile.filters == {"year_from": 1990, "year_to": 1999, "genres": ["Crime"]}


def test_angles_without_a_row_show_the_few_films_that_fit(space, client):
    page = client.get("/explore?like=fargo&view=angles&country=France")
    assert listed(page) == ["amelie"]
    assert "Nothing fits" not in page.text
    assert "Nothing fits" in client.get("/explore?like=fargo&view=angles&year_to=1900").text


def test_a_filter_that_the_catalogue_lacks_blocks_no_change(profile, member):
    Profile.objects.update(filters={"genres": ["Polka"]})
    assert act(member, profile, "steer:", plot=7, with_genre="Polka").status_code == 200
    assert act(member, profile, "steer:", only="director", director=9).status_code == 200
    profile.refresh_from_db()
    assert (profile.weights, profile.filters) == ({"plot": 7, "director": 9}, {"genres": ["Polka"]})
