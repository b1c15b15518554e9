"""Styles that a request implies without naming them. They apply only where the catalogue has their listed examples."""

from similarity.asking.lexicon import Lexicon
from similarity.asking.text import Finding, Kind, RequestText, Stance
from similarity.asking.vocabulary import word_set
from similarity.ranking.wish_examples import phrasing_of

# Whoever types one of these words wants the effect, and not just any film of the genre.
_EFFECTS = {
    "laugh out loud": word_set("funny hilarious laugh laughs"),
    "truly scary": word_set("scary terrifying frightening"),
}
_MORE_PARTICULAR = (Kind.KEYWORD, Kind.WORDS, Kind.FILM, Kind.PERSON, Kind.AGE)


def add_implied_styles(text: RequestText, known: Lexicon) -> None:
    """Stances must have been decided."""
    wanted = [one for one in text.findings if one.stance in (Stance.REQUIRED, Stance.PREFERRED)]
    genres = {one.value: one for one in wanted if one.kind is Kind.GENRE}
    dark = [
        one
        for one in wanted
        if (one.kind, one.value) == (Kind.MOOD, "darker") and text.following(one.start, 1) == "dark"
    ]
    if dark:
        # "Dark British humour" asks for nothing lighter, although "humour" alone would.
        starts = {one.start for one in genres.values()}
        text.findings = [
            one for one in text.findings if (one.kind, one.value) != (Kind.MOOD, "lighter") or one.start not in starts
        ]
    if dark and _is_said_of_comedy(dark[0], genres) and known.has_examples(phrasing_of("dark comedy")):
        text.findings = [one for one in text.findings if one not in dark]
        text.findings.append(Finding(Kind.KEYWORD, "dark comedy", dark[0].start, dark[0].end, Stance.REQUIRED))
    elif genres and not any(one.kind in _MORE_PARTICULAR for one in wanted):
        style, (first, *_) = _style_of_genres(text, genres), genres.values()
        if style and known.has_examples(phrasing_of(style)):
            text.findings.append(Finding(Kind.KEYWORD, style, first.start, first.end, Stance.PREFERRED))


def _is_said_of_comedy(word: Finding, genres: dict[str, Finding]) -> bool:
    """In "a dark romantic comedy" it is, and in "a dark thriller with some humour" it is not."""
    described = min((one for one in genres.values() if one.start >= word.end), key=lambda one: one.start, default=None)
    return "comedy" in genres and (described is None or genres["comedy"].start in (described.start, described.end))


def _style_of_genres(text: RequestText, genres: dict[str, Finding]) -> str | None:
    refused = [one for one in text.findings if one.stance in (Stance.REFUSED, Stance.DISFAVOURED)]
    if genres.keys() == {"romance", "comedy"} and "or" not in text.words:
        return "romantic comedy"
    if "animation" in genres and any(one.kind is Kind.AGE for one in refused):
        return "mature animation"
    # "Scary but not too scary" wants less than the most.
    if len(genres) > 1 or any(one.kind in (Kind.GENRE, Kind.MOOD) for one in refused):
        return None
    typed = {token.word for one in genres.values() for token in text.tokens[one.start : one.end]}
    return next((style for style, words in _EFFECTS.items() if words & typed), None)
