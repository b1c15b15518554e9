"""The contract of a signal: one kind of likeness, with one weight and one slider.

Shapes: n films, k dimensions of the joint space, m places in the pool of films that a request scores.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import Any, ClassVar, NamedTuple, TypeVar

import numpy as np
from scipy.sparse import csr_array

from similarity.engine.algebra import TABLE_4, ProductTable
from similarity.engine.arrays import Array, Arrays, Strings
from similarity.engine.linear import F32, unit
from similarity.engine.links import LinkGraph
from similarity.engine.pool import EXACT, Pool
from similarity.engine.settings import ModelSettings
from similarity.engine.snapshot import Snapshot
from similarity.engine.sparse_vectors import SparseVector, distinct_numbers

# A slider's position when nobody has moved it.
DEFAULT_POSITION = 5
# The strength of evidence that is true, but told only if there is nothing better.
WEAK = 0.1
# Each pair is the two directions of one scale of tone.
OPPOSITE_MOODS = (("lighter", "darker"), ("calmer", "more-intense"), ("easier", "deeper"))
MOODS = tuple(mood for pair in OPPOSITE_MOODS for mood in pair)

Answer = TypeVar("Answer")


class Seeds(NamedTuple):
    """The films from which a signal scores. Their weights are positive and add up to 1.

    There may be no films, but only for a signal whose `needs_seeds` is false.
    """

    films: Array
    weights: Array
    # What it counts that somebody likes or dislikes both a seed and another film. The default, Table 4 of Karlgren's
    # paper, counts only two likes.
    table: ProductTable = TABLE_4
    # The key of the member who asks.
    account: int | None = None
    # What `Signal.cosines` returns, worked out once where several signals will ask for it.
    cosines: Array | None = None
    # The names in `MOODS` that the person asks for. Disliked films come without them.
    moods: tuple[str, ...] = ()
    # The films to score.
    pool: Pool = EXACT
    # What `once` has worked out from these films and weights. If it is None, nothing is kept.
    answers: dict[Any, Any] | None = None

    @classmethod
    def even(cls, films: Array, table: ProductTable = TABLE_4, account: int | None = None) -> "Seeds":
        """These films, each once and all with the same weight."""
        distinct = distinct_numbers(films)
        return cls(distinct, np.full(len(distinct), 1 / max(len(distinct), 1), F32), table, account, answers={})

    def once(self, work_out: Callable[["Seeds"], Answer], name: str = "") -> Answer:
        """Return `work_out(self)`, which must be the same for every pool, since a request may score several.

        Signals share an answer by giving it a name.
        """
        if self.answers is None:
            return work_out(self)
        answer = self.answers.get(name or work_out)
        if answer is None:
            answer = self.answers[name or work_out] = work_out(self)
        return answer

    def as_vector(self, films: int) -> SparseVector:
        """(n,) the weights."""
        return SparseVector(self.films, self.weights, films)

    def among(self, chosen: Array) -> "Seeds":
        """The films that a mask selects, with their weights scaled to add up to 1 again."""
        weights = self.weights[chosen]
        return self._replace(films=self.films[chosen], weights=weights / weights.sum(), cosines=None, answers={})

    def length(self, halfway: float) -> float:
        """Return how long a history these films are, on a scale from 0 to 1 whose middle is at `halfway` films.

        With `halfway` at 10, one film gives 0.01, ten films give 0.5 and a hundred give 0.99.
        """
        return len(self.films) ** 2 / (len(self.films) ** 2 + halfway**2)

    def reweighed(self, factors: Sequence[float]) -> "Seeds":
        """The same films, with each weight multiplied by its factor and all of them scaled to add up to 1 again."""
        weights = self.weights * np.array(factors, F32)
        return self._replace(weights=weights / weights.sum(), cosines=None, answers={})


class Evidence(NamedTuple):
    """Something that ties a film to one seed, in plain words."""

    seed: int
    # Words that can follow "Like Fargo –", such as "directed by Joel Coen". Empty if there are none.
    clause: str
    # How much it is worth telling, up to 1.
    strength: float = 1.0
    # A whole sentence, for when there is nothing else to tell, such as "Directed by Joel Coen, as was Fargo".
    sentence: str = ""


class Angle(NamedTuple):
    """One way of liking the seeds, and the films that go that way. `films` is None if any film may."""

    label: str
    films: Array | None = None
    appeal: float = 1.0
    # The filters that asking for more of it sets, as parameters and their values.
    only: tuple[tuple[str, str], ...] = ()


class Aspect(NamedTuple):
    """A reason for liking a film."""

    name: str
    label: str


STYLE = Aspect("style", "Its style")
STORY = Aspect("story", "Its story")

Explainer = Callable[[int], Evidence | None]


class Signal:
    """The class methods run in a rebuild. An instance reads the arrays that they returned, and keeps no other state."""

    # The name of its parameter, of its part of a score, and of its section of the model's settings.
    name: ClassVar[str]
    # The label of its slider, and what 0 and 10 mean if that is not "less" and "more".
    label: ClassVar[str]
    ends: ClassVar[tuple[str, str] | None] = None
    # Liking a film for this reason raises the film's weight in this signal.
    aspect: ClassVar[Aspect | None] = None
    # How much its evidence tells a person, for a given part of the score.
    reason_priority: ClassVar[float] = 1.0
    # True if raising its slider is asking for sequels.
    favours_series: ClassVar[bool] = False
    # True if it judges a film by itself rather than by its likeness to the seeds.
    is_prior: ClassVar[bool] = False
    # False if it has something to say when no film is liked, as for a mood alone. Priors are always asked.
    needs_seeds: ClassVar[bool] = True
    # True if it leaves something out where `seeds.pool.is_rough`. Otherwise its rough scores are kept as final.
    has_rough_scores: bool = False

    # (n,) 1 for the films that have the data that it reads, and 0 for the others.
    known: Array

    @classmethod
    def weight(cls, settings: ModelSettings) -> float:
        """What its score is multiplied by while its slider stands at 5. Without a section of settings, that is 1."""
        return getattr(settings, cls.name).weight if hasattr(settings, cls.name) else 1.0

    @classmethod
    def features(cls, snapshot: Snapshot, settings: ModelSettings) -> Arrays:
        """The half of the build that ignores links, and is therefore reused after a link edit."""
        return {}

    @classmethod
    def agreement(cls, features: Arrays, films: Array, others: Array, settings: ModelSettings) -> Array | float:
        """How far each film agrees in content with the other film at its index. Links are held against this."""
        return 0.0

    @classmethod
    def distractions(cls, features: Arrays) -> Iterable[Array]:
        """(n,) quantities that must not make films alike. Their directions are taken out of the joint space."""
        return ()

    @classmethod
    def blocks(cls, features: Arrays, graph: LinkGraph, settings: ModelSettings) -> Iterable[csr_array | Array]:
        """Its columns of the matrix whose SVD is the joint space. Each block is (n, any)."""
        return ()

    @classmethod
    def build(cls, features: Arrays, graph: LinkGraph, vectors: Array, settings: ModelSettings) -> Arrays:
        """The half of the build that may use the links and the (n, k) vectors of the joint space."""
        return {}

    def __init__(self, arrays: Mapping[str, Array], vectors: Array, titles: Strings, settings: ModelSettings) -> None:
        self.vectors, self.titles, self.settings = vectors, titles, settings

    @cached_property
    def groups(self) -> Array | None:
        """(n,) each film's group, such as its director, or -1. A list shows only a few of one group close together."""
        return None

    def leads(self, seeds: Seeds) -> SparseVector | None:
        """The films that it would put on a shortlist, with higher values for better ones.

        A signal needs none if its best films lie near the seeds in the joint space, since those are candidates anyway.
        """
        return None

    def score(self, seeds: Seeds) -> Array:
        """(m,) the nearness to the seeds of each film in `seeds.pool`, before any weight."""
        raise NotImplementedError

    def part(self, seeds: Seeds, position: float) -> Array | None:
        """(m,) its part of each film's score with the slider at this position, or None if that switches it off."""
        factor = slider_factor(position, self.settings)
        return self.score(seeds) * F32(factor * self.weight(self.settings)) if factor else None

    def in_common(self, seed: int, film: int) -> Evidence | None:
        """What the film shares with this seed, if that is worth telling."""
        return None

    def explainer(self, seeds: Seeds) -> Explainer:
        """Return a function that gives the best evidence for one film. This one tries the three nearest seeds."""
        nearest = self.nearest_seeds(seeds)

        def explain(film: int) -> Evidence | None:
            best = None
            for seed in nearest(film):
                evidence = self.in_common(seed, film)
                if evidence and evidence.strength >= 1:
                    return evidence
                if evidence and (best is None or evidence.strength > best.strength):
                    best = evidence
            return best

        return explain

    def remark(self, seeds: Seeds, film: int) -> str:
        """A sentence to add to the film's reason, on how it meets something that was asked for. Usually none."""
        return ""

    def angles(self, seeds: Seeds) -> Iterable[Angle]:
        return ()

    def cosines(self, seeds: Seeds) -> Array:
        """(m,) each film's cosine with the seeds' centre in the joint space."""
        if seeds.cosines is not None:
            return seeds.cosines
        if not len(seeds.films):
            return np.zeros_like(seeds.pool.of(self.known))
        return seeds.pool.rows(self.vectors) @ self.centre(seeds)

    def centre(self, seeds: Seeds) -> Array:
        """(k,) of length 1."""
        return seeds.once(lambda seeds: unit(seeds.weights @ self.vectors[seeds.films]), name="centre")

    def centred(self, scores: Array, seeds: Seeds, total: float | None = None) -> Array:
        """Subtract the mean score of the other known films. An unknown film gets 0, and so counts as average.

        `total` is the sum of those films' scores in the whole catalogue, if the caller has it.
        """
        pool, known = seeds.pool, seeds.pool.of(self.known)
        if total is None and not pool.is_whole:
            total, count = float(pool.typical(scores) @ pool.typical(known)), int(pool.typical(known).sum())
        else:
            known_seeds = self.known[seeds.films]
            if total is None:
                total = float(scores @ known - scores[seeds.films] @ known_seeds)
            count = self._known_count - int(known_seeds.sum())
        # One is added to the count, since there may be no other known film.
        return ((scores - total / (count + 1)) * known).astype(F32, copy=False)

    def nearest_seeds(self, seeds: Seeds) -> Callable[[int], list[int]]:
        """Return a function that gives up to three seeds for a film, the nearest in the space first."""
        return seeds.once(partial(_nearest_seeds, self.vectors), name="nearest seeds")

    @cached_property
    def _known_count(self) -> int:
        return int(np.count_nonzero(self.known))


def _nearest_seeds(vectors: Array, seeds: Seeds) -> Callable[[int], list[int]]:
    films = seeds.films
    if len(films) < 2:
        return lambda film: films.tolist()
    # The fourth root lets a stronger like win a close call: one that weighs twice as much counts as 19% nearer.
    places = vectors[films] * (seeds.weights / seeds.weights.max())[:, None] ** 0.25

    @cache
    def nearest(film: int) -> list[int]:
        cosines, found = places @ vectors[film], []
        for _ in range(min(len(films), 3)):
            found.append(cosines.argmax())
            cosines[found[-1]] = -np.inf
        return [films.item(at) for at in found]

    return nearest


def slider_factor(position: float, settings: ModelSettings) -> float:
    """0 is off, 5 is 1, and each step multiplies by the same number."""
    return settings.query.slider_range ** (position / DEFAULT_POSITION - 1) if position > 0 else 0.0


def listed(words: Sequence[str]) -> str:
    """Join as in "A, B and C"."""
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else words[0]
