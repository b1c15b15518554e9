"""How far each film meets a query's wishes. Shapes: n films."""

from collections.abc import Sequence

import numpy as np

from similarity.engine.arrays import Array, Strings
from similarity.engine.linear import F32
from similarity.ranking.query import Query
from similarity.ranking.wish_credits import credited
from similarity.ranking.wish_expectations import against_moods, hidden_gems, is_mild, made_for_children, too_short
from similarity.ranking.wish_labels import labels
from similarity.ranking.wish_origins import chances_of_languages, typical_of_countries
from similarity.ranking.wish_refusals import refused_examples, same_franchise
from similarity.ranking.wish_scope import Scope, scope_for
from similarity.ranking.wish_words import WordScores
from similarity.ranking.wishes import PERSON_SUBJECTS, RANGE_SUBJECTS, SAME_THEMES, WORDS, Wish
from similarity.signals.genres.signal import Genres
from similarity.space.space import KEPT, Space

# A wish adds to the part of the signal that reads the same data.
SIGNALS_BY_SUBJECT = {
    WORDS: "plot",
    "mood": "tone",
    "fame": "fame",
    "year": "date",
    "person": "actors",
    "actor": "actors",
    "director": "director",
}
OTHER_SUBJECTS_SIGNAL = "genre"
_ATTRIBUTES = {"genre": "genres", "country": "countries", "language": "language", "certificate": "certificate"}
# A long history has no themes of its own.
MOST_THEMED_LIKES = 20


