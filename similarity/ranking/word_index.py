"""Which films have a word in their plot or among their keywords. Shapes: n films."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from recex.catalog.text import fold
from similarity.engine.arrays import Array, unpack_sparse
from similarity.engine.english import other_forms, singular, stem
from similarity.engine.linear import F32, entries, row_counts
from similarity.ranking.derived import derived
from similarity.signals.plots.signal import Plots
from similarity.space.space import KEPT, Space

# A keyword of so many films is a subject in its own right.
ESTABLISHED = 5


class Hits(NamedTuple):
    """The films that have a word or a phrase, by where they have it. A film may be listed more than once."""

    as_keyword: Array
    # Within a longer keyword, as "heist" is within "bank heist".
    within_keyword: Array
    in_plot: Array


class WordIndex:
    """It is made from a space's arrays when the first request arrives."""

    def __init__(self, space: Space) -> None:
        self.keyword_names = space.tags["keywords"].names
        self._films_by_keyword = unpack_sparse(f"{KEPT}tags.keywords", space.arrays)
        self.keyword_counts = row_counts(self._films_by_keyword)
        # Keywords by their words in the singular, and by each of their stems.
        self.keywords_by_phrase: dict[str, list[int]] = defaultdict(list)
        self._keywords_by_stem: dict[str, set[int]] = defaultdict(set)
        for keyword, name in enumerate(self.keyword_names):
            words = fold(name).split()
            self.keywords_by_phrase[" ".join(map(singular, words))].append(keyword)
            for word in words:
                self._keywords_by_stem[stem(word)].add(keyword)
        self._words_by_stem: dict[str, list[int]] = defaultdict(list)
        # The words that are in too many plots to be indexed.
        self.everyday_words: set[str] = set()
        self._films_by_word: csr_array = csr_array((0, len(space)))
        self._worths = np.zeros(0, F32)
        plots = space.signals.get(Plots.name)
        if isinstance(plots, Plots):
            self._index_plots(plots)

    def _index_plots(self, plots: Plots) -> None:
        terms, spelt, words = plots.words.terms, plots.words.spelt, plots.words.words
        shape = terms.shape[0], len(words)
        self._films_by_word = csr_array((np.ones(len(spelt), bool), spelt, terms.indptr), shape).T.tocsr()
        self._worths = np.zeros(len(words), F32)
        self._worths[spelt] = plots.words.worth[terms.indices]
        length, indexed_terms = plots.settings.plot.stem, set()
        for number, (word, uses) in enumerate(zip(words, row_counts(self._films_by_word).tolist(), strict=True)):
            if uses:
                self._words_by_stem[stem(word if word.isascii() else fold(word))].append(number)
                indexed_terms.add(word[:length])
            else:
                self.everyday_words.add(word)
        self.everyday_words = {word for word in self.everyday_words if word[:length] not in indexed_terms}

    def hits(self, phrase: str) -> Hits:
        """A plot has a phrase if it has all of its telling words, wherever they stand."""
        words = phrase.split()
        in_plots = [self.plots_with(word) for word in words if stem(word) in self._words_by_stem]
        in_plot = in_plots[0] if len(in_plots) >= min(len(words), 2) and in_plots else np.zeros(0, int)
        for others in in_plots[1:]:
            in_plot = np.intersect1d(in_plot, others)
        return Hits(
            self._films_with(self.keywords_named(phrase)), self._films_with(self.keywords_containing(phrase)), in_plot
        )

    def keywords_named(self, phrase: str) -> list[int]:
        return self.keywords_by_phrase.get(" ".join(map(singular, phrase.split())), [])

    def keywords_containing(self, phrase: str) -> list[int]:
        having_each = [self._keywords_by_stem.get(stem(word), set()) for word in phrase.split()]
        return sorted(set.intersection(*having_each)) if having_each else []

    def keyword_uses(self, phrase: str) -> int:
        """How many films have exactly this keyword."""
        return sum(self.keyword_counts.item(keyword) for keyword in self.keywords_named(phrase))

    def is_established(self, phrase: str) -> bool:
        """Whether enough films have it as a keyword, in this form or another."""
        return sum(map(self.keyword_uses, [phrase, *other_forms(phrase)])) >= ESTABLISHED

    def plots_with(self, word: str) -> Array:
        return entries(self._films_by_word, np.array(self._words_by_stem.get(stem(word), ()), int))[1]

    def worth(self, word: str) -> float:
        """From 0 to 1, how much the word tells: "kidnapping" much, and "various" little.

        It tells much if the films whose plots have it are alike, or if it is given as a keyword as often as it is used.
        """
        by_plots = max((self._worths.item(number) for number in self._words_by_stem.get(stem(word), ())), default=1.0)
        return max(by_plots, min(self.keyword_uses(word) / max(len(self.plots_with(word)), 1), 1.0))

    def _films_with(self, keywords: list[int]) -> Array:
        return entries(self._films_by_keyword, np.array(keywords, int))[1]


def word_index(space: Space) -> WordIndex:
    return derived(space, WordIndex)
