"""Which film a row means: by its source's id, by outside id, then by title and year. It never guesses between two."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from recex.catalog.film_index import NAMING, FilmIndex, Values
from recex.catalog.models import OUTSIDE_IDS, Alias
from recex.catalog.provenance import digest
from recex.catalog.text import label, made_id, made_ids, split_year
from recex.catalog.titles import title_key
from recex.imports import spilling
from recex.imports.formats import cells
from recex.imports.formats.records import FilmRecord, Problem
from recex.imports.planning.likeness import (
    NAMESAKE,
    Agreement,
    differently_numbered,
    shared_people,
    titles_alike,
    titles_equal,
    years_fit,
)
from recex.imports.planning.sources import MERGED_FILMS, UNNUMBERED, Claim, Claims, key_without_id, row_key
from recex.imports.planning.stored_films import StoredFilms

# What is held in memory about every film.
MATCHED_FIELDS = (*NAMING, "starter")


class NoMatch(Exception):
    """The row cannot be tied to one film. The message says why."""


class Deleted(NoMatch):
    """The row's film was deleted by an editor."""


class FilmMatcher(FilmIndex):
    """The stored films and those that an import adds, by primary key; the latter's keys are negative."""

    def __init__(self, source: str, records: Iterable[FilmRecord], remark: Callable[[Problem], None]) -> None:
        self._aliases: dict[str, int] = dict(Alias.objects.values_list("public_id", "film_id"))
        self.by_id = dict(self._aliases)
        super().__init__(MATCHED_FIELDS)
        self.claims, self._remark = Claims(source), remark
        self.stored, self._has_stored_films = StoredFilms(), bool(self.films)
        # Every id in the files, and whether it is some row's own.
        self._ids_in_files: dict[str, bool] = {}
        self._dated_files: set[str] = set()
        self._exactly_named: set[str] = set()
        with_own, with_ours, with_movielens = Agreement(), Agreement(), Agreement()
        for done, record in enumerate(records, 1):
            self._note_names(record)
            with_own.add(record, self._own_film(record), self._is_as_before)
            with_ours.add(record, self.by_id.get(record.public_id), self._agrees)
            with_movielens.add(record, self._movielens_film(record), self._alike)
            if done % spilling.BATCH == 0:
                self.claims.spill()
        # Files whose ids mostly mean other films than they did in this source, as when two lists both count 1, 2, 3.
        self.renumbered_files = with_own.files(agreeing=False)
        # Files that use this site's ids, as its exports do.
        self._files_with_our_ids = with_ours.files(agreeing=True)
        # Files that have MovieLens's layout but number their films in their own way.
        self._not_movielens = with_movielens.files(agreeing=False)
        # A film that some row names by an id, or by its exact title and year, is not up for a looser match.
        self._identified = {pk for record in records for pk in self._by_sure_ids(record)} if self.films else set()
        # Ids whose rows were rejected although the catalogue uses the same id, perhaps for another film.
        self.unsafe_ids: set[str] = set()

    def remember(self, pk: int, values: Values) -> None:
        naming = {field: values[field] for field in MATCHED_FIELDS}
        if naming != self.films.get(pk):
            super().remember(pk, naming)
        self.by_id[values["public_id"]] = pk

    def read_ahead(self, records: Sequence[FilmRecord]) -> None:
        """Read together the stored films that these rows are likely to lead to."""
        self.stored.read_ahead(pk for record in records if self._has_stored_films for pk in self._likely_films(record))

    def match(self, record: FilmRecord) -> int | None:
        """The film that the record describes, or None if it is new. Ids that it cannot have are taken from it."""
        if record.place.file in self._not_movielens:
            record.movielens_id = None
        if record.known_as and record.known_as in self.films:
            found = {record.known_as}
        else:
            found = set(self._by_sure_ids(record)) or set(self._by_lesser_ids(record))
        if len(found) > 1:
            raise NoMatch(f"Its ids belong to different films: {self._names(found)}.")
        if found and record.known_as is None:
            self._check_same_film(record, *found)
        pk = found.pop() if found else self._by_title_and_year(record)
        for column in OUTSIDE_IDS:
            holder = self.by_outside_id.get((column, getattr(record, column)))
            if holder and holder != pk:
                self._remark(Problem(record.place, f"Its {column} is left out: {self._names([holder])} has it."))
                setattr(record, column, None)
        return pk

    def resolve(self, reference: str, outside_id: str = "") -> int:
        """The film that a link or grade names by id or as "Title (year)"."""
        if reference in self.unsafe_ids:
            raise NoMatch(f'The row of the film "{reference}" was rejected.')
        if claim := self._claim_of(reference):
            if claim.film is None:
                raise Deleted
            return claim.film
        # In a source that numbers its films, a number means one of those and no other.
        is_source_number = reference.isdigit() and self.claims.source_has_ids and outside_id != "imdb_id"
        if not is_source_number:
            pk = self.by_outside_id.get(_as_outside_id(reference, outside_id)) or self.by_id.get(reference)
            if pk:
                return pk
        title, year = split_year(reference)
        found = [] if reference.isdigit() else self.titled([title], year, any_year=not year)
        if year and not found:
            # What looks like a year may be part of the title.
            found = self.titled([reference], None, any_year=True)
        if len(found) > 1:
            raise NoMatch(f'"{reference}" could be any of {self._names(found)}. Use the id of one.')
        if not found:
            raise NoMatch(f'"{reference[:100]}" names no film. Use a film\'s id or "Title (year)".')
        return found[0]

    def describes_a_duplicate(self, record: FilmRecord, pk: int) -> bool:
        """Whether a row that is new to this source found the film through a duplicate that was merged into it."""
        if pk not in self.claims.merged_films or record.known_as or row_key(record) in self.claims.own:
            return False
        film = self.films[pk]
        if record.public_id == film["public_id"]:
            return False
        ids = {MERGED_FILMS: record.public_id} | {column: getattr(record, column) for column in OUTSIDE_IDS}
        if any(self.claims.was_id_of_a_duplicate(pk, kind, value) for kind, value in ids.items() if value):
            return True
        has_own_name = key_without_id(record.title, record.year) == key_without_id(film["title"], film["year"])
        year = record.year if record.place.file in self._dated_files else film["year"]
        return not has_own_name and self.claims.was_name_of_a_duplicate(pk, record.title, year)

    def names_a_duplicate(self, reference: str, pk: int, outside_id: str = "") -> bool:
        """Whether a link or grade, whose `reference` led to this film, was about a duplicate that is merged into it."""
        if pk not in self.claims.merged_films:
            return False
        if claim := self._claim_of(reference):
            return claim.merged
        film, (column, value) = self.films[pk], _as_outside_id(reference, outside_id)
        own_names = (film["public_id"], film["title"], label(film["title"], film["year"]))
        return reference not in own_names and not (value and film[column] == value)

    def note_rejected_id(self, public_id: str, file: str) -> None:
        """Keep the links and grades of a rejected row off a stored film that only happens to have the same id."""
        means_stored_film = file in self._files_with_our_ids or public_id in self.claims.own
        if public_id in self.by_id and (file in self.renumbered_files or not means_stored_film):
            self.unsafe_ids.add(public_id)

    def free_id(self, title: str, year: int | None) -> str:
        return next(one for one in made_ids(title, year) if one not in self.by_id and one not in self._ids_in_files)

    def has_provisional_id(self, pk: int) -> bool:
        """An id that RecEx made gives way to one that a file brings."""
        film = self.films[pk]
        made = film["starter"] or film["public_id"] == made_id(film["title"], film["year"])
        return bool(made and film["public_id"] not in self._ids_in_files)

    def is_former_id(self, public_id: str, pk: int) -> bool:
        """Whether it redirects to a film that has a row of its own, as in an export from before a merge."""
        present = self.films[pk]["public_id"]
        return self._aliases.get(public_id) == pk and present != public_id and self._ids_in_files.get(present, False)

    def _note_names(self, record: FilmRecord) -> None:
        self._ids_in_files[record.public_id] = True
        for public_id in record.other_ids:
            self._ids_in_files.setdefault(public_id, False)
        if record.year:
            self._dated_files.add(record.place.file)
        self._exactly_named.add(_exact_name(record.title, record.year))

    def _likely_films(self, record: FilmRecord) -> Iterable[int]:
        if record.known_as:
            return [record.known_as]
        if found := [*self._by_sure_ids(record)] or [*self._by_lesser_ids(record)]:
            return found
        namesakes = self.named([record.title, *record.other_titles])
        return (pk for pk in namesakes if years_fit(record, self.films[pk]) and not self.ids_differ(record, pk))

    def _claim_of(self, reference: str) -> Claim | None:
        return self.claims.own.get(reference) or self.claims.own.get(key_without_id(*split_year(reference)))

    def _movielens_film(self, record: FilmRecord) -> int | None:
        return self.by_outside_id.get(("movielens_id", record.movielens_id))

    def _own_film(self, record: FilmRecord) -> int | None:
        claim = self.claims.own.get(row_key(record))
        return claim.film if claim else None

    def _by_sure_ids(self, record: FilmRecord) -> Iterator[int]:
        if own := self._own_film(record):
            yield own
        else:
            for public_id in (record.public_id, *record.other_ids):
                pk = self.by_id.get(public_id, 0)
                if pk > 0 and self._is_our_id(public_id, record, pk):
                    yield pk
        if found := self.by_outside_id.get(("imdb_id", record.imdb_id)):
            yield found

    def _is_our_id(self, public_id: str, record: FilmRecord, pk: int) -> bool:
        """Whether an id that is new to this source means here what it means in the row. A number seldom does."""
        ours = record.place.file in self._files_with_our_ids
        if public_id.isdigit():
            return ours and (record.exported or self._agrees(record, pk))
        return ours or self._agrees(record, pk)

    def _by_lesser_ids(self, record: FilmRecord) -> Iterator[int]:
        """Data sets give some TMDB ids to two films, so these count only where nothing speaks against them."""
        for column in ("movielens_id", "tmdb_id"):
            pk = self.by_outside_id.get((column, getattr(record, column)))
            if pk and (pk in self.claims.merged_films or all(self.outside_agreement(record, pk))):
                rival = pk < 0 and row_key(record) not in self.claims.own_keys(pk) and not self._alike(record, pk)
                if not rival:
                    yield pk

    def _by_title_and_year(self, record: FilmRecord) -> int | None:
        found = self.titled(
            [record.title, *record.other_titles],
            record.year,
            lambda pk, exact: self._could_be(record, pk, exact),
            any_year=record.place.file not in self._dated_files and not (record.imdb_id or record.tmdb_id),
        )
        if len(found) > 1:
            found = [pk for pk in found if self._shares_people(record, pk)] or found
        if len(found) > 1 and row_key(record).startswith(UNNUMBERED):
            raise NoMatch(f"It could be any of {self._names(found)}. Give it the id of one.")
        if len(found) > 1:
            self._remark(Problem(record.place, f"It is added as a new film, but could be {self._names(found)}."))
        if not (found or record.year or record.imdb_id):
            namesakes = [pk for pk in self.named([record.title]) if pk > 0]
            if namesakes:
                self._remark(Problem(record.place, f"It has no year, and is added beside {self._names(namesakes)}."))
        return found[0] if len(found) == 1 else None

    def _could_be(self, record: FilmRecord, pk: int, exact: bool) -> bool:
        """Whether nothing speaks against a film that fits by title. `exact` means the same title and the same year."""
        film, numbered = self.films[pk], not row_key(record).startswith(UNNUMBERED)
        if not all(self.outside_agreement(record, pk)) or (numbered and pk in self._identified):
            return False
        # Two rows of one source that differ in their ids, or in their years, are different films.
        if keys := self.claims.own_keys(pk):
            if numbered and not all(key.startswith(UNNUMBERED) for key in keys):
                return False
            if not exact and (record.year or pk < 0):
                return False
        theirs = _exact_name(film["title"], film["year"])
        if not exact and theirs != _exact_name(record.title, record.year) and theirs in self._exactly_named:
            return False
        # Only directors can overrule an exact title and year. The weakest fits need somebody in common.
        shared = shared_people(record, self.stored[pk].lists, 3)
        if shared and not any(shared.values()) and (not exact or "director" in shared):
            return False
        weak = self.fits_weakly((record.title, *record.other_titles), record.year, pk)
        return not (weak or record.key.startswith(NAMESAKE)) or self._shares_people(record, pk)

    def _shares_people(self, record: FilmRecord, pk: int) -> bool:
        return any(shared_people(record, self.stored[pk].lists, 1).values())

    def _has_same_title(self, record: FilmRecord, pk: int) -> bool:
        if titles_equal(record, self.films[pk]):
            return True
        return self.claims.said(self.claims.own[row_key(record)]).get("title") == digest("title", record.title)

    def _is_as_before(self, record: FilmRecord, pk: int) -> bool:
        """Whether a row still describes the film that its id had in this source, perhaps with a mended spelling."""
        if self._has_same_title(record, pk) or any(self.outside_agreement(record, pk)):
            return True
        film = self.films[pk]
        return self._alike(record, pk) and years_fit(record, film) and not differently_numbered(record, film)

    def _alike(self, record: FilmRecord, pk: int) -> bool:
        return titles_alike(record, self.films[pk])

    def _agrees(self, record: FilmRecord, pk: int) -> bool:
        if agreement := self.outside_agreement(record, pk):
            return agreement[0]
        return years_fit(record, self.films[pk]) and titles_equal(record, self.films[pk])

    def _check_same_film(self, record: FilmRecord, pk: int) -> None:
        """An id must not let a row overwrite a different film. A row may correct its title or its year, not both."""
        film, agreement = self.films[pk], self.outside_agreement(record, pk)
        other_director = shared_people(record, self.stored[pk].lists, 1).get("director") is False
        retitled = years_fit(record, film, 0) and not agreement and not other_director
        if self._own_film(record) == pk:
            same = self._is_as_before(record, pk) or (
                retitled and pk > 0 and record.place.file not in self.renumbered_files
            )
        elif self.by_id.get(record.public_id) == pk:
            same = any(agreement) or titles_equal(record, film) or (retitled and record.exported)
        else:
            same = years_fit(record, film) or self._alike(record, pk) or sum(agreement) > 1
        if not same:
            raise NoMatch(
                f"One of its ids already belongs to {self._names([pk])}, which looks like a different film. "
                "Correct the id, or import this file by itself under another source name."
            )

    def _names(self, pks: Iterable[int]) -> str:
        films = (self.films[pk] for pk in sorted(pks)[:10])
        return ", ".join(f"{label(film['title'], film['year'])} [{film['public_id']}]" for film in films)


def _as_outside_id(reference: str, column: str) -> tuple[str, str | int | None]:
    """The column and value of the outside id that a reference could be. `column` is the kind that its table uses."""
    if reference.startswith("tt") or column == "imdb_id":
        return "imdb_id", cells.if_readable(cells.imdb_id, reference)
    return column, cells.if_readable(cells.outside_id, reference) if column else None


def _exact_name(title: str, year: int | None) -> str:
    return f"{title_key(title)}/{year}"