class WishScores:
    """`parts` holds (n,) scores by signal."""

    def __init__(self, space: Space, query: Query, allowed: Array, *, exact: bool = False) -> None:
        self._space, self._settings, self._has_likes = space, space.settings.wishes, bool(query.likes)
        self.parts: dict[str, Array] = {}
        # (n,) each film's cosine with the best matches of the words that were wished for.
        self.nearness: Array | None = None
        # (n,) from 0 to 1: how well each film matches the wanted words, beside the best that may be offered.
        self.relevance: Array | None = None
        # (n,) whether each film is all that was asked for. None if the query asks for nothing that could be missed.
        self.fits_fully: Array | None = None
        # (n,) from 0 to 1: how typical each film is of the wanted genre of which it is least so.
        self._in_genres: Array | None = None
        every_wish = dict.fromkeys([*query.wishes, *(_refusals(query) if query.likes else implied_wishes(query))])
        self._wanted_genres = sum((wish.attitude, wish.subject) == ("want", "genre") for wish in every_wish)
        texts = [wish for wish in every_wish if wish.subject in (WORDS, "keyword")]
        scope = Scope(space) if exact or not texts else scope_for(space, texts, space.positions(query.likes), allowed)
        self.words = WordScores(scope, texts, query, allowed)
        self._add_words()
        for wish in every_wish:
            if wish.subject == SAME_THEMES.subject:
                self._add_themes(space.positions(query.likes[:MOST_THEMED_LIKES]), wish)
            elif wish.subject not in (WORDS, "keyword"):
                self._add(wish.subject, self._weight(wish) * self._fit(wish))
        self._doubt_refused_genres(query)
        if every_wish:
            self._add_expectations(query)
        if self._in_genres is not None:
            share = 1 - F32(self._settings.typical_priors) * (1 - self._in_genres)
            self.relevance = share if self.relevance is None else self.relevance * share

    def _add_words(self) -> None:
        words, spread = self.words, self.words.scope.spread
        if words.scores is not None:
            self._add(WORDS, spread(words.scores))
        if words.nearness is not None:
            self.nearness = spread(words.nearness)
        if words.relevance is not None:
            self.relevance = spread(words.relevance)
        if words.has_all is not None:
            self._require(spread(words.has_all))
        for is_labelled in words.refused_labels:
            self._require(~spread(is_labelled))
        if words.refused_names and (is_example := refused_examples(self._space, words.refused_names)).any():
            self._add(WORDS, -F32(self._settings.avoided_name) * is_example)

    def _add_expectations(self, query: Query) -> None:
        space, own = self._space, self._settings
        if self.relevance is not None and (shortfall := against_moods(space, query)) is not None:
            # An example of a slow burn is one, however intense its ending.
            if self.words.is_in_style is not None:
                shortfall *= ~self.words.scope.spread(self.words.is_in_style)
            self._add("mood", -own.against_mood * shortfall)
        if (is_for_children := made_for_children(space, query)) is not None:
            self._require(is_for_children | is_mild(space))
            self._add("genre", F32(own.for_children) * is_for_children)
        if not query.likes:
            self._add("fame", -own.not_a_feature * too_short(space, query))
            if (gems := hidden_gems(space, query)) is not None:
                self._add("fame", own.hidden_gem * gems * (1 if self.relevance is None else self.relevance))

    def _require(self, fits: Array) -> None:
        self.fits_fully = fits if self.fits_fully is None else self.fits_fully & fits
        self._add(WORDS, -F32(self._settings.fitting_in_part) * ~fits)

    def _add(self, subject: str, scores: Array) -> None:
        name = SIGNALS_BY_SUBJECT.get(subject, OTHER_SUBJECTS_SIGNAL)
        name = name if name in self._space.signals else "links"
        self.parts[name] = self.parts.get(name, 0) + scores.astype(F32, copy=False)

    def _weight(self, wish: Wish) -> float:
        own = self._settings
        if wish.subject == "series" and wish.attitude != "prefer":
            return own.wanted_words if wish.attitude == "want" else -own.avoided_series
        if wish.attitude == "prefer":
            return own.preferred_genre if wish.subject == "genre" and self._has_likes else own.preferred_name
        if (wish.attitude, wish.subject) == ("want", "country"):
            return own.wanted_country
        if (wish.attitude, wish.subject) == ("want", "genre") and not self._has_likes:
            return own.wanted_genre
        return own.wanted_name if wish.attitude == "want" else -own.avoided_name

    def _fit(self, wish: Wish) -> Array:
        """(n,) from 0 to 1. Of the films that have a genre or a country, the typical ones fit best."""
        space = self._space
        if wish.subject in RANGE_SUBJECTS:
            numbers, (low, high) = space.numbers[wish.subject], wish.ends
            return ((numbers >= max(low or 1, 1)) & (numbers <= (np.inf if high is None else high))).astype(F32)
        if wish.subject in PERSON_SUBJECTS:
            return credited(space, wish)
        if wish.subject == "series":
            ids = Strings(f"{KEPT}ids", space.arrays)
            films = np.concatenate([ids.find(name) for name in wish.names])
            is_in_series = np.isin(space.series, space.series[films]) & (space.series >= 0)
            if wish.attitude == "avoid":
                is_in_series[[other for film in films.tolist() for other in same_franchise(space, film)]] = True
            if wish.attitude == "avoid" and self.fits_fully is not None:
                self._require(~is_in_series)
            return is_in_series.astype(F32)
        attribute = _ATTRIBUTES[wish.subject]
        having = space.tags[attribute].films_with_any(wish.names)
        if (wish.attitude, wish.subject) == ("want", "language"):
            chances = chances_of_languages(space, having)
            self._require(chances >= self._settings.least_chance_of_language)
            return chances
        if wish.attitude == "avoid" or wish.subject in ("language", "certificate"):
            return having.astype(F32)
        if wish.subject == "genre":
            if wish.attitude == "want":
                # Some catalogues give a genre such as history to only a few of the films that deserve it.
                having = having | labels(space).having_any(wish.names, attribute)
            typical = self._typical_of_genre(wish, having)
        else:
            typical = typical_of_countries(space, wish.names, having)
            if wish.attitude == "want":
                self._require(having & (typical > 0))
        return having * (1 - self._settings.typical + self._settings.typical * typical)

    def _typical_of_genre(self, wish: Wish, having: Array) -> Array:
        own, typical = self._settings, _typical_of_genres(self._space, wish.names)
        if wish.attitude == "want" and self.relevance is not None:
            self._require(having & (typical >= own.least_typical))
        # Of two wanted genres, one has to come second. A place that is unknown is not taken for the first.
        places = labels(self._space).places(wish.names, "genres")
        by_place = np.full(len(places), own.later_genre, F32)
        placed = (places >= 0).nonzero()[0]
        by_place[placed] = own.later_genre ** np.maximum(places[placed] - max(self._wanted_genres - 1, 0), 0)
        typical *= by_place
        if wish.attitude == "want":
            self._in_genres = typical if self._in_genres is None else np.minimum(self._in_genres, typical)
        return typical

    def _add_themes(self, liked: Array, wish: Wish) -> None:
        own, known = self._settings, labels(self._space)
        fit = np.zeros(len(self._space), F32)
        for film in liked.tolist():
            fit += F32(own.shared_labels) * known.shared_with(film)
            for examples, share in known.fellow_examples(film):
                fit[examples] += own.shared_examples * share
            linked = known.linked_with(film)
            fit[linked] += own.starter_link
            for other in linked:
                fit[known.linked_with(other)] += own.second_link / len(linked) ** 0.5
        # Several films seldom agree, so their sum is not cut down to a mean.
        self._add(wish.subject, fit * F32((-1 if wish.attitude == "avoid" else 1) / max(len(liked), 1) ** 0.5))
        if wish.attitude == "want":
            self._add(wish.subject, own.recurring_labels * known.recurring_in(liked.tolist()))

    def _doubt_refused_genres(self, query: Query) -> None:
        """A film passes the filter if it lacks the genre, but the starter or its neighbours may know better."""
        if query.wishes and (refused := query.filters.stored().get("without_genres")):
            is_labelled = labels(self._space).having_any(refused, "genres")
            doubt = np.maximum(is_labelled, _share_of_genres(self._space, refused, unknown=0) ** 2)
            self._add("genre", -F32(self._settings.avoided_name) * doubt)


