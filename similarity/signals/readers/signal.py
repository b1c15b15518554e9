"""What people with the same likes went on to like. Shapes: n films, r readers.

Karlgren's sum weighs each reader by how many of the seeds they like. That counts a hundred readers with the same
mainstream taste a hundred times, and gives everybody the canon. Here the weights come from a ridge regression instead,
which writes the seeds as a sum of readers' histories. It is EASE (Steck 2019), solved for one person at a time.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache, partial

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg

from similarity.engine.arrays import Array, Arrays, Strings, best_places, locate, pack_sparse, unpack_sparse
from similarity.engine.linear import F32, TINY, column_counts, has_row, row, row_counts, row_sizes, scaled
from similarity.engine.links import LinkGraph
from similarity.engine.reader_grades import ReaderGrades
from similarity.engine.settings import ModelSettings
from similarity.engine.signal import Angle, Evidence, Seeds, Signal
from similarity.engine.snapshot import Snapshot
from similarity.engine.sparse_vectors import SparseVector, sum_rows, within_budget, without_empty_columns

# The regression stops at this relative error, or after this many steps. More precision changes no list.
TOLERANCE, MOST_STEPS = 0.02, 12
# Reasons ask about the same famous films again and again. With 200,000 readers, this many take 25 MB.
FILMS_WITH_FANS_KEPT = 1000


class Readers(Signal):
    name, label, reason_priority = "readers", "Other people's likes", 0.4

    @classmethod
    def features(cls, snapshot: Snapshot, settings: ModelSettings) -> Arrays:
        grades = ReaderGrades.of(snapshot.grades, len(snapshot), snapshot.members)
        return {
            **grades.pack(),
            **pack_sparse("likes_by_reader", grades.opinions.likes.T.tocsr()),
            **pack_sparse("dislikes_by_reader", grades.opinions.dislikes.T.tocsr()),
        }

    @classmethod
    def blocks(cls, features: Arrays, graph: LinkGraph, settings: ModelSettings) -> Iterator[csr_array]:
        likes, own = unpack_sparse("likes", features), settings.readers
        by_film, by_reader = ((counts + own.shrinkage) ** -0.5 for counts in (row_counts(likes), column_counts(likes)))
        yield scaled(likes, own.block * by_film, by_reader)

    def __init__(self, arrays: Mapping[str, Array], vectors: Array, titles: Strings, settings: ModelSettings) -> None:
        super().__init__(arrays, vectors, titles, settings)
        self.grades = ReaderGrades.unpack(arrays)
        self.likes_by_reader = unpack_sparse("likes_by_reader", arrays)
        self.dislikes_by_reader = unpack_sparse("dislikes_by_reader", arrays)
        everyone, imported = self.grades.opinions, self.grades.imported
        self.known = np.maximum(has_row(everyone.likes), has_row(everyone.dislikes))
        counts = row_counts(imported.likes) + row_counts(imported.dislikes)
        self.log_damping = (-0.5 * np.log(counts + settings.readers.shrinkage)).astype(F32)
        self.imported_readers = np.count_nonzero(column_counts(imported.likes))
        self._fans = lru_cache(FILMS_WITH_FANS_KEPT)(partial(_fans_as_bits, imported.likes))

    def leads(self, seeds: Seeds) -> SparseVector:
        return seeds.once(self._predict, name="exact prediction" if seeds.pool.is_exact else "prediction")

    def score(self, seeds: Seeds) -> Array:
        predicted = self.leads(seeds)
        return self.centred(seeds.pool.values(predicted), seeds, total=float(predicted.values.sum()))

    def in_common(self, seed: int, film: int) -> Evidence | None:
        """How many people like both. An exact count would give members away, so only imported readers are counted."""
        own, fans, seeds_fans = self.settings.readers, self._fans(film), self._fans(seed)
        both = (fans & seeds_fans).bit_count()
        by_chance = fans.bit_count() * seeds_fans.bit_count() / max(int(self.imported_readers), 1)
        if both < own.fewest_to_tell or both < own.lift_to_tell * by_chance:
            return None
        return Evidence(seed, "", sentence=f"{both:,} people who like {self.titles[seed]} like it too")

    def angles(self, seeds: Seeds) -> Iterator[Angle]:
        yield Angle("What the same people like", appeal=0.6)

    def _predict(self, seeds: Seeds) -> SparseVector:
        """The score of each film that the nearest readers have graded, before the mean is taken away."""
        own, votes = self.settings.readers, self._votes(seeds)
        explained = max(float(seeds.weights @ votes.at(seeds.films)), 0)
        predicted = votes.values.copy()
        predicted[locate(votes.indices, seeds.films)] = 0
        best = np.abs(predicted).max(initial=0)
        if not best:
            return SparseVector.empty(votes.size)
        length = seeds.length(own.long)
        growth = length * min(explained / own.explained, 1) ** 2
        # For a few seeds, the prediction is mostly each film's fame. Dividing by the root of its grades removes that.
        predicted *= np.exp(F32(1 - length) * self.log_damping[votes.indices])
        scale = best / (best + own.faint * length) / (np.abs(predicted).max() + TINY)
        return votes.having(predicted * F32(scale * (1 + own.gain * growth)))

    def _votes(self, seeds: Seeds) -> SparseVector:
        opinions, table = self.grades.opinions, seeds.table.matrix()
        # One row of ⊗ is for the readers who like the seeds, and the other for those who dislike them.
        sides = (opinions.likes, self.likes_by_reader), (opinions.dislikes, self.dislikes_by_reader)
        weights = {side: self._regress(seeds, *sides[side]) for side in (0, 1) if table[side].any()}
        votes = []
        # One column is for their likes of other films, and the other for their dislikes.
        for factors, (_, by_reader) in zip(table.T, sides, strict=True):
            terms = [one.having(one.values * factors[side]) for side, one in weights.items() if factors[side]]
            if terms:
                votes.append(self.grades.votes(by_reader, SparseVector.total(terms, by_reader.shape[0])))
        return SparseVector.total(votes, len(self.known))

    def _regress(self, seeds: Seeds, by_film: csr_array, by_reader: csr_array) -> SparseVector:
        """(r,) the weights with which the nearest readers' grades add up most nearly to the seeds."""
        own, count = self.settings.readers, len(seeds.films)
        overlaps, shared = self._overlaps(seeds, by_film, by_reader)
        sizes = row_sizes(by_reader, overlaps.indices)
        is_asker = shared >= own.same_person * np.maximum(sizes, count)
        is_asker[locate(overlaps.indices, self.grades.reader_of(seeds.account))] = True
        nearness = np.where(is_asker, -np.inf, overlaps.values / np.sqrt(sizes + own.shrinkage))
        nearest = overlaps.only(best_places(nearness, own.neighbours))
        if not len(nearest.indices):
            return nearest
        histories = without_empty_columns(by_reader[nearest.indices])
        transposed, shape = histories.T, (len(nearest.indices), len(nearest.indices))
        normal_equations = LinearOperator(shape, lambda x: histories @ (transposed @ x) + own.penalty * x, dtype=F32)
        weights, _ = cg(normal_equations, nearest.values, rtol=TOLERANCE, maxiter=MOST_STEPS)
        return nearest.having(weights)

    def _overlaps(self, seeds: Seeds, by_film: csr_array, by_reader: csr_array) -> tuple[SparseVector, Array]:
        """For the readers who may be nearest, how many of the seeds each has: by the seeds' weights, and plainly.

        Where the seeds have very many grades, only the least graded seeds are read, since those tell readers apart
        best. The readers who lead by them are then compared by their whole histories.
        """
        limits, count = self.settings.shortlist, len(seeds.films)
        weighted = SparseVector(seeds.films, seeds.weights * count, len(self.known))
        plain = weighted.having(np.ones(count))
        is_even = seeds.weights.min() == seeds.weights.max()
        budget = np.inf if seeds.pool.is_exact else 1000 * limits.grades_read_thousands
        read = within_budget(by_film, weighted, budget)
        overlaps = sum_rows(by_film, read.indices, read.values)
        if len(read.indices) == count:
            shared = overlaps if is_even else sum_rows(by_film, seeds.films, plain.values)
            return overlaps, shared.at(overlaps.indices).round()
        sizes = row_sizes(by_reader, overlaps.indices) + self.settings.readers.shrinkage
        leading = overlaps.only(best_places(overlaps.values / np.sqrt(sizes), limits.readers))
        histories = by_reader[leading.indices]
        return leading.having(weighted.times(histories)), plain.times(histories)


def _fans_as_bits(likes: csr_array, film: int) -> int:
    """A number with a bit for each reader, which is set if they like the film."""
    bits = np.zeros(likes.shape[1], bool)
    bits[row(likes, film)[0]] = True
    return int.from_bytes(np.packbits(bits).tobytes(), "little")
