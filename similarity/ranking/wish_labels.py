"""What RecEx itself knows about well-known films, whatever the catalogue says of them. Shapes: n films.

A catalogue's keywords list details: Toy Story has "martial arts". The starter's files give each film the few keywords
that it is mainly about, and styles that catalogues lack, such as "tearjerker" and "single location". Those are its
*labels*, together with the studios, awards and authors of `wish_labels.txt`.
Films are recognised by their title and year.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from recex.catalog.text import fold
from similarity.engine.arrays import Array
from similarity.engine.english import singular
from similarity.engine.linear import F32, TINY
from similarity.ranking.derived import derived
from similarity.signals.tone.examples import shipped_rows
from similarity.space.space import Space

LISTS = Path(__file__).with_suffix(".txt")
_NOT_LETTERS = re.compile(r"^the |\W+")


class Labels:
    def __init__(self, space: Space) -> None:
        find = _FilmsByTitle(space).find
        # (n,) whether the starter has the film, so that the lack of a keyword or a genre tells something.
        self.is_described = np.zeros(len(space), bool)
        self._films: dict[tuple[str, str], dict[int, int]] = defaultdict(dict)
        rows = shipped_rows()
        found = {row["id"]: find([row["title"], *row["other_titles"].split("|")], int(row["year"])) for row in rows}
        # For each described film, its keywords, and the films that the starter links with it in either direction.
        self._keywords: dict[int, list[str]] = {}
        self._linked: dict[int, set[int]] = defaultdict(set)
        for row in rows:
            if (film := found[row["id"]]) is None:
                continue
            self.is_described[film], self._keywords[film] = True, row["keywords"].split("|")
            for attribute in ("keywords", "genres", "countries"):
                for place, name in enumerate(row[attribute].split("|")):
                    self._films[attribute, _key(name)][film] = place
            for other in map(found.get, row["close"].split("|")):
                if other is not None:
                    self._linked[film].add(other)
                    self._linked[other].add(film)
        for label, title, year in _listed_films():
            if (film := find([title], year)) is not None:
                self._films["keywords", _key(label)][film] = 0

    def films_with(self, name: str, attribute: str = "keywords") -> dict[int, int]:
        """Each with the name's place among its own, from 0. What a film is most about comes first."""
        return self._films.get((attribute, _key(name)), {})

    def linked_with(self, film: int) -> list[int]:
        return sorted(self._linked.get(film, ()))

    def shared_with(self, film: int) -> Array:
        """(n,) from 0 to 1: the share of this film's keywords that each film has. Rare ones count most."""
        shared = np.zeros(len(self.is_described), F32)
        for keyword in self._keywords.get(film, ()):
            having = self.films_with(keyword)
            shared[[*having]] += np.log(1 + len(self._keywords) / len(having))
        return shared / max(shared[film], F32(TINY))

    def having_any(self, names: Iterable[str], attribute: str = "keywords") -> Array:
        """(n,) booleans."""
        having = np.zeros(len(self.is_described), bool)
        having[[film for name in names for film in self.films_with(name, attribute)]] = True
        return having

    def denies(self, names: Iterable[str], attribute: str = "keywords") -> Array:
        """(n,) whether a film is described without any of these names, although other films have them."""
        having = self.having_any(names, attribute)
        return self.is_described & ~having if having.any() else having


def labels(space: Space) -> Labels:
    return derived(space, Labels)


@cache
def listed_labels() -> dict[str, str]:
    """The studios, awards and authors, by their folded names."""
    return {fold(label): label for label, _, _ in _listed_films()}


class _FilmsByTitle:
    def __init__(self, space: Space) -> None:
        names = zip(map(_title_key, space.titles), space.years.tolist(), strict=True)
        self._films = {name: film for film, name in enumerate(names)}

    def find(self, titles: list[str], year: int) -> int | None:
        """Catalogues often differ by a year."""
        names = ((_title_key(title), year + gap) for gap in (0, 1, -1) for title in titles if title)
        return next((self._films[name] for name in names if name in self._films), None)


def _title_key(title: str) -> str:
    """It is rougher than the catalogue's own key, which would take too long over every film."""
    return _NOT_LETTERS.sub("", title.lower() if title.isascii() else fold(title))


@lru_cache(maxsize=1024)
def _key(name: str) -> str:
    return " ".join(map(singular, fold(name).split()))


def _listed_films() -> Iterator[tuple[str, str, int]]:
    label = ""
    for line in LISTS.read_text(encoding="utf-8").splitlines():
        if line.endswith(":"):
            label = line.removesuffix(":")
        elif not line.startswith("#"):
            for film in line.split(" | "):
                title, _, year = film.rpartition(" ")
                yield label, title, int(year)
