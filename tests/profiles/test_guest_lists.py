import re
import secrets
from html import unescape

import pytest

from profiles.guest_lists import COOKIE
from profiles.models import Mark, Profile
from recex.accounts.models import Policy
from recex.catalog.models import Film
from tests.helpers import load
from tests.recex.accounts.conftest import NEW, invite

LIST = "/explore?like=fargo&like=alien&dislike=matrix&year_to=2000"

pytestmark = pytest.mark.usefixtures("space")


def link(page, label):
    return unescape(re.search(rf'href="([^"]*)"[^>]*>{label}<', page.text)[1])


def test_a_films_page_leads_back_to_the_list_with_or_without_that_film(client):
    assert "Back to your list" not in client.get("/films/seven").text
    client.get(LIST)
    client.get("/explore")
    page = client.get("/films/seven")
    assert link(page, "Back to your list") == LIST
    longer = client.get(link(page, "Like this too")).url
    assert longer == LIST.replace("alien", "alien&like=seven")
    assert link(client.get("/films/blood"), "Back to your list") == longer


def test_a_look_at_the_films_like_one_film_does_not_replace_the_list(client):
    client.get(LIST)
    client.get("/explore?like=seven")
    assert link(client.get("/films/blood"), "Back to your list") == LIST
    client.get("/explore?like=fargo&like=alien&do=forget:alien", follow=True)
    assert link(client.get("/films/blood"), "Back to your list") == "/explore?like=fargo"


def test_removing_the_last_like_forgets_the_list(client):
    client.get("/explore?like=fargo")
    client.get("/explore?like=fargo&do=forget:fargo")
    assert "Back to your list" not in client.get("/films/seven").text


def test_an_invitations_sign_up_keeps_the_list_as_a_profile(client, admin):
    client.get(LIST)
    client.post(invite(admin, "member"), NEW)
    profile = Profile.objects.get(owner__username=NEW["username"])
    grades = dict(profile.grades.values_list("film__public_id", "value"))
    assert grades == {"fargo": Mark.LIKE, "alien": Mark.LIKE, "matrix": Mark.DISLIKE}
    assert profile.filters == {"year_to": 2000}
    client.get(LIST)
    assert not client.cookies[COOKIE].value


def test_signing_up_in_order_to_keep_the_list_makes_no_second_profile(client):
    Policy.objects.create(pk=1, open_sign_up=True)
    client.get(LIST)
    assert client.post("/sign-up", NEW | {"next": "/profiles?like=fargo"}).url == "/profiles?like=fargo"
    assert not Profile.objects.exists()


def test_a_damaged_or_outdated_cookie_does_no_harm(client):
    client.get("/explore?like=fargo")
    Film.objects.filter(public_id="fargo").delete()
    assert "Back to your list" not in client.get("/films/seven").text
    client.cookies[COOKIE] = "not:a:list"
    assert client.get("/films/seven").status_code == 200


def test_a_list_too_long_for_a_cookie_keeps_its_latest_likes(client):
    ids = [secrets.token_hex(12) for _ in range(300)]
    load(films="id,title\n" + "".join(f"{one},{one}\n" for one in ids))
    client.get("/explore", {"like": ids})
    assert len(client.cookies[COOKIE].OutputString()) < 4096
    kept = re.findall(r"like=(\w+)", link(client.get("/films/seven"), "Back to your list"))
    assert len(kept) > 100
    assert kept == ids[-len(kept) :]
