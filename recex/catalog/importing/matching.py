"""Which film a row means: by id, by outside id, then by folded title and year. It never guesses between two."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from rapidfuzz import fuzz

from recex.catalog.formats.records import FilmRecord
from recex.catalog.importing.changes import FILM_FIELDS, OUTSIDE_IDS
from recex.catalog.models import Alias, Film
from recex.catalog.text import fold_title, label, made_id, made_ids, split_year

Values = dict[str, Any]
ALIKE = 85


class NoMatch(Exception):
    """The row cannot be tied to one film. The message says why."""


class FilmMatcher:
    """The stored films and those that an import adds, by primary key; the latter's keys are negative."""

    def __init__(self, records: Sequence[FilmRecord]) -> None:
        self.films: dict[int, Values] = {}
        self.by_id: dict[str, int] = dict(Alias.objects.values_list("public_id", "film_id"))
        self._by_outside_id: dict[tuple[str, Any], int] = {}
        self._by_name: dict[tuple[str, int | None], set[int]] = defaultdict(set)
        for values in Film.objects.values("pk", *FILM_FIELDS):
            self.remember(values.pop("pk"), values)
        # Films that some row names by an id are not up for a match by title.
        self._spoken_for = {pk for record in records for pk in self._identified(record)}
        self._ids_in_files = {public_id for record in records for public_id in (record.public_id, *record.other_ids)}
        self.strange_files = self._find_strange_files(records)
        # Ids whose rows were rejected although the catalogue uses the same id, perhaps for another film.
        self.unsafe_ids: set[str] = set()

    def remember(self, pk: int, values: Values) -> None:
        self.films[pk] = values
        self.by_id[values["public_id"]] = pk
        self._by_name[fold_title(values["title"]), values["year"]].add(pk)
        for column in OUTSIDE_IDS:
            if values[column]:
                self._by_outside_id[column, values[column]] = pk

    def match(self, record: FilmRecord) -> int | None:
        """The film that the record describes, or None if it is new."""
        found = set(self._identified(record))
        if len(found) > 1:
            raise NoMatch(f"Its ids belong to different films: {self._names(found)}.")
        if found:
            self._check_same_film(record, *found)
            return found.pop()
        found = {pk for pk in self._by_name[fold_title(record.title), record.year] if self._could_be(record, pk)}
        if len(found) > 1 and not record.public_id:
            raise NoMatch(f"It could be any of {self._names(found)}. Give it the id of one.")
        return found.pop() if len(found) == 1 else None

    def resolve(self, reference: str) -> int:
        """The film that a link or grade names by id or as "Title (year)"."""
        if reference in self.unsafe_ids:
            raise NoMatch(f'The row of the film "{reference}" was rejected.')
        if reference in self.by_id:
            return self.by_id[reference]
        title, year = split_year(reference)
        found = self._by_name.get((fold_title(title), year), set())
        if len(found) > 1:
            raise NoMatch(f'"{reference}" could be any of {self._names(found)}. Use the id of one.')
        if not found:
            raise NoMatch(f'"{reference[:100]}" names no film. Use a film\'s id or "Title (year)".')
        return next(iter(found))

    def free_id(self, title: str, year: int | None) -> str:
        return next(one for one in made_ids(title, year) if one not in self.by_id and one not in self._ids_in_files)

    def has_provisional_id(self, pk: int) -> bool:
        """An id that RecEx made gives way to one that a file brings."""
        film = self.films[pk]
        made = film["starter"] or film["public_id"] == made_id(film["title"], film["year"])
        return bool(made and film["public_id"] not in self._ids_in_files)

    def _identified(self, record: FilmRecord) -> Iterator[int]:
        for public_id in (record.public_id, *record.other_ids):
            if public_id in self.by_id:
                yield self.by_id[public_id]
        for column in OUTSIDE_IDS:
            if pk := self._by_outside_id.get((column, getattr(record, column))):
                yield pk

    def _could_be(self, record: FilmRecord, pk: int) -> bool:
        if False in self._outside_agreement(record, pk):
            return False
        return not record.public_id or (pk > 0 and pk not in self._spoken_for and self.has_provisional_id(pk))

    def _outside_agreement(self, record: FilmRecord, pk: int) -> list[bool]:
        pairs = ((getattr(record, column), self.films[pk][column]) for column in OUTSIDE_IDS)
        return [ours == theirs for ours, theirs in pairs if ours and theirs]

    def _titles_alike(self, record: FilmRecord, pk: int) -> bool:
        film = self.films[pk]
        return record.title == film["title"] or any(
            fuzz.ratio(fold_title(ours), fold_title(theirs)) >= ALIKE
            for ours in (record.title, *record.other_titles)
            for theirs in (film["title"], *film["other_titles"].splitlines())
        )

    def _check_same_film(self, record: FilmRecord, pk: int) -> None:
        """An id must not let a row overwrite a plainly different film."""
        if self._titles_alike(record, pk):
            return
        film, agreement = self.films[pk], self._outside_agreement(record, pk)
        if self.by_id.get(record.public_id) == pk:
            same = any(agreement) or (not agreement and record.place.file not in self.strange_files)
        else:
            same = not (record.year and film["year"]) or abs(record.year - film["year"]) <= 1
        if not same:
            raise NoMatch(
                f"One of its ids already belongs to {self._names({pk})}, which looks like a different film. "
                "Correct the id, or retitle that film in the admin."
            )

    def _find_strange_files(self, records: Sequence[FilmRecord]) -> set[str]:
        """Files whose ids mostly mean other films than they do here, as when two lists both count 1, 2, 3."""
        votes: Counter[str] = Counter()
        for record in records:
            if pk := self.by_id.get(record.public_id):
                same_year = record.year is not None and record.year == self.films[pk]["year"]
                agrees = same_year or any(self._outside_agreement(record, pk)) or self._titles_alike(record, pk)
                votes[record.place.file] += 1 if agrees else -1
        return {file for file, balance in votes.items() if balance < 0}

    def _names(self, pks: set[int]) -> str:
        films = (self.films[pk] for pk in sorted(pks))
        return ", ".join(f"{label(film['title'], film['year'])} [{film['public_id']}]" for film in films)
