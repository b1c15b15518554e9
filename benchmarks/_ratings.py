"""Made-up ratings of the size and shape of MovieLens 32M, in a ZIP file with its layout.

As there, everybody has rated at least 20 films, the best-known film has been rated by about half of the people, and
half of the films by a handful. Each film belongs to one taste, and each person has two, whose films they choose more
often and rate more highly.
"""

import csv
import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from benchmarks._generated import made_up_words
from similarity.engine.arrays import Array

FILMS, PEOPLE, RATINGS, TAGS = 87_585, 200_948, 32_000_204, 2_000_072
FEWEST_RATINGS, TASTES = 20, 60
# A film of one's own taste is chosen this many times as often as another that is equally well known.
PREFERENCE = 25
# How often the film at each of these places in the order of fame is drawn.
PLACES, DRAWS = (1, 10, 100, 1000, 3000, 10_000, 30_000, FILMS), (200_000, 120_000, 45_000, 7000, 1600, 170, 11, 1)
GENRES = [
    *("Drama", "Comedy", "Thriller", "Romance", "Action", "Horror", "Documentary", "Crime", "Adventure", "Sci-Fi"),
    *("Animation", "Children", "Mystery", "Fantasy", "War", "Western", "Musical", "Film-Noir", "IMAX"),
]
FIRST_TIME, LAST_TIME = 789_652_000, 1_697_164_000


def write_ratings(path: Path, share: float = 1) -> None:
    """With a `share` of 0.1 there are a tenth as many films, people, ratings and tags."""
    rng, films = np.random.default_rng(0), round(FILMS * share)
    places = (rng.permutation(films) + 1) / share
    fame = np.exp(np.interp(np.log(places), np.log(PLACES), np.log(DRAWS)))
    tastes = rng.integers(TASTES, size=films)
    ids = np.sort(rng.choice(films * 3, films, replace=False)) + 1
    counts = _ratings_per_person(rng, round(PEOPLE * share), round(RATINGS * share), most=films * 3 // 8)
    links = ((film, f"{film * 7:07}", film * 3 if film % 700 else "") for film in ids.tolist())
    tags = _tags(rng, ids, fame, tastes, round(TAGS * share), len(counts))
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        _write(archive, "movies.csv", "movieId,title,genres", _movies(rng, ids, tastes))
        _write(archive, "links.csv", "movieId,imdbId,tmdbId", links)
        _write(archive, "tags.csv", "userId,movieId,tag,timestamp", tags)
        _write(archive, "ratings.csv", "userId,movieId,rating,timestamp", _ratings(rng, ids, fame, tastes, counts))


def _ratings_per_person(rng: np.random.Generator, people: int, total: int, most: int) -> Array:
    weights = rng.lognormal(0, 1.39, people)
    counts = np.full(people, FEWEST_RATINGS)
    while missing := total - counts.sum():
        weights[counts == most] = 0
        counts = np.minimum(counts + rng.multinomial(missing, weights / weights.sum()), most)
    return counts


def _ratings(
    rng: np.random.Generator, ids: Array, fame: Array, tastes: Array, counts: Array
) -> Iterator[tuple[Any, ...]]:
    chances = np.array([fame * np.where(tastes == taste, PREFERENCE, 1) for taste in range(TASTES)])
    chances /= chances.sum(axis=1, keepdims=True)
    cumulative = chances.cumsum(axis=1)
    quality = rng.normal(2.75, 0.4, len(ids)) + 0.07 * np.log(fame)
    for person, count in enumerate(counts.tolist(), 1):
        first, second = rng.integers(TASTES, size=2)
        # Drawing with repeats is quick. Only those who have rated a good part of the catalogue need the exact way.
        draws = rng.random((count * 3 // 4 + 10, 2)) * 0.999_999_999
        drawn = np.union1d(cumulative[first].searchsorted(draws[:, 0]), cumulative[second].searchsorted(draws[:, 1]))
        if len(drawn) >= count:
            films = np.sort(rng.permutation(drawn)[:count])
        else:
            turns = rng.standard_exponential(len(ids)) / (chances[first] + chances[second])
            films = np.sort(turns.argpartition(count)[:count])
        is_own = (tastes[films] == first) | (tastes[films] == second)
        stars = quality[films] + 0.6 * is_own + rng.normal(rng.normal(0, 0.4), 0.8, count)
        ratings = np.clip(np.round(stars * 2), 1, 10) / 2
        times = np.minimum(rng.integers(FIRST_TIME, LAST_TIME) + rng.integers(count * 5000, size=count), LAST_TIME)
        yield from zip([person] * count, ids[films].tolist(), ratings.tolist(), times.tolist(), strict=True)


def _movies(rng: np.random.Generator, ids: Array, tastes: Array) -> Iterator[tuple[Any, ...]]:
    words = made_up_words(rng, 30_000)
    for film, taste in zip(ids.tolist(), tastes.tolist(), strict=True):
        title = " ".join(words[int(len(words) * draw**2)] for draw in rng.random(1 + film % 4)).title()
        genres = {GENRES[taste % len(GENRES)], *(GENRES[int(len(GENRES) * draw**3)] for draw in rng.random(film % 3))}
        year = 2023 - int(110 * rng.random() ** 2.5)
        yield film, f"{title}{', The' if film % 6 == 0 else ''} ({year})", "|".join(sorted(genres))


def _tags(
    rng: np.random.Generator, ids: Array, fame: Array, tastes: Array, count: int, people: int
) -> Iterator[tuple[Any, ...]]:
    words = made_up_words(rng, count // 12)
    films = rng.choice(len(ids), count, p=fame**0.6 / (fame**0.6).sum())
    # Half of a film's tags are those of its taste, and the others are common to all films.
    tags = (len(words) * rng.random(count) ** 6).astype(int)
    tags = np.where(rng.random(count) < 0.5, tags, (tags + tastes[films] * 997) % len(words))
    taggers = np.sort((people // 13 * rng.random(count) ** 4).astype(int)) * 13 + 1
    times = rng.integers(FIRST_TIME, LAST_TIME, count)
    return zip(taggers.tolist(), ids[films].tolist(), (words[tag] for tag in tags), times.tolist(), strict=True)


def _write(archive: ZipFile, name: str, header: str, rows: Iterable[Iterable[Any]]) -> None:
    with io.TextIOWrapper(archive.open(f"ml-32m/{name}", "w"), "utf-8", newline="") as file:
        file.write(f"{header}\n")
        csv.writer(file, lineterminator="\n").writerows(rows)
