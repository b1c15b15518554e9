"""How likely each film is to be about each thing that a request asks for. Shapes: m places in the scope.

That a film has a word says little, since the word may be a passing detail. So the films that match best mark what is
typical of the topic, and a film's chance rises with its nearness to that. The chance is a logistic function, whose
weights were fitted to the starter's labels on the films that it shares with a larger catalogue.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from recex.catalog.text import fold
from similarity.engine.arrays import Array, best_first
from similarity.engine.linear import F32, unit
from similarity.ranking.wish_examples import phrasing_of
from similarity.ranking.wish_labels import labels, listed_labels
from similarity.ranking.wish_scope import Scope
from similarity.ranking.wish_terms import MOST_TERMS, Examples, Term, read_terms
from similarity.ranking.wishes import EITHER, WORDS, Wish
from similarity.signals.plots.words import STOP_WORDS
from similarity.space.space import Space

# More things than this describe a film loosely, and no film is expected to have them all.
MOST_TOPICS = 4
# So does a longer run of words.
LONGEST_TOPIC = 2
# So few films cannot show how much a word tells.
FEW_FILMS = 5
# A stray match must not vouch for itself. At 1, though, a topic's only film would lose to its neighbours.
OWN_DISCOUNT = 0.8


class Topic(NamedTuple):
    """One thing that is asked for: a keyword, or a run of words."""

    text: str
    terms: list[Term]
    is_keyword: bool = False

    @property
    def worth(self) -> float:
        return max((term.worth for term in self.terms), default=1.0)

    def share(self, films: int, *, labelled: bool = False) -> Array:
        """(m,) the share of the terms that each film has."""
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


def read_topics(scope: Scope, wishes: Sequence[Wish]) -> list[Topic]:
    """Each keyword is a topic, and so is each run of words between commas."""
    topics = [
        Topic(wish.names[0], read_terms(scope, [wish.names], is_keyword=True), is_keyword=True)
        for wish in wishes
        if wish.subject != WORDS
    ]
    known: set[str] = set()
    for run in (run.strip() for wish in wishes if wish.subject == WORDS for run in wish.value.split(",")):
        words = [word for word in dict.fromkeys(fold(run).split()) if len(word) > 2 and word not in STOP_WORDS]
        words = [word for word in words if word not in known][: MOST_TERMS - len(known)]
        known.update(words)
        if _is_listed(scope.space, run):
            topics.append(Topic(run, read_terms(scope, [[fold(run)]], is_keyword=True), is_keyword=True))
        elif run:
            topics.append(Topic(run, read_terms(scope, [[word] for word in words], is_keyword=False)))
    return topics


def _is_listed(space: Space, words: str) -> bool:
    phrasing = phrasing_of(words)
    return phrasing is not None and not phrasing.is_narrower and bool(labels(space).examples_of(phrasing.subject))


def as_one(topics: Sequence[Topic]) -> Topic:
    return Topic(", ".join(topic.text for topic in topics), [term for topic in topics for term in topic.terms])


class TopicMatch:
    """How well each film matches all the wanted topics at once and, with less say, the preferred one."""

    def __init__(self, scope: Scope, wanted: Sequence[Topic], preferred: Sequence[Topic]) -> None:
        self._scope, self._settings = scope, scope.space.settings.wishes
        # (m,) from 0 to 1: the product of the chances. None if the catalogue knows nothing of any topic.
        self.match: Array | None = None
        # (m,) whether a film is likely to be about every wanted topic that is plain enough to tell. None if none is.
        self.has_all: Array | None = None
        has_keyword = any(topic.is_keyword for topic in wanted)
        wanted = wanted if len(wanted) <= MOST_TOPICS else [as_one(wanted)]
        for topic in wanted:
            # A stray word, such as "crazy", has little say, and so leaves the choice to fame and ratings.
            is_aside = has_keyword and not topic.is_keyword
            say = topic.worth * self._settings.plain_word if is_aside else max(topic.worth, self._settings.least_say)
            self._add(topic, say, is_required=self._is_plain(topic, is_alone=len(wanted) == 1))
        if preferred:
            self._add(as_one(preferred), self._settings.preferred_topic if wanted else 1.0, is_required=False)

    def _add(self, topic: Topic, say: float, *, is_required: bool) -> None:
        scope, own = self._scope, self._settings
        meaning = scope.cosines_of_meaning(topic.text)
        if meaning is None and not topic.terms:
            return
        presence, labelled = topic.share(len(scope)), topic.share(len(scope), labelled=True)
        odds = self._odds(topic, presence, labelled, np.zeros(len(scope), F32) if meaning is None else meaning)
        chance, match = expit(odds), expit(odds - F32(own.odds_of_main_topic))
        # Some topics are known less surely than others, even of the films that have them most plainly.
        match /= max(match.max(), own.least_best_match)
        if examples := topic.examples():
            chance = np.maximum(chance, examples.plainness)
            match = np.maximum(match * F32(examples.unlisted), examples.plainness)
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
        """(m,) the logarithm of the odds that each film is about the topic."""
        scope, own = self._scope, self._settings
        odds = own.odds_by_words * presence + own.odds_by_label * labelled
        odds += (own.odds_by_meaning if topic.is_keyword else own.odds_by_meaning_of_words) * meaning
        odds += self._odds_by_nearness(meaning + own.words_among_best * (presence + labelled)) - own.odds_against
        if fold(topic.text) in listed_labels():
            # What is like a studio's films, or tells of the studio, is not one of them.
            return np.asarray(odds - own.odds_by_words * (labelled == 0), F32)
        known = labels(scope.space)
        if topic.is_keyword and any(map(known.films_with, topic.text.split(EITHER))):
            odds -= own.odds_without_label * (scope.of(known.is_described) & (labelled == 0))
        if topic.is_keyword and presence.any():
            # Of the films that have a concrete word, those whose plots mean it are about it.
            usual = meaning @ presence / presence.sum()
            odds += F32(own.odds_by_plainer_meaning * topic.terms[0].concreteness) * (meaning - usual)
            odds -= own.odds_without_words * (presence == 0)
        return np.asarray(odds, F32)

    def _odds_by_nearness(self, match: Array) -> Array:
        """By nearness to the best matches in the joint space and, where plots have vectors, in meaning."""
        scope, own = self._scope, self._settings
        best = best_first(match, own.feedback)
        say = np.maximum(match[best], 0) ** own.say_of_best
        spaces = [one for one in (scope.vectors, scope.meanings) if one is not None]
        return np.asarray(own.odds_by_nearness * np.mean([_cosines(one, best, say) for one in spaces], axis=0))


def _cosines(vectors: Array, best: Array, say: Array) -> Array:
    """(m,) with the weighted sum of the best matches. In its own cosine each of those counts less."""
    total = say @ vectors[best]
    cosines = vectors @ unit(total).astype(F32)
    cosines[best] = np.einsum("ij,ij->i", vectors[best], unit(total - OWN_DISCOUNT * say[:, None] * vectors[best]))
    return cosines
