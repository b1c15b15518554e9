"""The stage that scores: one person's likes, dislikes and sliders become one part of each film's score per signal.

Shapes: n films, m places in the pool.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import cast

import numpy as np

from similarity.engine.arrays import Array
from similarity.engine.linear import F32
from similarity.engine.pool import EXACT, LIMITED, Pool
from similarity.engine.signal import DEFAULT_POSITION, Aspect, Seeds, Signal, slider_factor
from similarity.engine.sparse_vectors import SparseVector
from similarity.ranking.query import Query
from similarity.ranking.tastes import Taste, find_tastes
from similarity.ranking.wish_scoring import WishScores
from similarity.signals.fame.signal import Fame
from similarity.signals.links.signal import Links
from similarity.signals.quality.signal import Quality
from similarity.space.space import Space


def links_signal(space: Space) -> Links:
    return cast(Links, space.signals[Links.name])


class Asker:
    """What is worked out once from one person's query, whichever films are then scored."""

    def __init__(self, space: Space, query: Query, allowed: Array | None = None, *, exact: bool = False) -> None:
        """`allowed` is a mask of the films that may be offered, if not all."""
        self.space, self.query = space, query
        self.liked, self.disliked = self._seeds(query.likes)._replace(moods=query.moods), self._seeds(query.dislikes)
        self.wishes = WishScores(space, query, np.ones(len(space), bool) if allowed is None else allowed, exact=exact)
        # Parts that need not be worked out again for some of a pool's films, by the pool and the signal's name.
        self.final_parts: dict[tuple[Pool, str], Array] = {}
        self._weighed: dict[Aspect | None, tuple[Seeds, float]] = {}

    @cached_property
    def tastes(self) -> list[Taste]:
        return find_tastes(self.space, self.liked)

    def position(self, signal: Signal) -> float:
        """Where its slider stands."""
        return self.query.weights.get(signal.name, DEFAULT_POSITION)

    def factor(self, signal: Signal) -> float:
        """What its slider and the reasons for the likes multiply its part by."""
        return slider_factor(self.position(signal), self.space.settings) * self.weighed_for(signal)[1]

    def has_raised(self, signal: Signal) -> bool:
        return self.factor(signal) > 1.001

    def leads(self, signal: Signal) -> SparseVector | None:
        """None if the signal has none, or is switched off."""
        if self.position(signal) <= 0 or not len(self.liked.films):
            return None
        return signal.leads(self.weighed_for(signal)[0]._replace(pool=LIMITED))

    def weighed_for(self, signal: Signal) -> tuple[Seeds, float]:
        """Return the liked films as this signal weighs them, and what their reasons multiply its part by."""
        if not self.query.why or not self.query.likes or signal.is_prior:
            return self.liked, 1.0
        settings = self.space.settings.query

        def factor(reasons: tuple[str, ...]) -> float:
            if not reasons:
                return 1.0
            return settings.named_aspect if signal.aspect and signal.aspect.name in reasons else settings.other_aspects

        if signal.aspect not in self._weighed:
            factors = [factor(self.query.why.get(key, ())) for key in self._keys(self.liked)]
            self._weighed[signal.aspect] = self.liked.reweighed(factors), float(self.liked.weights @ np.array(factors))
        return self._weighed[signal.aspect]

    def _seeds(self, keys: tuple[int, ...]) -> Seeds:
        seeds = Seeds.even(self.space.positions(keys), self.query.table, self.query.account)
        if len(seeds.films) and self.query.strengths:
            return seeds.reweighed([self.query.strengths.get(key, 1) for key in self._keys(seeds)])
        return seeds

    def _keys(self, seeds: Seeds) -> list[int]:
        return self.space.keys[seeds.films].tolist()


