"""What editors are shown."""

from collections import defaultdict
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache
from itertools import combinations
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from rapidfuzz import fuzz, process

from recex.catalog.cards import Card, film_cards
from recex.catalog.film_index import FilmIndex, Values
from recex.catalog.models import Film, Link
from recex.catalog.search import search_films
from recex.catalog.shelves.choices import ShelfMask
from recex.catalog.titles import title_key
from recex.imports.planning.likeness import numbering
from similarity.ranking.query import Query
from similarity.ranking.recommendations import recommend_if_ready
from similarity.web.curation.links import version
from similarity.web.curation.models import Distinct

SUGGESTIONS = 6
SEARCH_RESULTS = 8
LINKS_SHOWN = 100
EDITS_SHOWN = 5
# Of the films that share one title, only this many are paired with each other.
MAX_NAMESAKES = 30


class Reason(Enum):
    """Why two films look like duplicates, the strongest reason first."""

    SAME_TITLE_AND_YEAR = "The same title and year"
    CLOSE_YEARS = "The same title, and years close together"
    PART_OF_TITLE = "One title is part of the other"
    CLOSE_TITLES = "Nearly the same title"
    NO_YEAR = "The same title, and one has no year"
    DIFFERENT_IMDB_IDS = "The same title and year, but different IMDb ids"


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


def likely_duplicates(revision: int) -> list[tuple[int, int, str]]:
    """Pairs with a reason, the likeliest first. `revision` is that of the films."""
    dismissed = set(map(frozenset, Distinct.objects.values_list("one_id", "other_id")))
    return [pair for pair in _pairs(revision) if frozenset(pair[:2]) not in dismissed]


@lru_cache(maxsize=1)
def _pairs(revision: int) -> list[tuple[int, int, str]]:
    index = FilmIndex()
    reasons: dict[tuple[int, int], Reason] = {}
    for one, other, reason in (*_same_titles(index), *_close_titles(index.films)):
        pair = min(one, other), max(one, other)
        if not all(index.films[pk]["imdb_id"] for pk in pair):
            reasons.setdefault(pair, reason)
        elif reason is Reason.SAME_TITLE_AND_YEAR:
            reasons.setdefault(pair, Reason.DIFFERENT_IMDB_IDS)
    ranks = {reason: rank for rank, reason in enumerate(Reason)}
    return [(*pair, reasons[pair].value) for pair in sorted(reasons, key=lambda pair: (ranks[reasons[pair]], pair))]


def _same_titles(index: FilmIndex) -> Iterator[tuple[int, int, Reason]]:
    for group in index.namesakes():
        for one, other in combinations(sorted(group)[:MAX_NAMESAKES], 2):
            years = index.films[one]["year"], index.films[other]["year"]
            if years[0] == years[1]:
                yield one, other, Reason.SAME_TITLE_AND_YEAR
            elif not all(years):
                yield one, other, Reason.NO_YEAR
            elif abs(years[0] - years[1]) <= 2:
                yield one, other, Reason.CLOSE_YEARS


def _close_titles(films: dict[int, Values]) -> Iterator[tuple[int, int, Reason]]:
    """Misspellings are looked for only among films without an IMDb id, since an id tells the others apart."""
    by_year: dict[int, dict[int, str]] = defaultdict(dict)
    parts: dict[tuple[int, str], list[int]] = defaultdict(list)
    for pk, film in films.items():
        if film["year"]:
            by_year[film["year"]][pk] = title_key(film["title"])
            if ": " in film["title"]:
                for part in film["title"].split(": "):
                    parts[film["year"], title_key(part)].append(pk)
    for year, titles in by_year.items():
        for pk, key in titles.items():
            for other in parts.get((year, key), [])[:MAX_NAMESAKES]:
                yield pk, other, Reason.PART_OF_TITLE
            if not films[pk]["imdb_id"]:
                for _, _, other in process.extract(key, titles, scorer=fuzz.ratio, score_cutoff=90):
                    if other != pk and numbering(films[pk]["title"]) == numbering(films[other]["title"]):
                        yield pk, other, Reason.CLOSE_TITLES
