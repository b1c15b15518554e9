"""Finding set phrases, places, people, keywords and shelves in a request. The longest phrase wins."""

import re
from collections.abc import Callable, Mapping, Sequence

from similarity.asking import places
from similarity.asking.occasions import OCCASIONS
from similarity.asking.phrases import LONGEST_PHRASE, Meanings, Phrases
from similarity.asking.stances import cue_tokens
from similarity.asking.subjects import AFTER_A_SUBJECT, STYLES, keyword_for, spellings_of, style_for
from similarity.asking.text import TAKEN, Kind, RequestText, Stance, is_word, phrase
from similarity.asking.vocabulary import (
    FILLERS,
    FILM_WORDS,
    FOREIGN,
    GENRES_IN_KEYWORDS,
    ONLY_OF_FILMS,
    SUBJECT_GENRES,
    Meaning,
    denied_stem,
    word_set,
)
from similarity.engine.english import singular
from similarity.ranking.wish_examples import phrasing_of
from similarity.ranking.wish_labels import listed_labels

# A keyword of fewer films is matched as plain words.
FEWEST_FILMS = 2
# So is a word that tells as little of a film as "world" does.
LEAST_WORTH = 0.4
# An adjective before a genre is only praise if it tells less than this.
MOST_WORTH_OF_PRAISE = 0.55
# In tokens. Only a request of up to this length is searched for misspelt names.
SHORT_REQUEST = 20


# What follows these tells what happens in a film, and not what kind of film it is.
_SUBJECT_STARTS = phrase(
    r"(?<!what )(?<!how )about|where|in which|involving|set(?= in| on| during)|takes? place|dealing with"
)
_SUBJECT_ENDS = frozenset({*".,;!?", "but", "thats", "made", "preferably", "ideally", "not", "no", "nothing"})
_ORIGIN_CUES = re.compile(r"\b(?:from|made in|produced in|out of|outside|outside of)(?: the)?$")
_LANGUAGE_WORDS = frozenset({"language", "speaking", "spoken", "audio", "dialogue"})
_PERSON_CUES = frozenset({"by", "starring", "director", "actor", "actress", "featuring"})
_HISTORY = frozenset(
    {"war", "revolution", "resistance", "empire", "dream", "football", "american", "history", "mythology"}
)
# "From the German side" tells whom a film is about, and not where it was made.
_AFTER_A_PEOPLE = word_set(
    "side perspective viewpoint point pov soldier soldiers army troops occupation invasion front immigrant immigrants"
)
_BEFORE_A_FAMILY = word_set("a his her their dysfunctional royal crime rich poor wealthy broken")
_AFTER_A_VERB = word_set("a an the to into on in up out their")
_BEFORE_A_NAME = frozenset({"with", "and", "or", "no", "not", "like"})
_WITHIN_A_RUN = word_set("a an the of in on at to his her their its is are who from into out up by")
# A style is meant, and the work of the person who was just named is not.
_NOT_THEIR_OWN = phrase(
    r"(?:not|nothing|none|isnt|arent|without|no)(?: (?:actually|directed|made|one|any|of|by|from|with|starring))*"
    r" (?:him|her|them|his|hers|theirs|their|himself|herself)(?: own)?(?: (?:films?|movies?|stuff|work))?(?= [.,;!?]|$)"
    r"|(?:by|from|with) (?:(?:someone|somebody|anyone) else|(?:another|a different|other) (?:director|actor)s?)"
)
_PRAISE_ENDINGS = ("ful", "ous", "ing", "ive", "ble", "ent", "ant", "less")
_SIBLINGS = frozenset({"brothers", "bros", "sisters"})


def find_shelves(text: RequestText, read_shelves: Callable[[], Mapping[str, str]]) -> None:
    """`read_shelves` gives public ids by folded name. A shelf called "Horror" is meant only by "on my horror shelf"."""
    if not any(word in ("on", "from", "in", "off", "shelf", "my", "our") for word in text.words):
        return
    shelves, line = read_shelves(), " ".join(text.words)
    for name in sorted((name for name in shelves if name in line), key=len, reverse=True):
        escaped = re.escape(name)
        pattern = rf"(?:(?:on|from|in|off) )?(?:the |my |our )?{escaped} shelf|(?:on|off) (?:the |my |our )?{escaped}"
        for _, start, end in text.matches(phrase(rf"{pattern}|(?:from|in) (?:my|our) {escaped}")):
            text.take(Kind.SHELF, shelves[name], start, end)


