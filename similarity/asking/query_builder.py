"""What has been found in a request, put together as a query."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from recex.catalog.attributes.certificates import certificate_age
from recex.catalog.attributes.filters import MAX_NAMES
from recex.catalog.text import fold
from similarity.asking.ages import NO_AGE_READ, may_name_a_child
from similarity.asking.lexicon import best_known_films, career, lexicon
from similarity.asking.roles import ROLE_FILTERS, role_meant, years_of_career
from similarity.asking.subjects import is_rewording, is_widened, keyword_for, spellings_of, with_choices_together
from similarity.asking.text import Finding, Kind, Range, RequestText, Stance
from similarity.asking.titles import NamedFilm
from similarity.asking.vocabulary import CHILD_AGE, FOREIGN, PATCHY_GENRES, UNSTATED_AGES, word_set
from similarity.engine.arrays import Array
from similarity.engine.signal import OPPOSITE_MOODS
from similarity.ranking.filters import Filters
from similarity.ranking.parameters import MAX_REQUEST_LENGTH
from similarity.ranking.query import Query
from similarity.ranking.wish_labels import listed_labels
from similarity.ranking.wishes import MAX_WISHES, SAME_THEMES, WORDS, Attitude, Wish, distinct_wishes
from similarity.space.space import Space

# The positions to which requests move sliders.
LITTLE_KNOWN, WELL_KNOWN, WELL_RATED = 2.0, 6.0, 6.5
HIGH_RATING = 7.0
# Somebody who asks for a child up to this age hopes for a film that was made for children.
OLDEST_CHILD = 12
# Such a genre cuts a list only if at least this share of the films have it.
PATCHY_SHARE = 0.01
# A refusal takes in this many of the keywords that contain its word, the commonest first.
MOST_REFUSED_KEYWORDS = 16
# The styles of at most this many people or studios are turned into films.
MOST_MODELS = 4

OPPOSITE_MOOD = {one: other for pair in OPPOSITE_MOODS for one, other in (pair, pair[::-1])}
_ATTITUDES: dict[Stance | None, Attitude] = {
    Stance.REQUIRED: "want",
    Stance.PREFERRED: "prefer",
    Stance.DISFAVOURED: "avoid",
    Stance.REFUSED: "avoid",
}
_BEFORE_A_MODEL = word_set("like similar style vein spirit reminiscent")
_AFTER_A_MODEL = word_set("like esque style ish type vibe vibes feel energy inspired")
_VARIED = re.compile(r"but (?!not?\b|only\b|without\b)|for (?:adults|kids|grown)|meets\b")
_OPINIONS = word_set(
    "like likes unlike liked love loves loved enjoy enjoyed into care hate hated dislike disliked stand fan seen"
    " watched saw"
)
_POSITIVE = (Stance.REQUIRED, Stance.PREFERRED)
_NEGATIVE = (Stance.REFUSED, Stance.DISFAVOURED)


class Understanding(NamedTuple):
    query: Query
    # "shorter", "longer", "older" or "newer". They become filters once there is a list to compare with.
    comparisons: tuple[str, ...] = ()
    # Set by "no sequels", which holds for whichever films are liked by then.
    refuses_sequels: bool = False
    # Sentences about what was asked for but is not in the catalogue.
    notes: tuple[str, ...] = ()
    # Set where a word such as "kids" stands for the age, which then must not raise a limit that is already set.
    is_age_guessed: bool = False


class QueryBuilder:
    def __init__(self, space: Space, text: RequestText) -> None:
        self._space, self._text, self._lexicon = space, text, lexicon(space)
        self._marks: dict[int, Stance | None] = {}
        self._left_out: dict[int, None] = {}
        # Filters by their keys.
        self._names: dict[str, list[str]] = defaultdict(list)
        self._numbers: dict[str, float] = {}
        # The numbers that were given as such. In "a short film, under 100 minutes" the 100 stands.
        self._stated: set[str] = set()
        self._weights: dict[str, float] = {}
        self._moods: list[str] = []
        self._wishes: list[Wish] = []
        self._comparisons: list[str] = []
        self._notes: list[str] = []
        # For each person or studio whose style is asked for, the positions of their films.
        self._models: list[Array] = []
        self._refuses_sequels = False
        self._required: dict[Kind, list[Finding]] = defaultdict(list)

    def build(self) -> Understanding:
        readers = {
            Kind.FILM: self._film,
            Kind.PERSON: self._person,
            Kind.GENRE: self._genre,
            Kind.COUNTRY: self._country,
            Kind.LANGUAGE: self._language,
            Kind.KEYWORD: self._keyword,
            Kind.WORDS: self._words,
            Kind.SHELF: self._shelf,
            Kind.MOOD: self._mood,
            Kind.FAME: self._fame,
            Kind.ACCLAIM: self._acclaim,
            Kind.YEARS: self._range,
            Kind.RUNTIME: self._range,
            Kind.AGE: self._age,
            Kind.COMPARISON: self._comparison,
            Kind.SEQUELS: self._sequels,
            Kind.LACKING: self._lacking,
        }
        for finding in with_choices_together(self._text):
            if finding.kind in readers and finding.stance is not Stance.INDIFFERENT:
                readers[finding.kind](finding)
        self._join_genres()
        self._join_people()
        self._add_films_of_models()
        if "max_age" not in self._numbers and may_name_a_child(self._text):
            self._notes.append(NO_AGE_READ)
        notes, is_age_guessed = tuple(dict.fromkeys(self._notes)), all(one.is_vague for one in self._required[Kind.AGE])
        return Understanding(self._query(), tuple(self._comparisons), self._refuses_sequels, notes, is_age_guessed)

    def _query(self) -> Query:
        def marked(*stances: Stance) -> tuple[int, ...]:
            return tuple(film for film, stance in self._marks.items() if stance in stances)

        filters: dict[str, Any] = {key: list(dict.fromkeys(names))[:MAX_NAMES] for key, names in self._names.items()}
        likes, seen = marked(Stance.REQUIRED, Stance.PREFERRED), marked(Stance.SEEN)
        # "I just watched Heat", with nothing more, asks for films like it.
        if not (likes or filters or self._numbers or self._wishes or self._moods):
            likes, seen = seen, ()
        return Query(
            likes=likes,
            dislikes=marked(*_NEGATIVE),
            seen=seen,
            leave_out=tuple(film for film in self._left_out if film not in self._marks),
            weights={name: weight for name, weight in self._weights.items() if name in self._space.signals},
            filters=Filters(**filters, **self._numbers),
            moods=tuple(dict.fromkeys(self._moods)),
            wishes=distinct_wishes(_with_words_together(self._wishes)[: MAX_WISHES // 2]),
        )

    def _wish(self, finding: Finding, subject: str, values: Iterable[str]) -> None:
        if subject in (WORDS, "keyword") and self._is_sole_interest(finding):
            self._wishes.append(Wish("want", subject, "|".join(values)))
        elif finding.stance in _ATTITUDES:
            self._wishes.append(Wish(_ATTITUDES[finding.stance], subject, "|".join(values)))

    def _is_sole_interest(self, finding: Finding) -> bool:
        """With no film to go by, "she loves horses" asks for horses. A mood's own keyword stays a mild wish."""
        others = [one for one in self._text.findings if one is not finding]
        has_company = any(one.kind is Kind.FILM or one.start == finding.start for one in others)
        return finding.stance is Stance.PREFERRED and self._is_opinion(finding) and not has_company

    def _film(self, finding: Finding) -> None:
        film: NamedFilm = finding.value
        key, series = self._space.keys.item(film.position), [self._space.ids[film.position]]
        if finding.stance in _NEGATIVE and self._space.series[film.position] >= 0:
            self._wish(finding, "series", series)
        if film.means_series and finding.stance is Stance.REQUIRED and not self._is_comparison(finding):
            self._wish(finding, "series", series)
        elif finding.stance is Stance.REFUSED and not self._is_opinion(finding):
            # "Space films, but not Star Wars" says nothing against films like it.
            self._left_out[key] = None
        else:
            self._marks[key] = finding.stance

    def _is_comparison(self, finding: Finding) -> bool:
        """Whether it says "like Tarantino" or "Bond style", and so asks for no film of theirs."""
        before, following = self._text.before(finding.start, 2).split(), self._text.word(finding.end)
        # "James Bond but funny" is no Bond film, but "Hitchcock but funny" is still his.
        is_varied = finding.kind is Kind.FILM and _VARIED.match(self._text.following(finding.end, 2))
        is_adjective = finding.kind is Kind.PERSON and self._text.tokens[finding.start].word in self._lexicon.adjectives
        return bool(_BEFORE_A_MODEL.intersection(before) or is_varied or is_adjective) or following in _AFTER_A_MODEL

    def _is_opinion(self, finding: Finding) -> bool:
        before, following = self._text.before(finding.start, 5).split(), self._text.word(finding.end)
        return bool(_OPINIONS.intersection(before)) or following in ("was", "were", "is")

    def _person(self, finding: Finding) -> None:
        if finding.stance is Stance.REFUSED:
            self._names["without_person"] += finding.value
        elif finding.stance is Stance.REQUIRED and not self._is_comparison(finding):
            self._required[Kind.PERSON].append(finding)
        elif finding.stance in _POSITIVE and self._is_comparison(finding):
            self._wishes.append(Wish("prefer", "person", "|".join(finding.value)))
            self._models += [career(self._space, person) for person in finding.value]
        else:
            self._wish(finding, "person", finding.value)

    def _add_films_of_models(self) -> None:
        """Unless the request names films of its own, a person's or a studio's best-known ones stand for their style."""
        if not any(stance in _POSITIVE for stance in self._marks.values()):
            for films in self._models[:MOST_MODELS]:
                for film in best_known_films(self._space, films):
                    self._marks.setdefault(film, Stance.PREFERRED)
                    self._wishes.append(SAME_THEMES._replace(attitude="want"))
        refused = set(self._names.get("without_person", ()))
        self._wishes = [wish for wish in self._wishes if wish.subject != "person" or set(wish.names) - refused]

    def _genre(self, finding: Finding) -> None:
        name = self._lexicon.genre(finding.value)
        if name is None:
            self._keyword(finding)
        elif finding.stance is Stance.REFUSED:
            self._names["without_genres"].append(name)
        elif finding.value in PATCHY_GENRES and self._space.genres.films_with_any([name]).mean() < PATCHY_SHARE:
            # Most films about a queen are historical, whether or not the catalogue says so.
            has_subject = any(one.kind is Kind.KEYWORD and one.stance is Stance.REQUIRED for one in self._text.findings)
            if finding.value == "history" and finding.stance is Stance.REQUIRED and has_subject:
                finding.stance = Stance.PREFERRED
            self._wish(finding, "genre", [name])
            self._keyword(finding)
        elif finding.stance is Stance.REQUIRED:
            self._required[Kind.GENRE].append(Finding(Kind.GENRE, name, finding.start, finding.end))
        elif finding.stance is Stance.PREFERRED and self._is_opinion(finding) and self._viewers():
            # What a child likes must outweigh the wish for any family film.
            self._wishes.append(Wish("want", "genre", name))
        else:
            self._wish(finding, "genre", [name])
            if finding.value == "horror" and finding.stance is Stance.DISFAVOURED:
                self._moods.append("calmer")

    def _join_genres(self) -> None:
        """Genres count together, as in "romantic comedy", unless "or" stands between them."""
        groups = self._alternatives(self._required[Kind.GENRE])
        choices = [group for group in groups if len(set(group)) > 1]
        together = list(dict.fromkeys(group[0] for group in groups if len(set(group)) == 1))
        if choices:
            self._names["genres"] += [name for group in choices for name in group]
        if together:
            self._names["all_genres" if choices or len(together) > 1 else "genres"] += together
        # "Scary but not too scary" is still horror.
        required = {name for group in groups for name in group}
        self._wishes = [wish for wish in self._wishes if not (wish.subject == "genre" and wish.value in required)]
        if refused := [name for name in self._names.pop("without_genres", ()) if name not in required]:
            self._names["without_genres"] = refused

    def _join_people(self) -> None:
        findings = self._required[Kind.PERSON]
        roles = [role_meant(self._space, self._text, finding) for finding in findings]
        if len(findings) == 1 and roles[0]:
            self._names[ROLE_FILTERS[roles[0]]] += findings[0].value
            return
        for finding, role in zip(findings, roles, strict=True):
            if role:
                self._wish(finding, role, finding.value)
        groups = self._alternatives(findings)
        if len(groups) == 1:
            self._names["people"] += [person for people in groups[0] for person in people]
            return
        for group in groups:
            if len(group) == 1:
                self._names["all_people"].append(group[0][0])
            else:
                self._names["people"] += [person for people in group for person in people]

    def _alternatives(self, findings: list[Finding]) -> list[list[Any]]:
        """Group the values that "or" joins: "a horror, mystery or thriller" is one group."""
        groups: list[list[Any]] = []
        is_in_choice = False
        for finding, following in reversed(list(zip(findings, [*findings[1:], None], strict=False))):
            between = self._text.words[finding.end : following.start] if following else []
            # "Comedies and dramas" are two kinds of film, where "action and comedy" describes one.
            are_kinds = (
                "and" in between
                and finding.kind is Kind.GENRE
                and (self._text.tokens[finding.end - 1].word.endswith("s"))
            )
            is_in_choice = "or" in between or are_kinds or (is_in_choice and between == [","])
            if is_in_choice:
                groups[0].insert(0, finding.value)
            else:
                groups.insert(0, [finding.value])
        return groups

    def _country(self, finding: Finding) -> None:
        names = self._lexicon.countries(finding.value)
        if names:
            self._limit_or_wish(finding, "country", names, "countries", "without_country")
        elif finding.stance not in _NEGATIVE:
            typed = self._text.as_typed(finding.start, finding.end)
            self._notes.append(f"No film here is known to come from there, so “{typed}” is taken as a subject.")
            self._wish(finding, WORDS, [fold(typed)])

    def _language(self, finding: Finding) -> None:
        if finding.value == "en" and finding.stance is Stance.REFUSED:
            self._language(replace(finding, value=FOREIGN, stance=Stance.REQUIRED))
        elif finding.value != FOREIGN:
            self._limit_or_wish(finding, "language", [finding.value], "language", "without_language")
        elif finding.stance in _NEGATIVE:
            self._names["language"].append("en")
        elif finding.stance is Stance.REQUIRED:
            self._names["without_language"].append("en")
            # A film whose language is unknown passes that filter, and most such films are in English.
            others = [code for code in self._lexicon.languages.values() if code not in ("en", "zxx")]
            self._wish(finding, "language", others)
        else:
            self._wishes.append(Wish("avoid", "language", "en"))

    def _limit_or_wish(self, finding: Finding, subject: str, names: Iterable[str], only: str, without: str) -> None:
        if finding.stance in (Stance.REQUIRED, Stance.REFUSED):
            self._names[only if finding.stance is Stance.REQUIRED else without] += names
        else:
            self._wish(finding, subject, names)

    def _keyword(self, finding: Finding) -> None:
        """A wanted keyword is a wish, since catalogues give it to only some of the films that deserve it."""
        spellings = spellings_of(finding.value)
        # No filter knows the studios.
        is_listed = finding.value in listed_labels()
        refused = self._keywords_for(spellings) if finding.stance is Stance.REFUSED and not is_listed else []
        if refused:
            self._names["without_keyword"] += refused
        elif is_listed and finding.stance is Stance.REQUIRED and self._is_comparison(finding):
            self._wishes.append(Wish("prefer", "keyword", "|".join(spellings)))
            self._models.append(np.array([*self._lexicon.labels.films_with(finding.value)], int))
        else:
            self._wish(finding, "keyword", spellings if is_listed else self._as_asked(finding, spellings))
        if finding.value == "tearjerker" and finding.stance in _NEGATIVE:
            self._moods.append("lighter")

    def _as_asked(self, finding: Finding, spellings: list[str]) -> list[str]:
        """The very word comes before the subject that it stands for. "Corrupt cops" is also "corruption police"."""
        typed = " ".join(token.word for token in self._text.tokens[finding.start : finding.end])
        if finding.stance is not Stance.REQUIRED:
            return spellings
        if finding.wording:
            return list(dict.fromkeys([*spellings, finding.wording]))
        is_own_subject = self._lexicon.words.is_established(typed) and not is_rewording(typed, finding.value)
        if is_widened(typed, finding.value) and (is_own_subject or self._lexicon.labels.films_with(typed)):
            return list(dict.fromkeys([typed, *spellings]))
        if spellings == [typed] and len(typed.split()) == 2:
            return list(dict.fromkeys([typed, " ".join(keyword_for(word) or word for word in typed.split())]))
        return spellings

    def _keywords_for(self, spellings: list[str]) -> list[str]:
        """The catalogue's keywords that are any of these, and then the commonest that contain the first."""
        index = self._lexicon.words
        named = [keyword for spelling in spellings for keyword in index.keywords_named(spelling)]
        longer = sorted(index.keywords_containing(spellings[0]), key=lambda keyword: -index.keyword_counts[keyword])
        used = [keyword for keyword in dict.fromkeys(named + longer) if index.keyword_counts[keyword]]
        return [index.keyword_names[keyword] for keyword in used[:MOST_REFUSED_KEYWORDS]]

    def _words(self, finding: Finding) -> None:
        person = next((one for one in self._text.findings if (one.kind, one.start) == (Kind.PERSON, finding.end)), None)
        if person and (years := years_of_career(self._space, person.value[0], finding.value)):
            self._wish(finding, "year", [f"{years.low}-{years.high}"])
        else:
            self._wish(finding, WORDS, [finding.value])

    def _shelf(self, finding: Finding) -> None:
        self._names["not_shelf" if finding.stance in _NEGATIVE else "shelf"].append(finding.value)

    def _mood(self, finding: Finding) -> None:
        # A mood goes beyond the liked films, but "I like Se7en, and enjoy dark films" asks for nothing darker.
        first = self._text.tokens[finding.start].word
        is_comparative = first.endswith("er") or first in ("more", "less")
        if finding.stance is Stance.PREFERRED and self._marks and not is_comparative:
            return
        mood = OPPOSITE_MOOD[finding.value] if finding.stance in _NEGATIVE else finding.value
        self._moods = [one for one in self._moods if one != OPPOSITE_MOOD[mood]] + [mood]

    def _fame(self, finding: Finding) -> None:
        if finding.value != (finding.stance in _NEGATIVE):
            self._weights.setdefault("fame", WELL_KNOWN)
        else:
            self._weights["fame"] = LITTLE_KNOWN

    def _acclaim(self, finding: Finding) -> None:
        if finding.value is not None:
            self._numbers["min_rating"] = finding.value
        elif finding.stance is Stance.REQUIRED and self._space.numbers["rating"].any():
            self._numbers.setdefault("min_rating", HIGH_RATING)
        elif finding.stance not in _NEGATIVE:
            self._weights["quality"] = WELL_RATED

    def _range(self, finding: Finding) -> None:
        subject = "year" if finding.kind is Kind.YEARS else "runtime"
        low, high = finding.value
        is_open = low is None or high is None
        if finding.stance in _NEGATIVE and is_open:
            low, high = Range(None, low - 1) if high is None else Range(high + 1, None)
        elif finding.stance is not Stance.REQUIRED:
            self._wish(finding, subject, [f"{low or ''}-{high or ''}"])
            return
        lower, upper = f"{subject}_from", f"{subject}_to"
        known = {key: end for key, end in ((lower, low), (upper, high)) if end is not None}
        # Of two ranges that contradict each other, the later stands.
        if self._numbers.get(lower, 0) > known.get(upper, float("inf")):
            del self._numbers[lower]
        if self._numbers.get(upper, float("inf")) < known.get(lower, 0):
            del self._numbers[upper]
        if not finding.is_vague:
            self._numbers |= known
            self._stated.update(known)
        for key in known.keys() - self._stated:
            self._numbers[key] = (max if key == lower else min)(known[key], self._numbers.get(key, known[key]))

    def _age(self, finding: Finding) -> None:
        family = self._lexicon.genre("family")
        if finding.stance in _NEGATIVE:
            # "For kids and adults" is for kids.
            if any(self._are_joined(one, finding) for one in self._viewers()):
                return
            if family:
                self._names["without_genres"].append(family)
            # Many children's films lack that genre.
            ages = {name: certificate_age(name) for name in self._space.tags["certificate"].commonest}
            if mild := [name for name, age in ages.items() if age is not None and age <= CHILD_AGE]:
                self._wishes.append(Wish("avoid", "certificate", "|".join(mild)))
            return
        self._required[Kind.AGE].append(finding)
        stated = [one for one in self._required[Kind.AGE] if not one.is_vague or one.value not in UNSTATED_AGES]
        self._numbers["max_age"] = min(one.value for one in stated or self._required[Kind.AGE])
        is_certificate = any(
            token.word in ("pg", "rated", "12a") for token in self._text.tokens[finding.start : finding.end]
        )
        if family and finding.value <= OLDEST_CHILD and not is_certificate:
            self._wishes.append(Wish("prefer", "genre", family))

    def _viewers(self) -> list[Finding]:
        return [one for one in self._text.findings if one.kind is Kind.AGE and one.stance in _POSITIVE]

    def _are_joined(self, one: Finding, other: Finding) -> bool:
        return self._text.words[min(one.end, other.end) : max(one.start, other.start)] == ["and"]

    def _comparison(self, finding: Finding) -> None:
        if finding.stance is Stance.REQUIRED:
            self._comparisons.append(finding.value)

    def _lacking(self, finding: Finding) -> None:
        self._notes.append(finding.value)

    def _sequels(self, finding: Finding) -> None:
        if finding.stance in _NEGATIVE:
            self._refuses_sequels = True
        else:
            self._wish(finding, "keyword", ["sequel"])


def _with_words_together(wishes: list[Wish]) -> list[Wish]:
    """All the plain words of one attitude become one wish, and so one chip."""
    words: dict[Attitude, list[str]] = defaultdict(list)
    for wish in wishes:
        if wish.subject == WORDS:
            words[wish.attitude].append(wish.value)
    together = [
        Wish(attitude, WORDS, ", ".join(dict.fromkeys(runs))[:MAX_REQUEST_LENGTH]) for attitude, runs in words.items()
    ]
    return together + [wish for wish in wishes if wish.subject != WORDS]
