"""Mending slips in the words that requests are made of, as in "horor comdey". Titles and names are mended elsewhere."""

from collections import defaultdict
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from similarity.asking import places
from similarity.asking.phrases import Phrases
from similarity.asking.subjects import typed_subjects
from similarity.asking.text import RequestText
from similarity.asking.vocabulary import FILM_WORDS, set_phrases
from similarity.ranking.wish_examples import phrasings

# In letters. A shorter word is one slip away from too many others, and a long one may have two slips.
SHORTEST, LONG = 5, 9
# In tokens. A long text has many rare words, and people who write one spell with more care.
LONGEST_REQUEST = 20


def correct_spelling(text: RequestText, phrases: Phrases) -> None:
    for at, word in enumerate(text.words if len(text) <= LONGEST_REQUEST else ()):
        if len(word) >= SHORTEST and not text.is_capitalised(at) and _is_doubtful(word, phrases):
            slips = 2 if len(word) >= LONG else 1
            if found := process.extractOne(word, _words_by_letter()[word[0]], scorer=OSA.distance, score_cutoff=slips):
                text.respell(at, found[0])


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
    for word in dict.fromkeys(" ".join([*typed, *typed_subjects(), *phrasings()]).split()):
        by_letter[word[0]].append(word)
    return by_letter
