"""A member's home page, from an invitation to the evening's picks."""

import re
import uuid

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import check_page, settle
from tests.site import PASSWORD, wait_for

pytestmark = pytest.mark.browser

JOB = {"timeout": 60_000}
LIKED = {"Fargo": 1996, "Heat": 1995, "Chinatown": 1974, "Alien": 1979, "Blade Runner": 1982, "The Thing": 1982}
EXPORT = "Date,Name,Year,Letterboxd URI,Rating\n" + "".join(
    f"2024-01-01,{title},{year},https://boxd.it/{year},5\n" for title, year in LIKED.items()
)
FILE = {"name": "ratings.csv", "mimeType": "text/csv", "buffer": EXPORT.encode()}
# Runs in the site's shell. A private shelf with a Play address for every film, so that each pick has all its buttons.
FILL_SHELF = """
from recex.accounts.models import User
from recex.catalog.models import Film
from recex.catalog.shelves.services import create_shelf, replace_films
shelf = create_shelf("Living room", User.objects.get(username={name!r}).pk)
replace_films(shelf, {{pk: f"https://media.example/{{pk}}" for pk in Film.objects.values_list("pk", flat=True)}})
"""


def titles(page):
    return page.locator(".pick h3").all_inner_texts()


def bring_history(page):
    page.goto("/")
    page.get_by_label("Drop your export here").set_input_files(FILE)
    expect(page.locator(".pick")).to_have_count(3, **JOB)


def assert_picks_need_no_scrolling(page):
    expect(page.locator(".pick")).to_have_count(3)
    assert page.evaluate("scrollY") == 0
    for pick in page.locator(".pick").all():
        expect(pick).to_be_in_viewport(ratio=1)


def test_a_new_member_gets_from_an_invitation_to_three_picks_in_six_clicks(open_page, sign_in):
    admin, page, clicks = open_page(), open_page(), []
    sign_in(admin, role="admin")
    admin.goto("/staff/members")
    admin.get_by_role("button", name="Make an invitation").click()
    invitation = admin.locator("#link").inner_text()

    # The browser counts the clicks on the site's pages.
    page.expose_function("countClick", lambda: clicks.append("on the page"))
    page.add_init_script("addEventListener('pointerdown', () => countClick(), true)")
    page.goto(invitation)
    clicks.append("the invitation's link")
    check_page(page)
    page.get_by_label("Username", exact=True).click()
    # The e-mail address is optional.
    for text in (f"new-{uuid.uuid4().hex[:8]}", "", PASSWORD, PASSWORD):
        page.keyboard.type(text)
        page.keyboard.press("Tab")
    page.get_by_role("button", name="Create the account").click()
    expect(page.get_by_role("heading", name="What shall we watch tonight?")).to_be_visible(**JOB)
    check_page(page)
    with page.expect_file_chooser() as chooser:
        page.get_by_label("Drop your export here").click()
    chooser.value.set_files(FILE)
    clicks += ["the file", "the file chooser's Open"]

    expect(page.locator(".pick")).to_have_count(3, **JOB)
    assert clicks.count("on the page") == 3
    assert len(clicks) <= 6
    expect(page.get_by_text("From your history: 6 liked")).to_be_visible()
    assert not set(titles(page)) & set(LIKED)
    for reason in page.locator(".pick .reason").all():
        expect(reason).to_contain_text(re.compile("|".join(LIKED)))
    check_page(page)


def test_a_returning_member_sees_three_picks_without_scrolling(open_page, sign_in, starter_site):
    page = open_page()
    # An admin, whose checklist must not push the picks down.
    name = sign_in(page, role="admin")
    bring_history(page)
    starter_site.python(FILL_SHELF.format(name=name))
    page.goto("/")
    assert_picks_need_no_scrolling(page)
    for pick in page.locator(".pick").all():
        expect(pick).to_contain_text(re.compile(r"\d+\smin"))
        expect(pick.get_by_role("link", name="Play on Living room")).to_be_visible()
    check_page(page)

    first, second, third = titles(page)
    page.get_by_role("button", name="Not tonight").nth(1).dblclick()
    expect(page.get_by_text("You have skipped one film tonight")).to_be_visible()
    assert titles(page)[::2] == [first, third]
    assert titles(page)[1] != second
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".pick h3")).to_have_text([first, second, third])

    page.get_by_label("How long there is").select_option("90")
    settle(page)
    page.locator("#where summary").click()
    page.get_by_role("checkbox", name="Living room").check()
    expect(page.locator("#where summary")).to_contain_text("Living room")
    check_page(page)
    page.keyboard.press("Escape")
    page.get_by_label("A request, in English").fill("a comedy")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="More for your request")).to_be_visible()
    minutes = re.findall(r"(\d+)\smin", page.locator("#results").inner_text())
    assert max(map(int, minutes)) <= 90

    # Another device has a session of its own.
    other = open_page(color_scheme="dark")
    other.goto("/sign-in")
    other.get_by_label("Username").fill(name)
    other.get_by_label("Password", exact=True).fill(PASSWORD)
    other.keyboard.press("Enter")
    expect(other.locator(".pick h3")).to_have_text(titles(page), **JOB)
    expect(other.get_by_label("How long there is")).to_have_value("90")
    assert_picks_need_no_scrolling(other)
    check_page(other)


