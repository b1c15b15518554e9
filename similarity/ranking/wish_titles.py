"""Recognising, by title and year, the films that the starter and the shipped lists name."""

import re
from collections.abc import Mapping

from recex.catalog.text import fold
from similarity.space.space import Space

# In letters: "Hachi: A Dog's Tale" is "Hachiko: A Dog's Story".
TITLE_START = 5
# Catalogues often differ by a year.
YEAR_GAPS = (0, 1, -1)
_NOT_LETTERS = re.compile(r"^the |\W+")


class FilmsByTitle:
    def __init__(self, space: Space) -> None:
        self._films: dict[tuple[str, int], int] = {}
        self._by_runtime: dict[tuple[str, int, float], int] = {}
        self._listed: dict[str, int | None] = {}
        facts = zip(map(_title_key, space.titles), space.years.tolist(), space.numbers["runtime"].tolist(), strict=True)
        for film, (title, year, runtime) in enumerate(facts):
            self._films[title, year] = film
            if runtime:
                self._by_runtime[title[:TITLE_START], year, runtime] = film

    def find_row(self, row: Mapping[str, str]) -> int | None:
        """A film of the starter, which from then on is known by all its titles.

        If the catalogue's title ends differently, the runtime has to agree.
        """
        titles = [_title_key(title) for title in (row["title"], *row["other_titles"].split("|")) if title]
        year = int(row["year"])
        film = self._find(titles, year)
        if film is None:
            film = self._by_runtime.get((titles[0][:TITLE_START], year, int(row["runtime"])))
        if film is not None:
            for title in titles:
                self._films.setdefault((title, year), film)
        return film

    def find_listed(self, title_and_year: str) -> int | None:
        """As in "Heat 1995"."""
        if title_and_year not in self._listed:
            title, _, year = title_and_year.rpartition(" ")
            self._listed[title_and_year] = self._find([_title_key(title)], int(year))
        return self._listed[title_and_year]

    def _find(self, titles: list[str], year: int) -> int | None:
        names = ((title, year + gap) for gap in YEAR_GAPS for title in titles)
        return next((self._films[name] for name in names if name in self._films), None)


def _title_key(title: str) -> str:
    """It is rougher than the catalogue's own key, which would take too long over every film."""
    return _NOT_LETTERS.sub("", (title.lower() if title.isascii() else fold(title)).replace("&", "and"))
