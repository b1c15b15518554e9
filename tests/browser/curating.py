"""The journey of `test_double_clicks` through the review queue, themed lists and embeds, for an admin."""


def curating(clicker, page, site):
    _review(clicker, page, site)
    _themed_list(clicker, page, site)
    _embed(clicker, page, site)


def _review(clicker, page, site):
    page.goto("/films/ikiru-1952?edit")
    clicker.press(page.locator("#curation-suggestions [name=no]").first, "Edit its links")
    page.locator("#curation-links .sentence summary").first.click()
    page.locator("#curation-links [name=reason]").first.fill("Both are quiet.")
    clicker.press(page.locator("#curation-links .sentence button").first, "Both are quiet.")
    page.goto("/staff/review")
    for place, answer in enumerate(("close", "creative", "no")):
        button = page.locator(".suggestion").nth(place).locator(f"[aria-pressed][value={answer}]")
        clicker.press(button, f": {answer}")
    clicker.press("Next film", "1 film reviewed")
    clicker.press("Undo", ": no")
    answers = site.sql("SELECT answer FROM curation_verdict ORDER BY id")
    assert answers == [("no",), ("close",), ("creative",), ("no",)]


def _themed_list(clicker, page, site):
    page.goto("/staff/lists")
    clicker.fill({"Name": "Snowed in", "Films": "Fargo\nMisery"})
    clicker.press("Link these films", "The 2 films of")
    clicker.fill({"Films": "Fargo\nMisery\nThe Shining (1980)"})
    clicker.press("Save", "The 3 films of")
    assert site.value("SELECT COUNT(*) FROM curation_themedlist") == 1
    clicker.unfold("Take the list back")
    clicker.press("Delete the list", "its links are taken back")


def _embed(clicker, page, site):
    page.goto("/staff/embeds/access")
    clicker.fill({"Sites that may show embeds": "https://www.example.org"})
    clicker.press("Save", "These sites may show embeds")
    clicker.fill({"Name": "Our shop"})
    clicker.press("Make the tag", "Paste it where")
    assert site.value("SELECT COUNT(*) FROM embeds_embed") == 1
    clicker.press("Save", "follow at once")
    clicker.unfold("Delete this embed")
    clicker.press("Delete it", "Its tags now show nothing")
