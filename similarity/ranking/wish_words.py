"""How far each film meets the wishes that are words or keywords. Shapes: m places in the scope.

Wanted words must all hold, and `wish_topics` tells how likely that is. Preferred and avoided words add up instead. They
are matched by meaning and by the words themselves, which alone find obscure films that share a word. Nearness to the
films that match best brings in the well-known films of the same kind.
"""

from collections.abc import Sequence

import numpy as np

from similarity.engine.arrays import Array, best_first
from similarity.engine.linear import F32, TINY, unit
from similarity.ranking.query import Query
from similarity.ranking.wish_scope import Scope
from similarity.ranking.wish_terms import Term
from similarity.ranking.wish_topics import MOST_TOPICS, Topic, TopicMatch, as_one, read_topics
from similarity.ranking.wishes import ATTITUDES, Wish
from similarity.signals.fame.signal import Fame

# A film is fully relevant if it matches as well as so many of the best do on average.
FIRST_PLACES = 10


class WordScores:
    """Each array is (m,), or None if the wishes give no ground for it."""

    def __init__(self, scope: Scope, wishes: Sequence[Wish], query: Query, allowed: Array) -> None:
        self.scope, self._allowed, self._settings = scope, scope.of(allowed), scope.space.settings.wishes
        self._has_few_likes = 0 < len(query.likes) <= self._settings.few_likes
        self.scores: Array | None = None
        # The words that were wished for, which reasons can quote.
        self.terms: list[Term] = []
        # Each film's cosine with their best matches.
        self.nearness: Array | None = None
        # From 0 to 1: how well each film matches the wanted words, beside the best that may be offered.
        self.relevance: Array | None = None
        # Whether each film is about all that is wanted, and, for each refused label, whether it has that.
        self.has_all: Array | None = None
        self.refused_labels: list[Array] = []
        # Whether each film is a listed example of a preferred style, such as a slow burn.
        self.is_in_style: Array | None = None
        self.refused_names = [name for wish in wishes if wish.attitude == "avoid" for name in wish.names]
        wanted, preferred, avoided = (
            read_topics(self.scope, [wish for wish in wishes if wish.attitude == attitude]) for attitude in ATTITUDES
        )
        # A long account of somebody's taste is met best by well-known films, and not by those that share most words.
        if query.likes or len(preferred) > MOST_TOPICS:
            self._add_topics(wanted, [])
            self._add_preferred(preferred)
        else:
            self._add_topics(wanted, preferred)
        if avoided:
            self._add_avoided(avoided)

    def _add(self, scores: Array) -> None:
        self.scores = scores if self.scores is None else self.scores + scores

    def _add_topics(self, wanted: Sequence[Topic], preferred: Sequence[Topic]) -> None:
        own, found = self._settings, TopicMatch(self.scope, wanted, preferred)
        if found.match is None or not self._allowed.any():
            return
        offered = found.match[self._allowed]
        # Each match is measured against the best that may be offered, since few films match several things well.
        standard = offered[best_first(offered, FIRST_PLACES)].mean()
        fit = np.minimum(np.sqrt(found.match / F32(standard + TINY)), F32(own.most_fit))
        self.relevance, self.nearness = np.minimum(fit, 1), self._nearness_to_best(fit**2)
        if self._has_few_likes:
            # "Like Fargo, set in England" asks for the most Fargo-like of the English films, not the most English.
            self._add(own.wanted_words * np.minimum(fit, F32(own.enough_beside_likes)))
        else:
            self._add(own.wanted_words * fit + own.wanted_nearness * self.nearness)
        self.terms += as_one([*wanted, *preferred]).terms
        if examples := as_one(preferred).examples():
            self.is_in_style = examples.plainness > 0
        if found.has_all is not None:
            best = found.match[found.has_all & self._allowed].max(initial=0)
            is_as_good = (found.match >= own.nearly_the_best * best) & (best > 0 and len(wanted) > 1)
            self.has_all = found.has_all | is_as_good

    def _add_preferred(self, topics: Sequence[Topic]) -> None:
        if not topics:
            return
        own, topic = self._settings, as_one(topics)
        fit = self._loose_fit(topic)
        if fit.any():
            nearness = self._nearness_to_best(fit)
            self._add(own.preferred_words * fit + own.preferred_nearness * nearness)
            self.terms += topic.terms
            self.nearness = nearness if self.nearness is None else self.nearness

    def _add_avoided(self, topics: Sequence[Topic]) -> None:
        fit = self._loose_fit(as_one(topics))
        if fit.any():
            self._add(-self._settings.avoided_words * fit**2)
        for topic in topics:
            if topic.is_keyword and (labelled := topic.share(len(self.scope), labelled=True)).any():
                self.refused_labels.append(labelled > 0)

    def _loose_fit(self, topic: Topic) -> Array:
        """By the share of the terms that each film has, plus its cosine with the meaning of them all."""
        own, match = self._settings, topic.share(len(self.scope))
        meaning = self.scope.cosines_of_meaning(topic.text)
        if meaning is not None:
            match += F32(own.meaning) * np.maximum(meaning, 0)
        if not match.any():
            return match
        # Each match is measured against the best ones, since a long text matches nothing as well as one word does.
        best = match[best_first(match, own.feedback)]
        return np.clip(match / F32(max(best.mean(), own.least_standard * best[0])), 0, own.most_fit)

    def _nearness_to_best(self, fit: Array) -> Array:
        """The best matches are sought among the films that may be offered, and well-known ones have more say."""
        scope, own = self.scope, self._settings
        fame = scope.space.signals.get(Fame.name)
        say = fit * (1 + own.feedback_fame * scope.of(fame.fame)) if isinstance(fame, Fame) else fit
        best = best_first(np.where(self._allowed & (say > 0), say, -np.inf), own.feedback)
        return np.asarray(scope.vectors @ unit(say[best] ** 2 @ scope.vectors[best]).astype(F32))
