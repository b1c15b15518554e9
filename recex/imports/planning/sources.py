"""What each source has said about each film.

A value that no source has given must be an editor's, by whatever route it was made, so nothing has to flag it.
"""

import json
import sys
from dataclasses import dataclass
from itertools import chain

from recex.catalog.models import OUTSIDE_IDS, Film, SourceId
from recex.catalog.provenance import STARTER, digest
from recex.catalog.text import fold_title, made_id
from recex.db.reading import row_pages
from recex.imports.formats.records import FilmRecord
from recex.imports.planning.changes import Changes
from recex.imports.spilling import SpillFile

# Under this name a merge records the id, title and year of the duplicate. `source_id` never makes an underscore.
MERGED_FILMS = "merged_film"
# Starts the key of a row that has no id. No id can hold it.
UNNUMBERED = "/"

# The digest of each value that a row has given, by attribute.
Said = dict[str, int]


def source_id(name: str) -> str:
    return made_id(name)[:100]


def row_key(record: FilmRecord) -> str:
    """What a row goes by in its source: its own id, else an outside id, else its title and year."""
    if own := record.public_id or record.key:
        return own
    for column in OUTSIDE_IDS:
        if value := getattr(record, column):
            return f"{UNNUMBERED}{column}:{value}"
    return key_without_id(record.title, record.year)


def key_without_id(title: str, year: int | None) -> str:
    return f"{UNNUMBERED}{fold_title(title)[:300]}/{year or ''}"


def record_merge(duplicate: Film, film: Film) -> None:
    """Make sure that no row which describes the duplicate, from any source, overwrites the film that is kept."""
    duplicate.source_ids.update(merged=True)
    said = json.dumps({"name": _name_digest(duplicate.title, duplicate.year)})
    SourceId.objects.update_or_create(
        source=MERGED_FILMS, key=duplicate.public_id, defaults={"film": film, "merged": True, "said": said}
    )
    for column in OUTSIDE_IDS:
        # The duplicate's outside ids go on meaning the kept film, even where that has one of its own.
        if getattr(duplicate, column) and getattr(film, column):
            key = str(getattr(duplicate, column))
            SourceId.objects.update_or_create(source=column, key=key, defaults={"film": film, "merged": True})


def _name_digest(title: str, year: int | None) -> int:
    return digest("name", key_without_id(title, year))


@dataclass(slots=True, eq=False)
class Claim:
    """One row of one source. `film` is None if an editor deleted the film."""

    source: str
    key: str
    film: int | None
    # The row described a duplicate, which an editor has merged into `film`.
    merged: bool = False
    pk: int | None = None
    # Where `Claims` keeps what the row had said before this import, and what it has said by now.
    stored_position: int | None = None
    position: int | None = None


class Claims:
    """The rows of all sources, seen from the one that is being imported."""

    def __init__(self, source: str) -> None:
        self.source = source
        # The starter's rows fill gaps and correct themselves, but give way to every other source.
        self.is_starter = source == STARTER
        # This source's rows, by key.
        self.own: dict[str, Claim] = {}
        self.source_has_ids = False
        # The films into which an editor has merged a duplicate.
        self.merged_films: set[int] = set()
        self._by_film: dict[int, tuple[Claim, ...]] = {}
        self._file = SpillFile()
        self._said: dict[Claim, Said] = {}
        stored = row_pages(SourceId.objects.all(), "source", "key", "film_id", "merged", "said")
        for pk, name, key, film, merged, said in chain.from_iterable(stored):
            position = self._file.write(said)
            self._add(Claim(sys.intern(name), key, film, merged, pk, position, position))

    def said(self, claim: Claim) -> Said:
        """What the row has said. It may be changed until the next `spill`."""
        if claim not in self._said:
            self._said[claim] = json.loads(self._json_at(claim.position))
        return self._said[claim]

    def spill(self) -> None:
        for claim, said in self._said.items():
            if claim.source == self.source:
                as_json = json.dumps(said, sort_keys=True, separators=(",", ":"))
                if as_json != self._json_at(claim.position):
                    claim.position = self._file.write(as_json)
        self._said = {}

    def claim(self, key: str, film: int, *, merged: bool = False) -> Claim:
        return self.own.get(key) or self._add(Claim(self.source, key, film, merged))

    def own_keys(self, film: int) -> list[str]:
        return [claim.key for claim in self._by_film.get(film, ()) if claim.source == self.source]

    def that_gave(self, film: int, attribute: str) -> list[Claim]:
        """The rows that have given the film a value for this attribute."""
        return [claim for claim in self._by_film.get(film, ()) if attribute in self.said(claim)]

    def was_id_of_a_duplicate(self, film: int, source: str, key: object) -> bool:
        """`source` is `MERGED_FILMS` for an id on this site, or else the column of an outside id."""
        return any((claim.source, claim.key) == (source, str(key)) for claim in self._by_film.get(film, ()))

    def was_name_of_a_duplicate(self, film: int, title: str, year: int | None) -> bool:
        return any(self.said(claim)["name"] == _name_digest(title, year) for claim in self.that_gave(film, "name"))

    def forget_deletion(self, key: str, changes: Changes) -> None:
        if pk := self.own.pop(key).pk:
            changes.deletes.append(pk)

    def plan(self, changes: Changes) -> None:
        self.spill()
        for claim in self.own.values():
            if claim.pk is None:
                changes.add(claim.film, self.source, claim.key, self._json_at(claim.position), claim.merged)
            elif claim.position != claim.stored_position:
                said = self._json_at(claim.position)
                if said != self._json_at(claim.stored_position):
                    changes.update(claim.pk, {"said": said})

    def _json_at(self, position: int | None) -> str:
        return "{}" if position is None else self._file.read(position)

    def _add(self, claim: Claim) -> Claim:
        if claim.film:
            self._by_film[claim.film] = (*self._by_film.get(claim.film, ()), claim)
        if claim.merged and claim.film:
            self.merged_films.add(claim.film)
        if claim.source == self.source:
            self.own[claim.key] = claim
            self.source_has_ids |= not claim.key.startswith(UNNUMBERED)
        return claim
