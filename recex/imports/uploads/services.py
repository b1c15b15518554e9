"""Storing uploads, and the jobs that preview, import and undo them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone

from recex.catalog.models import Import
from recex.catalog.scratch import remove_scratch_folders, scratch_folder
from recex.catalog.text import tidy
from recex.db.locks import lock
from recex.imports import spilling
from recex.imports.formats.columns import VOCABULARIES, classify
from recex.imports.formats.files import MB, InputFile, unpack
from recex.imports.formats.reading import CatalogueReader
from recex.imports.formats.records import Unreadable
from recex.imports.formats.rejects import rejected_rows
from recex.imports.formats.table import InputTable
from recex.imports.planning.recovery import LOCK as IMPORT_LOCK
from recex.imports.planning.report import Report
from recex.imports.planning.services import Collided, undo
from recex.imports.planning.undo_status import undo_status
from recex.imports.uploads import layouts
from recex.imports.uploads.importing import FileImport, ImportOptions
from recex.imports.uploads.models import Chunk, Upload
from recex.jobs.progress import report_progress
from recex.jobs.services import enqueue, job_lock

JOB, UNDO_JOB = "catalog.import", "catalog.undo"
MAX_UPLOAD = 1024 * MB
KEEP_FILES_FOR = timedelta(days=7)
PROBLEMS_SHOWN = 200
COLUMNS_SHOWN = 300


class CannotUndo(Exception):
    """The message says what stands in the way."""


def store(files: Sequence[UploadedFile], options: dict[str, Any]) -> Upload:
    """Store the files and queue their preview.

    Each chunk is written by itself, so that a large upload holds no other writer up.
    """
    names = [tidy(file.name or "")[-250:] for file in files]
    upload = Upload.objects.create(name=", ".join(names)[:500], options=options)
    for number, (name, file) in enumerate(zip(names, files, strict=True), 1):
        name = f"{number}/{name}" if names.count(name) > 1 else name
        upload.chunks.create(file=name, data=file.read(4 * MB))
        while data := file.read(4 * MB):
            upload.chunks.create(file=name, data=data)
    start(upload, Upload.Stage.PREVIEW)
    return upload


def prune() -> None:
    """Delete the files of old uploads, and the working folders of an import that was killed."""
    old = Upload.objects.filter(created_at__lt=timezone.now() - KEEP_FILES_FOR)
    Chunk.objects.filter(upload__in=old.exclude(job__finished_at=None, job__isnull=False)).delete()
    with job_lock(JOB, wait=False) as no_job, lock(IMPORT_LOCK, wait=False) as no_import:
        if no_job and no_import:
            remove_scratch_folders()


@transaction.atomic
def start(upload: Upload, stage: str, job: str = JOB) -> None:
    """Queue the job for an upload's next stage."""
    upload.stage, upload.error = stage, ""
    upload.job = enqueue(job, upload_id=upload.pk)
    if stage != Upload.Stage.UNDO:
        upload.report = {}
    upload.save()


def run_upload(upload_id: int) -> None:
    """Preview or import an upload. One that has a report already is from a job that ran twice, and is left alone."""
    upload = Upload.objects.filter(pk=upload_id, report={}).first()
    if upload is None:
        return
    dry_run = upload.stage == Upload.Stage.PREVIEW
    with _files(upload) as files, spilling.freed_afterwards():
        importer = FileImport([file.name for file in files], ImportOptions(**upload.options), report_progress)
        try:
            importer.read(unpack(files))
            report = importer.apply(dry_run=dry_run)
        except (Unreadable, Collided) as error:
            upload.error = str(error)
        else:
            _record_outcome(upload, importer, report)
        upload.columns = _columns(importer.reader)
    upload.save()
    if upload.report and not dry_run:
        upload.chunks.all().delete()


