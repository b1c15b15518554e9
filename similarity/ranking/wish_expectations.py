"""What a request expects of a film without saying so. Shapes: n films, 3 scales of tone."""

import numpy as np

from recex.catalog.text import fold
from similarity.engine.arrays import Array
from similarity.engine.linear import F32
from similarity.ranking.query import DEFAULT_WEIGHT, Query
from similarity.ranking.wish_examples import phrasings
from similarity.ranking.wish_labels import labels
from similarity.ranking.wishes import CHILDRENS_GENRES
from similarity.signals.fame.signal import Fame
from similarity.signals.tone.signal import MIDDLE, Tone, steps_of
from similarity.space.space import Space

DARKNESS, DEMAND = 0, 2
MIDDLE_RENOWN = 3
GEMS = "hidden gem"


def against_moods(space: Space, query: Query) -> Array | None:
    """(n,) by how many marks each film falls short of the moods. None without a mood."""
    tone, steps = space.signals.get(Tone.name), np.sign(steps_of(query.moods))
    if not isinstance(tone, Tone) or not steps.any():
        return None
    beyond_middle = steps[steps != 0, None] * (tone.tone[steps != 0] - MIDDLE)
    return np.asarray(np.maximum(space.settings.wishes.clear_mood - beyond_middle, 0).sum(axis=0) * tone.known, F32)


def made_for_children(space: Space, query: Query) -> Array | None:
    """(n,) whether the catalogue or the starter calls a film a family film. None unless the query is for a child."""
    genres = [
        wish.value
        for wish in query.wishes
        if (wish.attitude, wish.subject) == ("prefer", "genre") and fold(wish.value) in CHILDRENS_GENRES
    ]
    if not (genres and "max_age" in query.filters.stored()):
        return None
    return np.asarray(space.genres.films_with_any(genres) | labels(space).having_any(CHILDRENS_GENRES, "genres"))


def is_mild(space: Space) -> Array:
    """(n,) whether a film is fairly light and easy.

    A certificate tells only that a film does no harm: 2001: A Space Odyssey has a G.
    """
    tone = space.signals.get(Tone.name)
    if not isinstance(tone, Tone):
        return np.ones(len(space), bool)
    return np.asarray(tone.tone[[DARKNESS, DEMAND]].mean(axis=0) <= space.settings.wishes.most_for_children)


def too_short(space: Space, query: Query) -> Array:
    """(n,) the shorts and episodes, unless the query leaves room for nothing longer."""
    runtimes, shortest = space.numbers["runtime"], space.settings.wishes.shortest_feature
    wants_shorts = query.filters.stored().get("runtime_to", np.inf) <= shortest
    return np.asarray((runtimes > 0) & (runtimes < shortest) & (not wants_shorts))


def hidden_gems(space: Space, query: Query) -> Array | None:
    """(n,) from -1 for the starter's household names to 1 for its least known films and the listed gems.

    None unless those are asked for. That a little-known film is in the starter speaks for it, where a few high
    grades do not.
    """
    if query.weights.get(Fame.name, DEFAULT_WEIGHT) > space.settings.wishes.little_known:
        return None
    known = labels(space)
    gems = np.asarray(known.is_described * (MIDDLE_RENOWN - known.renown) / (MIDDLE_RENOWN - 1), F32)
    gems[known.examples_of(phrasings()[GEMS].subject)] = 1
    return gems
