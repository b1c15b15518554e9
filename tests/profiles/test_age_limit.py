import io
import json

import pytest

from profiles.models import Offer, Profile
from profiles.radarr.lists import films_to_watch
from recex.accounts.portability import dump_account, load_account
from recex.catalog.models import Film
from similarity.space.rebuild import rebuild
from tests.helpers import command
from tests.profiles.conftest import act, listed, make
from tests.recex.catalog.shelves.helpers import shown

SUITABLE = {"plan", "solaris72", "amelie", "blood"}


@pytest.fixture
def child(catalogue, member):
    """Four films suit this profile, two are for adults, and the others have no certificate."""
    Film.objects.filter(public_id__in=SUITABLE).update(certificate="PG")
    Film.objects.filter(public_id__in=["seven", "aliens"]).update(certificate="R")
    rebuild()
    profile = make(member, "Kid", "like=fargo")
    member.post(f"/profiles/{profile.pk}/settings", {"limit": "", "age_limit": "10"})
    profile.refresh_from_db()
    return profile


@pytest.mark.parametrize(
    "address",
    [
        "/profiles/{}",
        "/profiles/{}?view=angles",
        "/profiles/{}?ask=like Alien, suitable for an 18 year old",
        "/profiles/{}?request=1&max_age=18",
        "/profiles/{}?nudge=darker",
        "/profiles/{}?earlier=1&max_age=18",
        "/explore?profile={}&like=alien",
        "/explore?profile={}&method=raw",
        "/api/v1/profiles/{}/recommendations?max_age=99",
        "/api/v1/profiles/{}/recommendations?ask=crime for adults",
        "/api/v1/profiles/{}/recommendations?method=paper",
    ],
)
def test_no_address_lifts_the_limit(child, member, address):
    assert set() < shown(member.get(address.format(child.pk))) <= SUITABLE
    Profile.objects.update(age_limit=None)
    assert shown(member.get(address.format(child.pk))) - SUITABLE


def test_no_control_or_other_form_lifts_it(child, member):
    assert set(listed(act(member, child, "steer:", max_age=18, links=10))) == SUITABLE
    assert set(listed(act(member, child, "unfilter:"))) == SUITABLE
    settings = f"/profiles/{child.pk}/settings"
    member.post(settings, {"rename": "", "name": "Kim"})
    assert member.post(settings, {"limit": "", "age_limit": "-1"}).context["age_form"].errors
    member.post(settings, {"duplicate": ""})
    make(member, "From a request", f"profile={child.pk}&mood=lighter")
    assert list(Profile.objects.values_list("age_limit", flat=True)) == [10, 10, 10]


def test_it_holds_in_company_even_if_the_child_likes_nothing(child, member, stranger):
    adult = make(member, "Adult", "like=alien")
    address = f"/together?profile={child.pk}&profile={adult.pk}"
    assert shown(member.get(f"{address}&max_age=18&set_aside={child.pk}:&set_aside={child.pk}:max_age")) == SUITABLE
    Offer.objects.create(profile=child, recipient=stranger.user)
    friend = make(stranger, "Friend", "like=matrix")
    assert shown(stranger.get(f"/together?profile={child.pk}&profile={friend.pk}")) == SUITABLE
    child.grades.all().delete()
    assert shown(member.get(address)) == SUITABLE
    ways_out = {
        limit.label: bool(without) for limit, without in member.get(f"{address}&with_genre=Action").context["clash"]
    }
    assert ways_out == {"Action": True, "Age limit 10": False}


def test_it_holds_for_saved_films_and_radarr(child, member):
    for film in ("seven", "matrix", "blood"):
        act(member, child, f"save:{film}")
    for address in (f"/profiles/{child.pk}/saved", f"/profiles/{child.pk}/saved?sort=taste", "/saved"):
        page = member.get(address)
        assert [card.id for _, card, *_ in page.context["rows"]] == ["blood"]
        assert "An age limit hides 2 saved films" in page.text
    assert "Seven" not in member.get("/saved?csv=1").text
    assert member.get(f"/api/v1/profiles/{child.pk}/saved").json()["count"] == 1
    assert [film.title for film in films_to_watch(child)] == ["Blood Simple"]


@pytest.mark.parametrize("options", [(), ("--max-age", 18), ("--ask", "like Alien")])
def test_it_holds_on_the_command_line(child, options):
    reply = json.loads(command("recommend", "--profile", child.pk, "--format", "json", *options))
    assert {film["id"] for film in reply["results"]} == SUITABLE


def test_the_api_sets_keeps_and_lifts_it(child, member):
    def change(**fields):
        return member.patch(f"/api/v1/profiles/{child.pk}", fields, content_type="application/json")

    assert change(filters={}).json()["age_limit"] == 10
    assert change(age_limit=0).json()["age_limit"] == 0
    assert change(age_limit=18).status_code == 400
    assert change(age_limit=None).json()["age_limit"] is None


def test_it_travels_in_the_data_file_which_never_lifts_one(child, member, stranger):
    data = dump_account(member.user)
    load_account(stranger.user, io.BytesIO(data))
    assert stranger.user.profiles.get().age_limit == 10
    stranger.user.profiles.update(age_limit=6)
    assert "The age limit stays at 6. The file has 10." in load_account(stranger.user, io.BytesIO(data))
    without = data.replace(b'"age_limit"', b'"unknown"')
    load_account(stranger.user, io.BytesIO(without))
    assert stranger.user.profiles.get().age_limit == 6
