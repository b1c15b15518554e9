import json
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from rich.console import Console
from rich.prompt import Confirm

from recex.catalog.formats.records import FilmRecord, Record, Unreadable
from recex.catalog.importing.report import Report
from recex.catalog.importing.services import Collided, import_records, read_paths
from recex.catalog.management.base import CatalogueCommand
from recex.catalog.models import Import
from recex.catalog.starter import services as starter
from recex.console import progress_bars, say

PROBLEMS_SHOWN = 50


class Command(CatalogueCommand):
    help = "Add films, links and grades from files, folders or archives. Bad rows are reported; the rest goes in."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        parser.add_argument("--dry-run", action="store_true", help="report what would happen, and change nothing")
        parser.add_argument("--json", action="store_true", help="print the report as JSON")
        choice = parser.add_mutually_exclusive_group()
        choice.add_argument("--replace-starter", action="store_true", help="remove the starter catalogue afterwards")
        choice.add_argument("--keep-starter", action="store_true", help="keep the starter catalogue without asking")

    def handle(self, *args: Any, paths: list[Path], dry_run: bool, **options: Any) -> None:
        is_first = not Import.objects.filter(state=Import.State.DONE).exclude(name=starter.NAME).exists()
        name = ", ".join(path.resolve().name for path in paths)
        try:
            with progress_bars() as progress:
                records = read_paths(paths, progress)
                report = import_records(name, records, dry_run=dry_run, progress=progress)
        except (Unreadable, Collided) as error:
            raise CommandError(error) from None
        self.stdout.write(json.dumps(report.as_json(), indent=1) if options["json"] else describe(report))
        if not report.accepted and report.total("rejected"):
            raise CommandError("Every row was rejected, so nothing has changed.")
        if dry_run:
            say("This was a dry run: nothing has changed.")
            return
        may_replace = report.accepted and starter.starter_is_present() and not options["keep_starter"]
        if may_replace and (options["replace_starter"] or (is_first and brings_films(records) and offer_replacement())):
            say(str(starter.remove_starter()))
        with progress_bars() as progress:
            self.update_space(progress)


def brings_films(records: list[Record]) -> bool:
    return any(isinstance(record, FilmRecord) and not record.starter for record in records)


def offer_replacement() -> bool:
    if not sys.stdin.isatty():
        say("The starter catalogue is still here. `recex remove-starter` lets this import replace it.")
        return False
    question = "Replace the starter catalogue? Its links go, and so do those of its films that nobody has touched"
    try:
        return Confirm.ask(question, default=False, console=Console(stderr=True))
    except EOFError:
        return False


def describe(report: Report) -> str:
    lines = [
        f"{subject.capitalize() + ':':8}" + ", ".join(f"{count:,} {outcome}" for outcome, count in counts.items())
        for subject, counts in report.counts.items()
    ]
    problems = report.as_json()["problems"]
    lines += ["{file}, row {row}: {message}".format(**problem) for problem in problems[:PROBLEMS_SHOWN]]
    if len(problems) > PROBLEMS_SHOWN:
        lines.append(f"There are {len(problems) - PROBLEMS_SHOWN:,} more problems; --json lists them all.")
    return "\n".join(lines)
