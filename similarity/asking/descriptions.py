"""Reading a described plot as a whole: "a dad rescues his daughter" means the listed subject "saving a child"."""

from functools import cache
from pathlib import Path

from django.conf import settings

from recex.catalog.text import fold
from similarity.asking.lexicon import Lexicon
from similarity.asking.text import Finding, Kind, RequestText, Stance
from similarity.asking.vocabulary import FILM_WORDS, denied_stem, word_set
from similarity.engine.arrays import Array
from similarity.ranking.wish_examples import Phrasing, phrasing_of, phrasings
from similarity.ranking.wish_labels import listed_labels
from similarity.ranking.word_index import ESTABLISHED
from similarity.sentences.phrases import PhraseVectors, write_phrase_vectors
from similarity.sentences.requests import request_vector

VECTORS = Path(__file__).with_name("phrasings.npz")
# In tokens.
LONGEST_DESCRIPTION = 14
# In films.
FULL_PAGE = 10
# A description means a phrasing from this cosine on.
LEAST_COSINE = 0.7
# From this one on, it says no more than the phrasing does.
SAME_MEANING = 0.85
# Beside anything else that is asked for, these say nothing of a film.
_VAGUE_WORDS = word_set(
    """guy guys people person man men character characters main protagonist hero two three group bunch time years day
    week gets goes comes becomes finds tries turns ends starts decides makes has performance scene scenes moments
    setting era number point view element elements level real big old young"""
)
# Catalogues have these as keywords, but in a description they are only who it happens to.
_CHARACTERS = word_set("man woman boy girl kid child couple")
_LINKING_WORDS = FILM_WORDS | {"thats", "that", "about", "set"}
_DENIALS = word_set("no not nobody noone none nothing never without cant")


def read_description(text: RequestText, known: Lexicon) -> None:
    """Stances must have been decided."""
    parts = list(filter(_tells_of_the_plot, text.findings))
    is_one_subject = len(parts) == 1 and _is_well_known(parts[0], known)
    is_vague = all(_is_vague(one.value) for one in parts)
    if not (is_one_subject or is_vague) and parts[-1].end - parts[0].start <= LONGEST_DESCRIPTION:
        _Description(text, parts).replace_by_subject(known)
    telling = [one for one in text.findings if not (one.kind is Kind.WORDS and _is_vague(one.value))]
    if any(one.kind is not Kind.IGNORED for one in telling):
        text.findings = telling


def _tells_of_the_plot(finding: Finding) -> bool:
    """A style, such as "true story", stands beside a description and is no part of it."""
    if finding.kind not in (Kind.KEYWORD, Kind.WORDS) or finding.stance is not Stance.REQUIRED:
        return False
    phrasing = phrasing_of(finding.value)
    return finding.value in _CHARACTERS or not (phrasing and phrasing.subject.is_style)


def _is_well_known(part: Finding, known: Lexicon) -> bool:
    """A keyword of a few films is better taken for a listed subject that means the same."""
    if phrasing_of(part.value) or part.value in listed_labels():
        return True
    return part.kind is Kind.KEYWORD and (" " not in part.value or known.films_about(part.value) >= FULL_PAGE)


def _is_vague(words: str) -> bool:
    return set(words.split()) - {"who", "a", "the", "is", "of"} <= _VAGUE_WORDS


def _denies(words: str, known: Lexicon) -> bool:
    """ "Zombieless" does, unlike a word that plots use, such as "homeless"."""
    return any(word in _DENIALS or (denied_stem(word) and not known.uses(word)) for word in words.split())


class _Description:
    def __init__(self, text: RequestText, parts: list[Finding]) -> None:
        self._text, self._parts = text, parts

    def replace_by_subject(self, known: Lexicon) -> None:
        cosines = self._cosines()
        if cosines is None:
            return
        best = int(cosines.argmax())
        phrasing = phrasing_of(_vectors().phrases[best])
        if phrasing is None or not known.has_examples(phrasing) or cosines[best] < self._least_cosine(phrasing):
            return
        # The sentence model all but overlooks a denial: "nobody dies" is near "everyone dies".
        if _denies(self._words(None), known) and not _denies(fold(phrasing.text), known):
            return
        # A narrower subject's examples are told by its keyword, so it is of no use without one.
        if phrasing.is_narrower and known.films_about(phrasing.keyword) < ESTABLISHED:
            return
        if replaced := [part for part in self._parts if not self._adds_something(part, best, cosines[best])]:
            self._replace(replaced, phrasing, is_same=bool(cosines[best] >= SAME_MEANING))

    def _replace(self, parts: list[Finding], phrasing: Phrasing, *, is_same: bool) -> None:
        """Unless the phrasing means just the same, the words still choose among its subject's films."""
        text, start, end = self._text, parts[0].start, parts[-1].end
        subject = Finding(Kind.KEYWORD, phrasing.keyword, start, end, Stance.REQUIRED, wording=fold(phrasing.text))
        text.findings.insert(text.findings.index(parts[0]), subject)
        for part in parts:
            part.stance = Stance.PREFERRED
            if is_same or part.value == subject.value or part.value in _CHARACTERS:
                text.findings.remove(part)

    def _least_cosine(self, phrasing: Phrasing) -> float:
        """ "A hitman with a conscience" is near "hitman" only because it has the word."""
        named = filter(None, (phrasing_of(part.value) for part in self._parts))
        is_named = any(one == phrasing or (one.subject is phrasing.subject and not one.is_narrower) for one in named)
        return SAME_MEANING if is_named else LEAST_COSINE

    def _adds_something(self, part: Finding, phrasing: int, cosine: float) -> bool:
        """A keyword is no part of the phrasing if the description comes nearer to that without it."""
        may_add = len(self._parts) > 1 and part.kind is Kind.KEYWORD and part.value not in _CHARACTERS
        without = self._cosines(part) if may_add else None
        return without is not None and bool(without[phrasing] > cosine)

    def _cosines(self, left_out: Finding | None = None) -> Array | None:
        """With each phrasing. None unless the site uses the model that made their vectors."""
        if not settings.SENTENCE_MODEL or _vectors().model != settings.SENTENCE_MODEL:
            return None
        vector = request_vector(settings.SENTENCE_MODEL, self._words(left_out))
        return None if vector is None else _vectors().cosines(vector)

    def _words(self, left_out: Finding | None) -> str:
        """As they were typed, without the limits and names that stand among them."""
        text, parts = self._text, [part for part in self._parts if part is not left_out]
        found = {at for one in text.findings for at in range(one.start, one.end)}
        own = {at for one in parts for at in range(one.start, one.end)}
        words = {at: text.tokens[at].word for at in range(parts[0].start, parts[-1].end)}
        return " ".join(word for at, word in words.items() if at in own or not (at in found or word in _LINKING_WORDS))


@cache
def _vectors() -> PhraseVectors:
    return PhraseVectors(VECTORS)


def write_vectors() -> None:
    """Run this after changing a subject's name or phrasings. docs/asking.md gives the command."""
    write_phrase_vectors(VECTORS, settings.SENTENCE_MODEL, [one.text for one in phrasings().values()])
