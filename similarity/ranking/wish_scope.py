"""The films against which a request's words are matched: all of them or, in a large catalogue, the likely ones.

Matching takes several products with every film's vectors, which would cost a large catalogue more than all else.
Shapes: n films, m places in the scope.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from recex.catalog.text import fold
from similarity.engine.arrays import Array, best_places, section
from similarity.engine.cells import Cells
from similarity.engine.linear import F32, unit
from similarity.ranking.wish_examples import phrasing_of
from similarity.ranking.wish_labels import labels
from similarity.ranking.wishes import EITHER, WORDS, Wish
from similarity.ranking.word_index import word_index
from similarity.sentences.requests import request_vector
from similarity.signals.fame.signal import Fame
from similarity.signals.plots.signal import Plots
from similarity.signals.plots.words import STOP_WORDS
from similarity.space.space import Space

# Only so many of a wish's words help to choose the scope.
MOST_WORDS = 40


class Scope:
    def __init__(self, space: Space, films: Array | None = None) -> None:
        """`films` are distinct positions in rising order, if not all."""
        self.space, self._films, self._places = space, films, None
        if films is not None:
            self._places = np.full(len(space), -1, np.int32)
            self._places[films] = np.arange(len(films))

    def __len__(self) -> int:
        return len(self.space if self._films is None else self._films)

    def of(self, by_film: Array) -> Array:
        """The scope's share of an array of n rows."""
        return by_film if self._films is None else by_film.take(self._films, axis=0)

    def places(self, films: Array) -> Array:
        """Those of the films that are in the scope."""
        return films if self._places is None else (places := self._places[films])[places >= 0]

    def place(self, film: int) -> int | None:
        place = film if self._places is None else self._places.item(film)
        return place if place >= 0 else None

    def spread(self, by_place: Array) -> Array:
        """(n,) with 0 or False for the films outside the scope."""
        if self._films is None:
            return by_place
        by_film = np.zeros(len(self.space), by_place.dtype)
        by_film[self._films] = by_place
        return by_film

    def gathered(self, films: Array, values: Array) -> Array:
        """(m,) these films' values, and 0 for the others."""
        found = np.zeros(len(self), F32)
        found[self.places(films)] = values if self._places is None else values[self._places[films] >= 0]
        return found

    @cached_property
    def vectors(self) -> Array:
        """In the joint space."""
        return self.of(self.space.vectors)

    @cached_property
    def meanings(self) -> Array | None:
        """The plots' sentence vectors, if they have any."""
        plots = self.space.signals.get(Plots.name)
        return self.of(plots.meanings) if isinstance(plots, Plots) and plots.meanings.size else None

    def cosines_of_meaning(self, text: str) -> Array | None:
        """(m,) each film's cosine with the text. None without the sentence model."""
        vector = meaning_of(self.space, text)
        return None if vector is None or self.meanings is None else self.meanings @ vector


def meaning_of(space: Space, text: str) -> Array | None:
    """The text's unit vector among the plots' meanings. None without the sentence model."""
    plots = space.signals.get(Plots.name)
    if not isinstance(plots, Plots):
        return None
    sentence = request_vector(plots.sentence_model, text)
    return None if sentence is None else plots.meaning_of(sentence)


def scope_for(space: Space, wishes: Sequence[Wish], liked: Array, allowed: Array) -> Scope:
    """The films that have most of the words, those near them and near the liked ones, and the best known."""
    arrays, own = section("cells.", space.arrays), space.settings.wishes
    size = round(own.scope * max(len(space) / (1000 * own.scope_grows_from_thousands), 1) ** 0.5)
    if not arrays or size >= len(space):
        return Scope(space)
    cells, is_chosen = Cells(arrays), np.zeros(len(space), bool)
    # The sample gives a shortlist its means.
    is_chosen[cells.sample(space.settings.shortlist.sample_for_wishes)] = True
    if np.count_nonzero(allowed) <= space.settings.shortlist.narrow:
        is_chosen |= allowed
    centres = [space.vectors[liked].sum(axis=0)] if len(liked) else []
    for is_avoided in (False, True):
        films, promise = _having_words(space, [one for one in wishes if (one.attitude == "avoid") == is_avoided])
        # What is typical of a topic is told by all films, even by those that may not be offered.
        best = films[best_places(promise, size // 2)]
        is_chosen[best] = True
        is_chosen[films[best_places(np.where(allowed[films], promise, -np.inf), size)]] = True
        if len(films) and not is_avoided:
            centres.append(space.vectors[films[best_places(promise, own.feedback)]].sum(axis=0))
    for centre in centres or [np.zeros(space.vectors.shape[1], F32)]:
        promise = cells.promise(unit(centre), space.settings.shortlist.fame)
        is_chosen[cells.members(promise, size, allowed)] = True
    # The films that have been added since the index was built are in no cell.
    is_chosen[len(cells) :] = True
    return Scope(space, is_chosen.nonzero()[0])


def _having_words(space: Space, wishes: Sequence[Wish]) -> tuple[Array, Array]:
    """The films that have any of the wishes' words, and their promise, which rises with each word and with fame."""
    found = [pair for wish in wishes for phrase, say in _phrases(space, wish) for pair in _hits(space, phrase, say)]
    if not found:
        return np.zeros(0, int), np.zeros(0, F32)
    films, at = np.unique(np.concatenate([films for films, _ in found]), return_inverse=True)
    promise = np.bincount(at, np.repeat([say for _, say in found], [len(films) for films, _ in found]), len(films))
    fame = space.signals.get(Fame.name)
    return films, promise + fame.fame[films] if isinstance(fame, Fame) else promise


def _phrases(space: Space, wish: Wish) -> list[tuple[str, float]]:
    """Each with how much it says."""
    if wish.subject == WORDS:
        words = [word for word in fold(wish.value).split() if word not in STOP_WORDS][:MOST_WORDS]
        runs = [fold(run) for run in wish.value.split(",") if phrasing_of(run)]
        return [(phrase, 1.0) for phrase in dict.fromkeys([*runs, *words])]
    asked, *related = wish.names[:MOST_WORDS]
    names = [fold(name) for name in asked.split(EITHER)[:MOST_WORDS]]
    halves = [word for name in names if len(name.split()) == 2 for word in name.split() if word not in STOP_WORDS]
    lesser = space.settings.wishes.related_label
    return [(name, 1.0) for name in names] + [(fold(name), lesser) for name in (*related, *halves)]


def _hits(space: Space, phrase: str, say: float) -> Iterator[tuple[Array, float]]:
    """Lists of films, each with what being on it counts: the rarer the more."""
    known, phrasing = labels(space), phrasing_of(phrase)
    examples = known.examples_of(phrasing.subject) if phrasing else []
    for films in (*word_index(space).hits(phrase), np.array([*known.films_with(phrase), *examples], int)):
        if len(films):
            yield films, say * float(np.log(1 + len(space) / len(films)))
