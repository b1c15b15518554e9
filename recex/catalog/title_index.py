"""An in-memory index of titles that forgives accents, word order, missing spaces and typos."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

import numpy as np
from numpy.dtypes import StringDType
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from recex.catalog.text import ARTICLES, fold_title

# A film's key, title, other titles (one a line), year and popularity.
TitleRow = tuple[int, str, str, int | None, int]

MAX_WORDS = 12
# How well a typed word matches a word of a title, or the film's year.
EXACT, PREFIX, YEAR, ONE_TYPO, TWO_TYPOS = 1.0, 0.85, 0.7, 0.55, 0.35
# What else adds to a title's score.
WHOLE_TITLE, BEGINNING, ARTICLE_TOO, COVERAGE, POPULARITY, OTHER_TITLE = 0.25, 0.25, 0.15, 0.2, 0.08, -0.1
# With fewer entries found than this, any word may be a typo.
FEW = 4

_NUMBERS = [
    "i ii iii iv v vi vii viii ix x xi xii xiii",
    "one two three four five six seven eight nine ten eleven twelve thirteen",
]
NUMERALS = {word: str(number) for words in _NUMBERS for number, word in enumerate(words.split(), 1)}
del NUMERALS["i"]


def _split(text: str) -> tuple[str, list[str]]:
    """A leading article, if there is one, and the other folded words."""
    words = fold_title(text).split()
    return (words[0], words[1:]) if len(words) > 1 and words[0] in ARTICLES else ("", words)


class TitleIndex:
    """An entry is one title of one film. Its terms are its words, those words run together, and the film's year."""

    def __init__(self, rows: Iterable[TitleRow]) -> None:
        postings: dict[str, list[int]] = defaultdict(list)
        self._whole: dict[str, list[int]] = defaultdict(list)
        single: set[str] = set()  # Typos are looked for among these, which are far fewer than the terms.
        films: list[int] = []
        lengths, priors, others, beginnings, articles = [], [], [], [], []
        for pk, title, other_titles, year, popularity in rows:
            for number, name in enumerate([title, *other_titles.splitlines()]):
                article, words = _split(name)
                joined = "".join(words)
                single.update(words, [article])
                for term in {article, *words, *(NUMERALS[word] for word in words if word in NUMERALS), joined} - {""}:
                    postings[term].append(len(films))
                if year:
                    postings[f"@{year}"].append(len(films))
                self._whole[joined].append(len(films))
                beginnings.append(" ".join(words))
                articles.append(article)
                films.append(pk)
                lengths.append(len(joined) or 1)
                priors.append(popularity)
                others.append(number > 0)
        self._terms = sorted(postings)
        self._words = [term for term in self._terms if term in single]
        self._entries = np.fromiter(chain.from_iterable(map(postings.__getitem__, self._terms)), np.int32)
        self._starts = np.cumsum([0, *(len(postings[term]) for term in self._terms)])
        self._beginnings, self._articles = np.array(beginnings, StringDType()), np.array(articles, StringDType())
        self._films = np.array(films, np.int64)
        self._lengths = np.array(lengths, np.float32)
        self._priors = POPULARITY * np.log1p(np.array(priors, np.float32)) + OTHER_TITLE * np.array(others, np.float32)

    def search(self, text: str, limit: int, without: Iterable[int] = ()) -> list[tuple[float, int]]:
        """The best (score, film) pairs, best first."""
        article, words = _split(text)
        if not (words := words[:MAX_WORDS]):
            return []
        joined = "".join(words)
        quality = self._match_all(words, doubt=False)
        if len(words) > 1:
            quality = np.maximum(quality, self._match(joined, typos=False))
            if np.count_nonzero(quality) < FEW and joined not in self._whole:
                quality = np.maximum(quality, self._match_all(words, doubt=True))
        found = np.flatnonzero(quality)
        found = found[~np.isin(self._films[found], list(without))]
        titles = [joined, "".join(words[:-1])] if words[-1].isdigit() and len(words[-1]) == 4 else [joined]
        whole = np.isin(found, [entry for title in titles for entry in self._whole.get(title, [])])
        coverage = np.minimum(1, len(joined) / self._lengths[found])
        scores = quality[found] + COVERAGE * coverage + WHOLE_TITLE * whole + self._priors[found]
        begins = np.strings.startswith(self._beginnings[found], " ".join(words))
        scores += begins * (BEGINNING + ARTICLE_TOO * (self._articles[found] == article) * bool(article))
        best: dict[int, float] = {}
        for at in np.argsort(-scores, kind="stable"):
            best.setdefault(int(self._films[found[at]]), float(scores[at]))
            if len(best) == limit:
                break
        return [(score, pk) for pk, score in best.items()]

    def exactly(self, title: str) -> set[int]:
        """The films with this title, give or take accents, punctuation and a leading article."""
        return {int(self._films[entry]) for entry in self._whole.get("".join(_split(title)[1]), [])}

    def _match_all(self, words: list[str], *, doubt: bool) -> NDArray[np.float32]:
        """Each entry's mean match over the words. With `doubt`, one word in three may be missing if none has all."""
        # A word that many titles hold is seldom a typo, and looking for typos is the slow part.
        matches = np.array(
            [self._match(word, typos=doubt or (len(word) > 3 and self._is_rare(word))) for word in words]
        )
        missing = (matches == 0).sum(axis=0)
        allowed = len(words) // 3 if doubt and missing.all() else 0
        return np.where(missing <= allowed, matches.mean(axis=0), np.float32(0))

    def _is_rare(self, word: str) -> bool:
        return len(self._span(*self._beginning_with(word))) < 8

    def _beginning_with(self, word: str) -> tuple[int, int]:
        return bisect_left(self._terms, word), bisect_left(self._terms, word + "\U0010ffff")

    def _match(self, word: str, *, typos: bool) -> NDArray[np.float32]:
        quality = np.zeros(len(self._films), np.float32)
        if typos and len(word) > 2 and not word.isdigit():
            near = process.extract(word, self._words, scorer=OSA.distance, score_cutoff=1 + (len(word) >= 7), limit=60)
            for meant, distance, _ in reversed(near):
                at = bisect_left(self._terms, meant)
                quality[self._span(at, at + 1)] = ONE_TYPO if distance <= 1 else TWO_TYPOS
        quality[self._span(*self._beginning_with(word))] = PREFIX
        for term, value in ((f"@{word}", YEAR), (NUMERALS.get(word), PREFIX), (word, EXACT)):
            if term and (at := bisect_left(self._terms, term)) < len(self._terms) and self._terms[at] == term:
                quality[self._span(at, at + 1)] = value
        return quality

    def _span(self, first: int, last: int) -> NDArray[np.int32]:
        return self._entries[self._starts[first] : self._starts[last]]
