"""A request as a row of tokens, and what has been found in it so far."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import accumulate
from typing import Any, NamedTuple

from recex.catalog.text import fold

# It stands for a token that a finding has taken, so that no later pattern can match there.
TAKEN = "§"
SENTENCE_ENDS = frozenset(".!?;")

_TOKEN = re.compile(
    r"""(?P<number>\d+[.:]\d+|\d+(?:st|nd|rd|th|['’]?s)\b|
        \d+(?=(?:h|hrs?|hours?|m|mins?|minutes?|yo?|yrs?|years?(?:old)?|months?|ish)(?:\b|\d)))
    |(?P<short>\bw/o\b|\bw/|(?<![a-z])y/o\b|\bb&w\b|\b(?:dr|mr|mrs|st|vs|vol|jr|e\.g|[a-z](?:\.[a-z])+|(?-i:[A-FH-QS-Z]))\.)
    |(?P<hours>(?<=\d)h(?=\d))
    |(?P<word>[^\W_]+(?:['’][^\W_]+)*)
    |(?P<mark>(?<=\d)\s?[-–]\s?(?=\d)|\s[-–—]+\s|[<>]=?|[.,;:!?()"“”*+/&\n≤≥])""",
    re.VERBOSE | re.IGNORECASE,
)
_SPELT_OUT = {
    **{"w/o": "without", "w/": "with", "y/o": "yo", "b&w": "bw", "&": "and", "\n": ".", "“": '"', "”": '"'},
    **{"–": "-", "—": "-", "--": "-", "≤": "<=", "≥": ">="},
}


class Kind(Enum):
    """What a finding is. The comments say what its value holds."""

    FILM = auto()  # A `NamedFilm`.
    PERSON = auto()  # People's public ids. The Coens are two.
    GENRE = auto()  # A genre of the vocabulary, or of the catalogue.
    COUNTRY = auto()  # Countries' codes.
    LANGUAGE = auto()  # A language's code.
    KEYWORD = auto()  # A folded keyword.
    WORDS = auto()  # Words that are matched against plots and keywords.
    SHELF = auto()  # A shelf's public id.
    MOOD = auto()  # A name in `MOODS`.
    FAME = auto()  # True for well known, and False for little known.
    ACCLAIM = auto()  # The lowest rating, or None if the request gives no number.
    YEARS = auto()  # A `Range`.
    RUNTIME = auto()  # A `Range`, in minutes.
    AGE = auto()  # The youngest viewer's age.
    COMPARISON = auto()  # "shorter", "longer", "older" or "newer".
    SEQUELS = auto()  # Nothing.
    LACKING = auto()  # A sentence that says what the catalogue lacks.
    IGNORED = auto()  # Nothing.


class Stance(Enum):
    REQUIRED = auto()
    PREFERRED = auto()
    # "Not too scary" tilts a list away, where "not scary" cuts it.
    DISFAVOURED = auto()
    REFUSED = auto()
    SEEN = auto()
    INDIFFERENT = auto()


class Range(NamedTuple):
    """Both ends are included. None is an open end."""

    low: int | None
    high: int | None


@dataclass
class Finding:
    """What the tokens from `start` up to `end` mean. Without a stance of its own, it takes that of its clause."""

    kind: Kind
    value: Any
    start: int
    end: int
    stance: Stance | None = None
    # True where a word such as "short" or "kids" stands for a number. A number that is given overrules it.
    is_vague: bool = False
    # The phrasing by which a listed subject was asked for. Of its examples, those nearest to that come first.
    wording: str = ""


class Token(NamedTuple):
    # Folded, or a punctuation mark.
    word: str
    # Where it stands in the text as typed.
    start: int
    end: int


class RequestText:
    def __init__(self, typed: str) -> None:
        self.typed = typed
        self.tokens = [Token(word, *match.span()) for match in _TOKEN.finditer(typed) for word in _words_of(match)]
        # The tokens' words, with `TAKEN` for those that have been taken.
        self.words = [token.word for token in self.tokens]
        self.findings: list[Finding] = []
        self._line: tuple[str, dict[int, int]] | None = None

    def __len__(self) -> int:
        return len(self.words)

    def word(self, at: int) -> str:
        """Beyond either end of the text stands a full stop."""
        return self.words[at] if 0 <= at < len(self.words) else "."

    def before(self, at: int, count: int) -> str:
        """The words that lead up to a token."""
        return " ".join(self.words[max(at - count, 0) : at])

    def following(self, at: int, count: int) -> str:
        """The words from a token on, whether or not they have been taken."""
        return " ".join(token.word for token in self.tokens[at : at + count])

    def as_typed(self, start: int, end: int) -> str:
        return self.typed[self.tokens[start].start : self.tokens[end - 1].end]

    def is_capitalised(self, at: int) -> bool:
        """A sentence's first letter tells nothing, and neither does a text in capitals."""
        is_first = self.word(at - 1) in SENTENCE_ENDS
        return self.typed[self.tokens[at].start].isupper() and not is_first and not self.typed.isupper()

    def take(self, kind: Kind, value: Any, start: int, end: int, stance: Stance | None = None) -> None:
        self.findings.append(Finding(kind, value, start, end, stance))
        self.words[start:end] = [TAKEN] * (end - start)
        self._line = None

    def respell(self, at: int, word: str) -> None:
        self.words[at], self.tokens[at] = word, self.tokens[at]._replace(word=word)
        self._line = None

    def matches(self, pattern: re.Pattern[str]) -> Iterator[tuple[re.Match[str], int, int]]:
        """Each match of a pattern from `phrase`, with its first token and the one after its last."""
        if self._line is None:
            starts = accumulate((len(word) + 1 for word in self.words), initial=0)
            self._line = " ".join(self.words), {offset: at for at, offset in enumerate(starts)}
        line, tokens_by_offset = self._line
        for match in pattern.finditer(line):
            yield match, tokens_by_offset[match.start()], tokens_by_offset[match.end() + 1]


def is_word(token: str) -> bool:
    """False for a punctuation mark, and for a token that has been taken."""
    return token[0].isalnum()


def phrase(pattern: str) -> re.Pattern[str]:
    """Compile a pattern that matches only whole tokens, which are separated by single spaces."""
    return re.compile(rf"(?<![^ ])(?=[^ ])(?:{pattern})(?<=[^ ])(?![^ ])")


def _words_of(match: re.Match[str]) -> list[str]:
    typed = match[0].strip(" \t").lower()
    if typed in _SPELT_OUT:
        return [_SPELT_OUT[typed]]
    if match.lastgroup == "mark":
        return [typed.strip() if len(typed.strip()) < 3 else "-"]
    if match.lastgroup == "number":
        return [typed.replace("'", "").replace("’", "")]
    return fold(typed.replace(".", "")).split()
