"""What editors are shown."""

from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from recex.catalog.cards import Card, film_cards
from recex.catalog.models import Film, Link
from recex.catalog.search import search_films
from recex.catalog.shelves.choices import ShelfMask
from similarity.ranking.query import Query
from similarity.ranking.recommendations import recommend_if_ready
from similarity.web.curation.links import version

SUGGESTIONS = 6
SEARCH_RESULTS = 8
LINKS_SHOWN = 100
EDITS_SHOWN = 5


def link_panel(film: Film, text: str) -> dict[str, Any]:
    edits = list(film.link_edits.select_related("editor", "target").order_by("pk"))
    last_edits = {edit.target_id: edit for edit in edits}
    links = {link.target_id: link for link in film.links_out.order_by("pk")}
    found = [pk for pk in search_films(text, SEARCH_RESULTS) if pk != film.pk]
    # What an editor has removed is not suggested again. Editors link films whatever shelves they are on.
    query = Query((film.pk,), leave_out=(*links, *last_edits), shelf_mask=ShelfMask())
    recommended = recommend_if_ready(query, SUGGESTIONS)

    def rows(cards: list[Card]) -> list[tuple[Card, Link | None, str]]:
        return [(card, links.get(card.pk), version(links.get(card.pk), last_edits.get(card.pk))) for card in cards]

    return {
        "film": film,
        "text": text,
        "links": rows(film_cards(list(links)[-LINKS_SHOWN:])),
        "more": max(0, len(links) - LINKS_SHOWN),
        "found": rows(film_cards(found)),
        "suggestions": rows([one.film for one in recommended or []]),
        "edits": list(reversed(edits[-EDITS_SHOWN:])),
    }


def unlinked_films() -> QuerySet:
    """The keys of films that no link starts or ends at, the best liked first."""
    linked = [Exists(Link.objects.filter(**{end: OuterRef("pk")})) for end in ("source", "target")]
    return Film.objects.filter(~linked[0], ~linked[1]).order_by("-popularity", "pk").values_list("pk", flat=True)
