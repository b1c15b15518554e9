"""A cut connection and an ended session under each kind of form, and what Back, reloads and typing must not lose."""

import re
import uuid
from dataclasses import dataclass
from typing import Any

import pytest
from playwright.sync_api import expect

from benchmarks._planted import planted_files
from tests.browser.conftest import settle
from tests.browser.test_exploring import keep, open_steering, titles
from tests.similarity.clusters.test_clustering import write
from tests.site import PASSWORD

pytestmark = pytest.mark.browser
on_a_desktop = pytest.mark.parametrize("width", [1280])


@dataclass
class Form:
    """A page that is ready, how to send its form, and how many times that has acted."""

    send: Any
    times: Any


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def counter(site, query):
    start = site.value(query)
    return lambda: abs(site.value(query) - start)


def whole_page(page, site):
    page.goto(keep(page, "like=fargo-1996", "Snow") + "/settings")
    return Form(lambda: press(page, "Duplicate"), counter(site, "SELECT COUNT(*) FROM profiles_profile"))


def card_button(page, site):
    keep(page, "like=fargo-1996", "Snow")
    return Form(lambda: press(page, "Not interested"), counter(site, "SELECT COUNT(*) FROM profiles_profilegrade"))


def slider(page, site):
    profile = keep(page, "like=fargo-1996", "Snow").rpartition("/")[2]
    query = f"SELECT COUNT(*) FROM profiles_profile WHERE id = {profile} AND CAST(weights AS TEXT) LIKE '%9%'"
    return Form(lambda: page.get_by_role("slider", name="Directors").fill("9"), counter(site, query))


def note(page, site):
    keep(page, "like=fargo-1996&save=heat-1995", "Snow")
    page.goto("/saved")
    text = uuid.uuid4().hex
    query = f"SELECT COUNT(*) FROM profiles_savedfilm WHERE note = '{text}'"
    return Form(lambda: page.get_by_label("Note on Heat").fill(text), counter(site, query))


def link_edit(page, site):
    page.goto("/films/stagecoach-1939?edit")
    button = page.locator("#curation-suggestions").get_by_role("button", name="Close").first
    return Form(button.click, counter(site, "SELECT COUNT(*) FROM catalog_linkedit"))


def upload(page, site):
    page.goto("/staff/clusters")
    page.locator("#files").set_input_files({"name": "newsrc", "mimeType": "text/plain", "buffer": b"a: 1\nb: 1\n"})
    return Form(lambda: press(page, "Read and cluster"), counter(site, "SELECT COUNT(*) FROM clusters_study"))


FORMS = [whole_page, card_button, slider, note, link_edit, upload]


def alert(page):
    return page.locator("#alerts").get_by_role("alert")


def end_session(page, site):
    (cookie,) = [one for one in page.context.cookies() if one["name"] == "recex_session"]
    site.sql(f"DELETE FROM django_session WHERE session_key = '{cookie['value']}'")


def sign_in_again(page, name):
    alert(page).get_by_role("link", name="Sign in again").click()
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    settle(page)


def lose_the_next_answer(page):
    """The server acts, and the connection is cut before its answer arrives. An upload is cut on its way there."""
    lost = []

    def cut(route):
        if route.request.method != "POST" or lost:
            return route.continue_()
        lost.append(route.request.url)
        if "multipart" not in route.request.headers["content-type"]:
            route.fetch(max_redirects=0)
        return route.abort()

    page.route("**/*", cut)


@on_a_desktop
@pytest.mark.parametrize("prepare", FORMS)
def test_a_cut_connection_is_reported_and_trying_again_acts_once(page, sign_in, starter_site, prepare):
    sign_in(page, role="admin")
    form = prepare(page, starter_site)
    lose_the_next_answer(page)
    form.send()
    expect(alert(page)).to_contain_text("The site did not answer, so that may not have been done.")
    press(page, "Try again")
    settle(page)
    expect(alert(page)).to_have_count(0)
    assert form.times() == 1
    page.errors.clear()


@on_a_desktop
@pytest.mark.parametrize("prepare", FORMS)
def test_an_ended_session_is_reported_and_the_form_acts_once_after_signing_in(page, sign_in, starter_site, prepare):
    name = sign_in(page, role="admin")
    form = prepare(page, starter_site)
    end_session(page, starter_site)
    form.send()
    expect(alert(page)).to_contain_text("You have been signed out, so that was not done.")
    sign_in_again(page, name)
    assert form.times() == 0
    if prepare is upload:
        # Files are not held, so this leads back to the form.
        expect(page).to_have_url("/staff/clusters")
        upload(page, starter_site).send()
    else:
        press(page, "Send it again")
    settle(page)
    assert form.times() == 1
    expect(page.locator("#cause")).to_have_count(0)


@on_a_desktop
def test_a_note_survives_an_ended_session_without_javascript(page_without_js, sign_in, starter_site):
    page = page_without_js
    name = sign_in(page)
    form = note(page, starter_site)
    end_session(page, starter_site)
    form.send()
    press(page, "Save the note")
    expect(page.locator(".messages")).to_contain_text("You were signed out")
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    press(page, "Send it again")
    expect(page.get_by_role("heading", name="Saved films")).to_be_visible()
    assert form.times() == 1


@on_a_desktop
def test_cleared_cookies_are_an_ended_session(member_page, starter_site):
    form = card_button(member_page, starter_site)
    member_page.context.clear_cookies()
    form.send()
    expect(alert(member_page)).to_contain_text("You have been signed out")


