"""Finding the films that a request names. `mentions` decides whether a title is meant as one."""

import re
from itertools import pairwise

from similarity.asking.mentions import JOINERS, SAID_OF_FILMS, SERIES_WORDS, Cue, Mention
from similarity.asking.phrases import Phrases
from similarity.asking.text import SENTENCE_ENDS, TAKEN, Kind, RequestText, is_word, phrase
from similarity.asking.titles import Titles
from similarity.asking.vocabulary import ASKING_WORDS, FILLERS
from similarity.space.space import Space

# In tokens.
LONGEST_TITLE, LONGEST_SHORT_TITLE = 22, 4

_YEAR = re.compile(r"18[89]\d|19\d\d|20\d\d")
_YEAR_IN_BRACKETS = phrase(rf"\( (?P<year>{_YEAR.pattern})(?: / \w+)? \)")
_QUOTES = frozenset('"*')
# Going back from its year, a title that the catalogue lacks is taken to begin after one of these.
_BEFORE_A_TITLE = ASKING_WORDS | SENTENCE_ENDS | {",", "is", "are"}
# A misspelt title is taken to end before one of these.
_AFTER_A_TITLE = frozenset({"but", "with", "without", "or", "only", "except", "please", "from", "under"})
# A cue reaches past these, as in "like the movie Heat".
_BETWEEN_CUE_AND_TITLE = frozenset({"the", "movie", "film", "that", "both", "really"})

_STRONG_CUES = phrase(
    r"like|similar to|akin to|such as|reminiscent of|reminds? me of|(?:vein|style|spirit|lines|vibe|feel) of|a la|eg"
    r"|liked|loved|enjoyed|adored|hated|disliked|seen|watched|saw|rewatched|finished"
    r"|(?:cross|mix|mixture) (?:between|of)|(?:fav\w+)(?: \w+){0,3}? (?:is|are|include|includes|:)"
    r"|(?:same|good|funny|scary|dark) as|(?:\w+er|more \w+) than"
)
_WEAK_CUES = phrase(
    r"love|loves|likes|enjoy|enjoys|adore|hate|hates|dislike|fans? of|into|not|no|arent|isnt|except|but|without|besides"
    r"|care for|cared for|keen on|finish|other than|apart from|after|more|another|include|includes|including|stand|if"
)
# Here "like" is a verb, and so only a weak cue.
_LIKE_AS_A_VERB = re.compile(r"\b(?:i|we|id|wed|would|dont|not|they|kids|feel|feeling)(?: \w+)? like$")


