"""What a film is about: the cosine of sentence vectors or, until there are any, that of the plots' words."""

from collections.abc import Iterator, Mapping

import numpy as np
from django.conf import settings as site_settings
from scipy.sparse import csr_array

from similarity.engine.arrays import Array, Arrays, Strings, pack_strings, section, unpack_sparse
from similarity.engine.components import principal_components
from similarity.engine.linear import F32, TINY, Rows, paired_products, unit
from similarity.engine.links import LinkGraph
from similarity.engine.settings import ModelSettings
from similarity.engine.signal import STORY, Angle, Evidence, Seeds, Signal, listed
from similarity.engine.snapshot import Snapshot
from similarity.engine.sparse_vectors import SparseVector, sum_rows
from similarity.engine.terms import TermMatches
from similarity.signals.plots.words import PlotWords, index_words, weigh_terms


class Plots(Signal):
    name, label, aspect, reason_priority = "plot", "Plot", STORY, 0.5

    @classmethod
    def features(cls, snapshot: Snapshot, settings: ModelSettings) -> Arrays:
        sentences = np.zeros((len(snapshot), 0), F32)
        if snapshot.sentences is not None and snapshot.sentences.share >= settings.plot.least_embedded:
            sentences = snapshot.sentences.vectors
        # A request must be read by the model that read the plots, even if the site has since chosen another.
        model = pack_strings("model", [site_settings.SENTENCE_MODEL or ""])
        components = principal_components(sentences, settings.plot, section(f"{cls.name}.", dict(snapshot.earlier)))
        words = snapshot.plot_words.result() if snapshot.plot_words else index_words(snapshot.plots, settings.plot)
        return words | components | model

    @classmethod
    def agreement(cls, features: Arrays, films: Array, others: Array, settings: ModelSettings) -> Array:
        if features["meanings"].size:
            return paired_products(features["meanings"], films, others)
        return settings.plot.words * paired_products(unpack_sparse("terms", features), films, others)

    @classmethod
    def blocks(cls, features: Arrays, graph: LinkGraph, settings: ModelSettings) -> Iterator[csr_array | Array]:
        yield unpack_sparse("terms", features) * settings.plot.words_block
        meanings = features["meanings"]
        if meanings.size:
            # Like the other blocks, it is scaled so that its strongest direction does not grow with the catalogue.
            largest = np.linalg.eigvalsh(meanings.T @ meanings)[-1] ** 0.5
            yield meanings * F32(settings.plot.meaning_block / largest)

    @classmethod
    def build(cls, features: Arrays, graph: LinkGraph, vectors: Array, settings: ModelSettings) -> Arrays:
        return weigh_terms(features, vectors, settings.plot)

    def __init__(self, arrays: Mapping[str, Array], vectors: Array, titles: Strings, settings: ModelSettings) -> None:
        super().__init__(arrays, vectors, titles, settings)
        self.words, self.meanings = PlotWords(arrays), arrays["meanings"]
        self.known = np.asarray(self.meanings.any(axis=1), F32) if self.meanings.size else self.words.known
        self.has_rough_scores = not self.meanings.size
        self._arrays, self._spellings = arrays, Rows(self.words.terms, self.words.spelt)

    @property
    def sentence_model(self) -> str:
        """The model that read the plots. It is empty if they are compared by their words."""
        return Strings("model", self._arrays)[0] if self.meanings.size else ""

    def meaning_of(self, sentence: Array) -> Array:
        """Turn a vector that `sentence_model` made of some other text into one like the rows of `meanings`."""
        return unit((sentence - self._arrays["mean"]) @ self._arrays["axes"]).astype(F32)

    def leads(self, seeds: Seeds) -> SparseVector | None:
        if self.meanings.size:
            return None
        matches = seeds.once(self._word_matches).leads
        return matches.having(matches.values * self.words.scale[matches.indices])

    def score(self, seeds: Seeds) -> Array:
        own, pool = self.settings.plot, seeds.pool
        if self.meanings.size:
            return self.centred(pool.rows(self.meanings) @ unit(seeds.weights @ self.meanings[seeds.films]), seeds)
        cosines = seeds.once(self._word_matches).of(pool) * pool.of(self.words.scale)
        # A match of words between films that lie far apart is mostly chance.
        nearness = (np.maximum(self.cosines(seeds), 0) + own.far) / (0.5 + own.far)
        return self.centred(own.words * cosines * nearness, seeds)

    def _word_matches(self, seeds: Seeds) -> TermMatches:
        """Times a plot's `scale`, its match is its cosine with the seeds' plots together."""
        words = self.words
        wanted = sum_rows(words.terms, seeds.films, seeds.weights * words.scale[seeds.films])
        weights = wanted.values * words.worth[wanted.indices]
        weights /= np.sqrt(weights @ wanted.values + TINY)
        budget = 1000 * self.settings.shortlist.words_read_thousands
        return TermMatches(words.terms, words.films, wanted.having(weights), budget)

    def in_common(self, seed: int, film: int) -> Evidence | None:
        # Most pairs have no two words in common at all, which is quick to tell.
        alike = set(self._spellings.values(seed)).intersection(self._spellings.values(film))
        words = self.words.shared(seed, film) if len(alike) >= 2 else []
        if len(words) >= 2:
            return Evidence(seed, f"a plot with {listed([f'“{word}”' for word in words[:3]])}")
        has_plots = self._spellings.size(seed) and self._spellings.size(film)
        if has_plots and self.meanings[seed] @ self.meanings[film] >= self.settings.plot.similar_story:
            return Evidence(seed, "a similar story", 0.5)
        return None

    def angles(self, seeds: Seeds) -> Iterator[Angle]:
        yield Angle("Similar stories", appeal=0.7)
