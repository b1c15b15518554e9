"""Running an import."""

from collections.abc import Sequence
from pathlib import Path

from django.db import IntegrityError, transaction

from recex.catalog.formats.files import read_texts
from recex.catalog.formats.native import read_records
from recex.catalog.formats.records import Record
from recex.catalog.importing.changes import Plan
from recex.catalog.importing.journal import write_plan
from recex.catalog.importing.planning import plan_import
from recex.catalog.importing.recovery import abandon, settled
from recex.catalog.importing.report import Report
from recex.catalog.models import Import
from recex.catalog.popularity import refresh_popularity
from recex.console import OnProgress, no_progress
from recex.db.reading import consistent_read


class Collided(Exception):
    """Somebody's edit contradicted the import while it was being written."""


def read_paths(paths: Sequence[Path], progress: OnProgress = no_progress) -> list[Record]:
    return [record for name, text in read_texts(paths) for record in read_records(name, text, progress)]


def import_records(
    name: str, records: Sequence[Record], *, dry_run: bool = False, progress: OnProgress = no_progress
) -> Report:
    """Apply all the good records or, if writing is interrupted, none."""
    with settled():
        progress("Checking", 0, 1)
        with consistent_read():
            plan, report = plan_import(records)
        progress("Checking", 1, 1)
        if any(plan.values()) and not dry_run:
            _apply(Import.objects.create(name=name[:500], counts=report.counts), plan, progress)
    return report


def _apply(run: Import, plan: Plan, progress: OnProgress) -> None:
    try:
        write_plan(run, plan, progress)
        refresh_popularity()
    except BaseException as error:
        abandon(run)
        if isinstance(error, IntegrityError):
            raise Collided(
                "The catalogue was edited during the import, which was rolled back. Run it again."
            ) from error
        raise
    with transaction.atomic():
        run.journal.all().delete()
        Import.objects.filter(pk=run.pk).update(state=Import.State.DONE)
