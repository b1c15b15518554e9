"""The one function behind every list of recommendations.

A query names one of several methods. The default, `explorer`, weighs all the signals. The others are there to be
compared with it: `raw` only follows the editors' links, and each of `plain_methods` applies one formula from a paper.
"""

from collections.abc import Callable

import numpy as np

from similarity.engine.arrays import Array, best_first
from similarity.engine.links import follow_links, path_to
from similarity.engine.signal import Seeds
from similarity.ranking.blending import Blend
from similarity.ranking.explorer import best_results, shortlisted_results
from similarity.ranking.filtering import allowed_films
from similarity.ranking.methods import plain_methods
from similarity.ranking.query import Query, Result
from similarity.ranking.written_reasons import WrittenReasons
from similarity.space.space import Space


def methods() -> list[str]:
    return ["explorer", "raw", *plain_methods]


def rank(space: Space, query: Query, n: int, *, explain: bool = True, exact: bool = False) -> list[Result]:
    """The best n films, best first. It reads nothing but its arguments.

    With `exact`, the explorer scores every film even of a large catalogue. The other methods always do.
    """
    if query.method == "explorer":
        return (best_results if exact else shortlisted_results)(Blend(space, query, exact=exact), n, explain)
    liked_films = space.positions(dict.fromkeys(query.likes))
    allowed = allowed_films(space, query)
    if query.method == "raw":
        part = "links"
        films, reason = _follow_links(space, liked_films, allowed, n, WrittenReasons(space, [query]))
        # Links give only an order, so the scores are 1, 1/2, 1/3 and so on.
        scores = 1 / np.arange(1, len(films) + 1)
    else:
        part, score_films = plain_methods[query.method]
        all_scores, reason = score_films(space, Seeds.even(liked_films, query.table, query.account))
        films = best_first(np.where(allowed, all_scores, -np.inf), n)
        scores = all_scores[films]
    return [
        Result(key, space.ids[film], score, {part: score} if explain else {}, reason(film) if explain else "")
        for film, key, score in zip(films.tolist(), space.keys[films].tolist(), scores.tolist(), strict=True)
    ]


def _follow_links(
    space: Space, seeds: Array, allowed: Array, n: int, written: WrittenReasons
) -> tuple[Array, Callable[[int], str]]:
    """Return the n films that links reach first from the seeds, and a function that gives one film's reason."""
    films, parents = follow_links(space.links, seeds, allowed, n)

    def reason(film: int) -> str:
        titles = [space.titles[step] for step in path_to(parents, film)]
        seed, between = titles[0], titles[1:-1]
        if not between:
            return written.reason(film) or f"Linked from {seed}"
        return f"Linked from {seed} through {', then '.join(between)}"

    return films, reason