class PersonScores:
    """`parts` holds (m,) scores by signal. It lacks the signals that are switched off or have nothing to go by."""

    def __init__(self, asker: Asker, pool: Pool = EXACT, signals: Iterable[Signal] | None = None) -> None:
        """`signals` are those to ask, if not all."""
        self.asker, self.pool, self.wishes = asker, pool, asker.wishes
        space, query = self.space, self.query = asker.space, asker.query
        self.liked, self.disliked = self._on_the_pool(asker.liked), self._on_the_pool(asker.disliked)
        self.parts: dict[str, Array] = {}
        # The liked films as each signal weighs them.
        self.seeds: dict[str, Seeds] = {}
        # The signals to which the person has given more than their usual weight.
        self.raised: set[str] = set()
        # Likes that the space does not know yet are no reason to offer what anybody would get.
        if query.is_blank or (query.likes and not len(self.liked.films)):
            return
        if not query.likes and self.wishes.nearness is not None:
            # The best matches of the words take the place of the liked films, for fame to be judged among.
            self.liked = self.liked._replace(cosines=pool.of(self.wishes.nearness))
        for signal in space.signals.values() if signals is None else signals:
            if query.likes or signal.is_prior or not signal.needs_seeds:
                self._add_part(signal)
        self._add_wishes()

    def _add_wishes(self) -> None:
        settings, signals = self.space.settings.wishes, self.space.signals
        if not self.query.likes:
            self._scale([name for name in self.parts if signals[name].is_prior], settings.priors_alone)
            fame = signals.get(Fame.name)
            if isinstance(fame, Fame) and self.asker.position(fame) >= DEFAULT_POSITION:
                self._add(Fame.name, F32(settings.prominence_alone) * self.pool.of(fame.prominence))
            if self.wishes.relevance is not None:
                self._limit_priors_to(self.pool.of(self.wishes.relevance))
            if len(self.disliked.films):
                self._add_dislikes_alone()
        elif self.parts and any(wish.attitude == "want" for wish in self.query.wishes):
            spread = float(np.std(self.pool.typical(np.sum(list(self.parts.values()), axis=0))))
            excess = 1 - settings.taste_spread / max(spread, settings.taste_spread)
            self._scale(list(self.parts), 1 - excess * self.liked.length(self.space.settings.readers.long))
            # As with a raised slider, the person has asked for one thing above all their tastes.
            self.raised.update(self.wishes.parts)
        if self.query.likes and self.parts and self.wishes.nearness is not None:
            self._guard_quality()
        for name, part in self.wishes.parts.items():
            self._add(name, self.pool.of(part))
            self.seeds.setdefault(name, self.liked)

    def _limit_priors_to(self, relevance: Array) -> None:
        """Fame and ratings choose among the films that match. They lift no film over one that matches better."""
        for name, part in self.parts.items():
            if self.space.signals[name].is_prior:
                self.parts[name] = part - np.maximum(part - self.pool.typical(part).mean(), 0) * (1 - relevance**2)

    def _guard_quality(self) -> None:
        settings = self.space.settings.wishes
        quality, fame = self.space.signals.get(Quality.name), self.space.signals.get(Fame.name)
        if (
            isinstance(quality, Quality)
            and isinstance(fame, Fame)
            and Quality.name in self.parts
            and Quality.name not in self.space.idle
        ):
            self._add(Quality.name, F32(settings.rating_beside_words) * self.pool.of(quality.points))
            self._add(Fame.name, -F32(settings.prominence_beside_words) * self.pool.of(fame.prominence))

    def _add_dislikes_alone(self) -> None:
        """Without likes no signal of likeness has been asked, so nearness in the joint space speaks for them all."""
        links = links_signal(self.space)
        weight = self.space.settings.query.dislike * links.weight(self.space.settings)
        self.parts[links.name], self.seeds[links.name] = -F32(weight) * links.cosines(self.disliked), self.liked

    def _add(self, name: str, scores: Array) -> None:
        """A part is never changed in place, since the asker may have kept it."""
        self.parts[name] = self.parts.get(name, 0) + scores

    def _scale(self, names: list[str], factor: float) -> None:
        for name in names:
            self.parts[name] = self.parts[name] * F32(factor)

    def _on_the_pool(self, seeds: Seeds) -> Seeds:
        seeds = seeds._replace(pool=self.pool)
        return seeds._replace(cosines=links_signal(self.space).cosines(seeds)) if len(seeds.films) else seeds

    def _add_part(self, signal: Signal) -> None:
        weighed, emphasis = self.asker.weighed_for(signal)
        seeds = self.liked if weighed is self.asker.liked else weighed._replace(pool=self.pool)
        part = self._part(signal, seeds, self.asker.position(signal), emphasis)
        if part is None:
            return
        self.seeds[signal.name], self.parts[signal.name] = seeds, part
        if self.asker.has_raised(signal):
            self.raised.add(signal.name)

    def _part(self, signal: Signal, seeds: Seeds, position: float, emphasis: float) -> Array | None:
        settings, kept = self.space.settings, self.asker.final_parts
        if self.pool.origin and not signal.has_rough_scores:
            rough_pool, places = self.pool.origin
            return kept[rough_pool, signal.name][places] if (rough_pool, signal.name) in kept else None
        part = signal.part(seeds, position)
        if part is None:
            return None
        tuning = slider_factor(self.space.tuning.get(signal.name, DEFAULT_POSITION), settings)
        part = part * F32(emphasis * tuning)
        if len(self.disliked.films) and not signal.is_prior:
            # A mood gives a signal a part even while its slider is off. Dislikes then have none.
            against = signal.part(self.disliked, position)
            if against is not None:
                part -= F32(settings.query.dislike * tuning) * against
        if self.pool.is_rough:
            kept[self.pool, signal.name] = part
        return part