class NameFinder:
    def __init__(self, text: RequestText, phrases: Phrases) -> None:
        self._text, self._phrases = text, phrases
        self._in_subject = [False] * len(text)
        for _, _, start in text.matches(_SUBJECT_STARTS):
            for at in range(start, len(text)):
                if text.words[at] in _SUBJECT_ENDS:
                    break
                self._in_subject[at] = True
        # The words as they were before any was taken by this finder.
        self._words = list(text.words)
        self._cues = cue_tokens(text)

    def find(self) -> None:
        text = self._text
        self._pass_over_occasions()
        for start in range(len(text)):
            last = start
            while last < min(start + LONGEST_PHRASE, len(text)) and is_word(text.words[last]):
                last += 1
            for end in range(last, start, -1):
                if meanings := self._meanings(start, end):
                    for kind, value, stance in meanings:
                        text.take(kind, value, start, end, stance)
                        text.findings[-1].is_vague = True
                    break
        self._take_pronouns()
        self._take_remaining_words()

    def _pass_over_occasions(self) -> None:
        """The viewer in "for my toddler's birthday" stays, so that no age limit is lost."""
        for _, start, end in self._text.matches(OCCASIONS):
            viewer = next((at for at in range(start, end) if self._is_a_child(at)), None)
            self._text.take(Kind.IGNORED, None, start if viewer is None else viewer + 1, end)

    def _is_a_child(self, at: int) -> bool:
        return any(one.kind is Kind.AGE for one in self._phrases.meanings([self._word(at)]))

    def _take_pronouns(self) -> None:
        text = self._text
        for _, start, end in text.matches(_NOT_THEIR_OWN):
            named = [one for one in text.findings if one.kind is Kind.PERSON and one.end <= start]
            if named:
                text.take(Kind.PERSON, named[-1].value, start, end, Stance.REFUSED)

    def _word(self, at: int) -> str:
        return self._words[at] if 0 <= at < len(self._words) else "."

    def _is_about_films(self, at: int) -> bool:
        """Whether this token is a word for a film or begins a set phrase, such as a genre."""
        starts = (self._words[at : at + size] for size in (1, 2, 3))
        return self._word(at) in FILM_WORDS or any(map(self._phrases.meanings, starts))

    def _meanings(self, start: int, end: int) -> Meanings:
        words = self._words[start:end]
        if meanings := self._phrases.meanings(words):
            return self._in_context(meanings, start, end)
        if denied := self._denied(start, end):
            return denied
        subject = keyword_for(" ".join(words))
        if self._words[max(start - 2, 0) : start] == ["based", "on"] and self._phrases.full_name(words):
            # An author is not among a film's people.
            return (Meaning(Kind.KEYWORD, " ".join(words)),)
        # Walt Disney is also a person, but his name means the studio.
        if subject not in listed_labels() and (people := self._people(start, end)):
            return (Meaning(Kind.PERSON, people),)
        if subject and (subject in listed_labels() or self._is_known(subject)):
            return (Meaning(Kind.KEYWORD, subject),)
        if len(words) == 1 and words[0] in AFTER_A_SUBJECT and self._text.word(start - 1) == TAKEN:
            return (Meaning(Kind.IGNORED),)
        return () if start in self._cues or self._hides_origin(start, end) else self._keyword(words)

    def _denied(self, start: int, end: int) -> Meanings:
        """A "nonviolent thriller" has no violence, but a "nonviolent protest" is a subject."""
        stem = denied_stem(self._word(start)) if end - start == 1 and self._word(start - 1) != "not" else None
        if not stem or self._in_subject[start] or (is_word(self._word(end)) and not self._is_about_films(end)):
            return ()
        named = [one for one in self._phrases.meanings([stem])[:1] if one.kind in (Kind.KEYWORD, Kind.GENRE)]
        return tuple(one._replace(stance=Stance.REFUSED) for one in named)

    def _people(self, start: int, end: int) -> tuple[str, ...]:
        words = self._words[start:end]
        people = self._phrases.full_name(words) or self._surname(start, end)
        if not people and len(words) == 1 and self._word(start - 1) in ("with", "starring"):
            people = self._phrases.first_name(words[0])
        if people or self._is_a_common_noun(start, end):
            return people
        return self._phrases.adjective_or_nickname(words) or self._misspelt_name(start, end)

    def _is_a_common_noun(self, start: int, end: int) -> bool:
        """ "A roofer" is no slip for Rooker, and "a PTA meeting" has no director, unlike "a Lynchian dream"."""
        word = self._word(start)
        has_article = end - start == 1 and self._word(start - 1) in ("a", "an")
        return has_article and word not in self._phrases.lexicon.adjectives and not self._is_about_films(end)

    def _surname(self, start: int, end: int) -> tuple[str, ...]:
        words, previous = self._words[start:end], self._word(start - 1)
        if len(words) > 1 and words[-1] in _SIBLINGS:
            return self._phrases.surname(words[:-1], is_announced=False, is_family=True)
        # "A carpenter" is a trade, and "a Carpenter film" is not.
        if previous in ("a", "an") and not self._is_about_films(end):
            return ()
        stands_like_a_name = previous in _BEFORE_A_NAME or self._word(end) in FILM_WORDS
        is_announced = previous in _PERSON_CUES or (stands_like_a_name and self._text.is_capitalised(start))
        return self._phrases.surname(words, is_announced=is_announced)

    def _misspelt_name(self, start: int, end: int) -> tuple[str, ...]:
        """A long text has many rare words, and people who write one spell with more care."""
        return self._phrases.misspelt_name(self._words[start:end]) if len(self._words) <= SHORT_REQUEST else ()

    def _hides_origin(self, start: int, end: int) -> bool:
        """An "Australian outback thriller" is Australian, but "Korean War film" and "Russian mafia" name no origin."""
        is_origin = self._words[start] in places.codes_by_adjective() and self._words[end - 1] not in _HISTORY
        is_subject = self._in_subject[start] or self._word(start - 1) == "the"
        return is_origin and not is_subject and (self._is_about_films(end) or self._words[end - 1] in STYLES)

    def _keyword(self, words: Sequence[str]) -> Meanings:
        """The keyword "crime drama" must not hide the genres in it, but "cold war" is no war film."""
        if words[0] in FILLERS or words[-1] in FILLERS - {"up", "out"}:
            return ()
        if not self._is_keyword(" ".join(words)):
            return ()
        known = self._phrases.lexicon
        if len(words) == 1 and known.words.worth(words[0]) < LEAST_WORTH and not known.labels.films_with(words[0]):
            return ()
        if len(words) > 1:
            last = self._phrases.meanings(words[-1:])
            if last and last[0].kind is Kind.GENRE and last[0].value not in GENRES_IN_KEYWORDS:
                return ()
            is_style = words[-1] in STYLES and not known.labels.films_with(" ".join(words))
            if is_style or (last and last[0].kind is Kind.YEARS):
                return ()
            if self._phrases.meanings(words[-2:]):
                return ()
        return (Meaning(Kind.KEYWORD, " ".join(words)),)

    def _is_keyword(self, words: str) -> bool:
        return self._phrases.lexicon.films_about(words) >= FEWEST_FILMS

    def _is_known(self, keyword: str) -> bool:
        is_listed = self._phrases.lexicon.has_examples(phrasing_of(keyword))
        return is_listed or any(map(self._is_keyword, spellings_of(keyword)))

    def _in_context(self, meanings: Meanings, start: int, end: int) -> Meanings:
        words, first, previous = self._words[start:end], meanings[0], self._word(start - 1)
        as_subject = (Meaning(Kind.KEYWORD, " ".join(words)),)
        if first.kind in (Kind.COUNTRY, Kind.LANGUAGE) and len(meanings) == 1 and first.value != FOREIGN:
            return self._place_or_language(first, start, end) or as_subject
        if len(words) == 1 and singular(words[0]) in ONLY_OF_FILMS and not self._describes_film(start, end):
            return ()
        # "Set on a plane" and "a thriller on a plane" have a subject, and "to watch on a plane" has none.
        follows_genre = words[0] == "on" and any(one.kind is Kind.GENRE for one in self._phrases.meanings([previous]))
        if first.kind is Kind.IGNORED and (self._in_subject[start] or follows_genre) and words[0] != "my":
            return ()
        if first.kind is not Kind.FAME and (occasion := self._occasion(words)):
            return (*meanings, Meaning(Kind.KEYWORD, occasion, Stance.PREFERRED))
        if first.kind is Kind.MOOD:
            if style := style_for(" ".join(words)):
                meanings = (*meanings, Meaning(Kind.KEYWORD, style, Stance.PREFERRED))
            return tuple(one for one in meanings if one.kind is not Kind.KEYWORD or self._is_known(one.value))
        if len(meanings) == 1 and self._is_subject(first, start, end):
            return as_subject
        if first.kind is Kind.GENRE and previous == "more":
            return tuple(one._replace(stance=Stance.PREFERRED) for one in meanings)
        return meanings

    def _occasion(self, words: Sequence[str]) -> str | None:
        """The listed subject for a set phrase such as "date night"."""
        phrasing = phrasing_of(" ".join(words))
        is_listed = phrasing and phrasing.subject.is_occasion and self._phrases.lexicon.has_examples(phrasing)
        return phrasing.keyword if phrasing and is_listed else None

    def _is_subject(self, meaning: Meaning, start: int, end: int) -> bool:
        """ "About war", "about kids" and "a royal family" name no genre and no audience."""
        if self._words[start:end] == ["family"] and self._is_a_family(start):
            return not self._is_about_films(end)
        if not self._in_subject[start]:
            return False
        if meaning.kind is Kind.AGE:
            return end - start <= 2 and "for" not in self._words[max(start - 2, 0) : end]
        return meaning.kind is Kind.GENRE and meaning.value in SUBJECT_GENRES and self._word(end) not in FILM_WORDS

    def _is_a_family(self, at: int) -> bool:
        """Whether this "family" is somebody's, or does something: "his family", "family moves to a farm"."""
        following = self._word(at + 1)
        is_verb = following.endswith("s") and self._word(at + 2) in _AFTER_A_VERB
        return self._word(at - 1) in _BEFORE_A_FAMILY or following in ("who", "whose") or is_verb

    def _describes_film(self, start: int, end: int) -> bool:
        following = self._word(end)
        if self._in_subject[start]:
            return following in FILM_WORDS
        ends_phrase = not is_word(following) or following in FILLERS or following in STYLES
        # "A smart time loop movie" is a smart movie, but "an old man movie" is no old one.
        reach = 2 if self._phrases.meanings(self._words[start:end])[0].kind is Kind.MOOD else 1
        is_before_film = bool(FILM_WORDS.intersection(self._words[end + 1 : end + 1 + reach]))
        if reach > 1 and is_word(following):
            # So is "a smart political drama".
            is_before_film |= any(one.kind is Kind.GENRE for one in self._phrases.meanings([self._word(end + 1)]))
        return ends_phrase or self._is_about_films(end) or is_before_film

    def _place_or_language(self, meaning: Meaning, start: int, end: int) -> Meanings:
        """ "In French" is a language, "French" and "from France" an origin, and "in France" a subject."""
        words, previous, following = self._words[start:end], self._word(start - 1), self._word(end)
        before = " ".join(self._words[max(start - 3, 0) : start])
        listed_with = self._last_kind() if previous in ("or", "and", ",") else None
        if following in ("subtitles", "subs"):
            return (Meaning(Kind.IGNORED),)
        if following in _AFTER_A_PEOPLE:
            return ()
        if language := self._phrases.language(words):
            is_spoken_in = previous == "in" and (not is_word(following) or following in FILLERS)
            if is_spoken_in or following in _LANGUAGE_WORDS or (listed_with is Kind.LANGUAGE and previous != ","):
                return (Meaning(Kind.LANGUAGE, language),)
        if meaning.kind is Kind.COUNTRY and " ".join(words) not in places.codes_by_adjective():
            is_setting = self._in_subject[start] or previous in ("in", "to", "across", "through", "of")
            is_origin = _ORIGIN_CUES.search(before) or listed_with is Kind.COUNTRY or not is_setting
            return (meaning,) if is_origin else ()
        describes_character = self._in_subject[start] or before.endswith(("with a", "with an"))
        return () if describes_character and following not in FILM_WORDS else (meaning,)

    def _last_kind(self) -> Kind | None:
        return self._text.findings[-1].kind if self._text.findings else None

    def _take_remaining_words(self) -> None:
        """Each run of words that nothing has explained is matched against plots. Small words inside a run stay."""
        text, start, end = self._text, None, 0
        for at, word in enumerate([*text.words, TAKEN]):
            if word[0].isalpha() and word not in FILLERS and at not in self._cues:
                start, end = at if start is None else start, at + 1
            elif start is not None and word not in _WITHIN_A_RUN:
                kind = Kind.IGNORED if self._is_mere_praise(start, end) else Kind.WORDS
                text.take(kind, " ".join(text.words[start:end]), start, end)
                start = None

    def _is_mere_praise(self, start: int, end: int) -> bool:
        """ "A powerful drama" is not about a powerful man. Such an adjective is in many plots, and tells nothing."""
        word, known = self._word(start), self._phrases.lexicon
        if end - start > 1 or self._in_subject[start] or not word.endswith(_PRAISE_ENDINGS):
            return False
        return self._is_about_films(end) and known.is_common(word) and known.words.worth(word) < MOST_WORTH_OF_PRAISE
