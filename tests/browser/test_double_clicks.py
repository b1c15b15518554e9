"""Every button that changes something is double-clicked, on a site of its own.

Each press is checked twice over. The browser must send one request for the two clicks. That request is then delivered
to the server twice, as a retry would be, and both deliveries must get the same answer.
"""

import threading

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import settle
from tests.browser.curating import curating
from tests.browser.staying_current import staying_current
from tests.recex.imports.services.stand_in import KEY, StandIn
from tests.site import PASSWORD, Site

pytestmark = pytest.mark.browser

JOB = {"timeout": 120_000}
NEW_PASSWORD = "another long password"
# Buttons that are labelled with a film, a profile or a reason are known by their kind.
NAME_OF = """button => {
    const kinds = [".picker button", "[name=add_to]", "[name=film]", "[name=add]", "[value*='why.']", "[name=keep]"];
    return kinds.find(kind => button.matches(kind)) ?? (button.title || button.textContent.trim());
}"""
OFFERED = f"""() => [...document.querySelectorAll("button:enabled:not([hidden], .without-js, [aria-hidden])")]
    .filter(button => button.form?.getAttribute("method") === "post")
    .map({NAME_OF})"""
# These show only while a job runs, which may be over before a click can land.
FLEETING = {"Cancel"}


class DoubleClicker:
    def __init__(self, page):
        self.page = page
        self.offered, self.pressed = set(), set()
        self.requests, self.differences = [], []
        page.route(lambda address: "/static/" not in address, self._deliver_twice)

    def _deliver_twice(self, route):
        request = route.request
        if request.method == "POST":
            self.requests.append(request.url)
        # Playwright cannot read the files of an upload, so it cannot send them again.
        if request.method != "POST" or "multipart" in request.headers["content-type"]:
            return route.continue_()
        first, second = (route.fetch(max_redirects=0, timeout=JOB["timeout"]) for _ in range(2))
        if (first.status, first.body()) != (second.status, second.body()) or first.status >= 400:
            self.differences.append((request.url, first.status, second.status))
        return route.fulfill(response=second)

    def fill(self, fields):
        for label, text in fields.items():
            self.page.get_by_label(label, exact=True).fill(text)

    def press(self, button, says, within="body", **patience):
        """Double-click a button, given by its name or as a locator, and wait until the page says this."""
        page = self.page
        if isinstance(button, str):
            button = page.locator(within).get_by_role("button", name=button, exact=True).first
        expect(button).to_be_visible(**JOB)
        self.offered.update(page.evaluate(OFFERED))
        name = button.evaluate(NAME_OF)
        self.pressed.add(name)
        self.requests.clear()
        button.dblclick(delay=40)
        settle(page)
        expect(page.locator("body")).to_contain_text(says, **patience)
        assert (name, len(self.requests), self.differences) == (name, 1, [])

    def follow(self, link):
        self.page.get_by_role("link", name=link).click()
        self.page.wait_for_load_state()

    def unfold(self, text):
        self.page.locator("summary", has_text=text).first.click()


def attach(field, name, text):
    field.set_input_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})


@pytest.fixture
def own_site(site):
    with StandIn() as tmdb:
        threading.Thread(target=tmdb.serve_forever, args=[0.01]).start()
        site.env |= {"RECEX_TMDB_URL": tmdb.url, "RECEX_TMDB_KEY": KEY, "no_proxy": "*"}
        # The stand-in answers 404 there, as Letterboxd does for an unknown name.
        site.env["RECEX_LETTERBOXD_URL"] = f"{tmdb.url}-letterboxd"
        try:
            site.serve()
            yield site
        finally:
            tmdb.shutdown()


def test_every_button_acts_once(chromium, own_site):
    with chromium.new_context(base_url=own_site.url, viewport={"width": 1280, "height": 900}) as context:
        clicker = DoubleClicker(context.new_page())
        for journey in (
            set_up,
            tonight,
            explore,
            saved_films,
            profiles,
            history,
            deck,
            curate,
            curating,
            lab,
            staff,
            imports,
            staying_current,
            accounts,
        ):
            journey(clicker, clicker.page, own_site)
    assert clicker.offered - clicker.pressed - FLEETING == set(), "add these buttons to a journey"


def count(site: Site, table, condition="1 = 1"):
    return site.value(f"SELECT COUNT(*) FROM {table} WHERE {condition}")


def set_up(clicker, page, site):
    page.goto(site.setup_path())
    clicker.fill({"Username": "admin", "Password": PASSWORD, "Password confirmation": PASSWORD})
    clicker.press("Create the account", "You are the admin")
    page.locator(".pack", has_text="Horror").click()
    clicker.press("Start with these", "You like")
    assert count(site, "profiles_profile") == 1


