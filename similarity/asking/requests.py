"""Applying a request, or one press of "Lighter" or "Shorter", to a query."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from django.core.exceptions import BadRequest

from recex.catalog.attributes import RUNTIME, YEAR
from recex.catalog.text import fold
from similarity.asking.ages import NO_AGE_READ
from similarity.asking.combining import in_taste_of, refined
from similarity.asking.lexicon import lexicon
from similarity.asking.query_builder import LITTLE_KNOWN, WELL_KNOWN
from similarity.asking.understanding import understand
from similarity.engine.linear import row
from similarity.ranking.filtering import with_shelves
from similarity.ranking.filters import Filters
from similarity.ranking.parameters import DEFAULT_RESULTS
from similarity.ranking.query import DEFAULT_WEIGHT, Query
from similarity.ranking.rank import rank
from similarity.ranking.wish_labels import labels
from similarity.ranking.wishes import SAME_THEMES, WORDS, Wish
from similarity.space.space import Space

# The buttons above a list, by the names that addresses use.
NUDGES = {"lighter": "Lighter", "darker": "Darker", "shorter": "Shorter", "less-famous": "Less famous"}
# What a comparison limits, whether from above, and by how much it goes beyond the films that it compares with.
COMPARISONS = {
    "shorter": (RUNTIME, True, 5),
    "longer": (RUNTIME, False, 5),
    "older": (YEAR, True, 1),
    "newer": (YEAR, False, 1),
}
# The starter has something to add if it links the named films with so many that the catalogue does not.
FEWEST_NEW_LINKS = 4
# It also has if so many films share labels with them that the catalogue does not give them.
FEWEST_SHARING = 20
FEW_CERTIFICATES = "Most films here have no certificate, and an age limit leaves those out."
NOTHING_ASKED = "That names nothing in particular, so here are well-known films."


class Answer(NamedTuple):
    # The query with the request added.
    query: Query
    # What the request alone was taken to mean.
    understood: Query
    notes: tuple[str, ...]


def ask(space: Space, request: str, query: Query | None = None, profile: Query | None = None) -> Answer:
    """Add a request to `query`. Raises `BadRequest`.

    `profile` is the taste in which the result will be answered. It is needed here only to tell what "shorter" means.
    """
    query = query or Query()
    understood, comparisons, refuses_sequels, notes, is_age_guessed = understand(space, request)
    earlier_age = refined(profile or Query(), query).filters.stored().get("max_age")
    if earlier_age is not None:
        notes = tuple(note for note in notes if note != NO_AGE_READ)
        if is_age_guessed and understood.filters.stored().get("max_age", 0) > earlier_age:
            understood = refined(understood, Query(filters=Filters(max_age=earlier_age)))
    if refuses_sequels:
        understood = refined(understood, _without_sequels(space, (*query.likes, *understood.likes)))
    has_themes = any(wish.subject == SAME_THEMES.subject for wish in understood.wishes)
    if not has_themes and _starter_knows_more(space, understood.likes):
        understood = refined(understood, Query(wishes=(SAME_THEMES,)))
    for comparison in comparisons:
        films = understood.likes or _listed_films(space, refined(query, understood), profile)
        understood = refined(understood, _compared(space, comparison, films))
    notes += _unknown_words(space, understood) + _few_certificates(space, understood)
    if request.strip() and refined(query, understood).is_blank and (profile is None or profile.is_blank):
        if understood == Query() and not notes:
            notes = (NOTHING_ASKED,)
        understood = replace(understood, weights={"fame": WELL_KNOWN})
    return Answer(refined(query, understood), understood, notes)


def nudged(space: Space, nudge: str, query: Query, profile: Query | None = None) -> Query:
    """Each press goes further than the last. Raises `BadRequest`."""
    if nudge not in NUDGES:
        raise BadRequest(f"nudge must be one of: {', '.join(NUDGES)}.")
    if nudge == "shorter":
        return refined(query, _compared(space, nudge, _listed_films(space, query, profile)))
    if nudge == "less-famous":
        fame = {**(profile.weights if profile else {}), **query.weights}.get("fame", DEFAULT_WEIGHT)
        return refined(query, Query(weights={"fame": max(min(fame - 1, LITTLE_KNOWN), 0.0)}))
    return refined(query, Query(moods=(nudge,)))


def _starter_knows_more(space: Space, likes: tuple[int, ...]) -> bool:
    def new_links(film: int) -> int:
        linked = set(labels(space).linked_with(film)) - set(row(space.links, film)[0].tolist())
        return sum(film not in row(space.links, other)[0] for other in linked)

    def sharing_new_labels(film: int) -> int:
        words, known = lexicon(space).words, labels(space)
        new = [label for label in known.keywords_of(film) if film not in words.hits(fold(label)).as_keyword]
        return len({other for label in new for other in known.films_with(label)} - {film})

    films = space.positions(likes).tolist()
    return sum(map(new_links, films)) >= FEWEST_NEW_LINKS or sum(map(sharing_new_labels, films)) >= FEWEST_SHARING


def _listed_films(space: Space, query: Query, profile: Query | None) -> tuple[int, ...]:
    ranked = with_shelves(in_taste_of(space, profile, query))
    return tuple(result.key for result in rank(space, ranked, DEFAULT_RESULTS, explain=False))


def _compared(space: Space, comparison: str, films: tuple[int, ...]) -> Query:
    """Limit the length or the year to beyond the median of these films, or of all if theirs are unknown."""
    attribute, is_upper, step = COMPARISONS[comparison]
    numbers = space.numbers[attribute.name]
    own = numbers[space.positions(films)]
    known = own[own > 0] if own.any() else numbers[numbers > 0]
    if not len(known):
        return Query()
    limit = (int(np.median(known)) + (-step if is_upper else 2 * step - 1)) // step * step
    name = f"{attribute.name}_{'to' if is_upper else 'from'}"
    return Query(filters=Filters(**{name: int(np.clip(limit, *attribute.limits))}))


def _without_sequels(space: Space, likes: tuple[int, ...]) -> Query:
    by_series = {space.series.item(film): film for film in space.positions(likes[::-1]).tolist()}
    wishes = [Wish("avoid", "series", space.ids[film]) for series, film in by_series.items() if series >= 0]
    return Query(wishes=tuple(wishes or [Wish("avoid", "keyword", "sequel")]))


def _few_certificates(space: Space, understood: Query) -> tuple[str, ...]:
    """Say why the obvious films for a child may be missing."""
    if "max_age" not in understood.filters.stored():
        return ()
    certificates = space.tags["certificate"]
    return (FEW_CERTIFICATES,) if certificates.films_with_any(certificates.names).sum() < len(space) / 2 else ()


def _unknown_words(space: Space, understood: Query) -> tuple[str, ...]:
    """Say so if the request is only words, and no film has any of them."""
    wishes = [wish for wish in understood.wishes if wish.subject == WORDS and wish.attitude != "avoid"]
    if not wishes or understood != Query(wishes=tuple(wishes)):
        return ()
    words, known = [word for wish in wishes for word in wish.value.replace(",", "").split()], lexicon(space)
    if any(known.uses(word) or known.words.keywords_containing(word) for word in words):
        return ()
    return ("No plot or keyword here has those words. Requests are read in English.",)
