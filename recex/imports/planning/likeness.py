"""Evidence on whether a row and a film are the same."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations

from rapidfuzz import fuzz

from recex.catalog.film_index import Values
from recex.catalog.text import fold
from recex.catalog.titles import title_key
from recex.imports.formats.records import Credited, FilmRecord, Rows
from recex.imports.planning.film_lists import StoredItem
from recex.imports.planning.sources import UNNUMBERED, row_key
from recex.imports.spilling import SpilledList

# The least similarity, out of 100, at which one title may be a misspelling of another.
ALIKE = 85
# Starts the key of a row that only its credits tell apart from another row.
NAMESAKE = "+"

_NUMBERING = re.compile(r"\b(?:[ivx]+|[a-z])\b|\d+")


class Agreement:
    """Counts, for each file, how many rows agree with the film that one kind of id leads to, and how many do not."""

    def __init__(self) -> None:
        self._balance: Counter[str] = Counter()

    def add(self, record: FilmRecord, pk: int | None, agrees: Callable[[FilmRecord, int], bool]) -> None:
        if pk:
            self._balance[record.place.file] += 1 if agrees(record, pk) else -1

    def files(self, *, agreeing: bool) -> set[str]:
        """The files in which at least half of those rows agree, or the files in which most do not."""
        return {file for file, balance in self._balance.items() if (balance >= 0) == agreeing}


def titles_alike(record: FilmRecord, film: Values, least: int = ALIKE) -> bool:
    return record.title == film["title"] or any(
        fuzz.ratio(title_key(ours), title_key(theirs)) >= least
        for ours in (record.title, *record.other_titles)
        for theirs in (film["title"], *film["other_titles"].splitlines())
    )


def titles_equal(record: FilmRecord, film: Values) -> bool:
    """Whether they share a title, apart from accents, punctuation and English articles."""
    return titles_alike(record, film, 100)


def differently_numbered(record: FilmRecord, film: Values) -> bool:
    """Rocky II and Rocky III look alike, but one is no misspelling of the other."""
    return numbering(record.title) != numbering(film["title"])


def numbering(title: str) -> list[str]:
    return _NUMBERING.findall(fold(title))


def years_fit(record: FilmRecord, film: Values, within: int = 1) -> bool:
    return not (record.year and film["year"]) or abs(record.year - film["year"]) <= within


def shared_people(
    record: FilmRecord, credits: Mapping[str, Sequence[StoredItem | Credited]], actors: int
) -> dict[str, bool]:
    """For each role in which both name enough people, whether they have one in common."""
    shared = {}
    for role, least in (("director", 1), ("actor", actors)):
        ours, theirs = record.credits.get(role, []), credits.get(role, [])
        if min(len(ours), len(theirs)) >= least:
            shared[role] = any(_one_person(one.name, other.name, role) for one in ours for other in theirs)
    return shared


def with_namesakes_told_apart(records: Rows[FilmRecord]) -> Rows[FilmRecord]:
    """Give keys to rows without ids that share a file, a title and a year, but nobody in their credits."""
    counts = Counter(filter(None, map(_shared_name, records)))
    groups: dict[tuple[str, str] | None, list[FilmRecord]] = {
        name: [] for name, count in counts.items() if name and 1 < count < 10
    }
    for record in records if groups else ():
        if (name := _shared_name(record)) in groups:
            groups[name].append(record)
    of_different_films = {name for name, group in groups.items() if _have_nobody_in_common(group)}
    if not of_different_films:
        return records

    def with_key(record: FilmRecord) -> FilmRecord:
        if _shared_name(record) in of_different_films:
            first_person = next(iter(record.credits.values()))[0]
            record.key = f"{NAMESAKE}{row_key(record)}/{fold(first_person.name)[:80]}"
        return record

    return SpilledList(map(with_key, records))


def _shared_name(record: FilmRecord) -> tuple[str, str] | None:
    """The file and the key of a row that has credits, and goes by its title and year."""
    key = row_key(record) if record.credits else ""
    return (record.place.file, key) if key.startswith(UNNUMBERED) and ":" not in key else None


def _have_nobody_in_common(records: Sequence[FilmRecord]) -> bool:
    pairs = (shared_people(one, other.credits, 2) for one, other in combinations(records, 2))
    return all(shared and not any(shared.values()) for shared in pairs)


def ids_clash(records: Iterable[FilmRecord]) -> bool:
    """Whether two files use the same ids for mostly different films, and so cannot be one source."""
    first: dict[str, tuple[str, str]] = {}
    votes: dict[str, int] = defaultdict(int)
    for record in records:
        if key := record.public_id or record.key:
            file, title = first.setdefault(key, (record.place.file, record.title))
            if file != record.place.file:
                votes[record.place.file] += 1 if title_key(title) == title_key(record.title) else -1
    return any(balance < 0 for balance in votes.values())


def _one_person(one: str, other: str, role: str) -> bool:
    one, other = fold(one), fold(other)
    return (role == "director" and one.split()[-1:] == other.split()[-1:]) or fuzz.token_set_ratio(one, other) >= 80
