"""Guessing which films are sequels of which, from their titles, people and plots.

A wrong guess puts the wrong film in the right one's place, so a likeness of titles is never enough by itself.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import repeat

import numpy as np
from scipy.sparse import csr_array

from recex.catalog.text import ARTICLES, fold
from similarity.engine.linear import row
from similarity.engine.snapshot import Credits, Snapshot
from similarity.space.series.titles import Title, read_title, without_number

LEADS = 5  # A film's leads are this many actors from the top of its bill.
STARS = 2  # Its stars are the first of them.
LONG_GAP = 10  # After more years than this, a film with new stars starts anew unless it is numbered.
RARE_WORD_TITLES = 8  # A word is rare if at most this many titles have it.
SHORTEST_STEM = 3  # In letters.
MOST_COMPARED = 20  # A film is compared with this many earlier films for each word or stem that they share.

SMALL_WORDS = ARTICLES | {"and", "at", "de", "for", "from", "in", "is", "my", "of", "on", "to", "with"}
SEQUEL_WORDS = {"another", "beyond", "new", "next"}  # These may stand before a title of one word: "Next Friday".

_OWNER = re.compile(r"\w+ \w+['’]s ")
# A capitalised word that does not open a sentence.
_PROPER_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}")


class People:
    """Each film's people in one role, in the order of the bill."""

    def __init__(self, credits: Credits, films: int) -> None:
        by_bill = np.argsort(credits.film * np.int64(credits.order.max(initial=0) + 1) + credits.order, kind="stable")
        self._people = credits.person[by_bill]
        self._starts = [0, *np.bincount(credits.film, minlength=films).cumsum().tolist()]

    def first(self, count: int, film: int) -> set[int]:
        return set(self._people[self._starts[film] : self._starts[film + 1]][:count].tolist())

    def shared(self, count: int, one: int, other: int) -> set[int]:
        """Return the people who are among the first `count` of both films."""
        return self.first(count, one) & self.first(count, other)


def guess_sequels(snapshot: Snapshot) -> list[tuple[int, int]]:
    """Return pairs of an earlier film and a film that continues it. The pairs nearest in time come first."""
    guesser = _Guesser(snapshot)
    pairs = {pair for pair in guesser.pairs_with_a_lead_and_a_word() if guesser.continues_with_its_people(*pair)}
    placed = {later for _, later in pairs}
    for later, namesakes in guesser.earlier_namesakes():
        if later not in placed:
            # Of an original and its remake, a sequel with new people continues the more recent.
            earlier = next((film for film in namesakes if guesser.continues_by_title(film, later)), None)
            if earlier is not None:
                pairs.add((earlier, later))
    years = guesser.years
    return sorted(pairs, key=lambda pair: (years[pair[1]] - years[pair[0]], pair))


