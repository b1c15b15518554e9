"""Refusals that no filter knows. One against a studio, an award or an author is the only wish that cuts a list."""

from collections.abc import Iterable

import numpy as np

from recex.catalog.text import fold
from similarity.engine.arrays import Array
from similarity.ranking.wish_examples import phrasing_of
from similarity.ranking.wish_labels import labels, listed_labels
from similarity.ranking.wishes import Wish
from similarity.ranking.word_index import word_index
from similarity.space.space import Space

# So many of the films that mention a title are enough to tell whether it is a hero's name.
MOST_MENTIONS = 100


def is_refusal(wish: Wish) -> bool:
    return (wish.attitude, wish.subject) == ("avoid", "keyword") and wish.names[0] in listed_labels()


def refused_films(space: Space, wish: Wish) -> Array:
    """(n,) booleans: the listed films, those that the catalogue gives such a keyword, and the rest of their series."""
    listed = labels(space).having_any(wish.names)
    sequels = np.isin(space.series, space.series[listed]) & (space.series >= 0)
    return np.asarray(listed | sequels | space.tags["keywords"].films_with_any(wish.names))


def refused_examples(space: Space, names: Iterable[str]) -> Array:
    """(n,) booleans: the listed examples of these subjects, and of those that they take in."""
    subjects = [one.subject for one in map(phrasing_of, names) if one and not one.is_narrower]
    subjects += [one.subject for subject in subjects for one in map(phrasing_of, subject.takes_in) if one]
    is_example = np.zeros(len(space), bool)
    is_example[[film for subject in subjects for film in labels(space).examples_of(subject)]] = True
    return is_example


def same_franchise(space: Space, film: int) -> list[int]:
    """The films of any series that mention the hero whom this one is named after, as The Dark Knight does Batman.

    A title is such a name if most of the films whose plots have it bear it too. So "Batman" is, and "Alien" is not.
    """
    name = fold(space.titles[film])
    hits = word_index(space).hits(name)
    films: list[int] = np.union1d(hits.in_plot, hits.as_keyword).tolist()
    bearing = [name in fold(space.titles[other]) for other in films[:MOST_MENTIONS]]
    return films if sum(bearing) > len(bearing) / 2 else []
