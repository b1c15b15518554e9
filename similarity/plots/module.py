"""The TF-IDF cosine of plots. A term is a word's first letters, which stems any language roughly."""

import string
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, count

import numpy as np
from scipy.sparse import csr_array

from similarity.engine.arrays import Array, Arrays, Strings, pack_sparse, pack_strings, unpack_sparse
from similarity.engine.linear import F32, has_row, mix_rows, row, row_counts, strongest_rows, tf_idf, unit
from similarity.engine.module import WEAK, Angle, Aspect, Evidence, Explainer, Module, Seeds, listed
from similarity.engine.snapshot import Snapshot

BLOCK = 0.25
STEM = 6
COMMON = 0.08  # a term in a greater share of the plots is a stop word
BREAKS = str.maketrans(dict.fromkeys(string.punctuation + string.digits + "‘’“”«»–—…", " "))


class Plots(Module):
    # Cosines between plots are small, hence the weight.
    name, label, weight, aspect = "plot", "Plot", 9.0, Aspect("story", "Its story")

    @classmethod
    def features(cls, snapshot: Snapshot) -> Arrays:
        """`terms` is films × terms. `spelt` says, for each of its entries, which of `words` the plot has there."""
        words: dict[str, int] = defaultdict(count().__next__)
        plots = [list(map(words.__getitem__, plot.lower().translate(BREAKS).split())) for plot in snapshot.plots]
        stems: dict[str, int] = defaultdict(count().__next__)
        stem_of = np.array([stems[word[:STEM]] if len(word) > 2 else -1 for word in words], np.int64)
        word = np.fromiter(chain.from_iterable(plots), np.int32)
        film, term = np.repeat(np.arange(len(plots)), list(map(len, plots))), stem_of[word]
        once = np.flatnonzero(term >= 0)
        once = once[np.unique(film[once] * len(stems) + term[once], return_index=True)[1]]
        telling = np.bincount(term[once]) <= max(COMMON * sum(map(bool, plots)), 5)
        once = once[telling[term[once]]]
        starts = np.searchsorted(film[once], np.arange(len(plots) + 1))
        terms = tf_idf(csr_array((np.ones(len(once), F32), term[once], starts), shape=(len(plots), len(stems))))
        arrays = pack_sparse("terms", terms) | pack_sparse("films", terms.T.tocsr())
        return arrays | pack_strings("words", words) | {"spelt": word[once]}

    @classmethod
    def block(cls, features: Arrays, graph: csr_array) -> csr_array:
        return unpack_sparse("terms", features) * BLOCK

    def __init__(self, arrays: Arrays, vectors: Array, titles: Strings) -> None:
        super().__init__(arrays, vectors, titles)
        self.terms, self.films = unpack_sparse("terms", arrays), unpack_sparse("films", arrays)
        self.words, self.spelt = Strings("words", arrays), arrays["spelt"]
        self.known, self.uses = has_row(self.terms), row_counts(self.films)

    def score(self, seeds: Seeds) -> Array:
        wanted = unit(mix_rows(self.terms, seeds.films, seeds.weights))
        used = np.flatnonzero(wanted > 0)
        few = self.uses[used].sum() * 8 < self.terms.nnz
        return self.centred(mix_rows(self.films, used, wanted[used]) if few else self.terms @ wanted, seeds)

    def explainer(self, seeds: Seeds) -> Explainer:
        seed_of = strongest_rows(self.terms, seeds.films, seeds.weights)

        def explain(film: int) -> Evidence | None:
            terms, rarity = row(self.terms, film)
            shared = np.flatnonzero(seed_of[terms] >= 0)
            if not len(shared):
                return None
            whose, which = np.unique(seed_of[terms[shared]], return_inverse=True)
            best = np.bincount(which, rarity[shared]).argmax()
            shared = shared[which == best]
            shared = shared[(-rarity[shared]).argsort(kind="stable")[:3]]
            words = [f"“{self.words[word]}”" for word in self.spelt[self.terms.indptr[film] + shared].tolist()]
            return Evidence(
                f"Its plot echoes {self.titles[whose[best]]}: {listed(words)}", WEAK if len(words) < 2 else 1
            )

        return explain

    def angles(self, seeds: Seeds) -> Iterator[Angle]:
        yield Angle("Similar stories", appeal=0.7)
