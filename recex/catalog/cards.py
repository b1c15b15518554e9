"""The few facts that show a film in a list, fetched in bulk. templates/parts/card.html draws them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from urllib.parse import quote

from django.db.models import FilteredRelation, Q, QuerySet

from recex.catalog.covers import Cover, Subject, draw_cover
from recex.catalog.models import Alias, Film, Role
from recex.catalog.shelves.places import Place, Places
from recex.catalog.text import label, tidy


@dataclass(slots=True)
class Card:
    pk: int
    id: str
    title: str
    year: int | None
    poster_url: str
    directors: list[str] = field(default_factory=list)
    runtime: int | None = None
    genres: list[str] = field(default_factory=list)
    darkness: int | None = None
    intensity: int | None = None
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
    def year_and_runtime(self) -> str:
        minutes = f"{self.runtime}\N{NO-BREAK SPACE}min" if self.runtime else ""
        return " · ".join(str(part) for part in (self.year, minutes) if part)

    @property
    def caption_with_runtime(self) -> str:
        return " · ".join(part for part in (self.year_and_runtime, self.byline) if part)

    @property
    def cover(self) -> Cover:
        return draw_cover(Subject(self.title, self.year, tuple(self.genres), self.darkness, self.intensity))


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
    for pk, public_id, title, year, poster_url, runtime, darkness, intensity, director, genre in rows:
        if pk not in cards:
            cards[pk] = Card(
                pk, public_id, title, year, poster_url, runtime=runtime, darkness=darkness, intensity=intensity
            )
        card = cards[pk]
        if director and director not in card.directors:
            card.directors.append(director)
        if genre and genre not in card.genres:
            card.genres.append(genre)
    places = Places(list(cards))
    for card in cards.values():
        card.places_of_list = places
    return cards


@cache
def _card_rows() -> QuerySet:
    """One row for each film, director and genre. Building the query costs more than running it, so it is kept."""
    own_fields = ("pk", "public_id", "title", "year", "poster_url", "runtime", "darkness", "intensity")
    return (
        Film.objects.annotate(direction=FilteredRelation("credits", condition=Q(credits__role=Role.DIRECTOR)))
        .order_by("direction__billing", "direction__pk")
        .values_list(*own_fields, "direction__person__name", "genres__name")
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
