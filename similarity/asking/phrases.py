"""What a few words of a request mean by themselves, whatever stands around them."""

from collections.abc import Sequence
from functools import lru_cache

from similarity.asking import places
from similarity.asking.lexicon import LEAST_STANDING, Lexicon
from similarity.asking.text import Kind
from similarity.asking.vocabulary import FILLERS, FUNCTION_WORDS, Meaning, set_phrases
from similarity.engine.english import singular

# In words.
LONGEST_PHRASE = 5
# Plots mention famous people, but a surname that is used more than this for each unit of standing is a word.
MENTIONS, MENTIONS_IF_SHORT = 1.7, 0.5
# A first name alone means somebody who has this many times the standing of all their namesakes together.
FIRST_NAME_LEAD = 3

_OTHER_LANGUAGE_NAMES = {"mandarin": "zh", "farsi": "fa", "bengali": "bn", "english": "en", "hindi": "hi"}

_NICKNAMES = {
    "arnie": "arnold schwarzenegger",
    "jcvd": "jean claude van damme",
    "jlo": "jennifer lopez",
    "nic cage": "nicolas cage",
    "nick cage": "nicolas cage",
    "pta": "paul thomas anderson",
    "rdj": "robert downey jr",
    "sam jackson": "samuel l jackson",
    "leo dicaprio": "leonardo dicaprio",
}

Meanings = tuple[Meaning, ...]


@lru_cache(maxsize=2)
def _fixed_phrases(this_year: int) -> dict[str, Meanings]:
    """The phrases that mean the same in every catalogue, by their words in the singular."""
    phrases: dict[str, Meanings] = {}
    for name, codes in (places.codes_by_name() | places.codes_by_adjective()).items():
        phrases[_key(name.split())] = (Meaning(Kind.COUNTRY, codes),)
    return phrases | {_key(words.split()): meanings for words, meanings in set_phrases(this_year)}


def _key(words: Sequence[str]) -> str:
    return " ".join(map(singular, words))


class Phrases:
    """What a few words mean by themselves."""

    def __init__(self, lexicon: Lexicon, this_year: int) -> None:
        self.lexicon, self._fixed = lexicon, _fixed_phrases(this_year)

    def meanings(self, words: Sequence[str]) -> Meanings:
        key = _key(words)
        if key in self._fixed:
            return self._fixed[key]
        genre = next((one for one in (key, " ".join(words)) if one in self.lexicon.genres), None)
        if genre:
            return (Meaning(Kind.GENRE, genre),)
        code = self.language(words)
        return (Meaning(Kind.LANGUAGE, code),) if code else ()

    def language(self, words: Sequence[str]) -> str | None:
        name = " ".join(words)
        return _OTHER_LANGUAGE_NAMES.get(name) or self.lexicon.languages.get(name)

    def is_vocabulary(self, words: Sequence[str]) -> bool:
        """Whether the words are nothing but fillers and set phrases, such as "a romantic comedy"."""
        if not words:
            return True
        sizes = range(1, min(len(words), LONGEST_PHRASE) + 1)
        if words[0] in FILLERS and self.is_vocabulary(words[1:]):
            return True
        longest = max((size for size in sizes if self.meanings(words[:size])), default=0)
        return longest > 0 and words[0] not in FILLERS and self.is_vocabulary(words[longest:])

    def is_unknown(self, word: str) -> bool:
        """Whether it is in no plot, keyword or set phrase, and so may be misspelt."""
        return word.isalpha() and not self.lexicon.uses(word) and not self.is_vocabulary([word])

    def misspelt_name(self, words: Sequence[str]) -> tuple[str, ...]:
        """The public id of a well-known person whose name or surname is one letter away."""
        is_doubtful = len(words) <= 2 and any(map(self.is_unknown, words)) and not FILLERS.intersection(words)
        person = self.lexicon.nearly_named("".join(words)) if is_doubtful else None
        return (person.public_id,) if person else ()

    def is_person(self, words: Sequence[str]) -> bool:
        return bool(self.full_name(words) or self.surname(words, is_announced=False))

    def full_name(self, words: Sequence[str]) -> tuple[str, ...]:
        """The public id of the best-known person of that name. "Nolan's" is folded to "nolans"."""
        if len(words) < 2 or words[-1] in FUNCTION_WORDS or all(word in FILLERS for word in words):
            return ()
        joined = "".join(words)
        spellings = (joined, joined.removesuffix("s"), f"{joined}s")
        namesakes = next((self.lexicon.people[one] for one in spellings if one in self.lexicon.people), None)
        return (max(namesakes).public_id,) if namesakes else ()

    def adjective_or_nickname(self, words: Sequence[str]) -> tuple[str, ...]:
        """The public id of the person in "Lynchian" or "Arnie". "Martian" and "Dickensian" are words of their own."""
        word = " ".join(words)
        if word in _NICKNAMES:
            return self.full_name(_NICKNAMES[word].split())
        person = self.lexicon.adjectives.get(word)
        return (person.public_id,) if person and not self.lexicon.is_common(word) else ()

    def first_name(self, word: str) -> tuple[str, ...]:
        """ "Keanu" means one person, who is far better known than any namesake. "Tom" does not."""
        bearers = self.lexicon.first_names.get(word)
        if not bearers or word in FILLERS or self.lexicon.words.keyword_uses(word):
            return ()
        best, *others = sorted(bearers, reverse=True)
        return (best.public_id,) if best.standing >= FIRST_NAME_LEAD * sum(one.standing for one in others) else ()

    def surname(self, words: Sequence[str], *, is_announced: bool, is_family: bool = False) -> tuple[str, ...]:
        """A surname that is also an ordinary word, such as "Stone", must be announced as a name."""
        joined = " ".join(words)
        is_plural = joined not in self.lexicon.surnames
        bearers = self.lexicon.surnames.get(joined.removesuffix("s") if is_plural else joined)
        if not bearers or words[-1] in FILLERS or words[0] in FILLERS:
            return ()
        best = max(bearers)
        if not is_announced:
            mentions = MENTIONS if len(joined) > 4 else MENTIONS_IF_SHORT
            is_ordinary = len(words) == 1 and self.lexicon.uses(joined) > mentions * best.standing
            if best.standing < LEAST_STANDING or is_ordinary:
                return ()
        if is_family or is_plural:
            return tuple(
                one.public_id for one in sorted(bearers, reverse=True)[:2] if one.standing >= best.standing / 2
            )
        return (best.public_id,)
