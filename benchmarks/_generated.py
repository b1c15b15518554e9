"""A made-up catalogue of any size, with long-tailed degrees and films that cluster in tastes."""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from similarity.engine.arrays import Array

SYLLABLES = [consonant + vowel for consonant in "bcdfghklmnprstvwz" for vowel in "aeiou"]
FILMS_PER_TASTE = 500


def made_up_words(rng: np.random.Generator, count: int) -> list[str]:
    return ["".join(rng.choice(SYLLABLES, 2 + number % 3)) for number in range(count)]


def write_catalogue(folder: Path, films: int, links: int, grades: int) -> None:
    rng = np.random.default_rng(0)
    words = made_up_words(rng, 60_000)

    def long_tailed(count: int, size: int | tuple[int, int], power: float = 3) -> Array:
        """Numbers below `count`, the low ones far more often."""
        return (count * rng.random(size) ** power).astype(int)

    def near(film: Array) -> Array:
        """Mostly a film of the same taste. The first of a taste, and the first tastes, are the famous ones."""
        taste = np.where(
            rng.random(len(film)) < 0.8, film // FILMS_PER_TASTE, long_tailed(films // FILMS_PER_TASTE, len(film))
        )
        return np.minimum(taste * FILMS_PER_TASTE + long_tailed(FILMS_PER_TASTE, len(film)), films - 1)

    def pairs(first: Array, second: Array, count: int) -> Iterable[tuple[int, int]]:
        distinct = np.unique(first * films + second)
        chosen = np.sort(rng.choice(distinct, min(count, len(distinct)), replace=False))
        return zip((chosen // films).tolist(), (chosen % films).tolist(), strict=True)

    def film_row(film: int) -> list[Any]:
        taste = film // FILMS_PER_TASTE
        people = [taste * FILMS_PER_TASTE * 2 + person for person in long_tailed(FILMS_PER_TASTE * 2, 6, 1.5).tolist()]
        names = [f"{words[person % 4000].title()} {words[4000 + person // 4000].title()}" for person in people]
        plot = " ".join(words[word] for word in long_tailed(len(words), 45, 5).tolist())
        title = " ".join(words[word] for word in long_tailed(len(words), 1 + film % 4, 2).tolist()).title()
        genres = "|".join({f"Genre {taste % 20}", f"Genre {film % 7}"})
        year, country = 2025 - int(100 * rng.random() ** 2), f"Country {int(60 * rng.random() ** 4)}"
        return [f"g{film}", title, year, names[0], "|".join(names[1:]), genres, country, 80 + film % 70, plot]

    folder.mkdir(parents=True, exist_ok=True)
    header = ["id", "title", "year", "directors", "actors", "genres", "countries", "runtime", "plot"]
    write_table(folder / "films.csv", header, map(film_row, range(films)))
    source = rng.integers(films, size=links * 3 // 2)
    target = near(source)
    rows = pairs(source[source != target], target[source != target], links)
    write_table(
        folder / "links.csv",
        ["source", "target", "kind"],
        ((f"g{a}", f"g{b}", "close" if b % 3 else "creative") for a, b in rows),
    )
    reader = long_tailed(max(grades // 150, 1), grades * 3 // 2, 1.5)
    rows, labels = pairs(reader, near(reader * 7919 % films), grades), ("like", "like", "like", "seen", "dislike")
    write_table(
        folder / "grades.csv", ["reader", "film", "grade"], ((f"r{a}", f"g{b}", labels[(a + b) % 5]) for a, b in rows)
    )


def write_table(path: Path, header: list[str], rows: Iterable[Iterable[Any]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows(rows)
