"""From records to a plan and its report. Nothing is written here."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from recex.catalog.formats.records import FilmRecord, GradeRecord, LinkRecord, Place, Problem, Record, Subject
from recex.catalog.importing.changes import COLUMNS, Plan, differences, empty_plan
from recex.catalog.importing.films import FilmPlanner
from recex.catalog.importing.matching import FilmMatcher, NoMatch
from recex.catalog.importing.names import Names
from recex.catalog.importing.report import Report
from recex.catalog.models import Grade, Link, Reader

# Where a row stands, the two ids that identify it, and its other values in the order of `COLUMNS`.
Pair = tuple[Place, tuple[int, int], tuple[Any, ...]]


def plan_import(records: Sequence[Record]) -> tuple[Plan, Report]:
    plan, report = empty_plan(), Report()
    films = [record for record in records if isinstance(record, FilmRecord)]
    matcher = FilmMatcher(films)
    for problem in records:
        if isinstance(problem, Problem):
            report.note(problem)
            if problem.place.file in matcher.strange_files:
                matcher.unsafe_ids.add(problem.public_id)
    planner = FilmPlanner(plan, matcher, report)
    planner.plan(films)
    if links := [record for record in records if isinstance(record, LinkRecord)]:
        _plan_pairs(plan, report, "links", Link, _link_pairs(links, matcher, planner.accepted, report))
    if grades := [record for record in records if isinstance(record, GradeRecord)]:
        _plan_pairs(plan, report, "grades", Grade, _grade_pairs(grades, matcher, Names(plan, Reader, str), report))
    return plan, report


def _link_pairs(
    links: Iterable[LinkRecord], matcher: FilmMatcher, accepted: dict[int, int], report: Report
) -> Iterator[Pair]:
    for link in links:
        try:
            source = matcher.resolve(link.source) if isinstance(link.source, str) else accepted.get(id(link.source))
            if source is None:
                raise NoMatch(f'Its link to "{link.target}" goes with the rejected row.')
            target = matcher.resolve(link.target)
            if source == target:
                raise NoMatch("A film cannot link to itself.")
        except NoMatch as error:
            report.reject("links", link.place, str(error))
        else:
            yield link.place, (source, target), (link.kind or None, link.weight, link.starter)


def _grade_pairs(grades: Iterable[GradeRecord], matcher: FilmMatcher, readers: Names, report: Report) -> Iterator[Pair]:
    for grade in grades:
        try:
            film = matcher.resolve(grade.film)
        except NoMatch as error:
            report.reject("grades", grade.place, str(error))
        else:
            yield grade.place, (readers.find(grade.reader), film), (grade.value, grade.rating, grade.time)


def _plan_pairs(plan: Plan, report: Report, subject: Subject, model: type[Link | Grade], pairs: Iterable[Pair]) -> None:
    """Add or update links or grades. Of two rows that disagree about one pair, the first counts."""
    columns, changes = COLUMNS[model], plan[model]
    stored = {row[1:3]: row for row in model.objects.values_list("pk", *columns)}
    seen: dict[tuple[int, int], tuple[Place, tuple[Any, ...]]] = {}
    for place, key, values in pairs:
        if earlier := seen.get(key):
            if earlier[1] == values:
                report.count(subject, "unchanged")
            else:
                report.reject(subject, place, f"It disagrees with {earlier[0].file}, row {earlier[0].row}.")
            continue
        seen[key] = place, values
        if (row := stored.get(key)) is None:
            changes.add(*key, Link.Kind.CLOSE.value if values[0] is None else values[0], *values[1:])
            report.count(subject, "added")
        elif row[3:] != values and (update := _update(columns[2:], row[3:], values)):
            changes.updates[row[0]] = update
            report.count(subject, "updated")
        else:
            report.count(subject, "unchanged")


def _update(columns: Sequence[str], old: Sequence[Any], new: Sequence[Any]) -> dict[str, Any]:
    given = {column: value for column, value in zip(columns, new, strict=True) if value is not None}
    stored = dict(zip(columns, old, strict=True))
    claims_starter = given.pop("starter", False)
    update = differences(stored, given)
    # A link is the starter's only until an import changes it or lists it as its own.
    if stored.get("starter") and (update or not claims_starter):
        update["starter"] = False
    return update
