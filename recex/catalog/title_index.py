"""The catalogue's titles in memory. It answers which films have a title, and which fit what somebody typed."""

import threading
from collections.abc import Iterable

from recex.catalog.titles import run_together, split_article
from recex.catalog.word_search import TitleRow, WordSearch


class TitleIndex:
    def __init__(self, rows: Iterable[TitleRow] = ()) -> None:
        self._rows: list[TitleRow] = []
        # Lists take a third of the memory of sets. A film that is added twice is listed twice.
        self._films_by_key: dict[str, list[int]] = {}
        # Built at the first search, since an import never searches.
        self._word_search: WordSearch | None = None
        self._building = threading.Lock()
        for row in rows:
            self.add(row)

    def add(self, row: TitleRow) -> None:
        film, title, other_titles, _year, _popularity = row
        self._rows.append(row)
        self._word_search = None
        for name in (title, *other_titles.splitlines()):
            for key in _keys(name):
                if key in self._films_by_key:
                    self._films_by_key[key].append(film)
                else:
                    self._films_by_key[key] = [film]

    def named(self, titles: Iterable[str]) -> set[int]:
        """Return the films with any of these titles, give or take accents, punctuation and a leading article."""
        return {film for title in titles for key in _keys(title) for film in self._films_by_key.get(key, ())}

    def namesakes(self) -> list[set[int]]:
        """Return each group of films that share a title."""
        groups = dict.fromkeys(frozenset(films) for films in self._films_by_key.values() if len(films) > 1)
        return [set(group) for group in groups if len(group) > 1]

    def search(self, text: str, limit: int, without: Iterable[int] = ()) -> list[tuple[float, int]]:
        """Return the (score, film) pairs that best fit typed words, best first."""
        with self._building:
            if self._word_search is None:
                self._word_search = WordSearch(self._rows)
        return self._word_search.search(text, limit, without)


def _keys(title: str) -> list[str]:
    """The title's key and, if it has an article, the key with it, by which "LA Story" finds "L.A. Story"."""
    article, words = split_article(title)
    key = run_together(words)
    return [key, article + key] if article else [key]
