import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def test_a_guest_gets_recommendations_for_fargo(page):
    page.goto("/")
    page.get_by_label("Add a film that you like").press_sequentially("fargo")
    page.keyboard.press("Enter")
    expect(page).to_have_url("/explore?like=fargo-1996")
    expect(page.locator("#results .card")).to_have_count(24)
    expect(page.locator("#results")).to_contain_text("Blood Simple")


def test_a_member_makes_a_profile_and_saves_a_film(page, sign_in):
    sign_in(page)
    page.goto("/profiles")
    page.get_by_label("Profile name").fill("Snowy crime")
    page.get_by_role("button", name="Create the profile").click()
    page.get_by_label("Add a film that you like").fill("frago")
    page.get_by_role("button", name="Fargo 1996").click()
    first = page.locator("#results .card").first
    title = first.locator(".card-title").inner_text()
    first.get_by_role("button", name="Save").click()
    expect(page.get_by_role("status")).to_contain_text(f"{title} is saved")
    expect(page.locator("#results .card")).to_have_count(24)
    page.get_by_role("navigation", name="This profile").get_by_role("link", name="Saved").click()
    expect(page.locator(".saves")).to_contain_text(title)


@pytest.mark.parametrize("width", [1280])
def test_an_editor_links_films_by_autocomplete(page, sign_in):
    sign_in(page, is_staff=True, is_superuser=True)
    page.goto("/admin/catalog/link/add/")
    for field, typed, title in (("source", "amelie", "Amélie (2001)"), ("target", "matrix, the", "The Matrix (1999)")):
        page.locator(f".field-{field} .select2-selection").click()
        page.locator(".select2-container--open .select2-search__field").fill(typed)
        page.get_by_role("option", name=title).click()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".messagelist")).to_contain_text("Amélie (2001) → The Matrix (1999)")