def tonight(clicker, page, site):
    page.goto("/")
    clicker.press("Not tonight", "can wait for another night")
    assert count(site, "tonight_skip") == 1
    clicker.press("Bring it back", "Tonight")
    page.get_by_label("A request, in English").evaluate("field => field.value = 'a ghost story'")
    clicker.press("Go", "More for your request")
    clicker.press("Clear the request", "Because you love")
    clicker.press("Dismiss", "Tonight")
    assert count(site, "tonight_choices", "hides_checklist AND request = ''") == 1


def explore(clicker, page, site):
    page.goto("/profiles?like=fargo-1996&dislike=alien-1979&dislike=jaws-1975")
    clicker.fill({"Profile name": "Snow"})
    clicker.press("Create the profile", "You dislike")
    clicker.press("Remove Jaws (1975)", "Jaws is removed")
    assert count(site, "profiles_profilegrade", "value = -1") == 1
    clicker.press("Undo", "Jaws is back")
    for button, says in (("Save", "is saved"), ("Seen", "You have seen"), ("Not interested", "is hidden")):
        clicker.press(button, says, within="#results")
    assert [count(site, "profiles_profilegrade", f"value = {value}") for value in (0, 2)] == [1, 1]
    clicker.press("Like", "Undo", within="#results")
    expect(page.locator(".liked > li")).to_have_count(2)
    page.locator("#results .card-title").first.click()
    clicker.press("Dislike", "Undo", within="dialog")
    page.get_by_label("Add a film that you like").fill("casablanca")
    clicker.press(page.get_by_role("button", name="Casablanca 1942"), "You like Casablanca")
    clicker.unfold("Casablanca")
    clicker.press("Its stars", "For its stars")
    clicker.press("★ Favourite", "is a favourite")
    clicker.press("I dislike it, in fact", "You dislike Casablanca")
    clicker.press(page.get_by_role("button", name="Like Casablanca (1942) instead"), "You like Casablanca")
    clicker.unfold("Casablanca")
    clicker.press("I dislike it, in fact", "You dislike Casablanca")
    clicker.follow("Angles")
    clicker.press(page.get_by_role("button", name="More of this").first, "Best matches")
    clicker.press("Reset the weights", "Best matches")
    clicker.press("Clear the filters", "Best matches")
    page.get_by_label("From the year").fill("1970")
    page.keyboard.press("Tab")
    expect(page.locator(".chips.asked")).to_contain_text("From 1970")
    settle(page)
    clicker.press(page.get_by_role("button", name="Ask for the opposite of: From 1970"), "Best matches")
    expect(page.get_by_label("To the year")).to_have_value("1970")
    clicker.press("Clear the filters", "Best matches")
    clicker.follow("Its films")
    clicker.press(page.get_by_role("button", name="Remove").first, "Liked (1)")


def saved_films(clicker, page, site):
    for film in ("amelie-2001", "heat-1995"):
        page.goto(f"/films/{film}")
        clicker.press("Save", "Saved in")
    page.goto("/saved")
    page.get_by_label("Note on Heat").evaluate("note => note.value = 'After dark'")
    clicker.press("Save the note", "Heat")
    clicker.press("Watched", "Heat")
    assert count(site, "profiles_savedfilm", "watched AND note = 'After dark'") == 1
    for verdict in ("Loved it", "Not for me", "Liked it", "It was fine"):
        clicker.press(verdict, "How was it?")
    clicker.press("Remove Heat (1995)", "Heat is removed")
    assert count(site, "profiles_savedfilm") == 2
    clicker.press("Undo", "Heat")
    expect(page.get_by_label("Note on Heat")).to_have_value("After dark")


def profiles(clicker, page, site):
    page.goto("/profiles?like=ikiru-1952")
    clicker.press("Snow", "Ikiru")
    clicker.follow("Settings")
    clicker.press("Share this profile's grades", "Sharing is on")
    clicker.press("Stop sharing", "Sharing is off")
    clicker.press("Save the age limit", "The age limit is saved")
    clicker.press("Duplicate", "Snow (2)")
    assert count(site, "profiles_profile") == 3
    clicker.follow("Settings")
    clicker.fill({"Profile name": "Sleet"})
    clicker.press("Save the changes", "Sleet")
    clicker.follow("Settings")
    clicker.unfold("Delete this profile")
    clicker.press("Delete for good", "“Sleet” is deleted")


