"""The journeys of guests and members."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import check_page, settle
from tests.site import PASSWORD

pytestmark = pytest.mark.browser


def titles(page):
    return page.locator("#results .card-title")


def open_steering(page):
    """On a phone, the marked films and the controls are in a sheet."""
    if (fold := page.locator(".sheet:not([open]) > summary")).is_visible():
        fold.click()


def slide(page, label, value):
    with page.expect_response(re.compile("explore|profiles")):
        page.get_by_role("slider", name=label).fill(str(value))
    expect(page.locator("#state")).to_have_attribute("data-steering", re.compile(f"={value}"))


def keep(page, query, name):
    page.goto(f"/profiles?{query}")
    page.get_by_label("Profile name").fill(name)
    page.get_by_role("button", name="Create the profile").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(name)
    # The heading shows before the page's scripts have run.
    page.wait_for_load_state()
    return page.url


def test_a_guest_steers_by_keyboard_goes_back_and_keeps_it_through_sign_in(page, open_page, sign_in):
    name = sign_in(open_page())
    page.goto("/explore?like=the-usual-suspects-1995")
    page.evaluate("window.sameLoad = true")
    first = titles(page).all_inner_texts()
    page.get_by_label("Add a film that you like").press_sequentially("solaris")
    expect(page.locator(".suggestions")).to_contain_text(re.compile("1972 · Andrei Tarkovsky"))
    check_page(page)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("like=solaris"))
    expect(page.get_by_label("Add a film that you like")).to_be_focused()
    page.go_back()
    expect(titles(page)).to_have_text(first)

    open_steering(page)
    page.get_by_text("Say why").click()
    page.get_by_role("button", name="Its stars").click()
    expect(page.locator("#results .reason").first).to_contain_text(re.compile("[–;] with "))
    expect(page.get_by_role("button", name="Its stars")).to_have_attribute("aria-pressed", "true")
    slide(page, "Release date", 9)
    page.get_by_text("Only these genres").click()
    page.get_by_role("group", name="Only these genres").get_by_label("Comedy").check()
    expect(page).to_have_url(re.compile("date=9&with_genre=Comedy"))
    check_page(page)
    assert page.evaluate("window.sameLoad")
    assert [cookie["name"] for cookie in page.context.cookies()] == ["recex_list"]

    steered = titles(page).all_inner_texts()
    page.get_by_role("link", name="Keep as a profile").click()
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("button", name="Create the profile").click()
    expect(titles(page)).to_have_text(steered)


def test_a_member_previews_marks_undoes_and_reviews(member_page):
    page = member_page
    keep(page, "like=fargo-1996", "<script>=1+1")
    before = titles(page).all_inner_texts()
    titles(page).first.click()
    preview = page.get_by_role("dialog")
    expect(preview.get_by_role("list", name="The link path")).to_contain_text("Fargo")
    expect(preview.locator(".because")).to_contain_text(re.compile("It scores most on .*direction"))
    expect(preview.locator("header")).to_contain_text("Crime")
    expect(preview.locator(".bars")).to_be_hidden()
    assert preview.locator(".because").bounding_box()["y"] < preview.locator(".plot").bounding_box()["y"]
    preview.get_by_text("The figures").click()
    expect(preview.locator(".bars").get_by_text("Directors")).to_be_visible()
    check_page(page)
    preview.get_by_role("button", name="Dislike").click()
    expect(preview).to_be_hidden()
    expect(page.locator("#taste")).to_contain_text(before[0])
    page.get_by_role("button", name="Undo").click()
    expect(titles(page)).to_have_text(before)
    for button in ("Save", "Like", "Dislike", "Seen", "Not interested"):
        page.locator("#results .card").first.get_by_role("button", name=button, exact=True).click()
        expect(titles(page).first).not_to_have_text(before[0])
        expect(titles(page)).to_have_count(24)
        if button != "Not interested":
            page.get_by_role("button", name="Undo").click()
            expect(titles(page)).to_have_text(before)
    check_page(page)
    page.get_by_role("link", name="Its films").click()
    page.get_by_role("link", name="Not interested (1)").click()
    check_page(page)
    page.get_by_role("button", name=f"Remove {before[0]}").click()
    expect(page.get_by_role("link", name="Not interested (0)")).to_be_visible()
    page.get_by_role("link", name="Recommendations").first.click()
    expect(titles(page)).to_have_text(before)


def test_marking_a_film_far_down_the_list_keeps_the_place(page):
    page.goto("/explore?like=fargo-1996")
    button = page.locator("#results .card").nth(12).get_by_role("button", name="Dislike")
    button.scroll_into_view_if_needed()
    before = page.evaluate("scrollY")
    button.click()
    expect(page).to_have_url(re.compile("dislike="))
    settle(page)
    assert page.evaluate("scrollY") == before > 0


def test_the_newest_change_wins_is_stored_and_back_works(member_page):
    page = member_page
    url = keep(page, "like=the-english-patient-1996", "Period")
    open_steering(page)
    held = []
    page.route(url, lambda route: route.continue_() if held else held.append(route))
    actors = page.get_by_role("slider", name="Actors")
    for value in (0, 3, 10):
        actors.fill(str(value))
        page.wait_for_timeout(100)
    held[0].continue_()
    expect(page.locator("#state")).to_have_attribute("data-steering", "actors=10")
    expect(actors).to_have_value("10")
    newest = titles(page).all_inner_texts()
    slide(page, "Plot", 8)
    page.go_back()
    expect(page.get_by_role("slider", name="Plot")).to_have_value("5")
    expect(titles(page)).to_have_text(newest)
    page.get_by_role("button", name="Keep them").click()
    expect(page.get_by_role("button", name="Keep them")).to_be_hidden()
    page.goto("/films")
    page.go_back()
    expect(titles(page)).to_have_text(newest)
    expect(page.locator("#weight-actors")).to_have_value("10")
    page.reload()
    open_steering(page)
    page.get_by_role("button", name="Reset the weights").click()
    expect(actors).to_have_value("5")


def test_leaving_by_back_a_lost_request_and_a_double_click_cost_nothing(member_page):
    page = member_page
    url = keep(page, "like=fargo-1996", "Careful")
    page.locator("#results .card").first.get_by_role("button", name="Like", exact=True).dblclick(delay=60)
    expect(page.locator(".liked li")).to_have_count(2)
    page.keyboard.press("Control+z")
    expect(page.locator(".liked li")).to_have_count(1)
    open_steering(page)
    page.route(url, lambda route: route.abort(), times=1)
    page.get_by_role("slider", name="Directors").fill("9")
    expect(page.get_by_role("alert")).to_contain_text("did not answer")
    page.errors.clear()
    slide(page, "Plot", 7)
    page.go_back()
    expect(page.locator("#weight-director")).to_have_value("5")
    page.goto(url)
    expect(page.locator("#state")).to_have_attribute("data-steering", "director=9&plot=7")


def test_the_english_patient_splits_into_angles(page):
    page.goto("/explore?like=the-english-patient-1996")
    page.get_by_role("link", name="Angles").click()
    for label in ("With Ralph Fiennes", "Romance", "War"):
        expect(page.get_by_role("heading", name=label, exact=True)).to_be_visible()
    check_page(page)
    page.get_by_role("button", name="More of this: With Ralph Fiennes").click()
    expect(page).to_have_url("/explore?like=the-english-patient-1996&actors=6&with_actor=ralph-fiennes")
    expect(page.locator("#weight-actors")).to_have_value("6")
    page.get_by_role("button", name="Clear this filter").click()
    page.get_by_role("link", name="Show more").click()
    expect(titles(page)).to_have_count(48)


def test_saved_films_take_a_note_and_export(member_page):
    page = member_page
    keep(page, "like=fargo-1996&save=blood-simple-1984", "Snow")
    page.goto("/saved")
    expect(page.locator(".saves")).to_contain_text("Fargo")
    page.get_by_label("Note on Blood Simple").fill("After dark")
    page.get_by_role("button", name="Watched").click()
    expect(page.get_by_role("button", name="Watched")).to_have_attribute("aria-pressed", "true")
    check_page(page)
    page.get_by_role("button", name="Remove").click()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_label("Note on Blood Simple")).to_have_value("After dark")
    with page.expect_download() as download:
        page.get_by_role("link", name="Export for Letterboxd").click()
    assert download.value.path().read_text().splitlines() == [
        "Title,Year,imdbID,tmdbID,Watched,Notes",
        "Blood Simple,1984,tt0086979,,yes,After dark",
    ]


def test_profiles_are_duplicated_switched_offered_and_blended(member_page, open_page, sign_in):
    page, friend = member_page, open_page(color_scheme="dark")
    name = sign_in(friend)
    keep(friend, "like=alien-1979", "Space")
    page.goto(keep(page, "like=amelie-2001", "Paris") + "/settings")
    page.get_by_label("Their username").fill(name)
    page.get_by_role("button", name="Offer").click()
    check_page(page)
    friend.goto("/together")
    for profile in ("Space", "Paris from"):
        friend.get_by_role("checkbox", name=profile).check()
    friend.get_by_role("button", name="Blend").click()
    expect(titles(friend)).to_have_count(24)
    check_page(friend)
    page.get_by_role("button", name="Take back").click()
    expect(page.get_by_role("button", name="Take back")).to_be_hidden()
    friend.reload()
    expect(titles(friend)).to_have_count(0)

    page.get_by_role("button", name="Duplicate").click()
    page.get_by_text("Switch profile").click()
    page.get_by_role("link", name="Paris", exact=True).click()
    page.get_by_role("link", name="Settings").click()
    page.get_by_label("Profile name").fill("Montmartre")
    page.get_by_role("button", name="Save the changes").click()
    page.get_by_role("link", name="Settings").click()
    page.get_by_text("Delete this profile").click()
    page.get_by_role("button", name="Delete for good").click()
    expect(page.locator(".profile h2")).to_have_text(["Paris (2)"])
    check_page(page)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_browsing(open_page, theme):
    page = open_page(color_scheme=theme)
    page.goto("/")
    check_page(page)
    page.get_by_role("link", name="Browse").click()
    page.get_by_role("link", name="Next").click()
    page.get_by_role("combobox", name="Genre").select_option("Animation")
    page.get_by_role("combobox", name="Country").select_option("Japan")
    page.get_by_role("button", name="Show").click()
    check_page(page)
    page.get_by_role("link", name="Spirited Away").click()
    check_page(page)
    page.locator(".facts").get_by_role("link", name="Hayao Miyazaki").click()
    check_page(page)
    page.get_by_role("link", name="Isao Takahata").click()
    expect(page.get_by_role("link", name="Grave of the Fireflies")).to_be_visible()


def test_the_core_journey_works_without_javascript(page_without_js, sign_in):
    page = page_without_js
    page.goto("/")
    for typed, choice in (("fargo", "Fargo 1996"), ("alien", "Alien 1979")):
        page.get_by_label("Add a film that you like").fill(typed)
        page.keyboard.press("Enter")
        page.get_by_role("button", name=choice).click()
    open_steering(page)
    page.get_by_role("slider", name="Directors").fill("9")
    page.get_by_role("button", name="Apply").click()
    expect(page).to_have_url("/explore?like=fargo-1996&like=alien-1979&director=9")
    sign_in(page)
    open_steering(page)
    page.get_by_role("link", name="Keep as a profile").click()
    page.get_by_role("button", name="Create the profile").click()
    first = titles(page).first.inner_text()
    page.get_by_role("button", name="Save").first.click()
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    check_page(page)
    page.goto("/saved")
    expect(page.locator(".saves")).to_contain_text(first)


@pytest.mark.parametrize("width", [1280])
def test_a_typed_name_becomes_a_chip_and_an_unknown_one_blocks_nothing(page):
    page.goto("/explore?like=fargo-1996")
    countries = page.locator("#tags-country")
    countries.locator("summary").click()
    box = countries.locator("[type=text]")
    rare = countries.locator("datalist option").first.get_attribute("value")
    box.fill("Atlantis")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Atlantis")
    page.errors.clear()
    box.fill(rare)
    page.keyboard.press("Enter")
    expect(countries.get_by_role("checkbox", name=rare)).to_be_checked()
    expect(box).to_have_value("")
    countries.get_by_role("checkbox", name=rare).uncheck()
    expect(page).to_have_url("/explore?like=fargo-1996")
