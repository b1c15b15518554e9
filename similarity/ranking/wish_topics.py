"""How likely each film is to be about each thing that a request asks for. Shapes: n films, t topics.

That a film has a word says little, since the word may be a passing detail. So the films that match best mark what is
typical of the topic, and a film's chance rises with its nearness to that. The chance is a logistic function, whose
weights were fitted to the starter's labels on the films that it shares with a larger catalogue.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from recex.catalog.text import fold
from similarity.engine.arrays import Array, best_first
from similarity.engine.english import other_forms
from similarity.engine.linear import F32, TINY, unit
from similarity.ranking.wish_examples import phrasing_of
from similarity.ranking.wish_labels import labels, listed_labels
from similarity.ranking.wishes import EITHER, WORDS, Wish
from similarity.ranking.word_index import word_index
from similarity.sentences.requests import request_vector
from similarity.signals.plots.signal import Plots
from similarity.signals.plots.words import STOP_WORDS
from similarity.space.space import Space

# The rest of a long text is matched by its meaning only.
MOST_TERMS = 40
# More things than this describe a film loosely, and no film is expected to have them all.
MOST_TOPICS = 4
# So does a longer run of words.
LONGEST_TOPIC = 2
# So few films cannot show how much a word tells.
FEW_FILMS = 5
DECADE = 10
# A stray match must not vouch for itself. At 1, though, a topic's only film would lose to its neighbours.
OWN_DISCOUNT = 0.8


class Examples(NamedTuple):
    # (n,) from 0 to 1: how plain an example each film is.
    plainness: Array
    # The most that a film counts which is not listed.
    unlisted: float


class Term(NamedTuple):
    """One keyword or word of a wish."""

    label: str
    # (n,) each from 0 to 1: how plainly each film has it at all, and how plainly among its labels.
    presence: Array
    labelled: Array
    # By its rarity, and by `worth`, which is how much it tells of a film, from 0 to 1.
    weight: float
    worth: float
    # From 0 to 1: how far the catalogue confirms its labels. Plots tell of "boxing", and never of "bittersweet".
    concreteness: float
    examples: Examples | None


class Topic(NamedTuple):
    """One thing that is asked for: a keyword, or a run of words."""

    text: str
    terms: list[Term]
    is_keyword: bool = False

    @property
    def worth(self) -> float:
        return max((term.worth for term in self.terms), default=1.0)

    def share(self, films: int, *, labelled: bool = False) -> Array:
        """(n,) the share of the terms that each film has."""
        share, total = np.zeros(films, F32), sum(term.weight for term in self.terms)
        for term in self.terms:
            share += (term.labelled if labelled else term.presence) * F32(term.weight / total)
        return share

    def examples(self) -> Examples | None:
        """The mean over those of its terms that have any."""
        listed = [term.examples for term in self.terms if term.examples]
        if not listed:
            return None
        return Examples(np.mean([one.plainness for one in listed], axis=0), max(one.unlisted for one in listed))


def read_topics(space: Space, wishes: Sequence[Wish]) -> list[Topic]:
    """Each keyword is a topic, and so is each run of words between commas."""
    topics = [
        Topic(wish.names[0], _terms(space, [wish.names], is_keyword=True), is_keyword=True)
        for wish in wishes
        if wish.subject != WORDS
    ]
    known: set[str] = set()
    for run in (run.strip() for wish in wishes if wish.subject == WORDS for run in wish.value.split(",")):
        words = [word for word in dict.fromkeys(fold(run).split()) if len(word) > 2 and word not in STOP_WORDS]
        words = [word for word in words if word not in known][: MOST_TERMS - len(known)]
        known.update(words)
        if _is_listed(space, run):
            topics.append(Topic(run, _terms(space, [[fold(run)]], is_keyword=True), is_keyword=True))
        elif run:
            topics.append(Topic(run, _terms(space, [[word] for word in words], is_keyword=False)))
    return topics


def _is_listed(space: Space, words: str) -> bool:
    phrasing = phrasing_of(words)
    return phrasing is not None and not phrasing.is_narrower and bool(labels(space).examples_of(phrasing.subject))


def as_one(topics: Sequence[Topic]) -> Topic:
    return Topic(", ".join(topic.text for topic in topics), [term for topic in topics for term in topic.terms])


def cosines_of_meaning(space: Space, text: str) -> Array | None:
    """(n,) each film's cosine with the text. None without the sentence model."""
    plots = space.signals.get(Plots.name)
    if not isinstance(plots, Plots):
        return None
    vector = request_vector(plots.sentence_model, text)
    return None if vector is None else plots.nearness_to(vector)


