"""Likeness in the joint space, which links and content shape together, and a short walk along the links."""

from collections.abc import Iterator, Mapping

import numpy as np
from scipy.sparse import csr_array, diags_array

from similarity.engine.arrays import Array, Arrays, Strings, pack_sparse, unpack_sparse
from similarity.engine.linear import F32, TINY, Flat, Rows, has_row, scaled, strongest_rows
from similarity.engine.links import LinkGraph
from similarity.engine.settings import LinkSettings, ModelSettings
from similarity.engine.signal import STYLE, WEAK, Angle, Evidence, Explainer, Seeds, Signal
from similarity.engine.snapshot import Snapshot
from similarity.engine.sparse_vectors import SparseVector, sum_rows, within_budget

# Below this cosine, neither a way through a third film nor nearness itself is offered as a reason.
NEAR_ENOUGH_TO_TELL = 0.3


def damped(graph: csr_array, damping: float) -> csr_array:
    """Divide each link by the roots of its two films' numbers of links, so that a hub is not near everything."""
    degree = graph.sum(axis=1)
    factors = (degree + damping * degree.sum() / max(np.count_nonzero(degree), 1) + TINY) ** -0.5
    return scaled(graph, factors, factors)


def credibility(graph: LinkGraph, described: Array, settings: LinkSettings) -> Array:
    """For each entry of the graph, what it counts given how far its films agree. Without descriptions that is 1."""
    films, others = graph.every.nonzero()
    can_judge = described[films] * described[others] > 0
    if graph.agreement is None or not can_judge.any():
        return np.ones(len(films), F32)
    enough = settings.agreement_to_trust * max(graph.agreement[can_judge].mean(), TINY)
    judged = np.clip(graph.agreement / enough, settings.least_credible, settings.most_credible)
    return np.where(can_judge, judged, 1).astype(F32)


class Links(Signal):
    name, label, aspect = "links", "Links and overall likeness", STYLE
    reason_priority, favours_series = 0.1, True

    @classmethod
    def features(cls, snapshot: Snapshot, settings: ModelSettings) -> Arrays:
        has_plot = np.array([bool(plot) for plot in snapshot.plots], F32)
        return {"described": np.maximum(has_plot, has_row(snapshot.tags["keywords"].films))}

    @classmethod
    def blocks(cls, features: Arrays, graph: LinkGraph, settings: ModelSettings) -> Iterator[csr_array]:
        own = settings.links
        every = damped(graph.every, own.damping)
        every.data *= credibility(graph, features["described"], own)
        linked = every + own.chosen_in_block * damped(graph.by_editors, own.damping)
        linked += own.starter_in_block * damped(graph.by_starter, own.damping)
        yield csr_array(own.block * (linked + diags_array(own.self_link * has_row(graph.every))))

    @classmethod
    def build(cls, features: Arrays, graph: LinkGraph, vectors: Array, settings: ModelSettings) -> Arrays:
        return pack_sparse("graph", damped(graph.every, settings.links.damping)) | pack_sparse("chosen", graph.chosen)

    def __init__(self, arrays: Mapping[str, Array], vectors: Array, titles: Strings, settings: ModelSettings) -> None:
        super().__init__(arrays, vectors, titles, settings)
        self.graph, self.chosen = unpack_sparse("graph", arrays), unpack_sparse("chosen", arrays)
        self.edges, self.described = Flat(self.graph), arrays["described"]
        self._linked = Rows(self.graph)
        self.known = np.asarray(vectors.any(axis=1), F32)

    def leads(self, seeds: Seeds) -> SparseVector:
        return seeds.once(self._short_walk)

    def score(self, seeds: Seeds) -> Array:
        own, pool, cosine = self.settings.links, seeds.pool, self.cosines(seeds)
        alike = np.maximum(cosine, 0)
        direct = pool.values(seeds.once(self._direct))
        visits = self._whole_walk(direct) if pool.is_whole else pool.values(self.leads(seeds))
        linked = own.walk * np.log1p(visits / F32(own.least_visits)) + own.direct * np.sqrt(direct)
        # Links are doubted only as far as there is content, on both sides, to hold them against.
        seeds_described = seeds.weights @ self.described[seeds.films]
        doubt = pool.of(self.described) * seeds_described
        trust = 1 - doubt + doubt * own.trust_beside_content * alike
        chosen = np.sqrt(pool.values(seeds.once(self._directly_chosen)))
        likeness = cosine - own.saturation * alike**2 + trust * linked + own.chosen * chosen
        return likeness * (own.undescribed + (1 - own.undescribed) * seeds_described)

    def _direct(self, seeds: Seeds) -> SparseVector:
        return sum_rows(self.graph, seeds.films, seeds.weights)

    def _directly_chosen(self, seeds: Seeds) -> SparseVector:
        return sum_rows(self.chosen, seeds.films, seeds.weights)

    def _whole_walk(self, direct: Array) -> Array:
        """(n,) how often a walk from the seeds visits each film."""
        visits = step = direct
        for _ in range(self.settings.links.steps - 1):
            step = (self.edges @ step) * F32(self.settings.links.decay)
            visits = visits + step
        return visits

    def _short_walk(self, seeds: Seeds) -> SparseVector:
        """The same, if each step goes on only from the films that the last one visited most."""
        own, steps = self.settings.links, [seeds.once(self._direct)]
        for _ in range(own.steps - 1):
            films, visits, _ = within_budget(self.graph, steps[-1], self.settings.shortlist.links_read)
            steps.append(sum_rows(self.graph, films, visits * F32(own.decay)))
        return SparseVector.total(steps, len(self.known))

    def in_common(self, seed: int, film: int) -> Evidence | None:
        if seed not in self._linked.columns(film):
            return None
        return Evidence(seed, "", sentence=f"Linked to {self.titles[seed]}")

    def explainer(self, seeds: Seeds) -> Explainer:
        linked_seed = strongest_rows(self.graph, seeds.films, seeds.weights)
        nearest = self.nearest_seeds(seeds)

        def explain(film: int) -> Evidence | None:
            if film in linked_seed:
                return self.in_common(linked_seed[film], film)
            # A famous film is two steps from almost everything, so this is told only for want of anything else.
            if not self.described[film] and (path := self._path(linked_seed, film)) and self._is_near(path[0], film):
                return Evidence(path[0], "", 0.3, f"Linked to {self.titles[path[0]]} through {self.titles[path[1]]}")
            seed = nearest(film)[0]
            if not self._is_near(seed, film):
                return None
            return Evidence(seed, "", WEAK, f"Broadly like {self.titles[seed]}")

        return explain

    def path(self, seeds: Seeds, film: int) -> tuple[int, ...]:
        """The films along the links from a seed to this one, both included, if there is a way of one or two steps."""
        return self._path(strongest_rows(self.graph, seeds.films, seeds.weights), film)

    def angles(self, seeds: Seeds) -> Iterator[Angle]:
        yield Angle("Directly linked", seeds.once(self._direct).indices, 0.6)

    def _path(self, linked_seed: Mapping[int, int], film: int) -> tuple[int, ...]:
        """`linked_seed` has, for each film that is linked to a seed, the seed whose link is the strongest."""
        if film in linked_seed:
            return linked_seed[film], film
        middle = next((other for other in self._linked.largest_first(film) if other in linked_seed), None)
        return () if middle is None else (linked_seed[middle], middle, film)

    def _is_near(self, seed: int, film: int) -> bool:
        return bool(self.vectors[seed] @ self.vectors[film] >= NEAR_ENOUGH_TO_TELL)
