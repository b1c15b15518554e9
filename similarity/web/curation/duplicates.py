"""Finding films that look like duplicates."""

from collections import defaultdict
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache
from itertools import combinations

from rapidfuzz import fuzz, process

from recex.catalog.film_index import FilmIndex, Values
from recex.catalog.spellings import close_spellings
from recex.catalog.titles import title_key
from recex.imports.planning.likeness import numbering
from similarity.web.curation.models import Distinct

# Of the films that share one title, only this many are paired with each other.
MAX_NAMESAKES = 30


class Reason(Enum):
    """Why two films look like duplicates, the strongest reason first."""

    SAME_TITLE_AND_YEAR = "The same title and year"
    CLOSE_YEARS = "The same title, and years close together"
    PART_OF_TITLE = "One title is part of the other"
    CLOSE_TITLES = "Nearly the same title"
    NO_YEAR = "The same title, and one has no year"
    DIFFERENT_IMDB_IDS = "The same title and year, but different IMDb ids"


def likely_duplicates(revision: int) -> list[tuple[int, int, str]]:
    """Pairs with a reason, the likeliest first. `revision` is that of the films."""
    dismissed = set(map(frozenset, Distinct.objects.values_list("one_id", "other_id")))
    return [pair for pair in _pairs(revision) if frozenset(pair[:2]) not in dismissed]


@lru_cache(maxsize=1)
def _pairs(revision: int) -> list[tuple[int, int, str]]:
    index = FilmIndex()
    reasons: dict[tuple[int, int], Reason] = {}
    for one, other, reason in (*_same_titles(index), *_close_titles(index.films)):
        pair = min(one, other), max(one, other)
        if not all(index.films[pk]["imdb_id"] for pk in pair):
            reasons.setdefault(pair, reason)
        elif reason is Reason.SAME_TITLE_AND_YEAR:
            reasons.setdefault(pair, Reason.DIFFERENT_IMDB_IDS)
    ranks = {reason: rank for rank, reason in enumerate(Reason)}
    return [(*pair, reasons[pair].value) for pair in sorted(reasons, key=lambda pair: (ranks[reasons[pair]], pair))]


def _same_titles(index: FilmIndex) -> Iterator[tuple[int, int, Reason]]:
    for group in index.namesakes():
        for one, other in combinations(sorted(group)[:MAX_NAMESAKES], 2):
            years = index.films[one]["year"], index.films[other]["year"]
            if years[0] == years[1]:
                yield one, other, Reason.SAME_TITLE_AND_YEAR
            elif not all(years):
                yield one, other, Reason.NO_YEAR
            elif abs(years[0] - years[1]) <= 2:
                yield one, other, Reason.CLOSE_YEARS


def _close_titles(films: dict[int, Values]) -> Iterator[tuple[int, int, Reason]]:
    """Misspellings are looked for only among films without an IMDb id, since an id tells the others apart."""
    by_year: dict[int, dict[int, str]] = defaultdict(dict)
    parts: dict[tuple[int, str], list[int]] = defaultdict(list)
    for pk, film in films.items():
        if film["year"]:
            by_year[film["year"]][pk] = title_key(film["title"])
            if ": " in film["title"]:
                for part in film["title"].split(": "):
                    parts[film["year"], title_key(part)].append(pk)
    for year, titles in by_year.items():
        for pk, key in titles.items():
            for other in parts.get((year, key), [])[:MAX_NAMESAKES]:
                yield pk, other, Reason.PART_OF_TITLE
        for pk, other in _misspelt(titles, [pk for pk in titles if not films[pk]["imdb_id"]]):
            if numbering(films[pk]["title"]) == numbering(films[other]["title"]):
                yield pk, other, Reason.CLOSE_TITLES


def _misspelt(titles: dict[int, str], doubtful: list[int]) -> Iterator[tuple[int, int]]:
    """Pair each of the doubtful films with the few whose title keys are closest to its own."""
    if not doubtful:
        return
    films_by_key = defaultdict(list)
    for pk, key in titles.items():
        films_by_key[key].append(pk)
    close = close_spellings(films_by_key)
    for pk in doubtful:
        key = titles[pk]
        if key in close or len(films_by_key[key]) > 1:
            others = sorted(other for one in (key, *close.get(key, ())) for other in films_by_key[one][:MAX_NAMESAKES])
            closest = process.extract(key, {other: titles[other] for other in others}, scorer=fuzz.ratio)
            yield from ((pk, other) for _, _, other in closest if other != pk)
