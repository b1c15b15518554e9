"""The names in a catalogue that a request may use: its genres, countries, languages, people and series."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from recex.catalog.attributes.languages import language_name
from recex.catalog.text import fold
from recex.catalog.titles import title_key
from similarity.asking import places
from similarity.asking.vocabulary import FILLERS, GENRES
from similarity.engine.arrays import Array, best_first, unpack_sparse
from similarity.engine.linear import F32, row, row_counts
from similarity.ranking.derived import derived
from similarity.ranking.wish_examples import Phrasing
from similarity.ranking.wish_labels import labels
from similarity.ranking.word_index import word_index
from similarity.signals.fame.signal import Fame
from similarity.signals.people import PeopleSignal
from similarity.space.space import KEPT, Space

# A word is common if it is in this share of the plots and keywords, and in at least this many.
COMMON_SHARE, COMMON_USES = 0.0006, 3
# A surname alone means somebody whose standing is at least this: about three well-known films as their director.
LEAST_STANDING = 2.0
# Directors are named by their surnames far more often than actors are.
ACTOR_STANDING = 0.4
FAME_QUANTILES = (0.45, 0.75, 0.93)
# A shorter name is one letter away from too many words.
SHORTEST_MISSPELT_NAME = 6
# So many of a person's films stand for their style.
FILMS_OF_A_STYLE = 4
# The last words of series' names that requests leave out.
_SERIES_WORDS = frozenset({"collection", "trilogy", "series", "saga", "franchise", "films", "anthology"})


class Person(NamedTuple):
    # The sum of their films' fame.
    standing: float
    public_id: str
    name: str


class Lexicon:
    def __init__(self, space: Space) -> None:
        self.words, self.labels = word_index(space), labels(space)
        self._common_uses = max(COMMON_SHARE * len(space), COMMON_USES)
        fame = space.signals.get(Fame.name)
        # (n,) above 0, and higher for a better-known film.
        self.fame = (fame.fame + fame.prominence if isinstance(fame, Fame) else np.zeros(len(space), F32)) / 2 + F32(
            0.1
        )
        # From these values of `fame` on, a film is known, well known, and a household name.
        self.known_fame, self.well_known_fame, self.household_fame = np.quantile(
            [0, *self.fame], FAME_QUANTILES
        ).tolist()
        self.genres = {fold(name): name for name in _used_names(space, "genres")}
        self.languages = {fold(language_name(code)): code for code in _used_names(space, "language")}
        self._countries: dict[str, list[str]] = defaultdict(list)
        for name in _used_names(space, "countries"):
            self._countries[places.country_code(name)].append(name)
        # By the name without its spaces, so that "Bong Joonho" and "Robert Deniro" are found.
        self.people: dict[str, list[Person]] = defaultdict(list)
        self.surnames: dict[str, list[Person]] = defaultdict(list)
        self.first_names: dict[str, list[Person]] = defaultdict(list)
        for person in _people(space, self.fame):
            first, *others = fold(person.name).split() or [""]
            if others and person.standing >= LEAST_STANDING:
                self.first_names[first].append(person)
            if others:
                self.people["".join([first, *others])].append(person)
            if person.standing >= LEAST_STANDING / 2:
                endings = [others[at:] for at in range(len(others))] or [[first]]
                for surname in {gap.join(ending) for ending in endings for gap in ("", " ")}:
                    self.surnames[surname].append(person)
        roles = [set(signal.ids) for signal in space.signals.values() if isinstance(signal, PeopleSignal)]
        self.in_several_roles = {person for one, other in combinations(roles, 2) for person in one & other}
        by_name = {name: max(people) for index in (self.people, self.surnames) for name, people in index.items()}
        self._notable = {name: person for name, person in by_name.items() if person.standing >= LEAST_STANDING}
        # "Lynchian" and "Tarantinoesque".
        notable = {
            name: max(people) for name, people in self.surnames.items() if max(people).standing >= LEAST_STANDING
        }
        self.adjectives = {name + end: person for name, person in notable.items() for end in ("ian", "esque")}
        self.series = dict(_series(space))

    def genre(self, concept: str) -> str | None:
        """The catalogue's name for a genre of the vocabulary, or for one of its own."""
        spellings = GENRES[concept][0].split(", ") if concept in GENRES else [concept]
        return next((self.genres[one] for one in spellings if one in self.genres), None)

    def countries(self, codes: Iterable[str]) -> tuple[str, ...]:
        return tuple(name for code in codes for name in self._countries.get(code, ()))

    def nearly_named(self, name: str) -> Person | None:
        if len(name) < SHORTEST_MISSPELT_NAME:
            return None
        found = process.extractOne(name, self._notable.keys(), scorer=OSA.distance, score_cutoff=1)
        return self._notable[found[0]] if found else None

    def films_about(self, keyword: str) -> int:
        """How many films have exactly this keyword, in the catalogue or else as a label."""
        return max(self.words.keyword_uses(keyword), len(self.labels.films_with(keyword)))

    def has_examples(self, phrasing: Phrasing | None) -> bool:
        return phrasing is not None and bool(self.labels.examples_of(phrasing.subject))

    def uses(self, word: str) -> int:
        """How many plots and lists of keywords have the word."""
        if word in self.words.everyday_words:
            return len(self.fame)
        return len(self.words.plots_with(word)) + self.words.keyword_uses(word)

    def is_common(self, word: str) -> bool:
        """Whether it is an ordinary word, like "heat", rather than a name, like "Fargo"."""
        return word in FILLERS or len(word) < 5 or self.uses(word) >= self._common_uses


def lexicon(space: Space) -> Lexicon:
    return derived(space, Lexicon)


def career(space: Space, person: str) -> Array:
    """The positions of a person's films in their usual role."""
    return max((one.films_of([person]) for one in space.signals.values() if isinstance(one, PeopleSignal)), key=len)


def best_known_films(space: Space, films: Array) -> list[int]:
    """The keys of the most typical of the best known of these films."""
    known = films[best_first(lexicon(space).fame[films], 2 * FILMS_OF_A_STYLE)]
    typical = best_first(space.vectors[known] @ space.vectors[films].sum(axis=0), FILMS_OF_A_STYLE)
    keys: list[int] = space.keys[known[typical]].tolist()
    return keys


def _used_names(space: Space, attribute: str) -> list[str]:
    counts = row_counts(unpack_sparse(f"{KEPT}tags.{attribute}", space.arrays))
    return [space.tags[attribute].names[at] for at in np.argsort(-counts, kind="stable").tolist() if counts[at]]


def _people(space: Space, fame: Array) -> Iterator[Person]:
    names: dict[str, str] = {}
    standings: dict[str, float] = defaultdict(float)
    for signal in space.signals.values():
        if isinstance(signal, PeopleSignal):
            own = (signal.work.sign() @ fame) * (1 if signal.role == "director" else ACTOR_STANDING)
            for public_id, name, standing in zip(signal.ids, signal.names, own.tolist(), strict=True):
                names[public_id] = name
                standings[public_id] += standing
    return (Person(standings[public_id], public_id, name) for public_id, name in names.items())


def _series(space: Space) -> Iterator[tuple[str, int]]:
    """The key of each series' name, with the position of its first film."""
    films_by_series = unpack_sparse(f"{KEPT}tags.series", space.arrays)
    for at, name in enumerate(space.tags["series"].names):
        films, words = row(films_by_series, at)[0], fold(name.partition("(")[0]).split()
        if len(films) and words:
            stem = words[:-1] if len(words) > 1 and words[-1] in _SERIES_WORDS else words
            yield title_key(" ".join(stem)), int(films[space.years[films].argmin()])
