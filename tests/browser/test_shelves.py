"""A member fills a shelf from a folder, resolves a title, and keeps a list to it, with the site's own worker."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import check_page, settle

pytestmark = pytest.mark.browser

FILES = [
    "Heat (1995)/Heat (1995).mkv",
    "Heat (1995)/Extras/Jaws.mkv",
    "Alien.1979.1080p.BluRay.x264.mkv",
    "Casablanka (1999).avi",
    "notes.txt",
]
TABLE = b"Title,Year,Play\nJaws,1975,https://tv.example/1\n"


def press(page, name):
    page.get_by_role("button", name=name).first.dblclick()
    settle(page)


def test_a_shelf_is_filled_corrected_and_chosen(member_page, tmp_path):
    page = member_page
    for name in FILES:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(b"\0")
    page.goto("/shelves")
    page.get_by_label("Name").fill("Living room")
    press(page, "Make the shelf")
    page.get_by_label("Or a folder of films").set_input_files(tmp_path)
    expect(page.get_by_text("Videos in that folder: 4.")).to_be_visible()
    press(page, "Put them on the shelf")
    expect(page.get_by_text("Browse its 2 films")).to_be_visible(timeout=30_000)
    check_page(page)

    page.get_by_label("Find the film for Casablanka").fill("casablanca")
    page.get_by_label("Find the film for Casablanka").press("Enter")
    page.wait_for_url(re.compile("q=casablanca"))
    press(page, "Casablanca (1942)")
    table = {"name": "server.csv", "mimeType": "text/csv", "buffer": TABLE}
    page.get_by_label("A table").set_input_files(table)
    press(page, "Put them on the shelf")
    expect(page.get_by_text("Browse its 4 films")).to_be_visible(timeout=30_000)
    expect(page.get_by_label("Or a folder of films")).to_be_visible()
    check_page(page)

    page.goto("/explore?like=fargo-1996")
    cards = page.locator("#results .card")
    expect(cards).to_have_count(24)
    choice = page.get_by_role("group", name="Only on these shelves").get_by_label("Living room")
    if not choice.is_visible():
        page.locator("details:has(#steering) > summary").click()
    choice.check()
    expect(cards).to_have_count(4)
    expect(page.get_by_role("link", name="Play Jaws on Living room")).to_have_attribute("href", "https://tv.example/1")
    check_page(page)
    page.go_back()
    expect(cards).to_have_count(24)

    page.goto("/films/fargo-1996")
    press(page, "Put on Living room")
    expect(page.get_by_role("link", name="On Living room", exact=True)).to_be_visible()
    page.get_by_role("navigation", name="Shelves").get_by_role("link", name="Living room").click()
    expect(page.locator("#more-like-this .card")).to_have_count(4)
    check_page(page)

    page.goto("/shelves")
    check_page(page)
    page.get_by_role("link", name="Living room", exact=True).click()
    expect(page.locator(".card")).to_have_count(5)
    check_page(page)
