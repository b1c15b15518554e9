"""Films come first on a phone, and the site can go on its home screen."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import check_page
from tests.browser.test_exploring import keep, slide, titles

pytestmark = [pytest.mark.browser, pytest.mark.parametrize("width", [390])]

LIKES = "like=fargo-1996&like=alien-1979&like=amelie-2001&like=heat-1995"


def test_a_profiles_first_screen_holds_films_and_the_rest_is_in_a_sheet(member_page):
    page = member_page
    keep(page, LIKES, "Sunday")
    expect(page.locator("#results .cover").nth(1)).to_be_in_viewport(ratio=1)
    expect(titles(page).nth(1)).to_be_in_viewport(ratio=1)
    expect(page.locator("#taste")).to_be_hidden()

    opener, sheet = page.get_by_text("Taste and filters"), page.locator(".sheet")
    opener.click()
    page.get_by_role("button", name="Remove Heat").click()
    expect(page.locator(".liked > li")).to_have_count(3)
    undo = page.get_by_role("button", name="Undo")
    assert undo.bounding_box()["y"] < sheet.bounding_box()["y"]
    undo.click()
    expect(page.locator(".liked > li")).to_have_count(4)
    before = titles(page).all_inner_texts()
    slide(page, "Directors", 0)
    expect(titles(page)).not_to_have_text(before)
    cover = page.locator("#results .cover").first.bounding_box()
    assert 0 <= cover["y"] < sheet.bounding_box()["y"] - cover["height"]
    assert page.locator("#tags-with_genre").bounding_box()["y"] < page.locator(".sliders").bounding_box()["y"]
    check_page(page)

    page.keyboard.press("Escape")
    expect(page.locator("#taste")).to_be_hidden()
    expect(opener).to_be_focused()


def test_a_long_preview_keeps_its_close_button_and_the_next_starts_at_its_top(page):
    page.set_viewport_size({"width": 390, "height": 500})
    page.goto(f"/explore?{LIKES}")
    preview = page.get_by_role("dialog")
    close = preview.get_by_role("button", name="Close")
    titles(page).first.click()
    preview.get_by_role("link", name="Its page").scroll_into_view_if_needed()
    expect(preview.get_by_role("heading", level=2)).not_to_be_in_viewport()
    expect(close).to_be_in_viewport(ratio=1)
    close.click()
    titles(page).nth(1).click()
    expect(preview.get_by_role("heading", level=2)).to_be_in_viewport()


def test_the_manifest_is_valid_and_its_icons_have_their_sizes(page):
    page.goto("/explore")
    assert page.context.new_cdp_session(page).send("Page.getAppManifest")["errors"] == []
    manifest = page.request.get(page.locator("[rel=manifest]").get_attribute("href"))
    assert manifest.headers["content-type"].startswith("application/json")
    icons = manifest.json()["icons"]
    assert "maskable" in {icon.get("purpose") for icon in icons}
    icons.append({"src": page.locator("[rel=apple-touch-icon]").get_attribute("href"), "sizes": "180x180"})
    measure = """async ([source, base]) => {
        const image = Object.assign(new Image(), { src: new URL(source, base) });
        await image.decode();
        return `${image.naturalWidth}x${image.naturalHeight}`;
    }"""
    for icon in icons:
        assert page.evaluate(measure, [icon["src"], manifest.url]) == icon["sizes"]


def test_the_staff_menu_is_one_row_that_shows_the_current_page(page, sign_in):
    sign_in(page, role="admin")
    for address in ("/staff/review", "/staff/members"):
        page.goto(address)
        menu = page.get_by_role("navigation", name="Staff")
        current = menu.locator("[aria-current=page]")
        expect(current).to_be_in_viewport(ratio=0.9)
        assert menu.bounding_box()["height"] < 2 * current.bounding_box()["height"]
        check_page(page)
