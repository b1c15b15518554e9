import pytest
from playwright.sync_api import expect

from tests.browser.conftest import check_page, settle

pytestmark = pytest.mark.browser

# A report on the starter ranks a thousand seeds some twenty times over.
PATIENCE = 240_000
SEEDS = ["Fargo", "Alien", "The Matrix", "Amélie", "Casablanca", "Toy Story", "Jaws"]


def press(page, name):
    page.get_by_role("button", name=name).first.click()
    settle(page)


def drawn_charts(page):
    expect(page.get_by_role("region", name="Verdict")).to_be_visible(timeout=PATIENCE)
    page.wait_for_load_state()
    count = page.locator("[data-chart]").count()
    expect(page.locator("[data-chart]:has(canvas)")).to_have_count(count)
    return count


def test_a_two_phase_study_with_three_reviewers(page, open_page, sign_in, tmp_path):
    sign_in(page, role="staff")
    page.goto("/staff/lab")
    check_page(page)
    page.locator("#id_panel-name").fill("Seven seeds")
    page.get_by_label("Seeds").fill("\n".join(SEEDS))
    press(page, "Create the study")
    invitation, reviewers = page.get_by_label("Invitation link").input_value(), [open_page() for _ in range(3)]
    proposals = [("blood simple", "Blood Simple 1984"), ("Nowhere Road (1997)", "as typed"), ("fargo", "as typed")]
    for reviewer, (typed, choice) in zip(reviewers, proposals, strict=True):
        reviewer.goto(invitation)
        press(reviewer, "Start")
        reviewer.get_by_role("link", name="Fargo").click()
        reviewer.get_by_label("Propose a film").fill(typed)
        press(reviewer, choice)
    expect(reviewers[0].locator("#proposed li")).to_have_text(["Blood Simple (1984) Remove"])
    expect(reviewers[1].locator("#proposed")).to_contain_text("Nowhere Road (1997)")
    expect(reviewers[2].get_by_text("That is the seed itself.")).to_be_visible()
    check_page(reviewers[0])

    page.get_by_text("Add the methods' top results").click()
    press(page, "Add to the pools")
    press(page, "Start phase two")
    check_page(page)
    for number, reviewer in enumerate(reviewers):
        reviewer.goto(invitation)
        press(reviewer, "Continue my review")
        reviewer.get_by_role("link", name="Fargo").click()
        expect(reviewer.get_by_label("Seen Blood Simple")).to_be_visible()
        left_open = open_page()
        left_open.goto(reviewer.url)
        for name in ("Seen Blood Simple", "Pick Blood Simple", "Pick Nowhere Road")[: 3 if number == 1 else 2]:
            reviewer.get_by_label(name).check()
        expect(reviewer.locator("#tally")).to_contain_text(f"{2 if number == 1 else 1} picked and saved")
        press(left_open, "Done")
        expect(left_open.get_by_label("Your own link")).to_be_visible()
        reviewer.reload()
        expect(reviewer.get_by_label("Seen Blood Simple")).to_be_checked()
        press(reviewer, "Done")
        for at, seed in enumerate(SEEDS[1 : 7 - 2 * number]):
            reviewer.get_by_role("link", name=seed).click()
            boxes = reviewer.locator("[name=picked]")
            expect(boxes.first).to_be_visible()
            # By title, since each reviewer has the pool in a random order.
            names = sorted(boxes.evaluate_all("boxes => boxes.map(box => box.ariaLabel)"))
            for name in names[number : number + 1 + (at + number) % 3]:
                reviewer.get_by_label(name, exact=True).check()
            press(reviewer, "Done")
        expect(reviewer.get_by_label("Your own link")).to_be_visible()
    reviewers[0].get_by_role("link", name="Fargo").click()
    check_page(reviewers[0])

    press(page, "Close the study")
    press(page, "Run the report")
    assert drawn_charts(page) >= 7
    expect(page.get_by_role("region", name="Verdict")).to_contain_text("The catalogue lacks 1 of the key's")
    expect(page.locator("#table-1 tbody th")).to_contain_text(SEEDS)
    # Following the links, Blood Simple comes first and the other half of the key never.
    expect(page.locator("#table-1 tbody tr").first.locator("td").nth(1)).to_have_text("0.800")
    expect(page.locator("#pools tbody tr").first.locator("td").last).to_have_text("4")
    expect(page.locator("#formula-4")).to_contain_text("of 1,000 resamples")
    page.locator("#worst summary", has_text="Fargo").click()
    expect(page.locator("#worst details[open] mark")).to_have_text("Blood Simple (1984) ✓ in the key")
    check_page(page)

    with page.expect_download() as download:
        page.get_by_role("link", name="report.html").click()
    download.value.save_as(tmp_path / "report.html")
    offline = open_page(offline=True)
    offline.goto((tmp_path / "report.html").as_uri())
    assert drawn_charts(offline) == drawn_charts(page)


@pytest.mark.parametrize("width", [1280])
def test_held_out_links_in_one_click_and_tuning_on_them(page, sign_in):
    sign_in(page, role="staff")
    page.goto("/staff/lab")
    press(page, "Hold out links")
    assert drawn_charts(page) == 5
    expect(page.get_by_role("region", name="Verdict")).to_contain_text("explorer is the most precise method")
    expect(page.get_by_role("region", name="Verdict")).to_contain_text("model-labelled")
    page.get_by_role("link", name="Held-out links").click()
    page.get_by_label("Most seeds").fill("40")
    press(page, "Tune the default weights")
    expect(page.get_by_role("region", name="Verdict")).to_contain_text("the search had not seen", timeout=PATIENCE)
    check_page(page)
