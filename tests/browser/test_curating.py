import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import check_page, settle
from tests.site import wait_for

pytestmark = pytest.mark.browser

CURRENT = ".suggestion[aria-current]"


def answers(page):
    return [one.get_attribute("data-answer") for one in page.locator(".suggestion").all()]


def links_made_by(site, editor):
    return site.sql(
        "SELECT link.kind, link.reason FROM catalog_link link JOIN catalog_linkedit edit "
        "ON edit.source_id = link.source_id AND edit.target_id = link.target_id "
        f"JOIN accounts_user editor ON editor.id = edit.editor_id WHERE editor.username = '{editor}' ORDER BY edit.id"
    )


def test_an_editor_links_ten_films_by_keyboard_alone(page, sign_in, starter_site):
    editor = sign_in(page, role="editor")
    page.goto("/staff/review")
    check_page(page)
    title, reviewed = page.locator("#reviewed-title"), []
    for number in range(10):
        expect(page.locator(CURRENT)).to_be_focused()
        expect(page.locator(CURRENT)).to_be_in_viewport()
        expect(title).to_be_in_viewport()
        reviewed.append(page.locator("#review").get_attribute("data-reviewed"))
        page.keyboard.type("xcn" if number % 2 else "jrn")
        expect(page.locator("#review")).not_to_have_attribute("data-reviewed", reviewed[-1], timeout=30_000)
        last_title = title.inner_text()
    assert len(set(reviewed)) == 10
    assert links_made_by(starter_site, editor) == [("creative", ""), ("close", "")] * 5

    page.keyboard.press("u")
    expect(title).not_to_have_text(last_title)
    assert answers(page) == ["no", "close", "", "", "", ""]
    check_page(page)
    page.keyboard.press("u")
    expect(page.locator("[data-answer=close]")).to_have_count(0)
    assert len(links_made_by(starter_site, editor)) == 9
    page.reload()
    assert answers(page) == ["no", "", "", "", "", ""]


def test_a_sentence_typed_ahead_of_the_site_is_not_taken_for_answers(page, sign_in, starter_site):
    editor, held = sign_in(page, role="editor"), []
    page.goto("/staff/review")
    expect(page.locator(CURRENT)).to_be_focused()
    page.route("**/staff/review", lambda route: held.append(route), times=1)
    page.keyboard.type("xsRuns on nerve, much like it.\nsCurious too.")
    page.keyboard.press("Escape")
    page.keyboard.press("r")
    wait_for(lambda: page.title() and held)[0].continue_()
    expect(page.locator("[data-answer=creative]")).to_have_count(1, timeout=30_000)
    assert answers(page) == ["no", "close", "creative", "", "", ""]
    expected = [("close", "Runs on nerve, much like it."), ("creative", "Curious too.")]
    assert links_made_by(starter_site, editor) == expected


def test_an_unsaved_sentence_outlasts_other_answers_and_stops_next_once(page, sign_in, starter_site):
    editor = sign_in(page, role="editor")
    page.goto("/staff/review")
    title, fields = page.locator("#reviewed-title"), page.get_by_placeholder("Your own sentence")
    first_title, warning = title.inner_text(), page.get_by_role("alert").filter(has_text="is not saved")
    for place, sentence in ((0, "Both are quiet."), (2, "Half a thought")):
        fields.nth(place).fill(sentence)
    page.keyboard.press("Escape")
    page.keyboard.type("kxn")
    expect(warning).to_be_visible(timeout=30_000)
    expect(fields.first).to_have_value("Both are quiet.")
    assert answers(page) == ["", "no", "", "", "", ""]
    page.keyboard.press("r")
    expect(page.locator("[data-answer=creative]")).to_have_count(1, timeout=30_000)
    settle(page)
    page.keyboard.press("n")
    expect(warning).to_be_visible()
    expect(title).to_have_text(first_title)
    page.keyboard.press("n")
    expect(title).not_to_have_text(first_title, timeout=30_000)
    assert links_made_by(starter_site, editor) == [("creative", "Both are quiet.")]


