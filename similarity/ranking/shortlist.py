"""The stage that shortlists: on a large catalogue, it chooses the few hundred films that are worth scoring in full.

1. Candidates come from the cells of the joint space that lie nearest to the likes, and from the signals' leads:
   linked films, the same and similar people's, those with the same rare keywords, and those of the nearest readers.
   In company, and where something steers the list, `steering.first_impression` takes the place of the cells.
2. They get a rough score, by the same signals without their costly steps.
3. The best of them, the finalists, are scored in full.

A catalogue without an index is scored whole, and so are the films that a narrow filter allows.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

from similarity.engine.arrays import Array, best_places, section
from similarity.engine.cells import Cells
from similarity.engine.linear import F32, entries, row_products
from similarity.engine.pool import Shortlist
from similarity.engine.sparse_vectors import distinct_numbers
from similarity.ranking.arranging import nearest_to_taste, tastes_to_serve
from similarity.ranking.blending import Blend
from similarity.ranking.derived import derived
from similarity.ranking.scoring import Asker, links_signal
from similarity.ranking.steering import first_impression, is_steered
from similarity.ranking.wishes import WORDS
from similarity.signals.fame.signal import Fame
from similarity.space.space import Space


class _Index:
    """The space's cells, if it has any, and what else every shortlist needs."""

    def __init__(self, space: Space) -> None:
        arrays, limits = section("cells.", space.arrays), space.settings.shortlist
        self.cells = Cells(arrays) if arrays else None
        count = min(max(limits.sample, limits.sample_for_wishes, limits.sample_for_company), len(space))
        self.sample = self.cells.sample(count) if self.cells else np.zeros(0, np.intp)
        films = np.flatnonzero(space.stories >= 0)
        shape = space.stories.max(initial=0) + 1, len(space)
        self.films_by_story = csr_array((np.ones(len(films), bool), (space.stories[films], films)), shape)


def shortlisted(blend: Blend, level: int = 0) -> Blend:
    """The blend, scored on a shortlist. Each `level` above 0 gives a longer one, for results further down."""
    space, limits = blend.space, blend.space.settings.shortlist
    cells = derived(space, _Index).cells
    if cells is None:
        return blend.whole
    widening = limits.widened if _has_raised_a_rough_signal(blend) else _widening(blend)
    count = limits.finalists * limits.length_at(level) * widening
    if blend.allowed_count <= max(limits.narrow, count):
        return scored_among(blend, blend.allowed.nonzero()[0])
    pool = Shortlist(_candidates(blend, cells, level), _sample(blend), is_rough=True)
    rough = blend.on(pool)
    best = [best_places(rough.scores, count)]
    best += [nearest_to_taste(rough, taste.centre)[0] for taste in tastes_to_serve(rough)]
    finalists = _with_stories(space, pool.films_at(np.concatenate(best)))
    return blend.on(pool.narrowed(pool.places(finalists)))


def scored_among(blend: Blend, films: Array | Sequence[int]) -> Blend:
    """The blend, scored for at least these films. A film has the same score and reason on every shortlist."""
    if derived(blend.space, _Index).cells is None:
        return blend.whole
    return blend.on(Shortlist(_with_stories(blend.space, np.asarray(films, np.intp)), _sample(blend)))


def _candidates(blend: Blend, cells: Cells, level: int) -> Array:
    space, limits = blend.space, blend.space.settings.shortlist
    # A long history's films lie all over the space, and other people's likes count for much more.
    length = max(asker.liked.length(limits.long) for asker in blend.askers)
    history_factor = 1 + (limits.long_history - 1) * length
    reach = limits.length_at(level) * max(_widening(blend), history_factor)
    found = [
        _near_the_likes(blend, cells, reach),
        *_near_each_taste(blend, cells, round(limits.nearest_to_taste * history_factor)),
        *_leads(blend, round(limits.leads * reach / len(blend.askers))),
        # The films that have been added since the index was built are in no cell.
        np.arange(len(cells), len(space)),
    ]
    return _with_stories(space, np.concatenate(found))


def nearest_films(blend: Blend, centre: Array, count: int) -> Array:
    """The allowed films that have the highest cosines with a (k,) centre, in no order. An index may miss a few."""
    space, cells = blend.space, derived(blend.space, _Index).cells
    if cells is None:
        films = blend.allowed.nonzero()[0]
        return films[best_places((space.vectors @ centre)[films], count)]
    films = cells.members(cells.centres @ centre, space.settings.shortlist.nearest, blend.allowed)
    films = np.concatenate([films, len(cells) + blend.allowed[len(cells) :].nonzero()[0]])
    return films[best_places(row_products(space.vectors, films, centre), count)]


