"""A history goes in, is asked about, is corrected and is undone, with the site's own worker."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import check_page, settle

pytestmark = pytest.mark.browser

EXPORT = b"Title,Year,Arvosana\nFargo,1996,5\nAlien,1979,4.5\nHeat,1995,4\nJaws,1975,45\nCasablanka,1999,5\n"


def press(page, name):
    page.get_by_role("button", name=name).first.dblclick()
    settle(page)


def test_an_export_is_asked_about_corrected_and_undone(member_page):
    page = member_page
    page.goto("/profiles")
    page.get_by_label("Profile name").fill("Mine")
    page.get_by_label("Profile name").press("Enter")
    page.wait_for_url(re.compile(r"/profiles/\d+"))
    page.goto(re.match(r".*/profiles/\d+", page.url)[0] + "/history")
    page.get_by_label("Your export").set_input_files({"name": "mine.csv", "mimeType": "text/csv", "buffer": EXPORT})
    press(page, "Import")
    expect(page.get_by_text("Nothing has changed yet")).to_be_visible(timeout=30_000)
    check_page(page)

    page.get_by_label("Column “Arvosana”").select_option("rating")
    press(page, "Read it this way")
    expect(page.get_by_text("From your history: 3 liked, 1 seen.")).to_be_visible(timeout=30_000)
    check_page(page)

    press(page, "None of these")
    page.get_by_role("link", name="Passed over (1)").click()
    page.get_by_role("link", name="Change the film for Casablanka").click()
    page.get_by_label("Find the film for Casablanka").fill("casablanca")
    page.get_by_label("Find the film for Casablanka").press("Enter")
    page.wait_for_url(re.compile("q=casablanca"))
    press(page, "Casablanca (1942)")
    expect(page.get_by_text("From your history: 4 liked, 1 seen.")).to_be_visible()

    press(page, "Undo this import")
    expect(page.get_by_text("This import has been undone.")).to_be_visible(timeout=30_000)
    expect(page.get_by_text("From your history")).to_have_count(0)
    expect(page.get_by_role("heading", name="Your imports")).to_have_count(0)
