"""One person's separate tastes: groups of their liked films that lie together in the joint space."""

import math
from typing import NamedTuple, cast

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from similarity.engine.arrays import Array, best_first
from similarity.engine.linear import entries, unit
from similarity.engine.signal import Seeds, listed
from similarity.signals.fame.signal import Fame
from similarity.signals.people import PeopleSignal
from similarity.space.space import Space

# Directors name a taste if each made this many of its films, and the two together this share of it.
FILMS_TO_NAME, SHARE_TO_NAME = 3, 0.2
# A film counts for its director if its cosine with the taste is at least this share of the films' mean.
CENTRAL = 0.8
# A name should call something to mind, so the best-known film counts as this much more typical than an unknown one.
FAME_IN_A_NAME = 1.0


class Taste(NamedTuple):
    # Its liked films, with weights that add up to 1.
    seeds: Seeds
    # Its share of the weight of all the likes.
    share: float
    # (k,) of length 1.
    centre: Array


def find_tastes(space: Space, liked: Seeds) -> list[Taste]:
    """Return the tastes, the largest first. Their number grows with the root of the number of likes."""
    settings = space.settings.order
    placed = np.asarray(space.vectors[liked.films].any(axis=1))
    if not placed.any():
        return []
    liked = liked.among(placed)
    films, weights, places = liked.films, liked.weights, space.vectors[liked.films]
    labels = _cluster(places, min(round(len(films) ** 0.5), settings.most_tastes), settings.clustered)
    tastes = []
    for label in np.unique(labels):
        own = labels == label
        seeds = liked.among(own)
        tastes.append(Taste(seeds, float(weights[own].sum() / weights.sum()), unit(seeds.weights @ places[own])))
    return sorted(tastes, key=lambda taste: -taste.share)


def name_taste(space: Space, taste: Taste) -> str:
    """Return two directors who stand for the taste, as in "Ingmar Bergman and Andrei Tarkovsky", or else two films."""
    films, weights = taste.seeds.films, taste.seeds.weights
    cosines = space.vectors[films] @ taste.centre
    if "director" in space.signals:
        directors = cast(PeopleSignal, space.signals["director"])
        central = films[cosines >= CENTRAL * cosines.mean()]
        people, counts = np.unique(entries(directors.credits, central)[1], return_counts=True)
        best = best_first(np.where(counts >= FILMS_TO_NAME, counts, -np.inf), 2)
        if counts[best].sum() >= SHARE_TO_NAME * len(films):
            return listed([directors.names[person] for person in people[best].tolist()])
    fame = space.signals.get(Fame.name)
    known = fame.prominence[films] if isinstance(fame, Fame) else 0
    typical = films[best_first(cosines * weights**0.25 * (1 + FAME_IN_A_NAME * known), len(films))]
    # Two parts of one series would name it twice.
    first, *others = typical.tolist()
    unrelated = [film for film in others if space.series[film] < 0 or space.series[film] != space.series[first]]
    return listed([space.titles[film] for film in (first, *unrelated[:1])])


def _cluster(places: Array, count: int, most: int) -> Array:
    """Label each unit row. Ward's linkage groups an even sample, and every row then joins the nearest group."""
    sample = places[:: math.ceil(len(places) / most)]
    if count < 2 or len(sample) < 2:
        return np.zeros(len(places), int)
    distances = np.sqrt(np.maximum(2 - 2 * sample @ sample.T, 0))
    labels = fcluster(linkage(squareform(distances, checks=False), "ward"), count, "maxclust")
    centres = unit(np.array([sample[labels == label].sum(axis=0) for label in np.unique(labels)]))
    return (places @ centres.T).argmax(axis=1)
