import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from recex.catalog.models import Import
from recex.commands import start_afresh
from recex.console import OnProgress, progress_bars, say
from recex.imports.formats.columns import parse_mapping
from recex.imports.formats.files import find_files
from recex.imports.formats.records import FilmRecord, SpilledRecords, Unreadable, of_kind
from recex.imports.formats.scales import LARGEST_SCALE
from recex.imports.management.base import CatalogueCommand
from recex.imports.planning.likeness import ids_clash
from recex.imports.planning.report import Report
from recex.imports.planning.services import Collided
from recex.imports.starter import services as starter
from recex.imports.uploads.importing import FileImport, ImportOptions

# After so many rows, a new process builds the space. Python keeps most of the memory that an import has used, which
# for a million films is 2 GB, and the build cannot use it.
MANY_ROWS = 500_000


class Command(CatalogueCommand):
    help = "Add films, links and grades from files, folders or archives. Bad rows are reported; the rest goes in."
    # False where a program has called this command.
    owns_the_process = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        parser.add_argument("--dry-run", action="store_true", help="report what would happen, and change nothing")
        parser.add_argument("--json", action="store_true", help="print the report as JSON")
        parser.add_argument(
            "--source", metavar="NAME", help="whose ids and readers these are; default: the file's name"
        )
        parser.add_argument(
            "--map",
            action="append",
            default=[],
            metavar="COLUMN=FIELD",
            help="read a column as a field, or keep or ignore it",
        )
        parser.add_argument("--keep-columns", action="store_true", help="keep and show the columns that are not read")
        parser.add_argument(
            "--min-votes", type=int, default=0, metavar="N", help="take IMDb's films with this many votes"
        )
        parser.add_argument("--include-adult", action="store_true", help="take IMDb's adult films too")
        parser.add_argument("--scale", type=int, metavar="N", help="what ratings are out of; default: worked out")
        parser.add_argument(
            "--read-afresh", action="store_true", help="forget how the source's earlier files were read"
        )
        parser.add_argument("--overwrite", action="store_true", help="replace editors' and other sources' values too")
        choice = parser.add_mutually_exclusive_group()
        choice.add_argument("--replace-starter", action="store_true", help="remove the starter catalogue afterwards")
        choice.add_argument("--keep-starter", action="store_true", help="keep it, which is the default")

    def handle(self, *args: Any, paths: list[Path], dry_run: bool, **options: Any) -> None:
        is_first = not Import.objects.filter(state=Import.State.DONE).exclude(name=starter.NAME).exists()
        last_run = Import.objects.values_list("pk", flat=True).last() or 0
        try:
            with progress_bars() as progress:
                report, importers = import_paths(paths, parse_options(options), progress, dry_run=dry_run)
        except (Unreadable, Collided) as error:
            raise CommandError(error) from None
        except KeyboardInterrupt:
            say(after_interruption(last_run))
            raise
        self.print_report(report, importers, as_json=options["json"])
        if not report.accepted and report.total("rejected"):
            raise CommandError("Every row was rejected, so nothing has changed.")
        if dry_run:
            say("This was a dry run: nothing has changed.")
            return
        if report.accepted and starter.starter_is_present() and not options["keep_starter"]:
            if options["replace_starter"]:
                say(str(starter.remove_starter()))
            elif is_first and any(brings_films(importer.records) for importer in importers):
                say("The starter catalogue stays, since it improves the lists. `recex remove-starter` removes it.")
        # Workbooks and JSON files are held whole, and building the space needs the memory.
        importers.clear()
        if self.owns_the_process and report.accepted >= MANY_ROWS:
            start_afresh("update_space")
        self.update_space_after_import()

    def run_from_argv(self, argv: list[str]) -> None:
        self.owns_the_process = True
        super().run_from_argv(argv)

    def print_report(self, report: Report, importers: list[FileImport], *, as_json: bool) -> None:
        scales = [scale for importer in importers for scale in importer.scales()]
        if as_json:
            content = report.as_json()
            if scales:
                content["scales"] = [scale._asdict() for scale in scales]
            self.stdout.write(json.dumps(content, indent=1))
            return
        self.stdout.write(report.describe())
        for scale in scales:
            self.stdout.write(f"{scale.describe()} --scale changes that.")
        for importer in importers:
            if sentence := importer.remembered_columns():
                self.stdout.write(f"{sentence} --map or --read-afresh changes that.")


def parse_options(options: dict[str, Any]) -> ImportOptions:
    for pair in options["map"]:
        if "=" not in pair:
            raise CommandError(f'--map takes COLUMN=FIELD, not "{pair}".')
    if options["scale"] is not None and not 1 <= options["scale"] <= LARGEST_SCALE:
        raise CommandError(f"--scale takes the best possible rating, from 1 to {LARGEST_SCALE}.")
    return ImportOptions(
        source=options["source"] or "",
        mapping=parse_mapping(dict(pair.rsplit("=", 1) for pair in options["map"])),
        keep_columns=options["keep_columns"],
        scale=options["scale"],
        min_votes=options["min_votes"],
        include_adult=options["include_adult"],
        overwrite=options["overwrite"],
        read_afresh=options["read_afresh"],
    )


def import_paths(
    paths: list[Path], options: ImportOptions, progress: OnProgress, *, dry_run: bool
) -> tuple[Report, list[FileImport]]:
    """Import the paths together or, if they use the same ids for different films, one after another."""
    importer = FileImport([path.resolve().name for path in paths], options, progress)
    importer.read(find_files(paths))
    if len(paths) == 1 or options.source or not ids_clash(of_kind(importer.records, FilmRecord)):
        return importer.apply(dry_run=dry_run), [importer]
    total, importers = Report(), []
    for path in paths:
        report, of_this_path = import_paths([path], options, progress, dry_run=dry_run)
        total.absorb(report)
        importers += of_this_path
    return total, importers


def after_interruption(last_run: int) -> str:
    """Say what has become of the imports that started after the one with the key `last_run`."""
    states = set(Import.objects.filter(pk__gt=last_run).values_list("state", flat=True))
    if Import.State.WRITING in states:
        return "Interrupted. A worker or the next import, export or rebuild will finish rolling the import back."
    if Import.State.DONE in states:
        return "Interrupted. What had been imported in full is kept."
    return "Interrupted. The import was rolled back." if states else "Interrupted. Nothing has changed."


def brings_films(records: SpilledRecords) -> bool:
    return any(not record.starter for record in of_kind(records, FilmRecord))
