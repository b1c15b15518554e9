"""What RecEx itself knows about well-known films, whatever the catalogue says of them. Shapes: n films.

A catalogue's keywords list details: Toy Story has "martial arts". The starter's files give each film the few keywords
that it is mainly about, and styles that catalogues lack, such as "tearjerker" and "single location". Those are its
*labels*, together with the studios, awards and authors of `wish_labels.txt`, and the examples of `wish_examples`.
"""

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
from similarity.ranking.wish_examples import Subject, phrasings
from similarity.ranking.wish_titles import FilmsByTitle
from similarity.signals.tone.examples import shipped_rows
from similarity.space.space import Space

LISTS = Path(__file__).with_suffix(".txt")
# With fewer of a subject's examples than this, a catalogue's own words must do.
FEWEST_EXAMPLES = 3
# A list tells half as much of the film at this place as of its first.
HALF_SAY = 15


class Labels:
    def __init__(self, space: Space) -> None:
        by_title = FilmsByTitle(space)
        # (n,) whether the starter has the film, so that the lack of a keyword or a genre tells something.
        self.is_described = np.zeros(len(space), bool)
        # (n,) the starter's mark of how widely a described film is known.
        self.renown = np.zeros(len(space), F32)
        self._films: dict[tuple[str, str], dict[int, int]] = defaultdict(dict)
        rows = shipped_rows()
        found = {row["id"]: by_title.find_row(row) for row in rows}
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
        for label, listed in _listed_films():
            if (film := by_title.find_listed(listed)) is not None:
                self._films["keywords", _key(label)][film] = 0
        self._examples: dict[str, list[int]] = {}
        for subject in (one.subject for one in phrasings().values() if one.text == one.subject.name):
            examples = [film for film in map(by_title.find_listed, subject.films) if film is not None]
            self._examples[subject.name] = examples if len(examples) >= FEWEST_EXAMPLES else []
        self._plots = "\n".join(row["plot"] for row in rows).lower()
        self._by_word: dict[str, list[str]] = defaultdict(list)
        for label in {label for own in self._keywords.values() for label in own}:
            for word in _key(label).split():
                self._by_word[word].append(label)

    def examples_of(self, subject: Subject) -> list[int]:
        """The plainest first."""
        return self._examples[subject.name]

    def fellow_examples(self, film: int) -> list[tuple[list[int], float]]:
        """The lists that a film is in, each with its share of them all. That is less if the film stands late."""
        lists = [examples for examples in self._examples.values() if film in examples]
        says = [1 / (HALF_SAY + examples.index(film)) for examples in lists]
        # A film that is in one list only is more than that list.
        total = sum(says) + 1 / HALF_SAY
        return [(examples, say / total) for examples, say in zip(lists, says, strict=True)]

    def is_in_a_plot(self, word: str) -> bool:
        """Whether one of the starter's plots has the word, so that it is English even if the catalogue lacks it."""
        return any(f" {word}{ending}" in self._plots for ending in " ,.s")

    def containing(self, word: str) -> list[str]:
        """The starter's keywords that have this word, as "mother and son" has "mother"."""
        return self._by_word.get(_key(word), [])

    def films_with(self, name: str, attribute: str = "keywords") -> dict[int, int]:
        """Each with the name's place among its own, from 0. What a film is most about comes first."""
        return self._films.get((attribute, _key(name)), {})

    def places(self, names: Iterable[str], attribute: str) -> Array:
        """(n,) the place of the first of these names among each film's own, or -1."""
        places = np.full(len(self.is_described), -1, np.int8)
        for films in (self.films_with(name, attribute) for name in names):
            earlier, own = places[[*films]], np.array([*films.values()], np.int8)
            places[[*films]] = np.where(earlier < 0, own, np.minimum(earlier, own))
        return places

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
    return {fold(label): label for label, _ in _listed_films()}


@lru_cache(maxsize=1024)
def _key(name: str) -> str:
    return " ".join(map(singular, fold(name).split()))


def _listed_films() -> Iterator[tuple[str, str]]:
    label = ""
    for line in LISTS.read_text(encoding="utf-8").splitlines():
        if line.endswith(":"):
            label = line.removesuffix(":")
        elif not line.startswith("#"):
            yield from ((label, film) for film in line.split(" | "))
