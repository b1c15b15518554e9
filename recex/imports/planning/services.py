"""Running an import, and undoing the latest."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from django.db import IntegrityError, transaction

from recex.catalog.models import Import, JournalEntry
from recex.catalog.popularity import refresh_popularity
from recex.catalog.scratch import scratch_folder
from recex.console import OnProgress, no_progress
from recex.db import bulk
from recex.imports import spilling
from recex.imports.formats.files import find_files
from recex.imports.formats.reading import CatalogueReader
from recex.imports.formats.records import Record, Rows
from recex.imports.models import Undo
from recex.imports.planning.changes import COLUMNS, Plan
from recex.imports.planning.journal import write_plan
from recex.imports.planning.planning import plan_import
from recex.imports.planning.recovery import abandon, settled
from recex.imports.planning.report import Report
from recex.imports.planning.sources import source_id
from recex.imports.planning.undo_status import undoable

# Each is called after an import, even one that changed nothing, and before the next may begin.
after_import: list[Callable[[Report], None]] = []


class Collided(Exception):
    """Somebody's edit contradicted the import while it was being written."""


def read_paths(paths: Sequence[Path], progress: OnProgress = no_progress) -> list[Record]:
    return CatalogueReader(progress=progress).read(find_files(paths))


def import_records(
    name: str,
    records: Rows[Record],
    *,
    source: str = "",
    default_source: str = "",
    overwrite: bool = False,
    dry_run: bool = False,
    progress: OnProgress = no_progress,
) -> Report:
    """Apply all the good records or, if writing is interrupted, none.

    `default_source` counts if no `source` is given, and gives way if an unrelated file has had that name.
    """
    may_renumber, source = bool(default_source and not source), source_id(source or default_source or name)
    with (
        settled(),
        _rare_collections(),
        bulk.larger_cache(),
        spilling.freed_afterwards(),
        scratch_folder("import") as scratch,
    ):
        plan, report = plan_import(source, records, scratch, progress, overwrite=overwrite, may_renumber=may_renumber)
        if any(plan.values()) and not dry_run:
            run = Import.objects.create(name=name[:500], source=report.source, counts=report.counts)
            _apply(run, plan, progress)
            report.run = run.pk
        if not dry_run:
            for listener in after_import:
                listener(report)
    return report


def undo(run_id: int) -> bool:
    """Return whether that import is undone now. If it is not, `undo_status` says why."""
    with settled(), bulk.larger_cache():
        run = undoable()
        if run and run.pk == run_id:
            with transaction.atomic():
                # From here on it counts as interrupted, so a crash cannot leave it half undone.
                Import.objects.filter(pk=run.pk).update(state=Import.State.WRITING)
                Undo.objects.create(run=run)
            abandon(run)
    return Import.objects.filter(pk=run_id, state=Import.State.UNDONE).exists()


@contextmanager
def _rare_collections() -> Iterator[None]:
    """Run the garbage collector seldom. Batches of rows hold no cycles, yet each would make it walk every object."""
    thresholds = gc.get_threshold()
    gc.set_threshold(500_000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def _apply(run: Import, plan: Plan, progress: OnProgress) -> None:
    try:
        write_plan(run, plan, progress)
        refresh_popularity()
        bulk.refresh_statistics(model._meta.db_table for model in COLUMNS)
    except BaseException as error:
        abandon(run)
        if isinstance(error, IntegrityError):
            raise Collided(
                "The catalogue was edited during the import, which was rolled back. Run it again."
            ) from error
        raise
    with transaction.atomic():
        JournalEntry.objects.exclude(run=run).delete()
        Import.objects.filter(pk=run.pk).update(state=Import.State.DONE)