def implied_wishes(query: Query) -> list[Wish]:
    """What the filters suggest beyond what they cut.

    Whoever asks for a genre or a country wants films that are typical of it, and no distant co-production. Whoever
    refuses a keyword does not want the films that deserve it but were not given it.
    """
    filters = query.filters.stored()
    wishes = [Wish("want", "genre", name) for name in filters.get("all_genres", ())]
    if "genres" in filters:
        wishes.append(Wish("want", "genre", "|".join(filters["genres"])))
    if "countries" in filters:
        wishes.append(Wish("want", "country", "|".join(filters["countries"])))
    # A role that the request names overrules the usual one.
    if "people" in filters and not any(wish.subject in PERSON_SUBJECTS for wish in query.wishes):
        wishes.append(Wish("want", "person", "|".join(filters["people"])))
    if "with_actor" in filters:
        wishes.append(Wish("want", "actor", "|".join(filters["with_actor"])))
    return wishes + _refusals(query)


def _refusals(query: Query) -> list[Wish]:
    refused = query.filters.stored().get("without_keyword")
    return [Wish("avoid", "keyword", "|".join(refused))] if refused else []


def _typical_of_genres(space: Space, names: Sequence[str]) -> Array:
    """(n,) from 0 to 1. It is less where the starter gives a film other genres."""
    denied = np.where(labels(space).denies(names, "genres"), F32(space.settings.wishes.denied_name), F32(1))
    return np.asarray(denied * _share_of_genres(space, names, unknown=1))


def _share_of_genres(space: Space, names: Sequence[str], *, unknown: float) -> Array:
    """(n,) from 0 to 1: how much of a film, and of the films around it, is these genres."""
    genres, wanted = space.signals.get(Genres.name), {name.casefold() for name in names}
    if isinstance(genres, Genres) and (
        columns := [at for at, one in enumerate(genres.names) if one.casefold() in wanted]
    ):
        shares = np.maximum(genres.smoothed[:, columns], 0).sum(axis=1) / F32(space.settings.wishes.typical_genre)
        return np.asarray(np.minimum(shares, 1))
    return np.full(len(space), unknown, F32)
