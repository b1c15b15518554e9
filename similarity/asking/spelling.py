"""Mending slips in the words that requests are made of, as in "horor comdey". Titles and names are mended elsewhere."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from similarity.asking import places
from similarity.asking.numbers import NUMBERS
from similarity.asking.phrases import Phrases
from similarity.asking.subjects import typed_subjects
from similarity.asking.text import RequestText
from similarity.asking.vocabulary import FILM_WORDS, set_phrases
from similarity.ranking.wish_examples import phrasings

# In letters. A shorter word is one slip away from too many others, and a long one may have two slips.
SHORTEST, LONG = 5, 9
# In tokens. A long text has many rare words, and people who write one spell with more care.
LONGEST_REQUEST = 20
_VOWELS = set("aeiouy")
_KEYS = "qwertyuiop asdfghjkl zxcvbnm"
# Limits are read by patterns, so their words are in no set phrase.
_UNITS = ("year", "years", "hour", "hours", "minutes", "months")
_WORDS_OF_LIMITS = (*_UNITS, "except", "excluding", "children", "longer", "shorter", "between")


def correct_spelling(text: RequestText, phrases: Phrases) -> None:
    for at, word in enumerate(text.words if len(text) <= LONGEST_REQUEST else ()):
        if (choices := _choices(text, at)) and not text.is_capitalised(at) and _is_doubtful(word, phrases):
            slips = 2 if len(word) >= LONG else 1
            near = process.extract(word, choices, scorer=OSA.distance, score_cutoff=slips)
            if meant := next((one for one, _, _ in near if _is_a_slip(word, one)), None):
                text.respell(at, meant)


def _is_a_slip(typed: str, word: str) -> bool:
    """Whether letters were swapped or doubled, or one was dropped or mistaken for a like one.

    A small catalogue lacks many sound words, and any other change more often makes one: "auction" is not "action".
    """
    extra, missing = (
        "".join((Counter(one) - Counter(other)).elements()) for one, other in ((typed, word), (word, typed))
    )
    if len(extra) == len(missing) == 1:
        may_be_vowel = len(typed) > SHORTEST or word in _UNITS
        return (may_be_vowel and {extra, missing} <= _VOWELS) or extra + missing in _KEYS or missing + extra in _KEYS
    return len(missing) <= 1 and all(2 * letter in typed for letter in extra)


def _choices(text: RequestText, at: int) -> Sequence[str]:
    """What a word may be a slip for. After a number, even a short one may be a unit, as in "5 yaer old"."""
    word, previous = text.word(at), text.word(at - 1)
    if len(word) >= SHORTEST:
        return _words_by_letter().get(word[0], ())
    return [unit for unit in _UNITS if unit[0] == word[0]] if previous.isdigit() or previous in NUMBERS else ()


def _is_doubtful(word: str, phrases: Phrases) -> bool:
    known = phrases.lexicon
    if not phrases.is_unknown(word) or known.words.keywords_containing(word) or known.labels.is_in_a_plot(word):
        return False
    return not (word in known.surnames or word in known.first_names or phrases.misspelt_name([word]))


@cache
def _words_by_letter() -> dict[str, list[str]]:
    """By their first letter, which people seldom get wrong. Of two that are equally near, the earlier is taken."""
    typed = [*(words for words, _ in set_phrases(0)), *sorted(FILM_WORDS), *places.codes_by_adjective()]
    by_letter: dict[str, list[str]] = defaultdict(list)
    for word in dict.fromkeys(" ".join([*typed, *_WORDS_OF_LIMITS, *typed_subjects(), *phrasings()]).split()):
        by_letter[word[0]].append(word)
    return by_letter
