"""Films by outside id and by folded title and year. Imports, histories and members' data all match through it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from itertools import chain
from typing import Any

from django.db.models import QuerySet

from recex.catalog.models import Film, SourceId
from recex.catalog.text import fold_title
from recex.catalog.title_index import TitleIndex
from recex.db.reading import row_pages

# A film's fields by name.
Values = dict[str, Any]
OUTSIDE_IDS = ("imdb_id", "tmdb_id", "movielens_id")
NAMING = ("public_id", "title", "year", "other_titles", *OUTSIDE_IDS)


class _Fit(IntEnum):
    """How a film with the right title fits a row, best first."""

    EXACT = 0
    OTHER_TITLE = 1
    NEXT_YEAR = 2
    NO_YEAR = 3
    NO_YEAR_AND_OTHER_TITLE = 4


class FilmIndex:
    """The catalogue as it is at one moment, or the part of it that is `among` some films."""

    def __init__(self, fields: Sequence[str] = NAMING, among: QuerySet[Film] | None = None) -> None:
        among = Film.objects.all() if among is None else among
        self.films: dict[int, Values] = {}
        self.by_outside_id: dict[tuple[str, Any], int] = {}
        self.titles = TitleIndex()
        # A merged film's outside ids go on meaning the film that took its place.
        merged = SourceId.objects.filter(source__in=OUTSIDE_IDS, film__in=among)
        for column, key, pk in merged.values_list("source", "key", "film_id"):
            self.by_outside_id[column, int(key) if key.isdigit() else key] = pk
        for pk, *values in chain.from_iterable(row_pages(among, *fields)):
            self.remember(pk, dict(zip(fields, values, strict=True)))

    def remember(self, pk: int, values: Values) -> None:
        self.films[pk] = values
        self.titles.add((pk, values["title"], values["other_titles"], values["year"], 0))
        for column in OUTSIDE_IDS:
            if values[column]:
                self.by_outside_id[column, values[column]] = pk

    def outside_agreement(self, row: object, pk: int) -> list[bool]:
        """For each kind of outside id that both the row and the film have, whether it is the same."""
        pairs = ((getattr(row, column, None), self.films[pk][column]) for column in OUTSIDE_IDS)
        return [ours == theirs for ours, theirs in pairs if ours and theirs]

    def identified(self, row: object) -> int | None:
        """Return the film that the row's outside ids name. A lesser id does not count against a different IMDb id."""
        for column in OUTSIDE_IDS:
            pk = self.by_outside_id.get((column, getattr(row, column, None)))
            if pk and (column == "imdb_id" or not self.ids_differ(row, pk)):
                return pk
        return None

    def ids_differ(self, row: object, pk: int) -> bool:
        """Whether the most trusted kind of outside id that both have says that they are different films."""
        return self.outside_agreement(row, pk)[:1] == [False]

    def candidates(self, row: object, titles: Sequence[str], year: int | None) -> tuple[list[int], bool]:
        """The films that a row with these titles and its outside ids could be, and whether it surely is the first."""

        def allowed(pk: int, exact: bool) -> bool:
            is_unreleased = year and not self.films[pk]["year"] and self.films[pk]["imdb_id"]
            return not self.ids_differ(row, pk) and not is_unreleased

        if pk := self.identified(row):
            return [pk], True
        found = self.titled(titles, year, allowed, any_year=True)
        return found, len(found) == 1 and not (year and self.fits_weakly(titles, year, found[0]))

    def named(self, titles: Iterable[str]) -> set[int]:
        return self.titles.named(titles)

    def namesakes(self) -> list[set[int]]:
        return self.titles.namesakes()

    def fits_weakly(self, titles: Iterable[str], year: int | None, pk: int) -> bool:
        """Neither the year nor the article is the same, as with "Killer!" of 1990 and "The Killer" of 1989."""
        film = self.films[pk]
        theirs = map(fold_title, (film["title"], *film["other_titles"].splitlines()))
        return film["year"] != year and set(theirs).isdisjoint(map(fold_title, titles))

    def titled(
        self,
        titles: Sequence[str],
        year: int | None,
        allowed: Callable[[int, bool], bool] = lambda pk, exact: True,
        *,
        any_year: bool = False,
    ) -> list[int]:
        """The films that fit best: by the first title and the year, else by any title, else a year either side.

        `allowed` is told whether the fit is exact. With `any_year`, a missing year on either side fits last.
        """
        folded = fold_title(titles[0])
        films_by_fit = defaultdict(list)
        for pk in sorted(self.named(titles)):
            film = self.films[pk]
            is_main_title = film["title"] == titles[0] or fold_title(film["title"]) == folded
            if film["year"] == year and (year or not any_year):
                fit = _Fit.EXACT if is_main_title else _Fit.OTHER_TITLE
            elif year and film["year"] and abs(year - film["year"]) == 1:
                fit = _Fit.NEXT_YEAR
            elif any_year and not (year and film["year"]):
                fit = _Fit.NO_YEAR if is_main_title else _Fit.NO_YEAR_AND_OTHER_TITLE
            else:
                continue
            if allowed(pk, fit == _Fit.EXACT):
                films_by_fit[fit].append(pk)
        return films_by_fit[min(films_by_fit)] if films_by_fit else []