@on_a_desktop
def test_a_cluster_study_reports_both_and_back_shows_the_whole_page(page, sign_in, starter_site, tmp_path):
    sign_in(page, role="staff")
    page.goto("/staff/clusters")
    page.get_by_label("Or a folder").set_input_files(write(tmp_path, planted_files(200, others=20)))
    press(page, "Read and cluster")
    page.get_by_label("Number of clusters").fill("8")
    expect(page.locator(".cluster")).to_have_count(8)
    page.goto("/films")
    page.go_back()
    expect(page.get_by_role("heading", name="Dendrogram and clusters")).to_be_visible()
    expect(page.locator(".cluster")).to_have_count(8)
    page.context.set_offline(True)
    page.get_by_label("I read these").fill("sci.1")
    press(page, "Ask")
    expect(alert(page)).to_contain_text("The site did not answer")
    page.context.set_offline(False)
    end_session(page, starter_site)
    page.get_by_label("Number of clusters").fill("3")
    expect(alert(page)).to_contain_text("You have been signed out")
    expect(page.locator(".cluster")).to_have_count(8)
    page.errors.clear()


@on_a_desktop
def test_a_progress_bar_reports_both(page, sign_in, starter_site):
    sign_in(page, role="admin")
    page.goto("/staff/imports")
    # A job may be over in an instant, so the page is told to keep watching.
    page.route("**/staff/imports", lambda route: route.abort())
    page.evaluate("document.querySelector('main').dataset.poll = location.pathname")
    expect(alert(page)).to_contain_text("this page may be out of date")
    end_session(page, starter_site)
    page.unroute("**/staff/imports")
    expect(alert(page)).to_contain_text("You have been signed out")
    sign_in(page, role="admin")
    expect(alert(page)).to_have_count(0)
    page.errors.clear()


@on_a_desktop
def test_a_note_outlasts_a_reload_and_the_button_tells_the_truth(member_page, starter_site):
    page = member_page
    note(page, starter_site)
    box = page.get_by_label("Note on Heat")
    box.fill("After dark")
    expect(page.get_by_role("button", name="Note saved")).to_be_visible()
    page.route("**/saved/*", lambda route: route.abort())
    box.fill("After dark, with Ann")
    expect(page.get_by_role("button", name="Save the note")).to_be_visible()
    expect(alert(page)).to_be_visible()
    page.unroute("**/saved/*")
    page.reload()
    expect(box).to_have_value("After dark, with Ann")
    expect(page.get_by_role("button", name="Note saved")).to_be_visible()
    assert starter_site.value("SELECT COUNT(*) FROM profiles_savedfilm WHERE note = 'After dark, with Ann'") == 1
    page.errors.clear()


@on_a_desktop
def test_back_after_the_skip_link_shows_the_earlier_list(page):
    page.goto("/explore?like=fargo-1996")
    before = titles(page).all_inner_texts()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("#main$"))
    press(page, "Not interested")
    expect(titles(page).first).not_to_have_text(before[0])
    page.go_back()
    expect(titles(page)).to_have_text(before)


@pytest.mark.parametrize("width", [390])
def test_back_closes_the_preview_and_keeps_the_dislike(page):
    page.goto("/explore?like=fargo-1996")
    disliked = titles(page).first.inner_text()
    titles(page).first.click()
    page.get_by_role("dialog").get_by_role("button", name="Dislike").click()
    expect(page).to_have_url(re.compile("dislike="))
    titles(page).first.click()
    expect(page.get_by_role("dialog")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page.locator("#taste")).to_contain_text(disliked)
    page.go_back()
    expect(titles(page).first).to_have_text(disliked)
    expect(page.get_by_role("dialog")).to_be_hidden()


@pytest.mark.parametrize("as_member", [False, True])
@on_a_desktop
def test_moving_a_range_past_its_end_rewrites_neither_box(page, sign_in, as_member):
    query = "like=fargo-1996&year_from=1990&year_to=1999"
    if as_member:
        sign_in(page)
        keep(page, query, "Nineties")
    else:
        page.goto(f"/explore?{query}")
    open_steering(page)
    first, last = page.get_by_label("From the year"), page.locator("#filter-year_to")
    first.fill("2010")
    page.keyboard.press("Tab")
    page.keyboard.type("20")
    expect(page.locator("#state")).to_have_attribute("data-steering", re.compile("2010"))
    page.keyboard.type("19")
    page.keyboard.press("Tab")
    expect(page.locator("#state")).to_have_attribute("data-steering", "year_from=2010&year_to=2019")
    assert (first.input_value(), last.input_value()) == ("2010", "2019")
    last.fill("2000")
    page.keyboard.press("Tab")
    expect(first).to_have_value("2000")
    expect(last).to_have_value("2010")


@on_a_desktop
def test_the_picker_answers_keys_after_escape_and_closes_on_tab(page):
    page.goto("/explore?like=fargo-1996")
    box, choices = page.get_by_label("Add a film that you like"), page.locator(".picker .suggestions button")
    box.press_sequentially("casablanca")
    expect(choices.first).to_contain_text("Casablanca")
    page.keyboard.press("Tab")
    expect(choices).to_have_count(0)
    box.focus()
    page.keyboard.press("ArrowDown")
    expect(choices.first).to_be_focused()
    page.keyboard.press("Escape")
    expect(choices).to_have_count(0)
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("like=casablanca"))
