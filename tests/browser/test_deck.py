import pytest
from playwright.sync_api import expect

from tests.browser.conftest import check_page

pytestmark = pytest.mark.browser


def expect_card(page, number):
    expect(page.get_by_text(f"Card {number} of 20")).to_be_visible()
    page.wait_for_load_state()


def test_a_member_rates_the_deck_and_gets_picks(member_page):
    page = member_page
    page.goto("/deck")
    check_page(page)
    liked = page.get_by_role("button", name="Liked it", exact=True)
    place = liked.bounding_box()
    liked.dblclick(delay=150)
    expect_card(page, 2)
    second = page.locator("h1").inner_text()
    page.keyboard.press("3")
    expect_card(page, 3)
    page.go_back()
    expect(page.locator("h1")).to_have_text(second)
    for number in range(2, 21):
        expect_card(page, number)
        assert liked.bounding_box() == place
        page.keyboard.press("1" if number % 4 == 0 else "4")
    expect(page.locator("h1")).to_have_text("That is enough to start with")
    check_page(page)
    page.get_by_role("button", name="Show my picks").click()
    page.wait_for_url("/")
    page.goto("/profiles")
    expect(page.locator("main")).to_contain_text("My taste")


def test_a_guest_rates_without_javascript(page_without_js):
    page = page_without_js
    page.goto("/deck")
    title = page.locator("h1").inner_text()
    page.get_by_role("button", name="Liked it", exact=True).click()
    page.get_by_role("link", name="Show my picks").click()
    expect(page.locator("main")).to_contain_text(title)
    expect(page.locator(".card .reason").first).to_be_visible()
