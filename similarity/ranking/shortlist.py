"""The stage that shortlists: on a large catalogue, it chooses the few hundred films that are worth scoring in full.

1. Candidates come from the cells of the joint space that lie nearest to the likes, and from the signals' leads:
   linked films, the same and similar people's, those with the same rare keywords, and those of the nearest readers.
2. They get a rough score, by the same signals without their costly steps.
3. The best of them, the finalists, are scored in full.

A catalogue without an index is scored whole, and so are the films that a narrow filter allows.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from similarity.engine.arrays import Array, best_places, section
from similarity.engine.cells import Cells
from similarity.engine.linear import F32, unit
from similarity.engine.pool import Shortlist
from similarity.engine.signal import DEFAULT_POSITION, slider_factor
from similarity.engine.sparse_vectors import distinct_numbers
from similarity.ranking.arranging import nearest_to_taste, tastes_to_serve
from similarity.ranking.blending import Blend
from similarity.ranking.derived import derived
from similarity.ranking.scoring import Asker, links_signal
from similarity.signals.fame.signal import Fame
from similarity.space.space import Space


class _Index:
    def __init__(self, space: Space) -> None:
        arrays, limits = section("cells.", space.arrays), space.settings.shortlist
        self.cells = Cells(arrays) if arrays else None
        count = min(max(limits.sample, limits.sample_for_spreads), len(space))
        self.sample = np.random.default_rng(0).choice(len(space), count, replace=False)


def shortlisted(blend: Blend, level: int = 0) -> Blend:
    """The blend, scored on a shortlist. Each `level` above 0 gives a longer one, for results further down."""
    space, limits = blend.space, blend.space.settings.shortlist
    cells = derived(space, _Index).cells
    if cells is None:
        return blend.whole
    breadth = limits.wider**level * (limits.steered if _is_steered(blend) else 1)
    if blend.allowed_count <= max(limits.narrow, limits.finalists * breadth):
        return scored_among(blend, blend.allowed.nonzero()[0])
    found = [*_near_the_likes(blend, cells, limits.nearest * breadth), *_leads(blend, limits.leads * breadth)]
    # The films that have been added since the index was built are in no cell.
    candidates = distinct_numbers(np.concatenate([*found, np.arange(len(cells), len(space))]))
    rough = blend.on(Shortlist(candidates, _sample(blend), is_rough=True))
    finalists = [best_places(rough.scores, limits.finalists * breadth)]
    finalists += [nearest_to_taste(rough, taste.centre)[0] for taste in tastes_to_serve(rough)]
    return scored_among(blend, rough.pool.films_at(np.concatenate(finalists)))


def scored_among(blend: Blend, films: Array | Sequence[int]) -> Blend:
    """The blend, scored for at least these films. A film has the same score and reason on every shortlist."""
    space = blend.space
    if derived(space, _Index).cells is None:
        return blend.whole
    # Another part of a story may take a film's place, or be its reason.
    stories = set(space.stories[films].tolist()) - {-1}
    parts = np.array([film for story in stories for film in space.instalments[story]], np.intp)
    return blend.on(Shortlist(distinct_numbers(np.concatenate([np.asarray(films, np.intp), parts])), _sample(blend)))


def _sample(blend: Blend) -> Array:
    """The liked films are left out, since one of them would raise the mean of so few."""
    limits = blend.space.settings.shortlist
    needs_spreads = len(blend.askers) > 1 or any(asker.wishes.parts for asker in blend.askers)
    sample = derived(blend.space, _Index).sample[: limits.sample_for_spreads if needs_spreads else limits.sample]
    for asker in blend.askers:
        others = sample[asker.liked.as_vector(len(blend.space)).at(sample) == 0]
        sample = others if len(others) else sample
    return sample


def _is_steered(blend: Blend) -> bool:
    """Whether something draws the best films away from those that are simply near the likes."""
    queries = [asker.query for asker in blend.askers]
    return len(queries) > 1 or any(
        one.moods or one.why or one.wishes or not one.likes or set(one.weights.values()) - {DEFAULT_POSITION}
        for one in queries
    )


def _near_the_likes(blend: Blend, cells: Cells, count: int) -> Iterator[Array]:
    """Cells are opened for the whole of the likes, and for each taste, which is owed its share of the first page."""
    space = blend.space
    centres = [asker.liked.once(links_signal(space).centre) for asker in blend.askers]
    yield cells.members(
        cells.centres @ unit(sum(centres)) + _pull_of_fame(blend) * cells.standings, count, blend.allowed
    )
    if len(blend.askers) == 1:
        tastes = blend.askers[0].tastes
        for taste in tastes if len(tastes) > 1 else ():
            yield cells.members(cells.centres @ taste.centre, space.settings.shortlist.nearest_to_taste, blend.allowed)


def _pull_of_fame(blend: Blend) -> float:
    settings = blend.space.settings
    position = max(asker.query.weights.get(Fame.name, DEFAULT_POSITION) for asker in blend.askers)
    # Towards 0 the slider counts against famous films.
    against = max(1 - position / DEFAULT_POSITION, 0) ** 3
    return settings.shortlist.fame * (slider_factor(position, settings) - against)


def _leads(blend: Blend, count: int) -> Iterator[Array]:
    for asker in blend.askers:
        for signal in blend.space.signals.values():
            is_on = asker.query.weights.get(signal.name, DEFAULT_POSITION) > 0 and len(asker.liked.films)
            leads = signal.leads(asker.weighed_for(signal)[0]) if is_on else None
            if leads is not None:
                yield leads.only(blend.allowed[leads.indices]).largest(count).indices
        if asker.wishes.parts:
            yield from _best_for_wishes(asker, blend.allowed, count)


def _best_for_wishes(asker: Asker, allowed: Array, count: int) -> Iterator[Array]:
    """The films that fit best, and the best known of those that fit well."""
    space = asker.space
    fit = np.where(allowed, sum(asker.wishes.parts.values()), F32(-np.inf))
    yield best_places(fit, count)
    fame = space.signals.get(Fame.name)
    if isinstance(fame, Fame):
        yield best_places(fit + F32(fame.weight(space.settings)) * fame.fame, 2 * count)