class TopicMatch:
    """How well each film matches all the wanted topics at once and, with less say, the preferred one."""

    def __init__(self, space: Space, wanted: Sequence[Topic], preferred: Sequence[Topic]) -> None:
        self._space, self._settings = space, space.settings.wishes
        # (n,) from 0 to 1: the product of the chances. None if the catalogue knows nothing of any topic.
        self.match: Array | None = None
        # (n,) whether a film is likely to be about every wanted topic that is plain enough to tell. None if none is.
        self.has_all: Array | None = None
        has_keyword = any(topic.is_keyword for topic in wanted)
        wanted = wanted if len(wanted) <= MOST_TOPICS else [as_one(wanted)]
        self._has_several = len(wanted) + bool(preferred) > 1
        for topic in wanted:
            # A stray word, such as "crazy", has little say, and so leaves the choice to fame and ratings.
            is_aside = has_keyword and not topic.is_keyword
            say = topic.worth * self._settings.plain_word if is_aside else max(topic.worth, self._settings.least_say)
            self._add(topic, say, is_required=self._is_plain(topic, is_alone=len(wanted) == 1))
        if preferred:
            self._add(as_one(preferred), self._settings.preferred_topic if wanted else 1.0, is_required=False)

    def _add(self, topic: Topic, say: float, *, is_required: bool) -> None:
        space, own = self._space, self._settings
        meaning = cosines_of_meaning(space, topic.text)
        if meaning is None and not topic.terms:
            return
        presence, labelled = topic.share(len(space)), topic.share(len(space), labelled=True)
        odds = self._odds(topic, presence, labelled, np.zeros(len(space), F32) if meaning is None else meaning)
        chance, match = expit(odds), expit(odds - F32(own.odds_of_main_topic))
        # Some topics are known less surely than others, even of the films that have them most plainly.
        match /= max(match.max(), own.least_best_match)
        if examples := topic.examples():
            chance = np.maximum(chance, examples.plainness)
            match = np.maximum(match * F32(examples.unlisted), examples.plainness)
        if self._has_several:
            match = np.maximum(match, F32(own.least_of_several))
        match **= F32(say)
        self.match = match if self.match is None else self.match * match
        if is_required:
            # Where even the best film is doubtful, as in a small catalogue, the standard falls with it.
            # Without the words it is higher, unless labels show well what is typical.
            least = np.where((presence > 0) | labelled.any(), own.least_chance, own.least_chance_without_words)
            has = chance >= least * chance.max()
            self.has_all = has if self.has_all is None else self.has_all & has

    def _is_plain(self, topic: Topic, *, is_alone: bool) -> bool:
        own = self._settings
        if is_alone:
            is_rare = any(np.count_nonzero(term.presence) <= FEW_FILMS for term in topic.terms)
            is_telling = is_rare or topic.worth >= own.telling_word_alone
        else:
            is_telling = topic.worth >= own.telling_word
        return bool(topic.terms) and (topic.is_keyword or (is_telling and len(topic.text.split()) <= LONGEST_TOPIC))

    def _odds(self, topic: Topic, presence: Array, labelled: Array, meaning: Array) -> Array:
        """(n,) the logarithm of the odds that each film is about the topic."""
        space, own = self._space, self._settings
        odds = own.odds_by_words * presence + own.odds_by_label * labelled
        odds += (own.odds_by_meaning if topic.is_keyword else own.odds_by_meaning_of_words) * meaning
        odds += self._odds_by_nearness(meaning + own.words_among_best * (presence + labelled)) - own.odds_against
        if fold(topic.text) in listed_labels():
            # What is like a studio's films, or tells of the studio, is not one of them.
            return np.asarray(odds - own.odds_by_words * (labelled == 0), F32)
        if topic.is_keyword and any(map(labels(space).films_with, topic.text.split(EITHER))):
            odds -= own.odds_without_label * (labels(space).is_described & (labelled == 0))
        if topic.is_keyword and presence.any():
            # Of the films that have a concrete word, those whose plots mean it are about it.
            usual = meaning @ presence / presence.sum()
            odds += F32(own.odds_by_plainer_meaning * topic.terms[0].concreteness) * (meaning - usual)
            odds -= own.odds_without_words * (presence == 0)
        return np.asarray(odds, F32)

    def _odds_by_nearness(self, match: Array) -> Array:
        """By nearness to the best matches in the joint space and, where plots have vectors, in meaning."""
        space, own = self._space, self._settings
        best = best_first(match, own.feedback)
        say = np.maximum(match[best], 0) ** own.say_of_best
        plots = space.signals.get(Plots.name)
        spaces = [space.vectors, *([plots.meanings] if isinstance(plots, Plots) and plots.meanings.size else [])]
        return np.asarray(own.odds_by_nearness * np.mean([_cosines(one, best, say) for one in spaces], axis=0))


