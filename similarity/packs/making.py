"""Taste packs, Karlgren's stereotypes for new users: the typical films of each cluster of well-known films."""

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.linalg import eigh
from scipy.spatial.distance import squareform

from similarity.engine.algebra import TABLE_4, Opinions
from similarity.engine.arrays import Array, Arrays, best_first, pack_strings, prefixed, section
from similarity.engine.clustering import cut, normalised_distance
from similarity.engine.linear import column_counts, row_counts, unit
from similarity.packs.naming import NamedFilms, name_clusters
from similarity.signals.genres.signal import Genres
from similarity.space.space import Space

PREFIX = "packs."
CANDIDATES = 480
MOST_PACKS, FEWEST_PACKS = 12, 4
SPARE_CLUSTERS = 2  # The loosest clusters hold what fitted nowhere else, so this many more are made and dropped.
PACK_SIZE, SMALLEST_PACK = 12, 3
LINKS_IN_FAME = 0.2  # What incoming links count for in a film's fame, where likes and votes count for 1 each.
FAME_POWER = 0.4  # A film's claim to a place is how typical it is, times its fame to this power.

# Grades place the films only if this many readers like something, and this many films have this many likes.
FEWEST_READERS, FEWEST_LIKED_FILMS, FEWEST_LIKES = 50, 100, 10
MOST_READERS = 20_000  # If there are more, an even sample of them is used.
READER_DIMENSIONS = 24
# Grades alone sort films by when their readers were active. The space and the genres hold that in check.
SPACE_WEIGHT, GENRES_WEIGHT, GENRES_WEIGHT_WITHOUT_GRADES = 0.7, 0.8, 0.45


def pack_arrays(space: Space, before: Arrays) -> Arrays:
    """Return the packs as arrays. Packs that were made from grades are kept when only the links have changed."""
    last = section(PREFIX, before)
    if last and last["graded"].item():
        return prefixed(PREFIX, last)
    opinions = _opinions_if_enough(space)
    packs = make_packs(space, opinions)
    arrays = {
        "graded": np.array([opinions is not None]),
        "keys": space.keys[[film for pack in packs for film in pack.films]],
        "starts": np.cumsum([0, *(len(pack.films) for pack in packs)]),
    }
    return prefixed(PREFIX, arrays | pack_strings("names", [pack.name for pack in packs]))


def make_packs(space: Space, opinions: Opinions | None) -> list[NamedFilms]:
    """Return the packs, the best known first. Every film of a pack fits its name."""
    fame = _fame(space)
    eligible = row_counts(opinions.likes) >= FEWEST_LIKES if opinions else np.asarray(space.vectors.any(axis=1))
    best_known = best_first(np.where(eligible, fame, -np.inf), 2 * CANDIDATES)
    films = _one_of_each_series(best_known, space)[:CANDIDATES]
    if len(films) < FEWEST_PACKS * SMALLEST_PACK:
        return []
    clusters = find_clusters(_film_vectors(space, films, opinions), fame[films])
    if len(clusters) < FEWEST_PACKS:
        return []
    named = name_clusters(space, films, clusters, SMALLEST_PACK, PACK_SIZE)
    size = largest_size([len(pack.films) for pack in named])
    packs = [NamedFilms(pack.name, pack.films[:size]) for pack in named]
    return sorted(packs, key=lambda pack: -fame[pack.films].mean())


def find_clusters(vectors: Array, fame: Array) -> list[Array]:
    """Return clusters of the rows of the unit `vectors`, the tightest first. In each, the strongest claim comes first.

    Ward's linkage gives clusters of like sizes, where the paper's average linkage leaves one large one and strays.
    """
    distance = np.sqrt(np.maximum(2 - 2 * vectors @ vectors.T, 0))
    count = min(MOST_PACKS + SPARE_CLUSTERS, max(FEWEST_PACKS, len(vectors) // PACK_SIZE))
    labels = cut(linkage(squareform(distance, checks=False), "ward"), count)
    clusters, tightness = [], []
    for label in range(count):
        rows = np.flatnonzero(labels == label)
        if len(rows) >= SMALLEST_PACK:
            typicality = vectors[rows] @ unit(vectors[rows].mean(axis=0))
            by_claim = best_first(typicality * fame[rows] ** FAME_POWER, len(rows))
            clusters.append(rows[by_claim])
            tightness.append(typicality[by_claim[:PACK_SIZE]].mean())
    return [clusters[at] for at in best_first(np.array(tightness), MOST_PACKS)]


def largest_size(sizes: list[int]) -> int:
    """Return the size to which packs must be cut, so that none holds more than a quarter of the packed films."""
    size = max(sizes)
    while size * FEWEST_PACKS > np.minimum(sizes, size).sum():
        size -= 1
    return size


def _fame(space: Space) -> Array:
    """(n,) the sum of a film's likes, votes and incoming links, each as a multiple of the catalogue's mean."""
    counts = [(LINKS_IN_FAME, column_counts(space.links) + 1), (1.0, space.numbers["votes"])]
    if space.grades:
        counts.append((1.0, row_counts(space.grades.imported.likes)))
    return sum((weight * count / count.mean() for weight, count in counts if count.any()), np.zeros(len(space)))


def _opinions_if_enough(space: Space) -> Opinions | None:
    if space.grades is None:
        return None
    likes = space.grades.imported.likes
    readers, liked_films = np.count_nonzero(column_counts(likes)), np.count_nonzero(row_counts(likes) >= FEWEST_LIKES)
    return space.grades.imported if readers >= FEWEST_READERS and liked_films >= FEWEST_LIKED_FILMS else None


def _one_of_each_series(films: Array, space: Space) -> Array:
    """Keep the first film of each series, and every film that is in none."""
    series = space.series[films]
    is_first = np.zeros(len(films), bool)
    is_first[np.unique(series, return_index=True)[1]] = True
    return films[is_first | (series < 0)]


def _film_vectors(space: Space, films: Array, opinions: Opinions | None) -> Array:
    """Return a unit vector for each film, made of its place in the space, its genres and its readers."""
    blocks = [(SPACE_WEIGHT, space.vectors[films])]
    # Opening the signals for this would read the whole space.
    genres = space.arrays.get(f"signal.{Genres.name}.smoothed")
    if genres is not None and genres.size:
        blocks.append((GENRES_WEIGHT if opinions else GENRES_WEIGHT_WITHOUT_GRADES, genres[films]))
    if opinions:
        blocks.append((1, _reader_vectors(films, opinions)))
    return unit(np.hstack([weight * unit(block - block.mean(axis=0)) for weight, block in blocks]))


def _reader_vectors(films: Array, opinions: Opinions) -> Array:
    step = 1 + opinions.likes.shape[1] // MOST_READERS
    sample = opinions.among(films).by(slice(None, None, step))
    cosines = 1 - normalised_distance(sample.proximities(np.arange(len(films)), TABLE_4))
    largest = max(len(films) - READER_DIMENSIONS - 1, 0), len(films) - 1
    values, vectors = eigh(cosines, subset_by_index=largest)
    # The last and largest direction is popularity itself, so it is left out.
    return unit(vectors[:, :-1] * np.sqrt(np.maximum(values[:-1], 0)))