def _record_outcome(upload: Upload, importer: FileImport, report: Report) -> None:
    record_report(upload, report)
    upload.report["scales"] = [scale._asdict() | {"sentence": scale.describe()} for scale in importer.scales()]
    upload.report["remembered_columns"] = importer.remembered_columns()
    upload.rejected = rejected_rows(report.source, importer.reader.tables, report.problems)
    # Rejected rows can be downloaded before anything is imported, and must be read the same way then too.
    if upload.rejected and (upload.stage == Upload.Stage.PREVIEW or not report.accepted):
        layouts.remember_preview(upload, report.source, importer.reader.layout())
    else:
        layouts.forget_preview(upload)


@transaction.atomic
def start_undo(run: Import) -> Upload:
    """Queue the undo of an import, and return the upload whose page shows it. Asking twice does no harm."""
    # Locking the import makes a second request wait here, and then find the first one's upload.
    Import.objects.select_for_update().get(pk=run.pk)
    status = undo_status(run)
    if status.state not in ("possible", "undoing", "undone"):
        raise CannotUndo(status.explanation)
    # An import that was made on the command line has no upload yet.
    upload = Upload.objects.filter(run=run).first() or Upload.objects.create(name=run.name, run=run)
    if status.state == "possible" and upload.state != "working":
        start(upload, Upload.Stage.UNDO, UNDO_JOB)
    return upload


def run_undo(upload_id: int) -> None:
    upload = Upload.objects.filter(pk=upload_id).first()
    if upload is None or upload.run is None:
        return
    report_progress("Undoing", 0, 0)
    if not undo(upload.run.pk):
        # Another import was made while this job waited.
        Upload.objects.filter(pk=upload_id).update(error=undo_status(upload.run).explanation)


def record_report(upload: Upload, report: Report) -> None:
    """Keep as much of the report as the upload's page shows."""
    groups: dict[str, list[Any]] = {"rejections": [], "conflicts": [], "remarks": []}
    for problem in sorted(report.problems, key=lambda problem: problem.place):
        row = (*problem.place, problem.message)
        if problem.rejected:
            groups["rejections"].append(row)
        elif problem.conflict:
            groups["conflicts"].append(row)
        else:
            groups["remarks"].append(row)
    upload.run_id = report.run
    upload.report = {
        "counts": [(subject, list(counts.values())) for subject, counts in report.counts.items()],
        "changes": report.total("added") + report.total("updated"),
        "accepted": report.accepted,
        "source": report.source,
        **report.examples,
        **{name: {"rows": rows[:PROBLEMS_SHOWN], "count": len(rows)} for name, rows in groups.items()},
    }


def _columns(reader: CatalogueReader) -> list[dict[str, Any]]:
    """Describe each distinct column that an admin may map: what it is read as, and a value from it."""
    columns: dict[str, dict[str, Any]] = {}
    for table in reader.mappable:
        subject, named_fields = classify(table.headings, reader.whole_mapping)
        choices = VOCABULARIES[subject].fields if subject else None
        rows = _first_rows(table)
        for position, (key, heading) in enumerate(zip(table.keys, table.headings, strict=True)):
            # A column that is kept only because of the box "Keep and show" shows as not read, so the box can undo that.
            field = table.overruled.get(key, named_fields[position])
            example = next((tidy(row[position][:80]).rstrip("|") for row in rows if row[position].strip()), "")
            if key and key not in columns:
                columns[key] = {"key": key, "heading": heading, "field": field, "example": example, "choices": choices}
    return list(columns.values())[:COLUMNS_SHOWN]


def _first_rows(table: InputTable) -> list[list[str]]:
    try:
        return [row for _, row in islice(table.rows(), 20) if not isinstance(row, str)]
    except Unreadable:
        return []


@contextmanager
def _files(upload: Upload) -> Iterator[list[InputFile]]:
    """Put the upload's files together again in a scratch folder."""
    with scratch_folder("upload") as folder:
        paths: dict[str, Path] = {}
        for pk, name in upload.chunks.order_by("pk").values_list("pk", "file"):
            with paths.setdefault(name, folder / str(pk)).open("ab") as file:
                file.write(Chunk.objects.get(pk=pk).data)
        yield [InputFile.at(name, path) for name, path in paths.items()]
