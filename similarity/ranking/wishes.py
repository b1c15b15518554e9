"""Wishes: what tilts a list without cutting it. `wish_scoring` turns them into scores."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple, Self

from django.core.exceptions import BadRequest

from recex.catalog.text import tidy

MAX_WISHES = 60
MAX_WISH_LENGTH = 2000

# Each is also the parameter that carries such wishes. `want` outweighs a person's taste, and `prefer` does not.
Attitude = Literal["want", "prefer", "avoid"]
ATTITUDES: tuple[Attitude, ...] = ("want", "prefer", "avoid")

WORDS = "words"
# It joins keywords of which either will do: "keyword:poker or gambling".
EITHER = " or "
PERSON_SUBJECTS = ("person", "director", "actor")
NAME_SUBJECTS = ("keyword", "genre", "country", "language", "certificate", *PERSON_SUBJECTS, "series", "themes")
RANGE_SUBJECTS = ("year", "runtime")
# The folded names that catalogues give to the genre of films for children.
CHILDRENS_GENRES = ("family", "children", "childrens", "kids")
_RANGE = re.compile(r"([0-9]{1,4})?-([0-9]{1,4})?")


class Wish(NamedTuple):
    """In an address it is "genre:Comedy", "country:Norway|Sweden", "year:1980-1989", or just words.

    People are given by their public ids, and a series by that of any of its films.
    """

    attitude: Attitude
    subject: str
    value: str

    @classmethod
    def parse(cls, attitude: Attitude, text: str) -> Self:
        """Raises `BadRequest`."""
        if len(text) > MAX_WISH_LENGTH:
            raise BadRequest(f"{attitude} can be at most {MAX_WISH_LENGTH:,} characters long.")
        subject, _, value = tidy(text).partition(":")
        if subject in RANGE_SUBJECTS and (value == "-" or not _RANGE.fullmatch(value)):
            raise BadRequest(f"{attitude} takes a range such as {subject}:90-120, of which one end may be missing.")
        if value and subject in (*NAME_SUBJECTS, *RANGE_SUBJECTS):
            return cls(attitude, subject, value)
        return cls(attitude, WORDS, tidy(text))

    @property
    def text(self) -> str:
        return self.value if self.subject == WORDS else f"{self.subject}:{self.value}"

    @property
    def names(self) -> list[str]:
        """A film needs any one of them. Of keywords, the first is the one that was asked for, and counts most."""
        return self.value.split("|")

    @property
    def ends(self) -> tuple[int | None, int | None]:
        low, high = self.value.split("-")
        return int(low) if low else None, int(high) if high else None


# It asks for films that the starter's labels and links tie to the liked ones, whichever those are.
SAME_THEMES = Wish("prefer", "themes", "liked")


def distinct_wishes(wishes: Iterable[Wish]) -> tuple[Wish, ...]:
    """Of two wishes about the same thing, the later stands. Raises `BadRequest` if there are too many."""
    distinct = tuple({(wish.subject, wish.value): wish for wish in wishes if wish.value}.values())
    if len(distinct) > MAX_WISHES:
        raise BadRequest(f"A query can have at most {MAX_WISHES} wishes.")
    return distinct
