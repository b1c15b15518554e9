"""The default method, `explorer`, in five stages: `shortlist`, `scoring`, `blending`, `arranging` and `reasons`."""

from itertools import count

import numpy as np

from similarity.engine.arrays import Array
from similarity.ranking.arranging import arrange
from similarity.ranking.blending import Blend
from similarity.ranking.query import Result
from similarity.ranking.reasons import Reasons
from similarity.ranking.scoring import links_signal
from similarity.ranking.shortlist import shortlisted


def best_results(blend: Blend, n: int, explain: bool = True) -> list[Result]:
    films, scores = arrange(blend, n)
    return results_for(blend, films, scores, explain)


def shortlisted_results(blend: Blend, n: int, explain: bool = True) -> list[Result]:
    """Like `best_results`, from shortlists.

    The first results always come from the first shortlist, and later ones from longer ones. So a short list is the
    start of a long one here too, and no page repeats or skips a film.
    """
    limits = blend.space.settings.shortlist
    results: list[Result] = []
    shown: set[int] = set()
    for level in count():
        scored = shortlisted(blend, level)
        offered = np.count_nonzero(scored.scores > -np.inf)
        is_last = offered in (0, blend.allowed_count)
        wanted = n if is_last else min(n, limits.results * limits.deeper**level)
        films, scores = arrange(scored, wanted)
        new = [at for at, film in enumerate(films) if film not in shown][: wanted - len(results)]
        ceiling = results[-1].score if results else np.inf
        results += results_for(scored, [films[at] for at in new], np.minimum(scores[new], ceiling), explain)
        shown.update(films[at] for at in new)
        if is_last or len(results) >= n:
            break
    return results


def results_for(blend: Blend, films: list[int], scores: Array | None = None, explain: bool = True) -> list[Result]:
    """The films must be in the blend's pool.

    With `scores`, each film's parts are stretched in proportion to their size until they add up to its score.
    """
    space = blend.space
    places = blend.pool.places(np.array(films, np.intp))
    parts = np.array([part[places] for part in blend.parts.values()], float).reshape(len(blend.parts), len(films))
    if scores is None:
        scores = parts.sum(axis=0)
    results = list(map(Result, space.keys[films].tolist(), map(space.ids.__getitem__, films), scores.tolist()))
    if blend.fits_fully is not None:
        for result, fits_fully in zip(results, blend.fits_fully[films].tolist(), strict=True):
            result.fits_in_part = not fits_fully
    if explain and results:
        # A part of 0 stays 0, unless all of them are.
        sizes = np.abs(parts) + ~parts.any(axis=0)
        parts += (scores - parts.sum(axis=0)) * sizes / sizes.sum(axis=0)
        reasons = Reasons(blend)
        for result, film, own in zip(results, films, parts.T.tolist(), strict=True):
            result.parts, result.reason = dict(zip(blend.parts, own, strict=True)), reasons.reason(film)
    return results


def link_path(blend: Blend, film: int) -> tuple[int, ...]:
    """The films along the links from a liked film that may be named to this one, if there is a short way."""
    paths = (links_signal(blend.space).path(one.liked, film) for one in blend.people if not one.query.private)
    return next(filter(None, paths), ())
