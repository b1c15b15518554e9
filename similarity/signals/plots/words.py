"""The TF-IDF cosine of plots' words, which serves where there are no sentence vectors. Shapes: n films.

Two plots share many words by chance. So a term counts by how alike the films that use it are: "kidnapping" much, and
"along" little.
"""

import re
import string
from collections import defaultdict
from collections.abc import Mapping
from itertools import count, islice

import numpy as np
from scipy.sparse import csr_array

from similarity.engine.arrays import Array, Arrays, Strings, pack_sparse, pack_strings, unpack_sparse
from similarity.engine.cores import spans
from similarity.engine.joint import coherence
from similarity.engine.linear import F32, TINY, has_row, row, row_counts, tf_idf
from similarity.engine.settings import PlotSettings
from similarity.engine.snapshot import Texts
from similarity.engine.tokens import stable_order, tokenise

# The share of plots alone does not catch these in a small catalogue. Other languages have only that share.
STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """about after again against all along also among and another any are around back because become becomes been
        before begins being between both but can comes could does down during each even ever film find finds for from
        gets goes had has have her herself him himself his how however into its just life love made make makes many may
        more most movie much must not now off once one only other out over own same she since some soon still story such
        take takes tells than that the their them then there these they this those three through too turns two under
        until very was way were what when where which while who whom whose why will with without would yet""",
    )
)
BREAKS = string.punctuation + string.digits
LOWER_CASE_AND_BREAKS = bytes.maketrans(
    (string.ascii_uppercase + BREAKS).encode(), (string.ascii_lowercase + " " * len(BREAKS)).encode()
)
OTHER_BREAKS = re.compile("[‘’“”«»–—…\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]")
# In a tiny catalogue every term has a large share, so none with this few uses is a stop word.
NEVER_COMMON = 5
# A reason quotes only terms that count at least this much.
WORTH_QUOTING = 0.8


def index_words(plots: Texts, settings: PlotSettings) -> Arrays:
    """`terms` is films × terms. For each of its entries, `spelt` says which of `words` the plot has there."""
    vocabulary = _Vocabulary(settings.stem)
    batches = [vocabulary.read(plots[span]) for span in spans(len(plots)) or [slice(0)]]
    word, lengths = map(np.concatenate, zip(*batches, strict=True))
    del batches
    term = vocabulary.term_of_word[word]
    is_rare = np.bincount(term) <= max(settings.common * sum(map(bool, plots)), NEVER_COMMON)
    kept = is_rare[term]
    kept_before = np.zeros(len(kept) + 1, np.int32)
    np.cumsum(kept, out=kept_before[1:])
    starts = kept_before[np.append(0, lengths.cumsum())]
    word, term = word[kept], term[kept]
    del kept, kept_before
    terms = tf_idf(csr_array((np.ones(len(term), F32), term, starts), (len(plots), len(vocabulary.stems))))
    return {
        **pack_sparse("terms", terms),
        **pack_sparse("films", terms.T.tocsr()),
        **pack_strings("words", map(bytes.decode, vocabulary.words)),
        "spelt": word,
    }


class _Vocabulary:
    """Numbers the words, and the stems that are their terms, as they first appear."""

    def __init__(self, stem: int) -> None:
        self._stem = stem
        self.words: dict[bytes, int] = defaultdict(count().__next__)
        self.stems: dict[str, int] = defaultdict(count().__next__)
        # -1 for a word that does not count.
        self.term_of_word = np.zeros(0, np.int32)

    def read(self, plots: Texts) -> tuple[Array, Array]:
        """Return each plot's first word for each of its terms, plot after plot, and how many each plot has."""
        words, word, film = tokenise(list(map(_plain, plots)))
        word = np.fromiter(map(self.words.__getitem__, words), np.int32, len(words))[word]
        new_words = map(bytes.decode, islice(self.words, len(self.term_of_word), None))
        new_terms = [
            self.stems[one[: self._stem]] if len(one) > 2 and one not in STOP_WORDS else -1 for one in new_words
        ]
        self.term_of_word = np.append(self.term_of_word, np.array(new_terms, np.int32))
        term = self.term_of_word[word]
        kept = np.flatnonzero(term >= 0)
        cells = film[kept] * len(self.stems) + term[kept]
        order = stable_order(cells)
        kept = kept[order[np.diff(cells[order], prepend=-1) > 0]]
        return word[kept], np.bincount(film[kept], minlength=len(plots))


def _plain(plot: str) -> bytes:
    """In lower case, and with spaces for whatever parts words. Bytes are translated several times faster than text."""
    if not plot.isascii():
        plot = OTHER_BREAKS.sub(" ", plot.lower())
    return plot.encode().translate(LOWER_CASE_AND_BREAKS)


def weigh_terms(index: Arrays, vectors: Array, settings: PlotSettings) -> Arrays:
    """`worth` is how much each term counts, from 0 to 1. `scale` brings each plot to a length of about 1."""
    films = unpack_sparse("films", index)
    uses = row_counts(films)
    alike = coherence(films, vectors) * uses / (uses + settings.few_uses)
    worth = np.clip(alike / settings.topical, 0, 1).astype(F32)
    lengths = unpack_sparse("terms", index).power(2) @ worth
    padding = settings.short * lengths.sum() / max(len(lengths), 1)
    return {"worth": worth, "scale": ((lengths + padding + TINY) ** -0.5).astype(F32)}


class PlotWords:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.terms, self.films = unpack_sparse("terms", arrays), unpack_sparse("films", arrays)
        self.worth, self.scale = arrays["worth"], arrays["scale"]
        self.words, self.spelt = Strings("words", arrays), arrays["spelt"]
        self.known = has_row(self.terms)

    def shared(self, seed: int, film: int) -> list[str]:
        """The telling words that both plots have, the rarest first.

        They must be spelt alike, since "converge" and "convertible" are one term.
        """
        theirs = set(row(self.terms, seed, self.spelt)[1].tolist())
        terms, rarities = row(self.terms, film)
        own = zip(rarities.tolist(), terms.tolist(), row(self.terms, film, self.spelt)[1].tolist(), strict=True)
        return [
            self.words[word]
            for _, term, word in sorted(own, reverse=True)
            if word in theirs and self.worth[term] >= WORTH_QUOTING
        ]
