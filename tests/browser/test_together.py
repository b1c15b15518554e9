"""Two members settle on a film, and a guest keeps their list."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import check_page, settle

pytestmark = pytest.mark.browser

PLAY = "https://tv.example/heat"
SHELF = f"Title,Year,Play\nHeat,1995,{PLAY}\nJaws,1975,\nBlood Simple,1984,\nVertigo,1958,\nAliens,1986,\n"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def make_profile(page, name, likes, saves):
    page.goto(f"/profiles?like={likes}")
    page.get_by_label("Profile name").fill(name)
    press(page, "Create the profile")
    expect(page.get_by_role("heading", name=name, level=1)).to_be_visible()
    address = page.url
    for film in saves:
        page.goto(f"/profiles?save={film}")
        press(page, name)
        page.wait_for_url(address)


def make_shelf(page, name):
    page.goto("/shelves")
    page.get_by_label("Name").fill(name)
    press(page, "Make the shelf")
    page.get_by_label("A table").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": SHELF.encode()})
    page.get_by_role("button", name="Put them on the shelf").first.click()
    expect(page.get_by_text("Browse its 5 films")).to_be_visible(timeout=30_000)


def test_two_members_settle_on_a_film_from_a_shelf(page, open_page, sign_in):
    name, friend = sign_in(page), open_page(color_scheme="dark")
    sign_in(friend)
    make_profile(page, "Snow", "fargo-1996", ["heat-1995", "amelie-2001"])
    make_profile(friend, "Space", "alien-1979", ["heat-1995", "amelie-2001", "jaws-1975"])
    make_shelf(page, "Living room")

    friend.goto("/together")
    friend.get_by_text("Let a member watch with you").click()
    friend.get_by_label("Their username").fill(name)
    friend.get_by_label("Show them the films that we have both saved").check()
    check_page(friend)
    press(friend, "Offer")
    expect(friend.get_by_text(f"{name} can now watch with Space")).to_be_visible()

    page.goto("/together")
    for choice in ("Snow", "Space from", "Living room"):
        page.get_by_role("checkbox", name=choice).check()
    page.get_by_label("Ask in words").fill("under 80 minutes")
    press(page, "Blend")
    expect(page.locator(".clash li b")).to_have_text(["On Living room", "At most 80 min"])
    check_page(page)
    page.get_by_role("link", name="Set aside: At most").click()
    expect(page.locator("#in-common .card-title")).to_have_text(["Heat"])
    expect(page.locator("#results .card")).to_have_count(5)
    check_page(page)

    address = page.url
    page.get_by_role("group", name="Jaws (1975)").get_by_role("button", name="Save").dblclick()
    expect(page.locator("#in-common .card")).to_have_count(2)
    page.locator("#results .card-title", has_text="Vertigo").click()
    page.get_by_role("dialog").get_by_role("button", name="Save").click()
    expect(page.get_by_role("group", name="Vertigo (1958)").get_by_role("button")).to_have_attribute(
        "aria-pressed", "true"
    )
    expect(page).to_have_url(address)
    expect(page.get_by_role("link", name="Play Heat")).to_have_attribute("href", PLAY)

    page.goto("/saved?show=unwatched&sort=taste&shelf=my:living-room")
    heat = page.locator(".saves > li", has=page.get_by_role("heading", name="Heat"))
    heat.get_by_role("button", name="Watched").click()
    expect(heat.get_by_text("How was it?")).to_be_visible()
    check_page(page)
    press(page, "Loved it")
    expect(heat).to_be_hidden()
    page.goto("/films/heat-1995")
    expect(page.get_by_text("Liked in Snow")).to_be_visible()


def test_a_guest_comes_back_to_their_list_from_a_films_page(page):
    page.goto("/explore?like=fargo-1996&like=alien-1979")
    page.goto("/films/heat-1995")
    check_page(page)
    page.get_by_role("link", name="Like this too").click()
    expect(page).to_have_url("/explore?like=fargo-1996&like=alien-1979&like=heat-1995")