class _Guesser:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.years: list[int] = snapshot.years.tolist()
        self.titles = list(map(read_title, snapshot.titles))
        self.actors = People(snapshot.credits["actor"], len(snapshot))
        self.directors = People(snapshot.credits["director"], len(snapshot))
        # Within a year the shorter title comes first, as "Breakin'" does before "Breakin' 2".
        by_release = np.lexsort((np.array([len(title.name) for title in self.titles]), snapshot.years))
        self.by_release = by_release[snapshot.years[by_release] > 0]
        self.word_numbers, self.title_words = _index_words(self.titles)
        self.titles_with_word = np.bincount(self.title_words.indices, minlength=len(self.word_numbers))
        documentary = [name.casefold() == "documentary" for name in snapshot.genres.names]
        self._is_documentary = snapshot.genres.films @ np.array(documentary, float) > 0

    def pairs_with_a_lead_and_a_word(self) -> Iterator[tuple[int, int]]:
        """Yield the pairs (earlier, later) that have a lead or a director, and a word of their titles, in common."""
        place = np.full(len(self.titles), -1)
        place[self.by_release] = np.arange(len(self.by_release))
        # Each pair is one number, since there may be millions.
        pairs = [np.zeros(0, np.int64)]
        for role in ("actor", "director"):
            credits = self.snapshot.credits[role]
            chosen = (credits.order < LEADS) & (place[credits.film] >= 0)
            credit, word = self.title_words[credits.film[chosen]].tocoo().coords
            films = credits.film[chosen][credit]
            groups = credits.person[chosen][credit].astype(np.int64) * len(self.word_numbers) + word
            order = np.argsort(groups * len(place) + place[films])
            films, groups = films[order], groups[order]
            for step in range(1, MOST_COMPARED + 1):
                same = np.flatnonzero(groups[step:] == groups[:-step])
                if not len(same):
                    break
                pairs.append(films[same] * np.int64(len(place)) + films[same + step])
        return (divmod(int(pair), len(place)) for pair in np.unique(np.concatenate(pairs)))

    def earlier_namesakes(self) -> Iterator[tuple[int, list[int]]]:
        """Yield each numbered film, and the earlier films of its stem, the most recent first."""
        wanted = {title.stem for title in self.titles if title.is_numbered and len(title.stem) >= SHORTEST_STEM}
        by_stem: dict[str, list[int]] = defaultdict(list)
        for film in self.by_release.tolist():
            _, stem, is_numbered = self.titles[film]
            if stem in wanted:
                if is_numbered:
                    yield film, by_stem[stem][-MOST_COMPARED:][::-1]
                by_stem[stem].append(film)

    def continues_by_title(self, earlier: int, later: int) -> bool:
        """Judge a numbered film and an earlier one of its stem, which have nobody in common."""
        first, second = self.titles[earlier], self.titles[later]
        if first.name == second.name or not self._genres_agree(earlier, later):
            return False
        # "Henry V" does not continue "Henry: Portrait of a Serial Killer".
        return not first.has_only_a_subtitle

    def continues_with_its_people(self, earlier: int, later: int) -> bool:
        """Judge two films that have a lead or a director, and a word of their titles, in common."""
        first, second = self.titles[earlier], self.titles[later]
        if first.name == second.name:
            return False  # It is a remake.
        if first.stem == second.stem and second.is_numbered:
            return True
        if first.stem == second.stem:
            alike = " " in first.stem or self._share_more_than_a_minor_lead(earlier, later)
        else:
            alike = self._extends_title(earlier, later) or self._opens_alike(earlier, later)
        return (
            alike
            and self._genres_agree(earlier, later)
            and not self._starts_anew(earlier, later)
            and not self._is_named_after_a_lead(later)
            and self._is_documentary[earlier] == self._is_documentary[later]
        )

    def _share_more_than_a_minor_lead(self, one: int, other: int) -> bool:
        """Unrelated films can have a word and an actor in common, as The Babe and Babe: Pig in the City do."""
        return (
            len(self.actors.shared(LEADS, one, other)) > 1
            or bool(self.actors.shared(STARS, one, other) or self.directors.shared(LEADS, one, other))
            or self._plots_share_a_name(one, other)
        )

    def _extends_title(self, earlier: int, later: int) -> bool:
        """Say whether the later title is built on the earlier, as "Beneath the Planet of the Apes" is."""
        first, second = self.titles[earlier], self.titles[later]
        if first.name != first.stem or len(first.stem) < SHORTEST_STEM:
            return False
        if second.stem == f"{first.stem}s":
            return True
        if f" {first.stem} " not in f" {second.name} ":
            return False
        if " " in first.stem:
            return second.name.startswith(first.stem) or bool(self.actors.shared(LEADS, earlier, later))
        # One word turns up in other titles by chance, as "Seven" does in "Seven Years in Tibet".
        words = second.name.split()
        adds_one_word = len(words) == 2 and (words[0] == first.stem or words[0] in SEQUEL_WORDS)
        if adds_one_word or self._ends_with_numbered(first.stem, second):
            return bool(self.actors.shared(STARS, earlier, later))
        return self._is_rare(first.stem) and self._plots_share_a_name(earlier, later)

    @staticmethod
    def _ends_with_numbered(stem: str, title: Title) -> bool:
        """This holds for "Hellbound: Hellraiser II" and the stem "hellraiser"."""
        return without_number(title.name) != title.name and without_number(title.name).endswith(stem)

    def _opens_alike(self, earlier: int, later: int) -> bool:
        """Say whether the titles open with the same rare word and the films have one star, as the Bourne films do."""
        word, _, rest = self.titles[earlier].name.partition(" ")
        if not rest or not self.titles[later].name.startswith(f"{word} "):
            return False
        if len(word) <= SHORTEST_STEM or not self._is_rare(word):
            return False
        # An opening such as "Monty Python's" names the makers, and not the story.
        if any(_OWNER.match(self.snapshot.titles[film]) for film in (earlier, later)):
            return False
        if not self.actors.shared(1, earlier, later):
            return False
        # A given name is too little: one star played both Anna Christie and Anna Karenina.
        second_word_agrees = self.titles[later].name.split()[1] == rest.split()[0]
        return second_word_agrees or word.capitalize() not in self._given_names

    def _starts_anew(self, earlier: int, later: int) -> bool:
        if self.years[later] - self.years[earlier] <= LONG_GAP:
            return False
        stars, later_stars = self.actors.first(STARS, earlier), self.actors.first(STARS, later)
        return bool(stars and later_stars) and stars.isdisjoint(later_stars)

    def _is_named_after_a_lead(self, film: int) -> bool:
        """A comedian's shows and a singer's concerts bear one name, but they are not parts of anything."""
        names = self.snapshot.credits["actor"].names
        return any(f" {fold(names[lead])} " in f" {self.titles[film].name} " for lead in self.actors.first(STARS, film))

    def _is_rare(self, word: str) -> bool:
        return word in self.word_numbers and self.titles_with_word[self.word_numbers[word]] <= RARE_WORD_TITLES

    def _genres_agree(self, one: int, other: int) -> bool:
        first, second = (set(row(self.snapshot.genres.films, film)[0].tolist()) for film in (one, other))
        return not first or not second or not first.isdisjoint(second)

    def _plots_share_a_name(self, one: int, other: int) -> bool:
        first, second = (set(_PROPER_NAME.findall(self.snapshot.plots[film])) for film in (one, other))
        return not first.isdisjoint(second)

    @cached_property
    def _given_names(self) -> set[str]:
        """The first word of each actor's name that has several."""
        return {name[:end] for name in self.snapshot.credits["actor"].names if (end := name.find(" ")) > 0}


def _index_words(titles: list[Title]) -> tuple[dict[str, int], csr_array]:
    """Return a number for each word, and the matrix of films × words. Small words are left out.

    A word with a final s has the number of the word without it, so that "Aliens" meets "Alien".
    """
    names = [title.name for title in titles]
    every_word = " ".join(names).split()
    singulars: dict[str, int] = {}
    numbers = {
        word: singulars.setdefault(word.removesuffix("s"), len(singulars))
        for word in dict.fromkeys(every_word)
        if word not in SMALL_WORDS
    }
    film = np.repeat(np.arange(len(titles)), [name.count(" ") + 1 if name else 0 for name in names])
    word = np.fromiter(map(numbers.get, every_word, repeat(-1)), int)
    cells = film[word >= 0], word[word >= 0]
    return numbers, csr_array((np.ones(len(cells[0])), cells), (len(titles), len(numbers)))
