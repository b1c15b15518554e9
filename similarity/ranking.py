"""The one function behind every list of recommendations."""

from collections.abc import Callable

import numpy as np

from similarity.engine import paper
from similarity.engine.arrays import Array, best_first
from similarity.engine.links import follow_links, path_to
from similarity.query import Query, Result
from similarity.space import Space

# The films in order, their scores, and a function that gives one film's reason.
Ranking = tuple[Array, Array, Callable[[int], str]]


def rank(space: Space, query: Query, n: int, *, explain: bool = True) -> list[Result]:
    """The best n films, best first. It reads nothing but its arguments."""
    seeds = space.positions(dict.fromkeys(query.likes))
    allowed = np.ones(len(space), bool)
    allowed[space.positions((*query.likes, *query.dislikes, *query.leave_out))] = False
    films, scores, reason = {"raw": _raw, "paper": _paper}[query.method](space, seeds, allowed, n)
    return [
        Result(key, space.ids[film], score, {"links": score} if explain else {}, reason(film) if explain else "")
        for film, key, score in zip(films.tolist(), space.keys[films].tolist(), scores.tolist(), strict=True)
    ]


def _raw(space: Space, seeds: Array, allowed: Array, n: int) -> Ranking:
    films, parents = follow_links(space.links, seeds, allowed, n)

    def reason(film: int) -> str:
        seed, *between, _ = (space.titles[step] for step in path_to(parents, film))
        return f"Linked from {seed}" + (f" through {', then '.join(between)}" if between else "")

    return films, 1 / np.arange(1, len(films) + 1), reason


def _paper(space: Space, seeds: Array, allowed: Array, n: int) -> Ranking:
    units, placed = space.arrays["paper.units"], space.arrays["paper.placed"]
    scores = np.where(allowed, paper.cosines(units, placed, seeds), np.nan)
    films, anchors = best_first(scores, n), seeds[placed[seeds]]

    def reason(film: int) -> str:
        return f"Near {space.titles[anchors[np.argmax(units[anchors] @ units[film])]]} in the web of links"

    return films, scores[films], reason
