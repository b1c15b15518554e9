import uuid

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import check_page

pytestmark = pytest.mark.browser
JOB = {"timeout": 60_000}


def attach(page, name, text):
    page.locator("#files").set_input_files({"name": name, "mimeType": "text/csv", "buffer": text.encode()})


def test_an_admin_previews_imports_and_undoes(page, sign_in):
    sign_in(page, role="admin")
    page.goto("/staff/imports")
    check_page(page)
    attach(page, "club.csv", f"Film Title;Year;Shelf\nHome Movie {uuid.uuid4().hex[:6]};c. 1935;B 12\n;1990;B 13\n")
    page.get_by_role("button", name="Upload and preview").click()
    expect(page.get_by_text("The title is missing.")).to_be_visible(**JOB)
    check_page(page)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("The import is done.")).to_be_visible(**JOB)
    page.get_by_text("Undo", exact=True).click()
    page.get_by_role("button", name="Undo this import").click()
    expect(page.get_by_text("has been undone")).to_be_visible(**JOB)


def test_an_editor_links_a_film_and_sees_the_recommendations_change(page, sign_in, width):
    sign_in(page, role="editor")
    title = "Top Hat" if width == 390 else "Stagecoach"
    page.goto("/films/ikiru-1952")
    expect(page.locator("#curation-state")).to_contain_text("up to date", **JOB)
    before = page.locator("#more-like-this").inner_text()
    page.get_by_role("link", name="Edit its links").click()
    page.get_by_label("Find a film to link to").fill(title)
    page.locator("#curation-found").get_by_role("button", name=f"Close: {title}").click()
    expect(page.locator("#curation-links")).to_contain_text(title)
    expect(page.locator("#more-like-this")).not_to_have_text(before, use_inner_text=True, **JOB)
    check_page(page)
    page.get_by_role("button", name=f"Remove: {title}").click()
    expect(page.locator("#curation-links")).not_to_contain_text(title)
    for address in ("/staff/unlinked", "/staff/duplicates", "/films/ikiru-1952/merge", "/films/ikiru-1952/delete"):
        page.goto(address)
        check_page(page)
