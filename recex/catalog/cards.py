"""The few facts that show a film in a list, fetched in bulk. templates/parts/card.html draws them."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from urllib.parse import quote

from django.db.models import FilteredRelation, Q, QuerySet

from recex.catalog.models import Alias, Film, Role
from recex.catalog.shelves.places import Place, Places
from recex.catalog.text import label, tidy

PALETTES = 12
MOTIFS = 10
TURNS = 4


@dataclass(slots=True)
class Card:
    pk: int
    id: str
    title: str
    year: int | None
    poster_url: str
    directors: list[str] = field(default_factory=list)
    runtime: int | None = None
    # Shared by the cards of one list.
    places_of_list: Places | None = field(default=None, compare=False, repr=False)

    @property
    def places(self) -> list[Place]:
        """The shelves that it is on, those with a Play address first."""
        return self.places_of_list.of(self.pk) if self.places_of_list else []

    @property
    def is_streamed(self) -> bool:
        return any(place.shelf.is_streaming for place in self.places)

    @property
    def label(self) -> str:
        return label(self.title, self.year)

    @property
    def url(self) -> str:
        return f"/films/{self.quoted_id}"

    @property
    def quoted_id(self) -> str:
        return quote(self.id)

    @property
    def byline(self) -> str:
        return ", ".join(self.directors[:2]) + (" and others" if len(self.directors) > 2 else "")

    @property
    def caption(self) -> str:
        return " · ".join(str(part) for part in (self.year, self.byline) if part)

    @property
    def caption_with_runtime(self) -> str:
        minutes = f"{self.runtime} min" if self.runtime else ""
        return " · ".join(str(part) for part in (self.year, minutes, self.byline) if part)

    @property
    def cover_classes(self) -> str:
        """The CSS classes of the drawn cover that stands in for a poster. A film always gets the same ones."""
        seed = zlib.crc32(self.label.encode())
        palette, motif, turn = seed % PALETTES, seed // PALETTES % MOTIFS, seed // 1000 % TURNS
        return f"palette-{palette} motif-{motif} turn-{turn} type-{self._type_size()}"

    def _type_size(self) -> str:
        """Small, medium or large type, so that the title and its longest word fit the cover."""
        longest_word = max(map(len, self.title.split()), default=0)
        if len(self.title) > 32 or longest_word > 12:
            return "s"
        if len(self.title) > 14 or longest_word > 8:
            return "m"
        return "l"


def film_cards(pks: Sequence[int]) -> list[Card]:
    """Cards in the order of `pks`."""
    cards = cards_by_key(pks)
    return [cards[pk] for pk in pks if pk in cards]


def cards_by_key(pks: Sequence[int]) -> dict[int, Card]:
    """Fetch the cards with one query. A film that no longer exists is left out."""
    if not pks:
        return {}
    rows = _card_rows().filter(pk__in=pks)
    cards: dict[int, Card] = {}
    for pk, public_id, title, year, poster_url, runtime, director in rows:
        card = cards.setdefault(pk, Card(pk, public_id, title, year, poster_url, runtime=runtime))
        if director:
            card.directors.append(director)
    places = Places(list(cards))
    for card in cards.values():
        card.places_of_list = places
    return cards


@cache
def _card_rows() -> QuerySet:
    """One row for each film and director. Building this query takes longer than running it, so it is built once."""
    return (
        Film.objects.annotate(direction=FilteredRelation("credits", condition=Q(credits__role=Role.DIRECTOR)))
        .order_by("direction__billing", "direction__pk")
        .values_list("pk", "public_id", "title", "year", "poster_url", "runtime", "direction__person__name")
    )


def find_card(public_id: str) -> Card | None:
    """Find a film by its id or by one of its other ids."""
    public_id = tidy(public_id)
    if not public_id:
        return None
    key = (
        Film.objects.filter(public_id=public_id).values_list("pk", flat=True).first()
        or Alias.objects.filter(public_id=public_id).values_list("film_id", flat=True).first()
    )
    return cards_by_key([key]).get(key) if key else None
