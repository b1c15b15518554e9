"""The buttons that change a list with one press."""

from html import unescape


def test_one_press_drops_two_limits(films, client):
    page = client.get("/explore?ask=a+danish+comedy+under+75+minutes")
    (loosening, *_) = page.context["chips_to_drop"]
    assert loosening.together_with
    assert f"Drop {loosening.labels}" in page.text
    page = client.get(f"{page.context['address']}&do=drop:{loosening.key}", follow=True)
    assert len(page.context["recommendations"]) == loosening.films


def test_the_browse_and_person_pages_lead_to_a_shorter_list(films, client):
    for path, expected in (("/films?decade=1990&genre=Crime", ["fargo"]), ("/people/robert-de-niro", ["ronin"])):
        page = client.get(path)
        address = f"/explore?{page.context['nudge_parameters']}shorter"
        assert address in unescape(page.text)
        shorter = client.get(address, follow=True)
        assert [found.film.id for found in shorter.context["recommendations"]] == expected
        assert {"runtime_to"} < {chip.parameter for chip in shorter.context["query_chips"]}
