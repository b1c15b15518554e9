"""A form that is sent after its session has ended, and what htmx and Back are told."""

import html
import re

import pytest
from django.contrib.sessions.models import Session
from django.test import Client

from recex.submissions.signed_out import HELD_FORM
from tests.profiles.conftest import make
from tests.recex.submissions.conftest import token_of

SIGN_IN = {"username": "member", "password": "a long password"}


def from_page(path):
    return {"Referer": f"http://testserver{path}"}


def test_a_note_is_held_through_signing_in(space, member):
    saved = make(member, "Snow", "like=fargo&save=blood").saved.get()
    Session.objects.all().delete()
    refusal = member.post(f"/saved/{saved.pk}", {"note": 'After "dark"'}, headers=from_page("/saved"), follow=True)
    assert "You were signed out, so that was not done." in refusal.text
    page = member.post("/sign-in", SIGN_IN | {"next": refusal.context["next"]}, follow=True)
    assert saved.profile.saved.get().note == ""
    fields = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)">', page.text)
    page = member.post(page.context["action"], {name: html.unescape(value) for name, value in fields}, follow=True)
    assert (page.status_code, saved.profile.saved.get().note) == (200, 'After "dark"')
    assert member.get("/resume").url == "/"


@pytest.mark.parametrize("form", [{"password": "a long password"}, {"email": "x" * 60_000}])
def test_a_password_or_a_huge_form_is_not_held(db, client, form):
    reply = client.post("/account/email", form, headers=from_page("/account"))
    assert reply.url == "/sign-in?next=/account"
    assert HELD_FORM not in client.session


@pytest.mark.parametrize("referer", ["", "http://elsewhere.example/", "http://testserver//elsewhere.example/"])
def test_a_form_from_no_page_of_ours_leads_home(db, client, referer):
    assert client.post("/saved/1", {"note": "x"}, headers={"Referer": referer}).url == "/sign-in?next=/"
    assert not Session.objects.exists()


def test_a_form_without_its_csrf_token_is_not_held(db):
    browser = Client(enforce_csrf_checks=True)
    token_of(browser, "/sign-in")
    for address in ("/saved/1", "/account/load"):
        browser.post(address, {"note": "x"}, headers=from_page("/saved"))
    assert not Session.objects.exists()


def test_htmx_is_handed_the_sign_in_page_and_not_led_into_it(db, client):
    headers = {"HX-Request": "true", "HX-Current-URL": "http://testserver/staff/clusters/1?clusters=4"}
    reply = client.get("/staff/clusters/1?clusters=5", headers=headers)
    assert (reply.status_code, reply["HX-Redirect"]) == (200, "/sign-in?next=/staff/clusters/1%3Fclusters%3D4")


def test_a_whole_page_forms_redirect_is_handed_to_the_script(member):
    reply = member.post("/profiles", {"name": "Snow"}, headers={"HX-Boosted": "true"})
    assert (reply.status_code, reply["HX-Redirect"]) == (200, member.user.profiles.get().get_absolute_url())


def test_back_gets_no_fragment_and_no_members_page_from_the_cache(space, client, member):
    assert "no-store" in client.get("/explore?like=fargo", headers={"HX-Request": "true"})["Cache-Control"]
    assert "HX-Request" in client.get("/explore?like=fargo")["Vary"]
    assert "no-store" in member.get("/films/fargo")["Cache-Control"]
