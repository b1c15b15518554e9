"""How plainly each film has one keyword or word of a wish. Shapes: m places in the scope."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from recex.catalog.text import fold
from similarity.engine.arrays import Array
from similarity.engine.english import other_forms
from similarity.engine.linear import F32, TINY
from similarity.ranking.wish_examples import Phrasing, phrasing_of
from similarity.ranking.wish_labels import FEWEST_EXAMPLES, labels
from similarity.ranking.wish_scope import Scope, meaning_of
from similarity.ranking.wishes import EITHER
from similarity.ranking.word_index import word_index
from similarity.signals.plots.signal import Plots
from similarity.signals.plots.words import STOP_WORDS
from similarity.space.space import Space

# The rest of a long text is matched by its meaning only.
MOST_TERMS = 40
DECADE = 10


class Examples(NamedTuple):
    # (m,) from 0 to 1: how plain an example each film is.
    plainness: Array
    # The most that a film counts which is not listed.
    unlisted: float


class Term(NamedTuple):
    """One keyword or word of a wish."""

    label: str
    # (m,) each from 0 to 1: how plainly each film has it at all, and how plainly among its labels.
    presence: Array
    labelled: Array
    # By its rarity, and by `worth`, which is how much it tells of a film, from 0 to 1.
    weight: float
    worth: float
    # From 0 to 1: how far the catalogue confirms its labels. Plots tell of "boxing", and never of "bittersweet".
    concreteness: float
    examples: Examples | None


def read_terms(scope: Scope, spelt: Iterable[Sequence[str]], *, is_keyword: bool) -> list[Term]:
    """Each term has several spellings, of which the first is the one that was asked for. Unknown terms are dropped."""
    space, own, terms = scope.space, scope.space.settings.wishes, []
    for asked, *related in spelt:
        in_catalogue, presence, labelled = np.zeros((3, len(scope)), F32)
        for spelling in _spellings(space, asked.split(EITHER), related, is_keyword=is_keyword):
            np.maximum(in_catalogue, _presence(scope, fold(spelling.text)) * F32(spelling.as_word), out=in_catalogue)
            worths = _label_worths(scope, spelling.text)
            np.maximum(presence, (worths > 0) * F32(spelling.as_word), out=presence)
            labelled = np.minimum(labelled + worths * F32(spelling.as_label), 1)
        np.maximum(presence, in_catalogue, out=presence)
        concreteness = float(in_catalogue @ labelled / labelled.sum()) if labelled.any() else 1.0
        labelled *= 1 - F32(own.label_confirmation * concreteness) * (1 - in_catalogue)
        examples = (
            _examples(scope, _listed_name(asked, related), _wording(asked, related), presence) if is_keyword else None
        )
        if examples:
            is_example = examples.plainness > own.broader_example
            presence, labelled = np.maximum(presence, is_example), np.maximum(labelled, is_example * examples.plainness)
        if count := np.count_nonzero(presence):
            rarity = min(np.log(1 + len(space) / count), own.most_rarity)
            # A catalogue has keywords such as "woman" and "home", which tell no more than the plain words do.
            is_subject = is_keyword and (bool(related) or not asked.isalpha() or labelled.any())
            worth = 1.0 if is_subject else word_index(space).worth(asked)
            weight = rarity * (1.0 if is_keyword else own.plain_word * worth)
            terms.append(Term(asked, presence, labelled, float(weight + TINY), worth, concreteness, examples))
    return terms


def _listed_name(keyword: str, related: Sequence[str]) -> str:
    """A keyword without a list of its own borrows that of its subject, as "road movie" does that of "road trip"."""
    return related[0] if related and EITHER not in keyword and not phrasing_of(keyword) else keyword


def _wording(keyword: str, related: Sequence[str]) -> str:
    """The last of a listed subject's spellings may be the phrasing that was used for it."""
    phrasing = phrasing_of(related[-1]) if related else None
    return related[-1] if phrasing and phrasing.keyword == keyword else keyword


def _examples(scope: Scope, keyword: str, wording: str, presence: Array) -> Examples | None:
    own, plainness = scope.space.settings.wishes, np.zeros(len(scope), F32)
    listed = list(filter(None, map(phrasing_of, keyword.split(EITHER))))
    for phrasing in listed:
        by_list = scope.gathered(*_plainness(scope.space, phrasing, wording))
        if phrasing.is_narrower:
            # A film that is listed under "religion" is an example of "monks" only if it has that word.
            by_list *= np.where(presence >= own.in_plot, presence, F32(own.broader_example))
        elif not phrasing.subject.is_style:
            by_list = _confirmed(scope, by_list, phrasing.text if EITHER in wording else wording)
        np.maximum(plainness, by_list, out=plainness)
    is_covered = sum(not one.is_narrower for one in listed) == len(keyword.split(EITHER))
    return Examples(plainness, own.unlisted if is_covered else 1.0) if plainness.any() else None


