"""Planning the changes to links."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from recex.catalog.models import Link, LinkEdit
from recex.catalog.text import label
from recex.console import OnProgress
from recex.db.reading import raw_rows
from recex.imports.formats.records import FilmRecord, LinkRecord
from recex.imports.planning.changes import COLUMNS, Plan, differences
from recex.imports.planning.matching import Deleted, FilmMatcher, NoMatch
from recex.imports.planning.report import Report
from recex.imports.planning.sources import row_key

Pair = tuple[int, int]


class LinkPlanner:
    """Of two rows that disagree about one pair, the first counts. A pair that an editor has touched stays as it is."""

    def __init__(
        self, plan: Plan, matcher: FilmMatcher, report: Report, accepted: dict[int, int | None], overwrite: bool
    ) -> None:
        self._changes, self._matcher, self._report, self._accepted = plan[Link], matcher, report, accepted
        self._resolve = cache(matcher.resolve)
        self._stored = {row[1:3]: row for row in raw_rows(Link.objects.values_list("pk", *COLUMNS[Link]))}
        self._edited = set() if overwrite else set(raw_rows(LinkEdit.objects.values_list("source_id", "target_id")))
        self._first_rows: dict[Pair, LinkRecord] = {}

    def plan(self, links: Sequence[LinkRecord], progress: OnProgress) -> None:
        of_duplicates = []
        for done, link in enumerate(links):
            if done % 10_000 == 0:
                progress("Checking links", done, len(links))
            try:
                pair = self._film(link.source, link), self._film(link.target, link)
                if self._is_duplicate(link.source, pair[0]) or self._is_duplicate(link.target, pair[1]):
                    of_duplicates.append((link, pair))
                else:
                    self._take(link, pair, yields=link.if_absent)
            except Deleted:
                self._report.count("links", "unchanged")
            except NoMatch as error:
                self._report.reject("links", link.place, str(error))
        # As in the merge itself, the kept film's own link counts before its duplicate's.
        for link, pair in of_duplicates:
            self._take(link, pair, yields=True)
        if self._matcher.claims.is_starter:
            self._take_back_unlisted()
        progress("Checking links", len(links), len(links))

    def _take_back_unlisted(self) -> None:
        """Delete the links of an earlier starter that this one no longer has, unless an editor has touched them."""
        described = set(self._accepted.values())
        for pair, (pk, *_, is_starter) in self._stored.items():
            if is_starter and pair[0] in described and pair not in self._first_rows and pair not in self._edited:
                self._changes.deletes.append(pk)

    def _film(self, end: str | int | FilmRecord, link: LinkRecord) -> int:
        if isinstance(end, int):
            if end not in self._matcher.films:
                raise Deleted
            return end
        if isinstance(end, str):
            return self._resolve(end)
        if id(end) not in self._accepted:
            target = link.target.title if isinstance(link.target, FilmRecord) else link.target
            raise NoMatch(f'Its link to "{target}" goes with the rejected row.')
        pk = self._accepted[id(end)]
        if pk is None:
            raise Deleted
        return pk

    def _is_duplicate(self, end: str | int | FilmRecord, pk: int) -> bool:
        if isinstance(end, int) or pk not in self._matcher.claims.merged_films:
            return False
        return self._matcher.names_a_duplicate(end if isinstance(end, str) else row_key(end), pk)

    def _take(self, link: LinkRecord, pair: Pair, yields: bool) -> None:
        """A row that `yields` adds its link or takes it over from the starter, but changes nobody else's."""
        first, stored = self._first_rows.setdefault(pair, link), self._stored.get(pair)
        # A merge may have made one film of a row's two ends, or one pair of two rows. That is not the file's fault.
        if not yields and self._matcher.claims.merged_films.isdisjoint(pair):
            if pair[0] == pair[1]:
                raise NoMatch("A film cannot link to itself.")
            if (first.kind, first.weight) != (link.kind, link.weight):
                raise NoMatch(f"It disagrees with {first.place.file}, row {first.place.row}.")
        update = _update(stored, link, yields, self._matcher.claims.is_starter) if stored else {}
        if stored:
            self._report.repeated_links.append(stored[0])
        if first is not link or pair[0] == pair[1] or (stored and not update):
            self._report.count("links", "unchanged")
        elif pair in self._edited:
            names = [label(self._matcher.films[pk]["title"], self._matcher.films[pk]["year"]) for pk in pair]
            what = "changed" if stored else "removed"
            self._report.keep("links", link.place, f"{' → '.join(names)}: an editor {what} this link.")
        elif stored:
            self._changes.updates[stored[0]] = update
            self._report.count("links", "updated")
        else:
            self._changes.add(*pair, link.kind or Link.Kind.CLOSE.value, link.weight, link.reason, link.starter)
            self._report.count("links", "added")


def _update(row: Sequence[Any], link: LinkRecord, yields: bool, from_starter: bool) -> dict[str, Any]:
    stored = dict(zip(COLUMNS[Link], row[1:], strict=True))
    if (yields or from_starter) and not stored["starter"]:
        return {}
    given = {"kind": link.kind, "weight": link.weight, "reason": link.reason}
    update = differences(stored, {name: value for name, value in given.items() if value})
    if "kind" in update and link.weight is None and stored["weight"] is not None:
        update["weight"] = None  # It would go on overriding the new kind.
    # A link is the starter's only until another import changes it or lists it as its own.
    if stored["starter"] and not from_starter and (update or not link.starter):
        update["starter"] = False
    return update