def history(clicker, page, site):
    page.goto("/profiles/2/history")
    attach(page.locator("#files"), "seen.csv", "Title,Year,Rating\nVertigo,1958,5\nPsycho,1960,1\nSolaris,,4\n")
    clicker.press("Import", "Which film did you mean?", **JOB)
    clicker.press(page.locator("#choose [name=film]").first, "From your history", **JOB)
    clicker.press("Apply", "From your history", **JOB)
    clicker.press("See tonight's picks", "Not tonight")
    page.goto("/profiles/2/history?import=1")
    clicker.unfold("Change how it is read")
    clicker.press("Read it this way", "Titles read", **JOB)
    clicker.press("Undo this import", "has been undone", **JOB)
    clicker.unfold("Forget the imported rows")
    clicker.press("Forget them", "Bring your history")


def curate(clicker, page, site):
    page.goto("/films/ikiru-1952?edit")
    before = count(site, "catalog_link")
    clicker.press(page.locator("#curation-suggestions").get_by_role("button", name="Close").first, "made the link")
    clicker.press(page.locator("#curation-links").get_by_role("button", name="Creative").last, "creative,")
    clicker.press(page.locator("#curation-links").get_by_role("button", name="Remove").first, "is removed")
    assert count(site, "catalog_link") == before
    clicker.press("Undo", "Edit its links")
    assert count(site, "catalog_link") == before + 1
    page.goto("/films/top-hat-1935/merge?with=stagecoach-1939")
    clicker.press("Keep this one", "is merged into this film")
    page.goto("/films/top-hat-1935/delete")
    clicker.press("Delete for good", "is deleted")


def correct_study(clicker, page, site):
    clicker.unfold("Rename this study")
    clicker.press("Rename the study", "The study is renamed")
    clicker.unfold("Add seeds")
    page.get_by_label("Seeds").fill("Jaws")
    clicker.press("Add the seeds", "The study has these seeds now")
    clicker.follow("Jaws")
    page.get_by_label("Another film for the pool").fill("Heat (1995)")
    clicker.press("Add it", "is in the pool")
    clicker.unfold("Change Heat")
    page.get_by_label("The film that was meant").fill("Fargo")
    clicker.press("Correct it", "now counts as Fargo")
    clicker.unfold("Change Fargo")
    clicker.press("Remove it from the pool", "The pool is empty")
    clicker.unfold("Change or remove this seed")
    page.get_by_label("The seed that was meant").fill("Heat (1995)")
    clicker.press("Correct the seed", "The seed is now Heat")
    clicker.unfold("Change or remove this seed")
    clicker.press("Remove it with its pool", "is removed, with its pool")
    assert count(site, "evaluation_seed") == 2


def deck(clicker, page, site):
    profiles = count(site, "profiles_profile")
    page.goto("/deck")
    page.get_by_role("button", name="Liked it", exact=True).click()
    page.get_by_label("Keep in").select_option("A new profile")
    clicker.press("Show my picks", "My taste")
    assert count(site, "profiles_profile") == profiles + 1


def lab(clicker, page, site):
    page.goto("/staff/lab")
    page.locator("#id_panel-name").fill("Two seeds")
    page.get_by_label("Seeds").fill("Fargo\nAlien")
    clicker.press("Create the study", "Invitation link")
    study = page.url
    clicker.press("Replace the link", "Invitation link")
    page.goto(page.get_by_label("Invitation link").input_value())
    clicker.press("Start", "Your own link")
    clicker.follow("Fargo")
    for number, title in enumerate(("Heat", "Jaws"), 1):
        page.get_by_label("Propose a film").fill(title)
        clicker.press(page.locator("[name=add]", has_text=title).first, f"Your list: {number} of")
    clicker.press(page.get_by_role("button", name="Remove").first, "Your list: 1 of")
    ballot = page.url
    page.goto(study)
    clicker.unfold("Add the methods' top results")
    clicker.press("Add to the pools", "Start phase two")
    correct_study(clicker, page, site)
    clicker.press("Start phase two", "Back to phase one")
    clicker.press("Back to phase one", "Start phase two")
    clicker.press("Start phase two", "Close the study")
    page.goto(ballot)
    page.locator("[name=picked]").first.evaluate("box => box.checked = true")
    clicker.press("Done", "Your own link")
    page.goto(study)
    clicker.press("Close the study", "Reopen phase two")
    clicker.press("Reopen phase two", "Close the study")
    for button in ("Run the report", "Tune the default weights"):
        page.goto(study)
        clicker.press(button, "Two seeds")
    assert count(site, "evaluation_run") == 2
    page.goto(study)
    clicker.unfold("1 reviewer")
    clicker.unfold("Remove")
    clicker.press("Delete their work", "0 reviewers")
    clicker.unfold("Delete this study")
    clicker.press("Delete it", "The evaluation lab")
    page.locator("#id_key-name").fill("A key")
    attach(page.locator("#id_key-key"), "key.csv", "seed,film\nfargo-1996,heat-1995\n")
    clicker.press("Import the key", "A key")
    page.goto("/staff/lab")
    clicker.press("Hold out links", "Held-out links")
    assert count(site, "evaluation_study") == 2


