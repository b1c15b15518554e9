"""The real catalogue, many times as large.

Copy 0 is the real catalogue, with its ids. In each further copy, a film is blended with a related film, its partner, so
no two films are twins. Each copy has people, readers and rare words of its own, which keeps the long tails as they are,
and some of its credits, links and grades lead into other copies, most of all to the real, famous films.
"""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from zlib import crc32

from benchmarks._generated import SYLLABLES, write_table

Row = dict[str, str]

WORD = re.compile(r"[^\W\d_]{4,}")
# The share of a copy's credits that stay with the real person, and of its keywords that come from the partner.
SHARED_CREDITS, PARTNERS_KEYWORDS = 0.1, 0.35
# The share of a copy's links and grades that lead to the real film, and to the film in any copy.
TO_REAL_FILM, TO_ANY_COPY = 0.2, 0.1


def copy_id(name: str, copy: int) -> str:
    return f"{name}-c{copy}" if copy else name


class RealFilms:
    def __init__(self, data: Path) -> None:
        facts = {row["id"]: row for row in _read(data / "facts/facts.csv")}
        no_facts = dict.fromkeys(next(iter(facts.values())), "")
        self.films = {row["id"]: no_facts | facts.get(row["id"], {}) | row for row in _read(data / "films/films.csv")}
        self.links = _read(data / "films/links.csv")
        self._linked: dict[str, list[str]] = defaultdict(list)
        for link in self.links:
            self._linked[link["source"]].append(link["target"])
        self._by_genres: dict[str, list[str]] = defaultdict(list)
        for name, film in self.films.items():
            self._by_genres[film["genres"]].append(name)
        self._title_words = sorted({word for film in self.films.values() for word in WORD.findall(film["title"])})
        uses = Counter(word for film in self.films.values() for word in set(WORD.findall(film["plot"])))
        self._rare_words = {word for word, count in uses.items() if count <= 2}

    def partners(self, copy: int) -> dict[str, str]:
        """For each film, one that it links to or one of the same genres."""
        rng, partners = Random(f"partners {copy}"), {}
        for name, film in self.films.items():
            linked = self._linked.get(name)
            partners[name] = rng.choice(linked if linked and rng.random() < 0.5 else self._by_genres[film["genres"]])
        return partners

    def copy_of_films(self, copy: int) -> Iterator[Row]:
        if not copy:
            yield from self.films.values()
            return
        rng = Random(f"films {copy}")
        for name, partner in self.partners(copy).items():
            yield self._blend(self.films[name], self.films[partner], copy, rng)

    def _blend(self, film: Row, partner: Row, copy: int, rng: Random) -> Row:
        ending = SYLLABLES[copy % len(SYLLABLES)] * (1 + copy // len(SYLLABLES))
        blend = film | {"id": copy_id(film["id"], copy), "other_titles": "", "movielens_id": ""}
        blend["title"] = self._retitle(film["title"], copy, ending)
        blend["series"] = film["series"] and self._retitle(film["series"].removesuffix(" Collection"), copy, ending)
        for role in ("directors", "actors"):
            names = _items(film[role])
            blend[role] = "|".join(name if rng.random() < SHARED_CREDITS else name + ending for name in names)
        keywords = [word for word in _items(film["keywords"]) if rng.random() > PARTNERS_KEYWORDS]
        keywords += [word for word in _items(partner["keywords"]) if rng.random() < PARTNERS_KEYWORDS]
        blend["keywords"] = "|".join(dict.fromkeys(keywords))
        if film["plot"]:
            own, other = film["plot"].split(), partner["plot"].split()
            words = own[: len(own) * 2 // 3 + 1] + other[len(other) * 2 // 3 :]
            blend["plot"] = " ".join(word + ending if word in self._rare_words else word for word in words)
        if film["year"]:
            blend["year"] = str(int(film["year"]) - copy % 7)
        if film["votes"]:
            blend["votes"] = str(1 + int(int(film["votes"]) * rng.lognormvariate(-1.5, 0.8)))
        if film["rating"]:
            blend["rating"] = f"{min(max(rng.gauss(float(film['rating']), 0.4), 1), 9.5):.1f}"
        if film["imdb_id"]:
            blend["imdb_id"] = f"tt{copy * 10**7 + int(film['imdb_id'][2:])}"
        if film["tmdb_id"]:
            blend["tmdb_id"] = str(copy * 10**7 + int(film["tmdb_id"]))
        return blend

    def _retitle(self, title: str, copy: int, ending: str) -> str:
        """Replace each longer word, alike in all titles, so that "Toy Story 2" still follows "Toy Story"."""

        def other_word(word: re.Match[str]) -> str:
            return self._title_words[crc32(f"{word[0]} {copy}".encode()) % len(self._title_words)]

        changed, count = WORD.subn(other_word, title)
        return changed if count else f"{ending.title()} {title}"


def write_enlarged(folder: Path, data: Path, copies: int) -> None:
    real, grades, rng = RealFilms(data), _read(data / "films/grades.csv"), Random(0)

    def some_copy(film: str, copy: int) -> str:
        chance = rng.random()
        if not copy or chance < TO_REAL_FILM:
            return film
        return copy_id(film, rng.randrange(copies) if chance < TO_REAL_FILM + TO_ANY_COPY else copy)

    folder.mkdir(parents=True, exist_ok=True)
    header = list(next(iter(real.films.values())))
    films = (film.values() for copy in range(copies) for film in real.copy_of_films(copy))
    write_table(folder / "films.csv", header, films)
    links = (
        (copy_id(link["source"], copy), some_copy(link["target"], copy), link["kind"])
        for copy in range(copies)
        for link in real.links
    )
    write_table(folder / "links.csv", ["source", "target", "kind"], links)
    rows = (
        (copy_id(grade["reader"], copy), some_copy(grade["film"], copy), grade["grade"])
        for copy in range(copies)
        for grade in grades
    )
    write_table(folder / "grades.csv", ["reader", "film", "grade"], rows)


def _items(cell: str) -> list[str]:
    return cell.split("|") if cell else []


def _read(path: Path) -> list[Row]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))
