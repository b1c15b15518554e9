"""The few facts that show a film in a list, fetched and prepared in bulk."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import quote

from django.db.models import FilteredRelation, Q

from recex.catalog.models import Alias, Film, Role
from recex.catalog.text import label, tidy
from recex.db.reading import raw_rows

PALETTES = 12
MOTIFS = 6


@dataclass(slots=True)
class Card:
    pk: int
    id: str
    title: str
    year: int | None
    poster_url: str
    directors: list[str] = field(default_factory=list)

    @property
    def label(self) -> str:
        return label(self.title, self.year)

    @property
    def url(self) -> str:
        return f"/films/{quote(self.id)}"

    @property
    def byline(self) -> str:
        return ", ".join(self.directors[:2]) + (" and others" if len(self.directors) > 2 else "")

    @property
    def explore_url(self) -> str:
        return f"/explore?like={quote(self.id)}"

    @property
    def caption(self) -> str:
        return " · ".join(str(part) for part in (self.year, self.byline) if part)

    @property
    def cover(self) -> str:
        """The CSS classes of the cover that stands in for a poster. A film always gets the same ones."""
        seed = zlib.crc32(self.label.encode())
        longest = max(map(len, self.title.split()), default=0)
        size = "s" if len(self.title) > 32 or longest > 12 else "m" if len(self.title) > 14 or longest > 8 else "l"
        return f"palette-{seed % PALETTES} motif-{seed // PALETTES % MOTIFS} type-{size}"


def film_cards(pks: Sequence[int]) -> list[Card]:
    """Cards in the order of `pks`, by one query. A film that no longer exists is left out."""
    if not pks:
        return []
    rows = (
        Film.objects.filter(pk__in=pks)
        .annotate(directing=FilteredRelation("credits", condition=Q(credits__role=Role.DIRECTOR.value)))
        .order_by("directing__billing", "directing__pk")
        .values_list("pk", "public_id", "title", "year", "poster_url", "directing__person__name")
    )
    cards: dict[int, Card] = {}
    for pk, public_id, title, year, poster_url, director in raw_rows(rows):
        card = cards.setdefault(pk, Card(pk, public_id, title, year, poster_url))
        if director:
            card.directors.append(director)
    return [cards[pk] for pk in pks if pk in cards]


def find_card(public_id: str) -> Card | None:
    """By a film's id or one of its other ids."""
    if not (public_id := tidy(public_id)):
        return None
    key = (
        Film.objects.filter(public_id=public_id).values_list("pk", flat=True).first()
        or Alias.objects.filter(public_id=public_id).values_list("film_id", flat=True).first()
    )
    return next(iter(film_cards([key] if key else [])), None)