class FilmFinder:
    def __init__(self, text: RequestText, space: Space, phrases: Phrases) -> None:
        self._text, self._titles, self._phrases = text, Titles(space), phrases

    def find(self) -> None:
        for match, start, end in self._text.matches(_YEAR_IN_BRACKETS):
            self._find_before_year(int(match["year"]), start, end)
        self._find_quoted()
        self._find_unmarked()

    def _find_before_year(self, year: int, bracket: int, after: int) -> None:
        """A year in brackets marks the words before it as a title, even if the catalogue lacks the film."""
        text = self._text
        end = bracket - 1 if text.word(bracket - 1) in _QUOTES else bracket
        first = end
        while first > max(end - LONGEST_TITLE, 0) and text.words[first - 1] not in (TAKEN, *_QUOTES):
            first -= 1
        for start in range(first, end):
            if is_word(text.words[start]) and (film := self._titles.exact(text.as_typed(start, end), year)):
                text.take(Kind.FILM, film, start, after)
                return
        start = first if text.word(first - 1) in _QUOTES and end < bracket else self._first_capital(first, end)
        if start == end:
            return
        name = text.as_typed(start, end)
        if film := self._titles.misspelt(name, year):
            text.take(Kind.FILM, film, start, after)
        else:
            text.take(Kind.LACKING, f"No film here is called “{name}” ({year}).", start, after)

    def _first_capital(self, first: int, end: int) -> int:
        """Where the capitalised words that lead up to `end` begin."""
        start = end
        for at in reversed(range(first, end)):
            if self._text.is_capitalised(at) and self._text.words[at] != "i":
                start = at
            elif self._text.words[at] in _BEFORE_A_TITLE:
                break
        return start

    def _find_quoted(self) -> None:
        text = self._text
        for opening, closing in pairwise([at for at, word in enumerate(text.words) if word in _QUOTES]):
            words = set(text.words[opening + 1 : closing])
            may_be_title = words - JOINERS and TAKEN not in words
            if may_be_title and (film := self._titles.exact(text.as_typed(opening + 1, closing))):
                text.take(Kind.FILM, film, opening + 1, closing)

    def _find_unmarked(self) -> None:
        text, cues = self._text, self._cues()
        follows_film = False
        for at in range(len(text)):
            word = text.words[at]
            if word in JOINERS or word in _QUOTES:
                continue
            # Within a list of films, the next name is a film too.
            cue = cues.get(at, Cue.STRONG if follows_film and text.word(at - 1) in JOINERS else Cue.NONE)
            follows_film = word == TAKEN or (is_word(word) and self._find_at(at, cue))
            if not follows_film and cue is not Cue.NONE and word in _BETWEEN_CUE_AND_TITLE:
                cues.setdefault(at + 1, cue)

    def _cues(self) -> dict[int, Cue]:
        """By the token that each cue points to."""
        cues = {end: Cue.WEAK for _, _, end in self._text.matches(_WEAK_CUES)}
        for _, _, end in self._text.matches(_STRONG_CUES):
            cues[end] = Cue.WEAK if _LIKE_AS_A_VERB.search(self._text.before(end, 3)) else Cue.STRONG
        return cues

    def _find_at(self, start: int, cue: Cue) -> bool:
        """Take the longest title that begins at this token and is meant as one."""
        text = self._text
        if cue is Cue.NONE and is_word(text.word(start - 1)) and not text.is_capitalised(start):
            return False
        last = start
        while last < min(start + LONGEST_TITLE, len(text)) and text.words[last] not in (TAKEN, "(", ";", *_QUOTES):
            last += 1
        if any(self._take_title(start, end, cue) for end in range(last, start, -1) if is_word(text.words[end - 1])):
            return True
        if cue is Cue.STRONG:
            return any(self._take_misspelt(start, end) for end in self._likely_ends(start, last))
        if start == 0 and self._take_short_title(last):
            return True
        # With nothing to announce a title, only a whole request that has an unknown word may be a misspelt one.
        is_whole_request = start == 0 and last == len(text) and self._likely_ends(start, last)[0] == last
        return is_whole_request and any(map(self._phrases.is_unknown, text.words)) and self._take_misspelt(start, last)

    def _take_short_title(self, last: int) -> bool:
        """A request may open with the start of a famous title, as "harry potter for adults" does."""
        text, known = self._text, self._phrases.lexicon
        ends = range(2, min(last, LONGEST_SHORT_TITLE + 1))
        end = next((at for at in ends if SAID_OF_FILMS.match(text.following(at, 2))), None)
        if end is None or not self._may_be_misspelt(0, end) or self._titles.exact(text.as_typed(0, end)):
            return False
        film = self._titles.misspelt(text.as_typed(0, end))
        if film is None or known.fame[film.position] < known.household_fame:
            return False
        text.take(Kind.FILM, film, 0, end)
        return True

    def _take_title(self, start: int, end: int, cue: Cue) -> bool:
        text = self._text
        name, following = text.as_typed(start, end), text.word(end)
        # Lists write "Thing, The", but in "not Heat, a comedy" the article belongs to what follows.
        if text.before(end, 2) in (", a", ", an", ", the") and is_word(following) and following not in JOINERS:
            return False
        # "Fargo 1996" is a film, but "war 2007" is a genre and a year.
        if _YEAR.fullmatch(following) and (cue is Cue.STRONG or self._may_be_dated_title(start, end)):
            dated = self._titles.exact(name, int(following))
            if dated:
                text.take(Kind.FILM, dated, start, end + 1)
                return True
        film = self._titles.film_or_series(name, prefers_series=following in SERIES_WORDS)
        if film is None or not Mention(text, start, end, film, self._phrases).is_meant(cue):
            return False
        text.take(Kind.FILM, film, start, end)
        return True

    def _may_be_dated_title(self, start: int, end: int) -> bool:
        """Small words before a year are a title in "the thing 1982" and "it 2017", but not in "after 2019"."""
        words = self._text.words[start:end]
        if not self._phrases.is_vocabulary(words):
            return True
        if len(words) == 1:
            return words[0] in ("it", "her", "up", "us")
        return words[0] == "the" and words[-1] != "year" and not self._phrases.meanings(words[1:])

    def _likely_ends(self, start: int, last: int) -> list[int]:
        """Where a title that is not spelt exactly may end: with its clause, or else at the first "and"."""
        words = self._text.words
        end = next((at for at in range(start, last) if not is_word(words[at]) or words[at] in _AFTER_A_TITLE), last)
        return [end, words.index("and", start, end)] if "and" in words[start:end] else [end]

    def _may_be_misspelt(self, start: int, end: int) -> bool:
        words = self._text.words[start:end]
        if self._phrases.is_vocabulary(words) or self._phrases.is_person(words) or words[0].isdigit():
            return False
        return words[0] not in FILLERS or words[0] == "the"

    def _take_misspelt(self, start: int, end: int) -> bool:
        if not self._may_be_misspelt(start, end):
            return False
        film = self._titles.misspelt(self._text.as_typed(start, end))
        if film:
            self._text.take(Kind.FILM, film, start, end)
        return film is not None