def staff(clicker, page, site):
    page.goto("/staff/status")
    clicker.press("Rebuild now", "A rebuild is queued")
    page.goto("/staff/packs")
    clicker.press("Save", "the home page")
    page.goto("/staff/clusters")
    attach(page.locator("#files"), "newsrc", "sci.1: 1\nsci.2: 1\n")
    clicker.press("Read and cluster", "1 reader")
    assert count(site, "clusters_study") == 1
    clicker.unfold("Delete this study")
    clicker.press("Delete for good", "The study is deleted")


def imports(clicker, page, site):
    for title, button, says in (
        ("Discarded", "Discard the upload", "Import films"),
        ("Kept", "Import", "import is done"),
    ):
        page.goto("/staff/imports")
        attach(page.locator("#files"), "club.csv", f"title,year\n{title} Home Movie,1935\n")
        clicker.press("Upload and preview", "nothing has changed yet", **JOB)
        clicker.press("Preview again", "nothing has changed yet", **JOB)
        clicker.press(button, says, **JOB)
    clicker.unfold("Undo")
    clicker.press("Undo this import", "has been undone", **JOB)
    page.goto("/staff/starter")
    clicker.press("Remove the starter catalogue", "emoved", **JOB)
    before = count(site, "uploads_upload")
    fetches = ("Fetch popular films", "Fill in the catalogue", "Fetch missing films", "Refresh TMDB's data")
    for button in fetches:
        page.goto("/staff/tmdb")
        page.locator("[name=count]").fill("2")
        clicker.press(button, "TMDB")
        expect(page.locator("progress")).to_have_count(0, **JOB)
    assert count(site, "uploads_upload") == before + len(fetches)


def accounts(clicker, page, site):
    page.goto("/staff/members")
    page.get_by_label("Anybody may sign up").check()
    clicker.press("Save access", "access is saved")
    clicker.press("Make an invitation", "Pass it on now")
    page.goto("/staff/members")
    clicker.press("Revoke", "The invitation is revoked")
    clicker.press("Set role", "The role of admin")
    clicker.press("Reset link", "A reset link for admin")
    reset_link = page.locator("#link").inner_text()
    sign_out(clicker, page)
    page.goto("/sign-up")
    clicker.fill({"Username": "ann", "Password": PASSWORD, "Password confirmation": PASSWORD})
    clicker.press("Create the account", "What shall we watch tonight?")
    page.goto("/profiles")
    clicker.fill({"Profile name": "Ann's"})
    clicker.press("Create the profile", "Start with one film")
    clicker.follow("Settings")
    for _ in range(2):
        clicker.fill({"Their username": "admin"})
        clicker.press("Offer", "Take back")
        if "Take back" not in clicker.pressed:
            clicker.press("Take back from admin", "Their username")
    own_account(clicker, page, site)
    page.goto(reset_link)
    clicker.fill({"New password": NEW_PASSWORD, "New password confirmation": NEW_PASSWORD})
    clicker.press("Set the password", "Your new password is set")
    page.goto("/together")
    clicker.press("Decline Ann's", "Watch together")
    sign_out(clicker, page)
    page.goto("/sign-in")
    clicker.fill({"Username": "ann", "Password": NEW_PASSWORD})
    clicker.press("Sign in", "What shall we watch tonight?")
    page.goto("/account/delete")
    clicker.fill({"Your password": NEW_PASSWORD})
    clicker.press("Delete the account", "everything in it are deleted")


def own_account(clicker, page, site):
    page.goto("/account")
    clicker.fill({"E-mail address": "ann@example.org", "Your password": PASSWORD})
    clicker.press("Save the address", "address is saved")
    clicker.fill({"What it is for": "Script", "Confirm with your password": PASSWORD})
    clicker.press("Make a token", "Copy it now")
    assert count(site, "accounts_apitoken") == 1
    clicker.follow("Back to your account")
    clicker.press("Revoke Script", "is revoked")
    clicker.fill(
        {"Current password": PASSWORD, "New password": NEW_PASSWORD, "New password confirmation": NEW_PASSWORD}
    )
    clicker.press("Change the password", "Your password is changed")
    attach(page.get_by_label("A downloaded file"), "mine.json", page.request.get("/account/download").text())
    clicker.press("Load the file", "The file is loaded")
    sign_out(clicker, page)


def sign_out(clicker, page):
    clicker.unfold("Account")
    clicker.press("Sign out", "Name a film you love")
