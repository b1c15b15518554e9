"""Planning the changes to films and to what hangs on them: other ids, genres, countries and credits."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from django.db.models import Model

from recex.catalog.formats.records import FilmRecord
from recex.catalog.importing.changes import FILM_FIELDS, OUTSIDE_IDS, Plan, differences
from recex.catalog.importing.matching import FilmMatcher, NoMatch, Values
from recex.catalog.importing.names import Names, People
from recex.catalog.importing.report import Report
from recex.catalog.models import Alias, Country, Credit, Film, Genre
from recex.catalog.text import fold_title
from recex.db.reading import raw_rows

BLANK_FILM: Values = dict.fromkeys(FILM_FIELDS) | {"other_titles": "", "plot": "", "poster_url": "", "starter": True}
GIVEN_AS_THEY_ARE = ("title", "year", "plot", "runtime", "poster_url", *OUTSIDE_IDS)


@dataclass
class Draft:
    """A film as the import would leave it. `stored` is None for a new one."""

    stored: Values | None
    values: Values
    records: list[FilmRecord] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)

    def latest(self, attribute: str) -> Any:
        return next((value for record in reversed(self.records) if (value := getattr(record, attribute))), [])


class FilmPlanner:
    def __init__(self, plan: Plan, matcher: FilmMatcher, report: Report) -> None:
        self._plan, self._matcher, self._report = plan, matcher, report
        self._drafts: dict[int, Draft] = {}
        self._added = 0
        # By `id()` of the record, for the links that a film's own row lists.
        self.accepted: dict[int, int] = {}

    def plan(self, records: Sequence[FilmRecord]) -> None:
        for record in records:
            try:
                self.accepted[id(record)] = self._take(record)
            except NoMatch as error:
                self._report.reject("films", record.place, str(error))
                if (pk := self._matcher.by_id.get(record.public_id)) and pk not in self._drafts:
                    self._matcher.unsafe_ids.add(record.public_id)
        if self._drafts:
            changed = self._plan_credits()
            changed |= self._plan_names(Genre, Film.genres.through, "genres", "genre_id")
            changed |= self._plan_names(Country, Film.countries.through, "countries", "country_id")
            for pk, draft in self._drafts.items():
                self._plan_film(pk, draft, pk in changed)

    def _take(self, record: FilmRecord) -> int:
        pk = self._matcher.match(record)
        if pk is None:
            self._added += 1
            pk = -self._added
            public_id = record.public_id or self._matcher.free_id(record.title, record.year)
            self._drafts[pk] = Draft(None, BLANK_FILM | {"public_id": public_id})
        elif pk not in self._drafts:
            self._drafts[pk] = Draft(self._matcher.films[pk], dict(self._matcher.films[pk]))
        draft = self._drafts[pk]
        # Several files may each say something about a film, but one file may not say two things.
        for earlier in draft.records:
            if earlier.place.file == record.place.file:
                if replace(earlier, place=record.place) != record:
                    raise NoMatch(f"It is the same film as row {earlier.place.row}, with different values.")
                self._report.count("films", "unchanged")
                return pk
        self._merge(pk, draft, record)
        return pk

    def _merge(self, pk: int, draft: Draft, record: FilmRecord) -> None:
        values, known_ids = draft.values, self._matcher.by_id
        known_ids[values["public_id"]] = pk
        if record.public_id and record.public_id not in known_ids and self._matcher.has_provisional_id(pk):
            draft.aliases.append(values["public_id"])
            values["public_id"] = record.public_id
            known_ids[record.public_id] = pk
        for public_id in (record.public_id, *record.other_ids):
            if public_id and public_id not in known_ids:
                draft.aliases.append(public_id)
                known_ids[public_id] = pk
        values |= {column: value for column in GIVEN_AS_THEY_ARE if (value := getattr(record, column))}
        values["other_titles"] = "\n".join(record.other_titles) or values["other_titles"]
        values["starter"] &= record.starter
        draft.records.append(record)
        self._matcher.remember(pk, values)

    def _plan_film(self, pk: int, draft: Draft, lists_changed: bool) -> None:
        for alias in draft.aliases:
            self._plan[Alias].add(pk, alias)
        if draft.stored is None:
            self._plan[Film].add(*(draft.values[column] for column in FILM_FIELDS))
            self._report.count("films", "added")
        elif draft.values != draft.stored or draft.aliases or lists_changed:
            if update := differences(draft.stored, draft.values | {"starter": False}):
                self._plan[Film].updates[pk] = update
            self._report.count("films", "updated")
        else:
            self._report.count("films", "unchanged")

    def _plan_names(self, model: type[Genre | Country], through: type[Model], attribute: str, column: str) -> set[int]:
        """Replace a film's genres or countries where a row gives any. Returns the films that this changes."""
        names, changed = Names(self._plan, model, fold_title), set()
        stored: dict[int, dict[int, int]] = defaultdict(dict)
        for row, film, name in raw_rows(through._default_manager.values_list("pk", "film_id", column)):
            stored[film][name] = row
        for pk, draft in self._drafts.items():
            wanted, old = dict.fromkeys(map(names.find, draft.latest(attribute))), stored.get(pk, {})
            if wanted and wanted.keys() != old.keys():
                changed.add(pk)
                self._plan[through].deletes += [row for name, row in old.items() if name not in wanted]
                self._plan[through].inserts += [(pk, name) for name in wanted if name not in old]
        return changed

    def _plan_credits(self) -> set[int]:
        """Replace a film's credits in each role for which a row gives any. Returns the films that this changes."""
        people, changed = People(self._plan), set()
        stored: dict[tuple[int, str], dict[int, int]] = defaultdict(dict)
        credits = Credit.objects.order_by("billing", "pk").values_list("pk", "film_id", "role", "person_id")
        for row, film, role, person in raw_rows(credits):
            stored[film, role][person] = row
        for pk, draft in self._drafts.items():
            for role, credited in {
                role: who for record in draft.records for role, who in record.credits.items()
            }.items():
                wanted, old = list(dict.fromkeys(map(people.find, credited))), stored.get((pk, role), {})
                if wanted != list(old):
                    self._plan[Credit].deletes += old.values()
                    self._plan[Credit].inserts += [(pk, role, person, at) for at, person in enumerate(wanted, 1)]
                if wanted != list(old) or people.renamed.intersection(wanted):
                    changed.add(pk)
        return changed