def test_reviewing_without_javascript(page_without_js, sign_in, starter_site):
    page = page_without_js
    editor = sign_in(page, role="editor")
    page.goto("/staff/review")
    page.get_by_placeholder("Your own sentence").first.fill("Both are quiet.")
    page.get_by_role("button", name="Creative").first.click()
    expect(page.get_by_role("button", name="Creative", pressed=True)).to_have_count(1)
    assert links_made_by(starter_site, editor) == [("creative", "Both are quiet.")]
    check_page(page)


def test_a_themed_list_is_made_and_taken_back(page, sign_in, starter_site):
    editor = sign_in(page, role="editor")
    page.goto("/staff/lists")
    page.get_by_label("Name").fill("Snowed in")
    page.get_by_label("Films", exact=True).fill("Fargo\nThe Shining (1980)\nMiserry")
    page.get_by_role("button", name="Link these films").click()
    expect(page.get_by_text("Did you mean Misery")).to_be_visible()
    check_page(page)
    page.get_by_label("Films", exact=True).fill("Fargo\nThe Shining (1980)\nMisery")
    page.get_by_role("button", name="Link these films").dblclick()
    expect(page.get_by_role("heading", name="Snowed in")).to_be_visible()
    check_page(page)
    assert [reason for _, reason in links_made_by(starter_site, editor)] == ["Also in “Snowed in”"] * 6
    page.get_by_text("Take the list back").click()
    page.get_by_role("button", name="Delete the list").click()
    expect(page.get_by_text("None yet.")).to_be_visible()
    assert links_made_by(starter_site, editor) == []


@pytest.fixture
def other_site():
    """A curator's own site. Every page of it holds `other_site.tag`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            head = '<title>Our library</title><meta name="viewport" content="width=device-width">'
            self.wfile.write(f'<!DOCTYPE html><html lang="en">{head}<main><h1>A film</h1>{server.tag}</main>'.encode())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def fits_its_frame(page):
    frame = page.frames[1]
    spare = page.locator("iframe").bounding_box()["height"] - frame.evaluate("document.body.scrollHeight")
    return abs(spare) <= 1 and frame.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_embed_shows_on_a_listed_origin_and_on_no_other(page, open_page, sign_in, other_site):
    listed, unlisted = (f"http://{host}:{other_site.server_port}" for host in ("localhost", "127.0.0.1"))
    sign_in(page, role="admin")
    page.goto("/staff/embeds/access")
    page.get_by_label("Sites that may show embeds").fill(listed)
    check_page(page)
    page.get_by_role("button", name="Save").click()
    page.get_by_label("Name", exact=True).fill("Our library")
    page.get_by_label("Each film links to").fill(listed + "/film/{id}")
    check_page(page)
    page.get_by_role("button", name="Make the tag").click()
    page.get_by_label("Another film").fill("Fargo")
    settle(page)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Preview for Fargo")).to_be_visible()
    expect(page.frame_locator("iframe").get_by_role("link")).to_have_count(6)
    check_page(page)
    other_site.tag = page.locator("#link").inner_text()

    visitor = open_page()
    visitor.goto(listed)
    links = visitor.frame_locator("iframe").get_by_role("link")
    expect(links).to_have_count(6)
    expect(visitor.locator("iframe")).to_be_visible()
    wait_for(lambda: fits_its_frame(visitor), 10)
    check_page(visitor)
    framed = open_page()
    framed.goto(visitor.frames[1].url)
    check_page(framed)
    visitor.set_viewport_size({"width": 700, "height": 844})
    wait_for(lambda: fits_its_frame(visitor), 10)
    address = links.first.get_attribute("href")
    assert address.startswith(f"{listed}/film/")
    links.first.click()
    expect(visitor).to_have_url(address)
    assert visitor.context.cookies() == []

    visitor.goto(unlisted)
    wait_for(lambda: visitor.title() and page.errors, 10)
    assert all("frame-ancestors" in error for error in page.errors)
    page.errors.clear()
    expect(visitor.locator("iframe")).to_be_hidden()
    expect(links).to_have_count(0)
