"""Planning the changes to films and to what belongs to them: other ids, lists of names, credits and details."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, NamedTuple

from recex.catalog.attributes import NAME_LISTS
from recex.catalog.film_index import Values
from recex.catalog.models import OUTSIDE_IDS, Alias, Film, SourceId
from recex.catalog.provenance import STARTER, TMDB_SOURCE, digest
from recex.catalog.text import fold_title, label
from recex.console import OnProgress
from recex.db.bulk import batches
from recex.imports import spilling
from recex.imports.formats.columns import KEPT
from recex.imports.formats.records import FilmRecord, Place, Rows
from recex.imports.planning.changes import FILM_FIELDS, FILM_VALUES, Plan, differences
from recex.imports.planning.film_lists import CREDITS, DETAILS, NAME_TABLES, ROLES, Item, ListKey, ListTable, StoredItem
from recex.imports.planning.matching import FilmMatcher, NoMatch
from recex.imports.planning.names import Names, People
from recex.imports.planning.report import Report
from recex.imports.planning.sources import Said, row_key
from recex.imports.planning.stored_films import Lists
from recex.imports.spilling import SpilledDict, SpilledList

BLANK_FILM: Values = {name: getattr(Film(), name) for name in FILM_FIELDS} | {"starter": True}


class Owner(Enum):
    """Whose value a film holds now."""

    # The value is missing, or the source that is being imported gave it, or the film is wholly the starter's.
    FREE = auto()
    # The starter gave it, or only this source's row for a merged duplicate did.
    PROVISIONAL = auto()
    OTHER_SOURCE = auto()
    EDITOR = auto()


@dataclass
class Draft:
    """A film as the import would leave it. `stored` is None for a new one. `lists` holds those that it replaces."""

    stored: Values | None
    values: Values
    stored_lists: Lists = field(default_factory=dict)
    records: list[FilmRecord] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    lists: dict[str, Any] = field(default_factory=dict)

    def set(self, attribute: str, value: Any) -> None:
        if attribute in FILM_VALUES:
            self.values[attribute] = value
        else:
            self.lists[attribute] = value


class AcceptedRow(NamedTuple):
    # None if an editor deleted the film.
    film: int | None
    key: str


class FilmPlanner:
    """With `overwrite`, the files' values replace those of editors and of other sources too."""

    def __init__(self, plan: Plan, matcher: FilmMatcher, report: Report, overwrite: bool) -> None:
        self._plan, self._matcher, self._report, self._overwrite = plan, matcher, report, overwrite
        self._claims = matcher.claims
        self._drafts: SpilledDict[Draft] = SpilledDict()
        self._added = 0

    def plan(self, records: Rows[FilmRecord], progress: OnProgress) -> SpilledList[tuple[Place, AcceptedRow]]:
        """Return what has become of each row that was not rejected."""
        accepted: SpilledList[tuple[Place, AcceptedRow]] = SpilledList()
        if not records:
            return accepted
        for number, batch in enumerate(batches(records, spilling.BATCH)):
            progress("Matching films", number * spilling.BATCH, len(records))
            self._matcher.read_ahead(batch)
            accepted.extend(self._take_all(batch))
            self._drafts.spill()
            self._claims.spill()
        progress("Matching films", len(records), len(records))
        self._claims.plan(self._plan[SourceId])
        credited = (person for record in records for people in record.credits.values() for person in people)
        self._people = People(self._plan, self._claims.source, credited)
        self._names = {names.name: Names(self._plan, names.model) for names in NAME_LISTS}
        for done, (pk, draft) in enumerate(self._drafts.items()):
            if done % spilling.BATCH == 0:
                progress("Checking films", done, len(self._drafts))
            self._plan_film(pk, draft)
        self._people.plan_updates()
        progress("Checking films", len(self._drafts), len(self._drafts))
        return accepted

    def _take_all(self, records: Sequence[FilmRecord]) -> Iterator[tuple[Place, AcceptedRow]]:
        for record in records:
            try:
                pk = self._take(record)
            except NoMatch as error:
                self._report.reject("films", record.place, str(error))
                claim = self._claims.own.get(row_key(record))
                if not (claim and claim.film in self._drafts):
                    self._matcher.unsafe_ids.add(row_key(record))
            else:
                yield record.place, AcceptedRow(pk, row_key(record))

    def _take(self, record: FilmRecord) -> int | None:
        key = row_key(record)
        claim = self._claims.own.get(key)
        if claim and claim.film is None:
            if not self._overwrite:
                self._leave(record, "an editor deleted it")
                return None
            self._claims.forget_deletion(key, self._plan[SourceId])
        elif claim and claim.film and claim.merged:
            return self._take_duplicate(record, claim.film)
        pk = self._matcher.match(record)
        if pk and self._matcher.describes_a_duplicate(record, pk):
            return self._take_duplicate(record, pk)
        if pk and self._matcher.is_former_id(record.public_id, pk):
            self._claims.claim(key, pk)
            self._leave(record, "it is now another row's film")
            return pk
        pk = pk or self._add_film(record)
        draft = self._drafts[pk] = self._draft_of(pk)
        if self._repeats_a_row(record, pk, draft):
            self._report.count("films", "unchanged")
            return pk
        named_by_our_id = self._matcher.by_id.get(record.public_id) == pk
        said, old_title = self._claims.said(self._claims.claim(key, pk)), draft.values["title"]
        self._take_ids(pk, draft, record)
        self._take_values(pk, draft, record, said, named_by_our_id)
        self._take_titles(draft, record, said, "" if named_by_our_id else old_title)
        draft.values["starter"] = bool(draft.values["starter"]) and record.starter
        draft.records.append(record)
        self._matcher.remember(pk, draft.values)
        return pk

    def _leave(self, record: FilmRecord, reason: str) -> None:
        self._report.keep("films", record.place, f"{label(record.title, record.year)}: {reason}.")

    def _add_film(self, record: FilmRecord) -> int:
        public_id = record.public_id
        if not public_id or public_id in self._matcher.by_id:
            public_id = self._matcher.free_id(record.title, record.year)
        self._added += 1
        self._drafts[-self._added] = Draft(None, BLANK_FILM | {"public_id": public_id})
        return -self._added

    def _draft_of(self, pk: int) -> Draft:
        if pk in self._drafts:
            return self._drafts[pk]
        values, lists = self._matcher.stored[pk]
        # If an editor has just deleted the film, writing to it will end the import.
        values = values or BLANK_FILM | self._matcher.films[pk]
        return Draft(values, dict(values), lists)

    def _repeats_a_row(self, record: FilmRecord, pk: int, draft: Draft) -> bool:
        """Several files may each say something about a film, but one file may not say two things."""
        for earlier in draft.records:
            if earlier.place.file == record.place.file:
                if replace(earlier, place=record.place) != record and pk not in self._claims.merged_films:
                    raise NoMatch(f"It is the same film as row {earlier.place.row}, with different values.")
                return True
        return False

    def _take_duplicate(self, record: FilmRecord, pk: int) -> int:
        """The row of a merged duplicate may fill a gap in the kept film, or correct a value that came from it alone."""
        claim, draft, changed = self._claims.claim(row_key(record), pk, merged=True), self._draft_of(pk), False
        for attribute, value in _offered(record):
            if attribute in ("title", *OUTSIDE_IDS):
                continue
            offered, current = digest(attribute, value), _current_digest(draft, attribute)
            givers = self._claims.that_gave(pk, attribute)
            is_gap = current is None and not givers
            is_its_own = [giver for giver in givers if self._claims.said(giver)[attribute] == current] == [claim]
            if offered != current and (is_gap or is_its_own):
                draft.set(attribute, value)
                self._claims.said(claim)[attribute], changed = offered, True
        if changed:
            self._drafts[pk] = draft
            if draft.records:
                self._matcher.remember(pk, draft.values)
        else:
            self._leave(record, "an editor merged it into another film")
        return pk

    def _take_ids(self, pk: int, draft: Draft, record: FilmRecord) -> None:
        values, known_ids = draft.values, self._matcher.by_id
        known_ids[values["public_id"]] = pk
        # A bare number means something only within its source.
        own_id = "" if record.public_id.isdigit() else record.public_id
        may_rename = own_id and own_id not in known_ids and not self._claims.is_starter
        if may_rename and self._matcher.has_provisional_id(pk):
            draft.aliases.append(values["public_id"])
            values["public_id"] = own_id
            known_ids[own_id] = pk
        for public_id in (own_id, *record.other_ids):
            if public_id and public_id not in known_ids:
                draft.aliases.append(public_id)
                known_ids[public_id] = pk

    def _take_values(self, pk: int, draft: Draft, record: FilmRecord, said: Said, named_by_our_id: bool) -> None:
        corrected = []
        for attribute, value in _offered(record):
            offered = digest(attribute, value)
            if self._claims.source == TMDB_SOURCE and self._repeats_an_editor(pk, draft, attribute, offered):
                # If TMDB's row recorded the value as its own, it would be removed with TMDB's data.
                continue
            owner = self._owner(pk, draft, attribute, offered)
            # A row that only repeats itself does not displace a value that has been put in its place since.
            is_news = said.get(attribute) != offered
            outranks_others = named_by_our_id and not self._claims.is_starter
            outranks = owner is Owner.PROVISIONAL or (owner is Owner.OTHER_SOURCE and outranks_others)
            if owner is Owner.FREE or self._overwrite or (outranks and is_news):
                draft.set(attribute, value)
            elif owner is Owner.EDITOR and (attribute in said or named_by_our_id):
                corrected.append(attribute.removeprefix(KEPT))
            elif is_news:
                self._report.outranked[record.place.file] += 1
            said[attribute] = offered
        if corrected:
            film = label(draft.values["title"], draft.values["year"])
            self._report.conflict(record.place, f"{film}: an editor's correction stays ({', '.join(corrected)}).")

    def _take_titles(self, draft: Draft, record: FilmRecord, said: Said, old_title: str) -> None:
        titles = [record.title, *record.other_titles]
        offered = digest("other_titles", "|".join(titles))
        if said.get("other_titles") == offered and not self._overwrite:
            return
        # Another source's title is worth keeping. A source that corrects its own title does not mean the old one.
        if old_title and "other_titles" not in said:
            titles.append(old_title)
        _add_titles(draft.values, titles, verbatim=record.other_titles if draft.stored is None else [])
        said["other_titles"] = offered

    def _repeats_an_editor(self, pk: int, draft: Draft, attribute: str, offered: int) -> bool:
        """Whether the film already has this value, although no source has given it. Its name and ids never count."""
        if pk < 0 or draft.values["starter"] or attribute in ("title", "year", *OUTSIDE_IDS):
            return False
        is_given = any(
            self._claims.said(giver)[attribute] == offered for giver in self._claims.that_gave(pk, attribute)
        )
        return not is_given and _current_digest(draft, attribute) == offered

    def _owner(self, pk: int, draft: Draft, attribute: str, offered: int) -> Owner:
        if pk < 0:
            return Owner.FREE
        current = _current_digest(draft, attribute)
        if current == offered:
            return Owner.FREE
        givers = self._claims.that_gave(pk, attribute)
        if current is None:
            # A value that was given and is now missing has been removed by an editor.
            return Owner.EDITOR if givers else Owner.FREE
        givers = [giver for giver in givers if self._claims.said(giver)[attribute] == current]
        if draft.values["starter"]:
            return Owner.FREE
        if self._claims.is_starter and any(giver.source != STARTER for giver in givers):
            return Owner.OTHER_SOURCE
        if any(giver.source == self._claims.source and not giver.merged for giver in givers):
            return Owner.FREE
        if givers and all(giver.source in (STARTER, self._claims.source) for giver in givers):
            return Owner.PROVISIONAL
        return Owner.OTHER_SOURCE if givers else Owner.EDITOR

    def _plan_film(self, pk: int, draft: Draft) -> None:
        changed = [
            attribute
            for attribute, value in draft.lists.items()
            if self._plan_list(pk, attribute, value, draft.stored_lists.get(attribute, []))
        ]
        for alias in draft.aliases:
            self._plan[Alias].add(pk, alias)
        if draft.aliases:
            changed.append("other ids")
        name = label(draft.values["title"], draft.values["year"])
        if draft.stored is None:
            self._plan[Film].add(*(draft.values[column] for column in FILM_FIELDS))
            self._report.film("added", name)
        elif draft.values != draft.stored or changed:
            # Only a newer starter can change a film and leave it the starter's.
            is_still_starter = draft.values["starter"] and self._claims.is_starter
            update = differences(draft.stored, draft.values | {"starter": is_still_starter})
            if update:
                self._plan[Film].update(pk, update)
            changed += update.keys() - {"starter"}
            self._report.film("updated", name, ", ".join(sorted(changed)).replace("_", " ").replace(KEPT, ""))
        else:
            self._report.count("films", "unchanged")

    def _plan_list(self, pk: int, attribute: str, value: Any, stored: list[StoredItem]) -> bool:
        """Replace one list of a film, and return whether that changes it."""
        stored_keys = [item.target for item in stored]
        if attribute.startswith(KEPT):
            changed = [item.name for item in stored] != [value]
            if changed:
                self._set_list(DETAILS, ListKey(pk, attribute.removeprefix(KEPT)), [(value,)])
            return changed
        if attribute in ROLES:
            people = list(dict.fromkeys(self._people.find(person, stored) for person in value))
            if people != stored_keys:
                credits = [(person, billing) for billing, person in enumerate(people, 1)]
                self._set_list(CREDITS, ListKey(pk, attribute), credits)
            return people != stored_keys or any(person in self._people.changed for person in people)
        table, keys = NAME_TABLES[attribute], list(dict.fromkeys(map(self._names[attribute].find, value)))
        changed = keys != stored_keys if table.ordered else set(keys) != set(stored_keys)
        if changed:
            self._set_list(table, ListKey(pk), [(key,) for key in keys])
        return changed

    def _set_list(self, table: ListTable, key: ListKey, items: list[Item]) -> None:
        if key.film < 0:
            self._plan[table.model].inserts.extend([table.row(key, item) for item in items])
        else:
            self._plan[table.model].replacements.append((key, items))


