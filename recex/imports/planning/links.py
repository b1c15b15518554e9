"""Planning the changes to links."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from recex.catalog.models import Link, LinkEdit
from recex.catalog.text import label
from recex.console import OnProgress
from recex.db import bulk
from recex.db.reading import raw_rows, read_numbers
from recex.imports.formats.records import FilmRecord, LinkRecord, Place, Rows
from recex.imports.planning.changes import COLUMNS, Plan, differences
from recex.imports.planning.films import AcceptedRow
from recex.imports.planning.matching import Deleted, FilmMatcher, NoMatch
from recex.imports.planning.pairs import PairIndex, pair_code
from recex.imports.planning.report import Report

LINKS_AT_ONCE = 5000

Pair = tuple[int, int]


def stored_links(codes: np.ndarray) -> Iterator[Sequence[Any] | None]:
    """For each pair of films, the primary key and the `COLUMNS` of the stored link between them."""
    pks, sources, targets = read_numbers(Link.objects.all(), "pk", "source_id", "target_id")
    for found in bulk.batches(PairIndex(sources, targets).find(codes), LINKS_AT_ONCE):
        wanted = [int(pks[position]) if position >= 0 else 0 for position in found]
        rows = raw_rows(Link.objects.filter(pk__in=set(wanted)).values_list("pk", *COLUMNS[Link]))
        yield from map({row[0]: row for row in rows}.get, wanted)


class LinkPlanner:
    """Of two rows that disagree about one pair, the first counts. A pair that an editor has touched stays as it is."""

    def __init__(
        self,
        plan: Plan,
        matcher: FilmMatcher,
        report: Report,
        accepted: Iterable[tuple[Place, AcceptedRow]],
        overwrite: bool,
    ) -> None:
        self._changes, self._matcher, self._report, self._accepted = plan[Link], matcher, report, accepted
        self._resolve = lru_cache(maxsize=1 << 17)(matcher.resolve)
        self._edited = set() if overwrite else set(raw_rows(LinkEdit.objects.values_list("source_id", "target_id")))
        # The codes of the pairs that several rows name, and the first of those rows.
        self._repeated: set[int] = set()
        self._first_rows: dict[Pair, LinkRecord] = {}

    @cached_property
    def _film_rows(self) -> dict[Place, AcceptedRow]:
        """Only links that stand in a film's own row need this."""
        return dict(self._accepted)

    def plan(self, links: Rows[LinkRecord], progress: OnProgress) -> None:
        codes = np.zeros(len(links), np.int64)
        for done, link in enumerate(links):
            if done % 10_000 == 0:
                progress("Matching links", done, len(links))
            with suppress(NoMatch):
                codes[done] = pair_code(*self._pair(link))
        progress("Matching links", len(links), len(links))
        listed, counts = np.unique(codes, return_counts=True)
        self._repeated = set(listed[counts > 1].tolist())
        of_duplicates = []
        for done, (link, stored) in enumerate(zip(links, stored_links(codes), strict=True)):
            if done % 10_000 == 0:
                progress("Checking links", done, len(links))
            try:
                pair = self._pair(link)
                if self._is_duplicate(link.source, pair[0]) or self._is_duplicate(link.target, pair[1]):
                    of_duplicates.append((link, pair, stored))
                else:
                    self._take(link, pair, stored, yields=link.if_absent)
            except Deleted:
                self._report.count("links", "unchanged")
            except NoMatch as error:
                self._report.reject("links", link.place, str(error))
        # As in the merge itself, the kept film's own link counts before its duplicate's.
        for link, pair, stored in of_duplicates:
            self._take(link, pair, stored, yields=True)
        if self._matcher.claims.is_starter:
            self._take_back_unlisted(set(listed.tolist()))
        progress("Checking links", len(links), len(links))

    def _take_back_unlisted(self, listed: set[int]) -> None:
        """Delete the links of an earlier starter that this one no longer has, unless an editor has touched them."""
        described = {row.film for _, row in self._accepted}
        for pk, source, target in raw_rows(
            Link.objects.filter(starter=True).values_list("pk", "source_id", "target_id")
        ):
            if source in described and pair_code(source, target) not in listed and (source, target) not in self._edited:
                self._changes.deletes.append(pk)

    def _pair(self, link: LinkRecord) -> Pair:
        return self._film(link.source, link), self._film(link.target, link)

    def _film(self, end: str | int | FilmRecord, link: LinkRecord) -> int:
        if isinstance(end, int):
            if end not in self._matcher.films:
                raise Deleted
            return end
        if isinstance(end, str):
            return self._resolve(end)
        if end.place not in self._film_rows:
            target = link.target.title if isinstance(link.target, FilmRecord) else link.target
            raise NoMatch(f'Its link to "{target}" goes with the rejected row.')
        pk = self._film_rows[end.place].film
        if pk is None:
            raise Deleted
        return pk

    def _is_duplicate(self, end: str | int | FilmRecord, pk: int) -> bool:
        if isinstance(end, int) or pk not in self._matcher.claims.merged_films:
            return False
        return self._matcher.names_a_duplicate(end if isinstance(end, str) else self._film_rows[end.place].key, pk)

    def _take(self, link: LinkRecord, pair: Pair, stored: Sequence[Any] | None, yields: bool) -> None:
        """A row that `yields` adds its link or takes it over from the starter, but changes nobody else's."""
        first = self._first_rows.setdefault(pair, link) if pair_code(*pair) in self._repeated else link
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
            self._changes.update(stored[0], update)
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
