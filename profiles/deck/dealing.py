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
from similarity.signals.fame.signal import Fame
from similarity.space.space import Space

DECK_LENGTH = 20
CANDIDATES = 300
# The share of two films' likeness that is their nearness in time, which falls to a third over this many years.
ERA_SHARE, ERA_YEARS = 0.25, 5
# More readers would not change how likes go together, and would take longer to read.
MOST_READERS = 5000
# Without readers, the best-known film is taken to be liked by this share of people, and the last candidate by that.
BEST_KNOWN_CHANCE, LEAST_KNOWN_CHANCE = 0.35, 0.2
# Most people could have seen a film this many years older than the newest. Each year from there loses this share.
BEST_AGE, YEARLY_LOSS = 20, 0.003
# Two films' likes are taken to vary together by this much, times their likeness.
ASSUMED_COVARIANCE = 0.07
# Those assumptions count as much as this many readers.
ASSUMED_READERS = 50
# The variance of an answer that says nothing about other films. A larger one makes the deck slower to change course.
ANSWER_NOISE = 0.5
# A twin of a liked film keeps this share of its chance.
TWIN_SHARE = 0.7
LEAST_CHANCE = 0.01


@dataclass(frozen=True)
class Deck:
    # (c,) the films' database keys, and the chance that somebody who has not answered yet likes each.
    keys: Array
    chances: Array
    # (c, c) how two films' likes vary together, and how alike the films are.
    covariance: Array
    likeness: Array

    @classmethod
    def of(cls, space: Space, allowed: Array | None = None) -> "Deck":
        """The deck of the best-known films among those `allowed`, which are (films,) booleans."""
        prominence = _prominence(space)
        is_card = np.ones(len(space), bool) if allowed is None else allowed.copy()
        # A sequel asks what the first part has asked already.
        is_card[[film for story in space.instalments.values() for film in story[1:]]] = False
        films = best_first(np.where(is_card, prominence, -np.inf), CANDIDATES)
        likeness, likes = _likeness(space, films), _likes(space, films)
        readers = likes.shape[1]
        assumed_chances = _assumed_chances(prominence[films], space.years[films])
        chances = (likes.sum(axis=1) + ASSUMED_READERS * assumed_chances) / (readers + ASSUMED_READERS)
        deviations = likes - chances[:, None]
        assumed_covariance = ASSUMED_READERS * ASSUMED_COVARIANCE * likeness
        covariance = (deviations @ deviations.T + assumed_covariance) / (readers + ASSUMED_READERS)
        return cls(space.keys[films], chances, covariance, likeness)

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
        """(c,) 1 for a film that is unlike all the liked ones. Each that it resembles takes some of that away."""
        return np.asarray(np.prod(1 - (1 - TWIN_SHARE) * np.maximum(self.likeness[:, liked], 0), axis=1))


def _prominence(space: Space) -> Array:
    """(films,) from 0 to 1."""
    fame = cast(Fame | None, space.signals.get(Fame.name))
    return fame.prominence if fame else np.ones(len(space))


def _likeness(space: Space, films: Array) -> Array:
    """(c, c) mostly the films' cosines in the joint space, and partly their nearness in time."""
    vectors, years = space.vectors[films].astype(np.float64), space.years[films].astype(np.float64)
    same_era = np.exp(-np.abs(years[:, None] - years) / ERA_YEARS)
    return np.asarray((1 - ERA_SHARE) * vectors @ vectors.T + ERA_SHARE * same_era)


def _assumed_chances(prominence: Array, years: Array) -> Array:
    """(c,) the chances that the films are liked, if nothing is known but their prominence and their age."""
    standing = (prominence[:, None] >= prominence).sum(axis=1) / max(len(prominence), 1)
    chances = LEAST_KNOWN_CHANCE + (BEST_KNOWN_CHANCE - LEAST_KNOWN_CHANCE) * standing
    from_best_age = np.abs(years.max(initial=0) - BEST_AGE - years.astype(np.float64))
    return np.asarray(chances * (1 - YEARLY_LOSS) ** np.minimum(from_best_age, 100))


def _likes(space: Space, films: Array) -> Array:
    """(c, r) 1 where an imported reader likes the film. Members' grades take no part, so the deck cannot show them."""
    if space.grades is None:
        return np.zeros((len(films), 0))
    likes = space.grades.imported.likes[films]
    readers = np.unique(likes.indices)
    step = len(readers) // MOST_READERS + 1
    return likes[:, readers[::step]].toarray().astype(np.float64)
