"""An in-memory index of titles that forgives accents, word order, missing spaces and typos."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from recex.catalog.text import ARTICLES, fold_title

# A film's key, title, other titles (one a line), year and popularity.
TitleRow = tuple[int, str, str, int | None, int]

MAX_WORDS = 12
# How well a typed word matches a word of a title.
EXACT, PREFIX, ONE_TYPO, TWO_TYPOS = 1.0, 0.85, 0.55, 0.35
# What else adds to a title's score.
WHOLE_TITLE, COVERAGE, POPULARITY, OTHER_TITLE = 0.35, 0.3, 0.07, -0.05

NUMERALS = {"ii": "2", "iii": "3", "iv": "4", "two": "2", "three": "3"}


def _words(text: str) -> list[str]:
    """Folded words, without a leading article."""
    words = fold_title(text).split()
    return words[1:] if len(words) > 1 and words[0] in ARTICLES else words


class TitleIndex:
    """An entry is one title of one film. Its terms are its words, those words run together, and the film's year."""

    def __init__(self, rows: Iterable[TitleRow]) -> None:
        postings: dict[str, list[int]] = defaultdict(list)
        self._whole: dict[str, list[int]] = defaultdict(list)
        films: list[int] = []
        lengths, priors, others = [], [], []
        for pk, title, other_titles, year, popularity in rows:
            for number, name in enumerate([title, *other_titles.splitlines()]):
                words = _words(name)
                joined = "".join(words)
                for term in {*words, *(NUMERALS[word] for word in words if word in NUMERALS), joined}:
                    postings[term].append(len(films))
                if year:
                    postings[f"@{year}"].append(len(films))
                self._whole[joined].append(len(films))
                films.append(pk)
                lengths.append(len(joined) or 1)
                priors.append(popularity)
                others.append(number > 0)
        self._terms = sorted(postings)
        self._entries = np.fromiter(chain.from_iterable(map(postings.__getitem__, self._terms)), np.int32)
        self._starts = np.cumsum([0, *(len(postings[term]) for term in self._terms)])
        self._films = np.array(films, np.int64)
        self._lengths = np.array(lengths, np.float32)
        self._priors = POPULARITY * np.log1p(np.array(priors, np.float32)) + OTHER_TITLE * np.array(others, np.float32)

    def search(self, text: str, limit: int, without: Iterable[int] = ()) -> list[tuple[float, int]]:
        """The best (score, film) pairs, best first."""
        words = _words(text)[:MAX_WORDS]
        if not words:
            return []
        joined = "".join(words)
        quality = self._match_all(words)
        if len(words) > 1:
            quality = np.maximum(quality, self._match(joined, typos=False))
        found = np.flatnonzero(quality)
        found = found[~np.isin(self._films[found], list(without))]
        titles = [joined, "".join(words[:-1])] if words[-1].isdigit() and len(words[-1]) == 4 else [joined]
        whole = np.isin(found, [entry for title in titles for entry in self._whole.get(title, [])])
        coverage = np.minimum(1, len(joined) / self._lengths[found])
        scores = quality[found] + COVERAGE * coverage + WHOLE_TITLE * whole + self._priors[found]
        best: dict[int, float] = {}
        for at in np.argsort(-scores, kind="stable"):
            best.setdefault(int(self._films[found[at]]), float(scores[at]))
            if len(best) == limit:
                break
        return [(score, pk) for pk, score in best.items()]

    def exactly(self, title: str) -> set[int]:
        """The films with this title, give or take accents, punctuation and a leading article."""
        return {int(self._films[entry]) for entry in self._whole.get("".join(_words(title)), [])}

    def _match_all(self, words: list[str]) -> NDArray[np.float32]:
        """Each entry's mean match over the words. One word in three may be missing, if no entry has them all."""
        matches = np.array([self._match(word, typos=True) for word in words])
        missing = (matches == 0).sum(axis=0)
        allowed = 0 if (missing == 0).any() else len(words) // 3
        return np.where(missing <= allowed, matches.mean(axis=0), np.float32(0))

    def _match(self, word: str, *, typos: bool) -> NDArray[np.float32]:
        quality = np.zeros(len(self._films), np.float32)
        first, last = bisect_left(self._terms, word), bisect_left(self._terms, word + "\U0010ffff")
        # A word that many titles hold is no typo, and looking for typos is the slow part.
        if typos and len(word) >= 4 and not word.isdigit() and self._starts[last] - self._starts[first] < 8:
            near = process.extract(word, self._terms, scorer=OSA.distance, score_cutoff=1 + (len(word) >= 7), limit=30)
            for _, distance, at in reversed(near):
                quality[self._span(at, at + 1)] = ONE_TYPO if distance <= 1 else TWO_TYPOS
        quality[self._span(first, last)] = PREFIX
        for term in (word, NUMERALS.get(word), f"@{word}"):
            if term and (at := bisect_left(self._terms, term)) < len(self._terms) and self._terms[at] == term:
                quality[self._span(at, at + 1)] = EXACT
        return quality

    def _span(self, first: int, last: int) -> NDArray[np.int32]:
        return self._entries[self._starts[first] : self._starts[last]]
