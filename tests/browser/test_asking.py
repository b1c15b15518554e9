"""Asking in words, from the box to the chips."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import check_page, settle
from tests.browser.test_exploring import keep, open_steering, titles

pytestmark = pytest.mark.browser


def chips(page):
    return page.locator(".asked .chip > span")


def ask(page, text):
    page.locator("#picker").fill(text)
    page.keyboard.press("Enter")


def test_a_guest_asks_refines_flips_and_goes_back(page):
    page.goto("/")
    ask(page, "a Korean thriller")
    expect(chips(page)).to_have_text(["Thriller", "Made in South Korea"])
    first = titles(page).all_inner_texts()
    check_page(page)
    page.evaluate("window.sameLoad = true")
    ask(page, "nothing older than 2005")
    expect(chips(page)).to_have_text(["From 2005", "Thriller", "Made in South Korea"])
    page.get_by_role("button", name="Ask for the opposite of: Thriller").dblclick()
    expect(chips(page)).to_have_text(["From 2005", "Not Thriller", "Made in South Korea"])
    page.get_by_role("button", name="Lighter").click()
    expect(page).to_have_url(re.compile("mood=lighter"))
    ask(page, "under 10 minutes")
    expect(page.get_by_role("heading", name="Nothing fits")).to_be_visible()
    check_page(page)
    page.get_by_role("button", name="Drop “At most 10 min”").click()
    expect(titles(page).first).to_be_visible()
    for _ in range(5):
        settle(page)
        page.go_back()
    expect(chips(page)).to_have_text(["Thriller", "Made in South Korea"])
    expect(titles(page)).to_have_text(first)
    assert page.evaluate("window.sameLoad")


def test_the_header_takes_a_title_a_person_or_a_request(page):
    page.goto("/films")
    box = page.get_by_label("Search films")
    box.fill("kurosawa")
    expect(page.get_by_role("group", name="People").first).to_contain_text("Akira Kurosawa")
    check_page(page)
    page.keyboard.press("Enter")
    expect(chips(page)).to_have_text(["With Akira Kurosawa"])
    box.fill("bladeruner")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Blade Runner")


def test_a_request_leaves_a_profile_as_it_is_and_can_be_kept(member_page):
    page = member_page
    address = keep(page, "like=fargo-1996", "Snow")
    ask(page, "a western")
    expect(page.get_by_text("Nothing that you do here changes that profile")).to_be_visible()
    open_steering(page)
    page.get_by_role("link", name="Keep as a profile").click()
    page.get_by_role("button", name="Create the profile").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Western")
    expect(chips(page)).to_have_text(["Western"])
    page.goto(address)
    expect(chips(page)).to_have_count(0)


def test_asking_works_without_javascript(page_without_js):
    page = page_without_js
    page.goto("/")
    ask(page, "french comedy")
    page.get_by_role("button", name="Ask for this").click()
    page.get_by_role("button", name="Clear this filter: Comedy").click()
    expect(chips(page)).to_have_text(["Made in France"])
