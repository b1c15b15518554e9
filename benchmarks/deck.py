"""The deck against the most popular films: nDCG@10 after twenty cards, for MovieLens readers who play newcomers.

The readers are dealt into four groups, and each group meets a space that was built without its grades. A reader answers
a card from four fifths of their ratings, and "haven't seen it" for any other film. The ratings of 4 and up in the last
fifth are the key. Films of the four fifths are left off every list, and an empty list scores 0.
"""

import csv
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks._shared import load_with_facts
from evaluation.inference import paired
from evaluation.metrics import TOP, ndcg10
from evaluation.options import Options
from profiles.deck.dealing import DECK_LENGTH, Deck
from similarity.engine.arrays import Array, best_first
from similarity.engine.snapshot import Grades, Snapshot
from similarity.ranking.query import Query
from similarity.ranking.rank import rank
from similarity.space.building import build_arrays
from similarity.space.space import Space

GROUPS = 4
# The deck's constants were chosen on the first two groups.
FRESH_GROUPS = (2, 3)
LIKED, DISLIKED, RELEVANT = 3.5, 2, 4
SPLITS = ("latest fifth", "random fifth")


class Ratings(NamedTuple):
    """Parallel arrays, in the order of time. Films are positions in the snapshot."""

    reader: Array
    film: Array
    stars: Array


class Newcomer(NamedTuple):
    """Films are database keys."""

    stars: dict[int, float]
    relevant: set[int]


def run(data: Path) -> None:
    snapshot = load_with_facts(data)
    ratings = read_ratings(data, snapshot)
    scores: dict[tuple[str, str, int], list[float]] = {}
    for group in range(GROUPS):
        others = Ratings(*(column[ratings.reader % GROUPS != group] for column in ratings))
        space = Space(build_arrays(replace(snapshot, grades=as_grades(others)), Options().config))
        for name, deal in dealers(space, others).items():
            for split in SPLITS:
                people = newcomers(ratings, snapshot.keys, group, split)
                scores[split, name, group] = [score(space, one, deal(one)) for one in people]
    for split in SPLITS:
        for label, groups in (("all readers", range(GROUPS)), ("readers not tuned on", FRESH_GROUPS)):
            deck, *popular = (
                [value for group in groups for value in scores[split, name, group]]
                for name in ("deck", "most rated", "most liked")
            )
            print(f"{split}, {len(deck)} {label}: deck {np.mean(deck):.4f}")
            for name, values in zip(("most rated", "most liked"), popular, strict=True):
                print(f"  {name} {np.mean(values):.4f}, p = {paired(deck, values)['p']:.3f}")


def read_ratings(data: Path, snapshot: Snapshot) -> Ratings:
    table = np.loadtxt(data / "movielens" / "ratings.csv", delimiter=",", skiprows=1)
    table = table[np.argsort(table[:, 3], kind="stable")]
    places = {public_id: at for at, public_id in enumerate(snapshot.public_ids)}
    with (data / "films" / "films.csv").open(encoding="utf-8") as file:
        films = {int(row["movielens_id"]): places[row["id"]] for row in csv.DictReader(file) if row["movielens_id"]}
    readers = np.unique(table[:, 0], return_inverse=True)[1]
    return Ratings(readers, np.array([films[int(film)] for film in table[:, 1]]), table[:, 2])


def as_grades(ratings: Ratings) -> Grades:
    values = (ratings.stars >= LIKED).astype(np.int8) - (ratings.stars <= DISLIKED)
    return Grades(np.unique(ratings.reader, return_inverse=True)[1], ratings.film, values)


def newcomers(ratings: Ratings, keys: Array, group: int, split: str) -> Iterator[Newcomer]:
    for reader in range(group, ratings.reader.max() + 1, GROUPS):
        own = np.flatnonzero(ratings.reader == reader)
        if split == "random fifth":
            own = np.random.default_rng(reader).permutation(own)
        known, held_out = np.split(own, [len(own) * 4 // 5])
        stars = dict(zip(keys[ratings.film[known]].tolist(), ratings.stars[known].tolist(), strict=True))
        if relevant := set(keys[ratings.film[held_out[ratings.stars[held_out] >= RELEVANT]]].tolist()):
            yield Newcomer(stars, relevant)


def dealers(space: Space, ratings: Ratings) -> dict[str, Callable[[Newcomer], list[int]]]:
    """Each returns the keys of the twenty films about which it asks a newcomer."""
    deck = Deck.of(space)

    def from_deck(newcomer: Newcomer) -> list[int]:
        answers: dict[int, bool] = {}
        while len(answers) < DECK_LENGTH and (card := deck.next_card(answers)):
            answers[card] = newcomer.stars.get(card, 0) >= LIKED
        return list(answers)

    def commonest(films: Array) -> list[int]:
        return list(space.keys[best_first(np.bincount(films).astype(float), DECK_LENGTH)].tolist())

    most_rated, most_liked = commonest(ratings.film), commonest(ratings.film[ratings.stars >= LIKED])
    return {"deck": from_deck, "most rated": lambda _: most_rated, "most liked": lambda _: most_liked}


def score(space: Space, newcomer: Newcomer, cards: list[int]) -> float:
    seen = [card for card in cards if card in newcomer.stars]
    likes = tuple(card for card in seen if newcomer.stars[card] >= LIKED)
    dislikes = tuple(card for card in seen if newcomer.stars[card] <= DISLIKED)
    results = rank(space, Query(likes, dislikes, tuple(newcomer.stars)), TOP, explain=False) if likes else []
    hits = [place for place, result in enumerate(results, 1) if result.key in newcomer.relevant]
    return ndcg10(hits, len(newcomer.relevant))
