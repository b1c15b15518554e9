import re

from recex.catalog.models import Link
from tests.helpers import key


def test_removing_a_link_offers_an_undo_that_keeps_its_weight(catalogue, admin):
    link = Link.objects.filter(source=key("fargo"), target=key("blood"))
    link.update(weight=7)
    rows = admin.get("/films/fargo?edit").context["links"]
    seen = next(seen for card, _, seen in rows if card.id == "blood")
    page = admin.post("/films/fargo/links", {"target": key("blood"), "kind": "", "seen": seen}, follow=True)
    assert not link.exists()
    assert re.search(r"The link to Blood Simple \(1984\) is removed.*?Undo", page.text, re.DOTALL)
    page = admin.post("/films/fargo/links", {"target": page.context["removed"].pk, "restore": ""}, follow=True)
    assert link.get().weight == 7
    assert "is removed" not in page.text