def _current_digest(draft: Draft, attribute: str) -> int | None:
    if attribute in FILM_VALUES:
        value = draft.values[attribute]
    elif attribute in draft.lists:
        value = draft.lists[attribute]
    else:
        names = [item.name for item in draft.stored_lists.get(attribute, [])]
        value = names[0] if names and attribute.startswith(KEPT) else names
    return digest(attribute, value) if value else None


def _offered(record: FilmRecord) -> Iterator[tuple[str, Any]]:
    """Each value that the row gives, with the name of its attribute."""
    for column in ("title", "year", "plot", "poster_url", *OUTSIDE_IDS):
        if value := getattr(record, column):
            yield column, value
    yield from ((name, value) for name, value in record.attributes.items() if value)
    yield from record.credits.items()
    yield from ((KEPT + name, value) for name, value in record.details.items())


def _add_titles(values: Values, titles: list[str], verbatim: list[str]) -> None:
    """Add all of `verbatim` to the film's other titles, and those of `titles` that are more than a new spelling."""
    others = list(dict.fromkeys(filter(None, [*values["other_titles"].split("\n"), *verbatim])))
    new = [title for title in titles if title != values["title"] and title not in others and "|" not in title]
    if new:
        known = set(map(fold_title, (values["title"], *others)))
        others += {fold_title(title): title for title in new if fold_title(title) not in known}.values()
    values["other_titles"] = "\n".join(others)