def _with_stories(space: Space, films: Array) -> Array:
    """The films and the other parts of their stories, one of which may take a film's place or be its reason."""
    stories = space.stories[films]
    _, parts, _ = entries(derived(space, _Index).films_by_story, stories[stories >= 0])
    return distinct_numbers(np.concatenate([films, parts]))


def _sample(blend: Blend) -> Array:
    """The liked films are left out, since one of them would raise the mean of so few."""
    limits = blend.space.settings.shortlist
    if len(blend.askers) > 1:
        count = limits.sample_for_company
    else:
        count = limits.sample_for_wishes if blend.askers[0].wishes.parts else limits.sample
    sample = derived(blend.space, _Index).sample[:count]
    for asker in blend.askers:
        others = sample[asker.liked.as_vector(len(blend.space)).at(sample) == 0]
        sample = others if len(others) else sample
    return sample


def _widening(blend: Blend) -> int:
    """More than 1 if the best films may lie away from those that are near the likes, and no signal can tell where."""
    is_wide = len(blend.askers) > 1 or _is_adrift(blend.askers[0])
    return blend.space.settings.shortlist.widened if is_wide else 1


def _has_raised_a_rough_signal(blend: Blend) -> bool:
    """What its rough scores leave out then counts for more."""
    rough = [signal for signal in blend.space.signals.values() if signal.has_rough_scores]
    return any(asker.has_raised(signal) for asker in blend.askers for signal in rough)


def _is_adrift(asker: Asker) -> bool:
    """Wanted words do not count, since few films match them and `_best_for_wishes` finds those."""
    if not asker.query.likes:
        return not is_steered(asker)
    has_wishes = any((wish.attitude, wish.subject) != ("want", WORDS) for wish in asker.query.wishes)
    return has_wishes or any(asker.factor(one) < 1 for one in asker.space.signals.values() if not one.is_prior)


def _near_the_likes(blend: Blend, cells: Cells, reach: float) -> Array:
    limits = blend.space.settings.shortlist
    # A company's best films lie between its tastes, where no cell is near.
    if len(blend.askers) > 1 or is_steered(blend.askers[0]):
        impressions = np.where(blend.allowed, sum(map(first_impression, blend.askers)), F32(-np.inf))
        return best_places(impressions, round(limits.by_first_impression * reach))
    centre = links_signal(blend.space).centre(blend.askers[0].liked)
    return cells.members(cells.promise(centre, limits.fame), round(limits.nearest * reach), blend.allowed)


def _near_each_taste(blend: Blend, cells: Cells, count: int) -> Iterator[Array]:
    """Each taste is owed its share of the first page, from the films that are nearest to it."""
    space, tastes = blend.space, blend.askers[0].tastes if len(blend.askers) == 1 else []
    for taste in tastes if len(tastes) > 1 else ():
        films = cells.members(cells.centres @ taste.centre, count, blend.allowed)
        cosines = row_products(space.vectors, films, taste.centre)
        # Some will be passed over as poorly rated or too famous.
        yield films[best_places(cosines, 2 * space.settings.order.taste_pool)]


def _leads(blend: Blend, count: int) -> Iterator[Array]:
    for asker in blend.askers:
        for signal in blend.space.signals.values():
            if (leads := asker.leads(signal)) is not None:
                yield leads.only(blend.allowed[leads.indices]).largest(count).indices
        if asker.wishes.parts and asker.query.likes:
            yield from _best_for_wishes(asker, blend.allowed, count)


def _best_for_wishes(asker: Asker, allowed: Array, count: int) -> Iterator[Array]:
    """The films that fit best, and the best known of those that fit well."""
    space, fit = asker.space, sum(asker.wishes.parts.values(), np.zeros(len(allowed), F32))
    # Most films fit equally little, and leaving those out saves sorting them.
    films = np.flatnonzero(allowed & (fit > np.median(fit[derived(space, _Index).sample])))
    yield films[best_places(fit[films], count)]
    fame = space.signals.get(Fame.name)
    if isinstance(fame, Fame):
        yield films[best_places(fit[films] + F32(fame.weight(space.settings)) * fame.fame[films], 2 * count)]