def _confirmed(scope: Scope, by_list: Array, wording: str) -> Array:
    """Of the listed dog films, those that have the very words "boy and his dog" come first, if several do."""
    has_words = np.maximum(_presence(scope, fold(wording)), _label_worths(scope, wording) > 0)
    has_words = has_words >= scope.space.settings.wishes.in_plot
    if np.count_nonzero(has_words * by_list) < FEWEST_EXAMPLES:
        return by_list
    by_both = by_list * np.where(has_words, F32(1), F32(scope.space.settings.wishes.unconfirmed_example))
    return np.asarray(by_both / (by_both.max() + F32(TINY)))


def _plainness(space: Space, phrasing: Phrasing, wording: str) -> tuple[Array, Array]:
    """A subject's examples, and what each counts by its place in the list and by its plot's nearness to the wording."""
    own, plots = space.settings.wishes, space.signals.get(Plots.name)
    films = np.array(labels(space).examples_of(phrasing.subject), int)
    by_place = own.last_example + (1 - own.last_example) * own.later_example ** np.arange(len(films))
    # No plot tells of a style.
    meaning = meaning_of(space, wording) if len(films) and not phrasing.subject.is_style else None
    if meaning is None or not isinstance(plots, Plots):
        return films, by_place
    by_both = by_place * np.exp(own.meaning_among_examples * (plots.meanings[films] @ meaning))
    return films, np.maximum(by_both / by_both.max(), own.unlisted)


class _Spelling(NamedTuple):
    """What it counts, from 0 to 1, as a word of the catalogue and as a label."""

    text: str
    as_word: float
    as_label: float


def _spellings(space: Space, names: Sequence[str], related: Sequence[str], *, is_keyword: bool) -> list[_Spelling]:
    own, known = space.settings.wishes, labels(space)
    forms = [form for name in names for form in other_forms(name)]
    counts = dict.fromkeys([*related, *forms][:MOST_TERMS], (own.related, own.related_label))
    if is_keyword and not any(map(known.films_with, names)):
        # The labels have a vocabulary of their own: "costume drama" for "period drama". Theirs may be broader.
        longer = sorted(label for word in (*names, *forms) for label in known.containing(word))
        counts |= dict.fromkeys(longer[:MOST_TERMS], (own.within_keyword, own.within_label))
        if related and any(word_index(space).is_established(fold(name)) for name in names):
            counts[related[0]] = own.related, own.borrowed_label
        elif related and known.films_with(related[0]):
            counts[related[0]] = 1.0, 1.0
    counts |= dict.fromkeys(names[:MOST_TERMS], (1.0, 1.0))
    return [_Spelling(text, *pair) for text, pair in counts.items()]


def _label_worths(scope: Scope, phrase: str) -> Array:
    """(m,) from 0 to 1: how early the phrase stands among each film's labels, whole or as two labels."""
    own, films = scope.space.settings.wishes, labels(scope.space).films_with(phrase)
    if not films and len(words := phrase.split()) == 2:
        return np.asarray(F32(own.two_labels) * np.minimum(*(_label_worths(scope, word) for word in words)))
    return scope.gathered(np.array([*films], int), own.later_label ** np.array([*films.values()]))


def _presence(scope: Scope, phrase: str) -> Array:
    """(m,) from 0 to 1: how plainly the catalogue gives each film the phrase."""
    space, own = scope.space, scope.space.settings.wishes
    as_keyword, within_keyword, in_plot = map(scope.places, word_index(space).hits(phrase))
    found = np.zeros(len(scope), F32)
    found[within_keyword] = own.within_keyword
    found[as_keyword] = 1
    # The plot confirms a keyword, which alone may be a passing detail.
    found *= 1 - own.confirmation
    found[in_plot] = np.maximum(found[in_plot] + own.confirmation, own.in_plot)
    words = [word for word in phrase.split() if word not in STOP_WORDS]
    if len(words) == len(phrase.split()) == 2:
        # "Shark attack" is partly met by a film that has the two words apart, and less by one of them.
        one, other = (np.maximum(_presence(scope, word), _label_worths(scope, word) > 0) for word in words)
        alone = [word_index(space).worth(word) * own.half_a_phrase for word in words]
        for partly in (own.related * np.minimum(one, other), alone[0] * one, alone[1] * other):
            np.maximum(found, partly, out=found)
    if phrase[:3].isdigit() and phrase[3:] == "0s":
        # Most films are set in their own time.
        is_of_decade = scope.of(space.years) // DECADE == int(phrase[:3])
        np.maximum(found, is_of_decade * F32(own.in_plot), out=found)
    return found
