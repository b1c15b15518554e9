"""Whether words that spell a title are meant as that film. "Heat" is in "like Heat", and not in "the heat is on"."""

import re
from enum import Enum, auto

from recex.catalog.text import ARTICLES
from similarity.asking.phrases import Phrases
from similarity.asking.text import RequestText, is_word
from similarity.asking.titles import NamedFilm
from similarity.asking.vocabulary import FILLERS, FILM_WORDS, FUNCTION_WORDS

# From this many films on, a keyword is more likely meant than a title that is spelt the same.
FREQUENT_KEYWORD = 8

JOINERS = frozenset({",", "and", "or", "nor", "/", "+", "meets", "x", "also", "plus", "maybe", "especially"})
SERIES_WORDS = FILM_WORDS | {"series", "franchise", "trilogy", "saga", "sequels"}
_UNITS = frozenset({"minutes", "minute", "min", "mins", "hours", "hour", "h", "year", "years", "yo", "-", "to"})
_PART_NUMBERS = frozenset({"2", "3", "4", "5", "ii", "iii", "iv", "part", "vol"})
# After "like", these are films, although "that" and "it" are not.
_SMALL_TITLES = (["her"], ["up"], ["us"])
# At the start of a clause, these words after a name mark it as a film: "Fargo but funnier".
SAID_OF_FILMS = re.compile(
    r"(?:but|meets|vibes?|esque|like(?! \w)|style|type|ish|fans?|was|were|is my|set in|in space|except|only"
    r"|for adults|for kids)\b"
)
# As in "get out vibes".
_AFTER_A_MODEL = frozenset({"vibe", "vibes", "type", "style", "esque"})
# As in "die hard on a train".
_BEFORE_A_VARIATION = frozenset({"on", "in", "with"})


class Cue(Enum):
    """How strongly the words before a phrase say that it is a film."""

    NONE = auto()
    # "I love" and "no" come before subjects as often as before titles.
    WEAK = auto()
    STRONG = auto()


class Mention:
    """The tokens from `start` up to `end`, which spell the title of `film`."""

    def __init__(self, text: RequestText, start: int, end: int, film: NamedFilm, phrases: Phrases) -> None:
        self._text, self._start, self._end, self._film, self._phrases = text, start, end, film, phrases
        self._words = list(filter(is_word, text.words[start:end]))
        self._previous, self._next = text.word(start - 1), text.word(end)
        lexicon = phrases.lexicon
        fame = lexicon.fame[film.position]
        self._is_known, self._is_well_known = fame >= lexicon.known_fame, fame >= lexicon.well_known_fame
        self._is_household_name = fame >= lexicon.household_fame
        self._is_capitalised = any(text.is_capitalised(at) and text.words[at] != "i" for at in range(start, end))
        is_keyword = lexicon.words.keyword_uses(" ".join(self._words)) >= FREQUENT_KEYWORD
        self._means_something_else = is_keyword or phrases.is_person(self._words)
        telling = [word for word in self._words if word not in FUNCTION_WORDS]
        self._has_rare_word = not all(map(lexicon.is_common, telling))
        self._is_distinctive = len(telling) > 1 or self._has_rare_word

    def is_meant(self, cue: Cue) -> bool:
        if self._is_part_of_a_number(cue):
            return False
        # "In the style of Hitchcock" means the director, and not the film about him.
        if self._phrases.is_person(self._words) and (self._previous == "of" or not self._is_household_name):
            return False
        if self._phrases.is_vocabulary(self._words):
            return self._is_title_made_of_small_words() if cue is Cue.STRONG else self._is_model_made_of_small_words()
        if self._film.means_series and self._next in SERIES_WORDS:
            is_plain_name = self._is_distinctive and not self._means_something_else
            return is_plain_name or self._is_capitalised or self._words[0] == "the"
        if cue is Cue.STRONG:
            return self._after_strong_cue()
        return self._after_weak_cue() if cue is Cue.WEAK else self._without_cue()

    def _is_part_of_a_number(self, cue: Cue) -> bool:
        """ "After 2012" is a date, "10 years" a length of time, and "The Godfather 2" is not The Godfather."""
        if self._words[0].isdigit() and (len(self._words) == 1 or self._words[-1] in _UNITS):
            return cue is not Cue.STRONG or self._previous == "than" or self._next in _UNITS
        return self._next in _PART_NUMBERS and self._text.word(self._end + 1) not in _UNITS

    def _is_title_made_of_small_words(self) -> bool:
        """ "Like Scary Movie" and "like get out" name films, where "like a comedy" does not."""
        if self._is_capitalised and self._is_known:
            return True
        is_saying = len(self._words) > 1 and self._words[0] not in ARTICLES and self._is_well_known
        return (is_saying or self._words in _SMALL_TITLES) and self._name_ends_here()

    def _is_model_made_of_small_words(self) -> bool:
        """ "Get out vibes" names a film, where "scary movie vibes" does not."""
        is_saying = len(self._words) > 1 and all(word in FILLERS - {*ARTICLES} for word in self._words)
        return is_saying and self._is_well_known and self._next in _AFTER_A_MODEL

    def _after_strong_cue(self) -> bool:
        if self._is_capitalised:
            return True
        if self._means_something_else and self._previous == ",":
            # In "like heat, revenge" the list of films has ended, but in "like heat, alien and jaws" it has not.
            return self._next in JOINERS
        # "Like a heist" is not the film Heist.
        if self._words[0] in ("a", "an") and len(self._words) == 2 and not self._is_well_known:
            return False
        return self._name_ends_here() or (self._is_distinctive and self._is_known)

    def _after_weak_cue(self) -> bool:
        if not self._name_ends_here() or self._phrases.is_person(self._words):
            return False
        if self._is_capitalised:
            return True
        if self._means_something_else or self._words[0] in ("a", "an"):
            return False
        return self._is_household_name or self._looks_like_a_title()

    def _without_cue(self) -> bool:
        text, opens_clause = self._text, not is_word(self._previous)
        if opens_clause and SAID_OF_FILMS.match(" ".join(text.words[self._end : self._end + 2])):
            starts_with_capital = text.as_typed(self._start, self._end)[0].isupper()
            # "Alien but newer" and "harry potter for adults" name films, although both are keywords too.
            is_compared = self._is_household_name and (self._next in ("but", "meets") or len(self._words) > 1)
            return self._is_known and (starts_with_capital or is_compared or not self._means_something_else)
        if self._means_something_else or self._previous in ("in", "about", "from", "on", "at"):
            return False
        if opens_clause and self._next in _BEFORE_A_VARIATION and len(self._words) > 1 and self._is_household_name:
            return self._looks_like_a_title()
        if opens_clause and (not is_word(self._next) or self._next in JOINERS):
            is_whole_request = self._start == 0 and self._end == len(text)
            return self._looks_like_a_title() or (is_whole_request and self._has_rare_word)
        return self._is_capitalised and self._is_distinctive and self._is_known and self._name_ends_here()

    def _looks_like_a_title(self) -> bool:
        """Ordinary words, as in "die hard" or "the thing", must belong to a better-known film than a rare one must."""
        if self._has_rare_word:
            return self._is_known
        return (self._is_distinctive or (self._words[0] == "the" and len(self._words) > 1)) and self._is_well_known

    def _name_ends_here(self) -> bool:
        """In "like heat waves" the name goes on."""
        if not is_word(self._next) or self._next in JOINERS:
            return True
        return self._next not in FILM_WORDS and self._phrases.is_vocabulary([self._next])