def test_a_film_in_a_row_is_saved_from_its_preview(member_page):
    page = member_page
    bring_history(page)
    row = page.get_by_role("region", name="Because you love").last.locator(".strip")
    row.evaluate("row => row.scrollLeft = 100")
    card = row.locator(".card-title").nth(1)
    title = card.inner_text()
    row.evaluate("row => row.scrollIntoView()")
    card.click()
    height = page.evaluate("scrollY")
    page.get_by_role("dialog").get_by_role("button", name="Save").click()
    expect(page.locator("#outcome")).to_contain_text(f"{title} is saved")
    saved = page.locator(".pick", has_text="On your watchlist").or_(page.get_by_role("region", name="your watchlist"))
    expect(saved).to_contain_text(title)
    # The watchlist's row may have come in above it.
    expect(row).to_have_js_property("scrollLeft", 100)
    assert page.evaluate("scrollY") == height


def test_a_history_without_ratings_leads_to_picks_by_a_tick(member_page):
    page = member_page
    page.goto("/")
    viewed = b"Title,Date\nFargo,1/2/24\nChinatown,1/3/24\n"
    page.get_by_label("Drop your export here").set_input_files(
        FILE | {"name": "NetflixViewingHistory.csv", "buffer": viewed}
    )
    page.get_by_role("checkbox", name="Fargo").check(**JOB)
    check_page(page)
    page.get_by_role("button", name="Show my picks").dblclick()
    expect(page.locator(".pick")).to_have_count(3)


@pytest.mark.parametrize("width", [1280])
def test_a_file_can_be_dropped_anywhere_on_the_first_page(member_page):
    page = member_page
    page.goto("/")
    files = page.evaluate_handle(
        "text => { const data = new DataTransfer(); data.items.add(new File([text], 'ratings.csv')); return data; }",
        EXPORT,
    )
    page.dispatch_event("h1", "drop", {"dataTransfer": files})
    expect(page.locator(".pick")).to_have_count(3, **JOB)


@pytest.mark.parametrize("width", [390])
def test_the_page_works_without_javascript(page_without_js, sign_in):
    page = page_without_js
    sign_in(page)
    page.goto("/")
    page.get_by_label("Drop your export here").set_input_files(FILE)
    with page.expect_navigation():
        page.get_by_role("button", name="Import").click()
    # The waiting page refreshes itself, which would cut a reload short. Another tab has the same cookies.
    page.close()
    page = page.context.new_page()
    wait_for(lambda: "Not tonight" in page.request.get("/").text())
    page.goto("/")
    expect(page.locator(".pick")).to_have_count(3)
    page.get_by_label("Mood").select_option("lighter")
    page.get_by_role("button", name="Go", exact=True).click()
    page.wait_for_url("/")
    expect(page.get_by_label("Mood")).to_have_value("lighter")
    first = titles(page)[0]
    page.get_by_role("button", name="Not tonight").first.click()
    expect(page.get_by_text(f"{first} can wait")).to_be_visible()
    assert first not in titles(page)
    check_page(page)


def test_seen_asks_how_it_was_and_leaves_the_other_picks(member_page):
    page = member_page
    bring_history(page)
    first, second, third = titles(page)
    page.locator(".pick").first.get_by_role("button", name="Seen").dblclick()
    expect(page.get_by_text(f"You have seen {first}. How was it?")).to_be_visible(**JOB)
    after = titles(page)
    assert after[0] != first
    assert after[1:] == [second, third]
    check_page(page)
    page.get_by_role("button", name="Loved it").click()
    expect(page.get_by_text(f"{first} is a favourite")).to_be_visible(**JOB)
    assert titles(page) == after
