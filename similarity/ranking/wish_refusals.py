"""The one kind of wish that cuts a list: against a studio, an award or an author, which no filter knows."""

import numpy as np

from similarity.engine.arrays import Array
from similarity.ranking.wish_labels import labels, listed_labels
from similarity.ranking.wishes import Wish
from similarity.space.space import Space


def is_refusal(wish: Wish) -> bool:
    return (wish.attitude, wish.subject) == ("avoid", "keyword") and wish.names[0] in listed_labels()


def refused_films(space: Space, wish: Wish) -> Array:
    """(n,) booleans: the listed films, those that the catalogue gives such a keyword, and the rest of their series."""
    listed = labels(space).having_any(wish.names)
    sequels = np.isin(space.series, space.series[listed]) & (space.series >= 0)
    return np.asarray(listed | sequels | space.tags["keywords"].films_with_any(wish.names))
