"""Which card comes next. Shapes: c cards, which are the catalogue's best-known films, and r readers.

A card tells nothing unless the person has seen the film, and little if it resembles one that they have already liked.
So the deck keeps an estimate of the chance that they like each film, and corrects it after every answer by how likes go
together among the catalogue's readers: a linear regression on the answers so far. It deals the likeliest film, with a
discount for likeness to those already liked.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import cast

import numpy as np

from similarity.engine.arrays import Array, best_first
from similarity.engine.linear import row_counts
from similarity.signals.fame.signal import Fame
from similarity.space.space import Space

DECK_LENGTH = 20
CANDIDATES = 300
# More readers would not change how likes go together, and would take longer to read.
MOST_READERS = 5000
# Without readers, the best-known film is taken to be liked by this share of people, and the last candidate by that.
BEST_KNOWN_CHANCE, LEAST_KNOWN_CHANCE = 0.35, 0.2
# And two films' likes are taken to vary together by this much, times their cosine in the joint space.
ASSUMED_COVARIANCE = 0.1
# Those assumptions count as much as this many readers.
ASSUMED_READERS = 50
# The variance of an answer that says nothing about other films. A larger one makes the deck slower to change course.
ANSWER_NOISE = 0.5
# A twin of a liked film keeps about this share of its chance.
TWIN_SHARE = 0.5
LEAST_CHANCE = 0.01


@dataclass(frozen=True)
class Deck:
    # (c,) the films' database keys, and the chance that somebody who has not answered yet likes each.
    keys: Array
    chances: Array
    # (c, c) how two films' likes vary together, and the films' cosines in the joint space.
    covariance: Array
    cosines: Array

    @classmethod
    def of(cls, space: Space, allowed: Array | None = None) -> "Deck":
        """The deck of the best-known films among those `allowed`, which are (films,) booleans."""
        films = _best_known(space, allowed)
        vectors = space.vectors[films].astype(np.float64)
        cosines = vectors @ vectors.T
        likes = _likes(space, films)
        readers = likes.shape[1]
        assumed_chances = np.linspace(BEST_KNOWN_CHANCE, LEAST_KNOWN_CHANCE, len(films))
        chances = (likes.sum(axis=1) + ASSUMED_READERS * assumed_chances) / (readers + ASSUMED_READERS)
        deviations = likes - chances[:, None]
        assumed_covariance = ASSUMED_READERS * ASSUMED_COVARIANCE * cosines
        covariance = (deviations @ deviations.T + assumed_covariance) / (readers + ASSUMED_READERS)
        return cls(space.keys[films], chances, covariance, cosines)

    def next_card(self, answers: Mapping[int, bool], known: Collection[int] = ()) -> int | None:
        """The key of the film to ask about, or None if none is left.

        `answers` says of each film that was dealt whether it was liked. The `known` films are never dealt.
        """
        is_answered = np.isin(self.keys, list(answers))
        answered = np.flatnonzero(is_answered)
        is_liked = np.array([answers[key] for key in self.keys[answered].tolist()], bool)
        worth = self._chances_after(answered, is_liked) * self._novelty(answered[is_liked])
        worth[is_answered | np.isin(self.keys, list(known))] = -np.inf
        best = best_first(worth, 1)
        return int(self.keys[best[0]]) if len(best) else None

    def _chances_after(self, answered: Array, is_liked: Array) -> Array:
        among_answered = self.covariance[np.ix_(answered, answered)] + ANSWER_NOISE * np.eye(len(answered))
        surprises = np.linalg.solve(among_answered, is_liked - self.chances[answered])
        return np.maximum(self.chances + self.covariance[:, answered] @ surprises, LEAST_CHANCE)

    def _novelty(self, liked: Array) -> Array:
        """(c,) 1 for a film that is unlike all the liked ones, and `TWIN_SHARE` for a twin of one of them."""
        nearest = self.cosines[:, liked].max(axis=1, initial=0)
        return 1 - (1 - TWIN_SHARE) * nearest**2


def _best_known(space: Space, allowed: Array | None) -> Array:
    """(c,) positions, the best known first. Links order the films that are equally prominent."""
    fame = cast(Fame | None, space.signals.get(Fame.name))
    prominence = fame.prominence if fame else np.zeros(len(space))
    order = np.lexsort((-row_counts(space.links), -prominence))
    return (order if allowed is None else order[allowed[order]])[:CANDIDATES]


def _likes(space: Space, films: Array) -> Array:
    """(c, r) 1 where an imported reader likes the film. Members' grades take no part, so the deck cannot show them."""
    if space.grades is None:
        return np.zeros((len(films), 0))
    likes = space.grades.imported.likes[films]
    readers = np.unique(likes.indices)
    step = len(readers) // MOST_READERS + 1
    return likes[:, readers[::step]].toarray().astype(np.float64)
