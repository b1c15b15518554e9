"""Finding the subjects that have lists of examples, where a request uses one of their phrasings of several words.

This comes before any word within a phrasing is read by itself, as "no" would be in "no memory".
"""

from functools import cache

from recex.catalog.text import fold
from similarity.asking.phrases import LONGEST_PHRASE, Phrases
from similarity.asking.subjects import keyword_for
from similarity.asking.text import Kind, RequestText, Stance, is_word
from similarity.asking.vocabulary import FILLERS, FILM_WORDS, GENRES_IN_KEYWORDS, word_set
from similarity.engine.english import singular
from similarity.ranking.wish_examples import SMALL_WORDS, Phrasing, phrasing_of, phrasings

# In tokens.
LONGEST_PHRASING = 9
_BEFORE_VIEWERS = word_set("for my our")
_NEGATIONS = word_set("not no nothing isnt arent without too less")
_DEGREES = FILLERS | word_set("super extremely deeply")


def find_listed_subjects(text: RequestText, phrases: Phrases) -> None:
    start = 0
    while start < len(text):
        start = _take_phrasing(text, phrases, start) or _end_of_set_phrase(text, phrases, start)


def _take_phrasing(text: RequestText, phrases: Phrases, start: int) -> int | None:
    """Take the longest that begins at this token, and return where it ends."""
    if singular(text.words[start]) not in _first_words():
        return None
    for end in range(min(start + LONGEST_PHRASING, len(text)), start + 1, -1):
        words = text.words[start:end]
        if not all(map(is_word, words)) or SMALL_WORDS.intersection((words[0], words[-1])):
            continue
        phrasing = phrasing_of(" ".join(words))
        if phrases.meanings(words) or keyword_for(" ".join(words)):
            return end if phrasing else None
        is_one_thing = phrasing and (not phrasing.is_narrower or _would_mislead_apart(text, phrases, start))
        if phrasing and is_one_thing and _is_meant(text, phrases, phrasing, start, end):
            text.take(
                Kind.KEYWORD, phrasing.keyword, start, end, Stance.PREFERRED if phrasing.subject.is_occasion else None
            )
            text.findings[-1].wording = fold(phrasing.text)
            for genre in _genres_in(words, phrases):
                text.take(Kind.GENRE, genre, start, end)
            return end
    return None


@cache
def _first_words() -> frozenset[str]:
    return frozenset(key.split()[0] for key in phrasings() if " " in key)


def _end_of_set_phrase(text: RequestText, phrases: Phrases, start: int) -> int:
    """No phrasing begins within one, as "good music" would in "feel good music"."""
    ends = range(min(start + LONGEST_PHRASE, len(text)), start + 1, -1)
    return next((end for end in ends if phrases.meanings(text.words[start:end])), start + 1)


def _would_mislead_apart(text: RequestText, phrases: Phrases, start: int) -> bool:
    """Word by word, "no plane crash" would ask for a crash, and "long takes" for a long film."""
    is_a_length = any(one.kind is Kind.RUNTIME for one in phrases.meanings([text.word(start)]))
    return is_a_length or text.word(start - 1) in _NEGATIONS


def _is_meant(text: RequestText, phrases: Phrases, phrasing: Phrasing, start: int, end: int) -> bool:
    words, previous, following = text.words[start:end], text.word(start - 1), text.word(end)
    # "A great love story" is a love story.
    if phrases.meanings([words[-1], following]):
        return False
    # "No talking animals" refuses those, and does not ask for a film with no talking.
    if words[0] in _NEGATIONS and is_word(following) and _is_a_subject(" ".join([*words[1:], following]), phrases):
        return False
    # "A creepy kids movie" and "for kids on bikes" are for kids, and no age limit may be lost.
    is_audience = [any(one.kind is Kind.AGE for one in phrases.meanings([word])) for word in words]
    if (is_audience[-1] and following in FILM_WORDS) or (any(is_audience) and previous in _BEFORE_VIEWERS):
        return False
    # "Not very scary" is about the genre, unlike "no folk horror". "To watch on a train" is about the evening.
    is_a_degree = previous in _NEGATIONS and words[0] in _DEGREES and _genres_in(words, phrases)
    if is_a_degree or (previous, words[0]) == ("watch", "on"):
        return False
    return phrases.lexicon.has_examples(phrasing)


def _is_a_subject(words: str, phrases: Phrases) -> bool:
    return bool(phrasing_of(words) or keyword_for(words) or phrases.lexicon.films_about(words))


def _genres_in(words: list[str], phrases: Phrases) -> list[str]:
    """ "Folk horror" and "hard sci fi" name their genres too, but "anti war" does not."""
    meanings = phrases.meanings(words[-2:]) or phrases.meanings(words[-1:])
    genres = [one.value for one in meanings if one.kind is Kind.GENRE and one.stance is None]
    return [genre for genre in genres if genre not in GENRES_IN_KEYWORDS]
