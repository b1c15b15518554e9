"""From records to a plan and its report. Nothing is written here."""

from itertools import count
from pathlib import Path

from recex.console import OnProgress
from recex.db.reading import consistent_read
from recex.imports.formats.records import FilmRecord, GradeTable, LinkRecord, Place, Problem, Record, Rows, of_kind
from recex.imports.planning.changes import Plan, empty_plan
from recex.imports.planning.films import FilmPlanner
from recex.imports.planning.grades import GradePlanner
from recex.imports.planning.likeness import with_namesakes_told_apart
from recex.imports.planning.links import LinkPlanner
from recex.imports.planning.matching import FilmMatcher
from recex.imports.planning.report import Report


def plan_import(
    source: str, records: Rows[Record], scratch: Path, progress: OnProgress, *, overwrite: bool, may_renumber: bool
) -> tuple[Plan, Report]:
    """Grades are sorted in the folder `scratch`.

    With `may_renumber`, files that only share a name with an earlier source become the source NAME-2, or NAME-3.
    """
    plan, report = empty_plan(), Report()
    films = with_namesakes_told_apart(of_kind(records, FilmRecord))
    with consistent_read():
        matcher = FilmMatcher(source, films, report.note)
        for number in count(2):
            if not (may_renumber and matcher.renumbered_files):
                break
            del matcher  # Two of them would take twice the memory.
            matcher = FilmMatcher(f"{source}-{number}", films, report.note)
    report.source = matcher.claims.source
    if report.source != source:
        message = f'Its ids mean other films in the source "{source}", so it is the source "{report.source}".'
        report.note(Problem(next(iter(films)).place._replace(row=1), message))
    for problem in of_kind(records, Problem):
        report.note(problem)
        matcher.note_rejected_id(problem.public_id, problem.place.file)
    accepted = FilmPlanner(plan, matcher, report, overwrite).plan(films, progress)
    for file, values in report.outranked.items():
        message = f"{values:,} of its values differ from what an editor or another source gave, which stays."
        report.conflict(Place(file, 1), message)
    if links := of_kind(records, LinkRecord):
        LinkPlanner(plan, matcher, report, accepted, overwrite).plan(links, progress)
    if grades := of_kind(records, GradeTable):
        GradePlanner(plan, matcher, report, scratch).plan(grades, progress)
    return plan, report