def _cosines(vectors: Array, best: Array, say: Array) -> Array:
    """(n,) with the weighted sum of the best matches. In its own cosine each of those counts less."""
    total = say @ vectors[best]
    cosines = vectors @ unit(total).astype(F32)
    cosines[best] = np.einsum("ij,ij->i", vectors[best], unit(total - OWN_DISCOUNT * say[:, None] * vectors[best]))
    return cosines


def _terms(space: Space, spelt: Iterable[Sequence[str]], *, is_keyword: bool) -> list[Term]:
    """Each term has several spellings, of which the first is the one that was asked for. Unknown terms are dropped."""
    own, terms = space.settings.wishes, []
    for asked, *related in spelt:
        in_catalogue, presence, labelled = np.zeros((3, len(space)), F32)
        for spelling in _spellings(space, asked.split(EITHER), related, is_keyword=is_keyword):
            np.maximum(in_catalogue, _presence(space, fold(spelling.text)) * F32(spelling.as_word), out=in_catalogue)
            worths = _label_worths(space, spelling.text)
            np.maximum(presence, (worths > 0) * F32(spelling.as_word), out=presence)
            labelled = np.minimum(labelled + worths * F32(spelling.as_label), 1)
        np.maximum(presence, in_catalogue, out=presence)
        concreteness = float(in_catalogue @ labelled / labelled.sum()) if labelled.any() else 1.0
        labelled *= 1 - F32(own.label_confirmation * concreteness) * (1 - in_catalogue)
        examples = _examples(space, asked, _wording(asked, related), presence) if is_keyword else None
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


def _wording(keyword: str, related: Sequence[str]) -> str:
    """A listed subject's name may be followed by the one phrasing that was used for it."""
    phrasing = phrasing_of(related[0]) if len(related) == 1 else None
    return related[0] if phrasing and phrasing.keyword == keyword else keyword


def _examples(space: Space, keyword: str, wording: str, presence: Array) -> Examples | None:
    own, plainness = space.settings.wishes, np.zeros(len(space), F32)
    listed = list(filter(None, map(phrasing_of, keyword.split(EITHER))))
    for phrasing in listed:
        films = np.array(labels(space).examples_of(phrasing.subject), int)
        by_place = own.last_example + (1 - own.last_example) * own.later_example ** np.arange(len(films))
        if len(films) and not phrasing.subject.is_style and (meaning := cosines_of_meaning(space, wording)) is not None:
            by_place *= np.exp(own.meaning_among_examples * (meaning[films] - meaning[films].max()))
            by_place = np.maximum(by_place / by_place.max(), own.unlisted)
        if phrasing.is_narrower:
            # A film that is listed under "religion" is an example of "nuns" only if it has that word.
            by_place *= np.where(presence[films] >= own.in_plot, presence[films], own.broader_example)
        plainness[films] = np.maximum(plainness[films], by_place)
    is_covered = sum(not one.is_narrower for one in listed) == len(keyword.split(EITHER))
    return Examples(plainness, own.unlisted if is_covered else 1.0) if plainness.any() else None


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


def _label_worths(space: Space, phrase: str) -> Array:
    """(n,) from 0 to 1: how early the phrase stands among each film's labels, whole or as two labels."""
    own, worths = space.settings.wishes, np.zeros(len(space), F32)
    if films := labels(space).films_with(phrase):
        worths[[*films]] = own.later_label ** np.array([*films.values()])
    elif len(words := phrase.split()) == 2:
        worths = F32(own.two_labels) * np.minimum(*(_label_worths(space, word) for word in words))
    return worths


def _presence(space: Space, phrase: str) -> Array:
    """(n,) from 0 to 1: how plainly the catalogue gives each film the phrase."""
    own, hits = space.settings.wishes, word_index(space).hits(phrase)
    found = np.zeros(len(space), F32)
    found[hits.within_keyword] = own.within_keyword
    found[hits.as_keyword] = 1
    # The plot confirms a keyword, which alone may be a passing detail.
    found *= 1 - own.confirmation
    found[hits.in_plot] = np.maximum(found[hits.in_plot] + own.confirmation, own.in_plot)
    words = [word for word in phrase.split() if word not in STOP_WORDS]
    if len(words) == len(phrase.split()) == 2:
        # "Shark attack" is partly met by a film that has the two words apart, and less by one of them.
        one, other = (np.maximum(_presence(space, word), _label_worths(space, word) > 0) for word in words)
        alone = [word_index(space).worth(word) * own.half_a_phrase for word in words]
        for partly in (own.related * np.minimum(one, other), alone[0] * one, alone[1] * other):
            np.maximum(found, partly, out=found)
    if phrase[:3].isdigit() and phrase[3:] == "0s":
        # Most films are set in their own time.
        is_of_decade = space.years // DECADE == int(phrase[:3])
        np.maximum(found, is_of_decade * F32(own.in_plot), out=found)
    return found
