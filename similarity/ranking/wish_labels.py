"""What RecEx itself knows about well-known films, whatever the catalogue says of them. Shapes: n films.

A catalogue's keywords list details: Toy Story has "martial arts". The starter's files give each film the few keywords
that it is mainly about, and styles that catalogues lack, such as "tearjerker" and "single location". Those are its
*labels*, together with the studios, awards and authors of `wish_labels.txt`.
Films are recognised by their title and year.
"""

import re
from collections import Counter, defaultdict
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
# In letters: "Hachi: A Dog's Tale" is "Hachiko: A Dog's Story".
TITLE_START = 5
_NOT_LETTERS = re.compile(r"^the |\W+")


class Labels:
    def __init__(self, space: Space) -> None:
        find = _FilmsByTitle(space).find
        # (n,) whether the starter has the film, so that the lack of a keyword or a genre tells something.
        self.is_described = np.zeros(len(space), bool)
        # (n,) the starter's mark of how widely a described film is known.
        self.renown = np.zeros(len(space), F32)
        self._films: dict[tuple[str, str], dict[int, int]] = defaultdict(dict)
        rows = shipped_rows()
        found = {
            row["id"]: find([row["title"], *row["other_titles"].split("|")], int(row["year"]), int(row["runtime"]))
            for row in rows
        }
        # For each described film, its keywords, and the films that the starter links with it in either direction.
        self._keywords: dict[int, list[str]] = {}
        self._leads: dict[int, str] = {}
        self._linked: dict[int, set[int]] = defaultdict(set)
        for row in rows:
            if (film := found[row["id"]]) is None:
                continue
            self.is_described[film], self._keywords[film] = True, row["keywords"].split("|")
            self.renown[film], self._leads[film] = int(row["renown"]), row["actors"]
            for attribute in ("keywords", "genres", "countries", "language"):
                for place, name in enumerate(row[attribute].split("|")):
                    self._films[attribute, _key(name)][film] = place
            for other in map(found.get, row["close"].split("|")):
                if other is not None:
                    self._linked[film].add(other)
                    self._linked[other].add(film)
        for label, title, year in _listed_films():
            if (film := find([title], year)) is not None:
                self._films["keywords", _key(label)][film] = 0
        self._by_word: dict[str, list[str]] = defaultdict(list)
        for label in {label for own in self._keywords.values() for label in own}:
            for word in _key(label).split():
                self._by_word[word].append(label)

    def containing(self, word: str) -> list[str]:
        """The starter's keywords that have this word, as "mother and son" has "mother"."""
        return self._by_word.get(_key(word), [])

    def films_with(self, name: str, attribute: str = "keywords") -> dict[int, int]:
        """Each with the name's place among its own, from 0. What a film is most about comes first."""
        return self._films.get((attribute, _key(name)), {})

    def places(self, names: Iterable[str], attribute: str) -> Array:
        """(n,) the place of the first of these names among each film's own, or -1."""
        places = np.full(len(self.is_described), np.inf)
        for films in (self.films_with(name, attribute) for name in names):
            places[[*films]] = np.minimum(places[[*films]], [*films.values()])
        return np.where(places < np.inf, places, -1)

    def keywords_of(self, film: int) -> list[str]:
        return self._keywords.get(film, [])

    def leads_of(self, film: int) -> list[str]:
        """The names of its main actors."""
        return self._leads[film].split("|") if self._leads.get(film) else []

    def linked_with(self, film: int) -> list[int]:
        return sorted(self._linked.get(film, ()))

    def shared_with(self, film: int) -> Array:
        """(n,) from 0 to 1: the share of this film's keywords that each film has."""
        return self._share_of(self.keywords_of(film))

    def recurring_in(self, films: Iterable[int]) -> Array:
        """(n,) from 0 to 1: each film's share of the keywords that several of these have, which make up a style."""
        counts = Counter(keyword for film in films for keyword in self.keywords_of(film))
        return self._share_of([keyword for keyword in counts.elements() if counts[keyword] > 1])

    def _share_of(self, keywords: Iterable[str]) -> Array:
        """Rare ones count most."""
        shared, total = np.zeros(len(self.is_described), F32), TINY
        for having in map(self.films_with, keywords):
            rarity = np.log(1 + len(self._keywords) / len(having))
            shared[[*having]] += rarity
            total += rarity
        return shared / F32(total)

    def having_any(self, names: Iterable[str], attribute: str = "keywords") -> Array:
        """(n,) booleans."""
        return self.places(names, attribute) >= 0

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
        self._films: dict[tuple[str, int], int] = {}
        self._by_runtime: dict[tuple[str, int, float], int] = {}
        facts = zip(map(_title_key, space.titles), space.years.tolist(), space.numbers["runtime"].tolist(), strict=True)
        for film, (title, year, runtime) in enumerate(facts):
            self._films[title, year] = film
            if runtime:
                self._by_runtime[title[:TITLE_START], year, runtime] = film

    def find(self, titles: list[str], year: int, runtime: int = 0) -> int | None:
        """Catalogues often differ by a year, or in how a title ends. The runtime then has to agree."""
        names = ((_title_key(title), year + gap) for gap in (0, 1, -1) for title in titles if title)
        nearly = self._by_runtime.get((_title_key(titles[0])[:TITLE_START], year, runtime))
        return next((self._films[name] for name in names if name in self._films), nearly)


def _title_key(title: str) -> str:
    """It is rougher than the catalogue's own key, which would take too long over every film."""
    return _NOT_LETTERS.sub("", (title.lower() if title.isascii() else fold(title)).replace("&", "and"))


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
