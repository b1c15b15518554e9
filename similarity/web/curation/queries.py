"""What editors are shown."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from recex.catalog.cards import Card, film_cards
from recex.catalog.models import Film, Link, LinkEdit
from recex.catalog.search import search_films
from recex.catalog.shelves.choices import ShelfChoice
from similarity.ranking.query import Query
from similarity.ranking.recommendations import Recommendation, recommend_if_ready
from similarity.web.curation.links import version
from similarity.web.curation.models import ThemedList, Verdict

SUGGESTIONS = 6
SEARCH_RESULTS = 8
LINKS_SHOWN = 100
EDITS_SHOWN = 5
EVERY_FILM = ShelfChoice()


class Row(NamedTuple):
    """A film that another may link to, with the link if there is one, and the version that a form must carry."""

    card: Card
    link: Link | None
    seen: str


def link_rows(film: Film, cards: Sequence[Card]) -> list[Row]:
    targets = [card.pk for card in cards]
    links = {link.target_id: link for link in film.links_out.filter(target__in=targets)}
    last_edits = {edit.target_id: edit for edit in film.link_edits.filter(target__in=targets).order_by("pk")}
    return [Row(card, links.get(card.pk), version(links.get(card.pk), last_edits.get(card.pk))) for card in cards]


def refused_partners(film: Film) -> set[int]:
    """The films to which an editor has said no for this one, or the other way round."""
    return _partners(Verdict.objects.filter(answer=Verdict.Answer.NO), film)


def suggestions(film: Film, shelves: ShelfChoice = EVERY_FILM) -> list[Recommendation] | None:
    """The likeliest films that have no link with this one, in either direction. None while there is no space.

    What an editor has removed or refused is not suggested again.
    """
    judged = _partners(Link.objects.all(), film) | _partners(LinkEdit.objects.all(), film) | refused_partners(film)
    return recommend_if_ready(Query((film.pk,), leave_out=tuple(judged), shelf_mask=shelves.mask()), SUGGESTIONS)


def _partners(rows: QuerySet, film: Film) -> set[int]:
    pairs = rows.filter(Q(source=film) | Q(target=film)).values_list("source_id", "target_id")
    return {end for pair in pairs for end in pair} - {film.pk}


def link_panel(film: Film, text: str) -> dict[str, Any]:
    linked = list(film.links_out.order_by("pk").values_list("target_id", flat=True))
    found = [pk for pk in search_films(text, SEARCH_RESULTS) if pk != film.pk]
    edits = film.link_edits.filter(by_list=None).select_related("editor", "target").order_by("-pk")
    return {
        "text": text,
        "links": link_rows(film, film_cards(linked[-LINKS_SHOWN:])),
        "more": max(0, len(linked) - LINKS_SHOWN),
        "found": link_rows(film, film_cards(found)),
        "suggestions": link_rows(film, [one.film for one in suggestions(film) or []]),
        "themed_lists": ThemedList.objects.filter(films__film=film).order_by("name"),
        "edits": edits[:EDITS_SHOWN],
    }


def unlinked_films() -> QuerySet:
    """The keys of films that no link starts or ends at, the best liked first."""
    linked = [Exists(Link.objects.filter(**{end: OuterRef("pk")})) for end in ("source", "target")]
    return Film.objects.filter(~linked[0], ~linked[1]).order_by("-popularity", "pk").values_list("pk", flat=True)
