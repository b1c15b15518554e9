"""A large import waits on disk, and must come out as if it had stayed in memory."""

import errno
from tempfile import SpooledTemporaryFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from recex.catalog.models import SourceId
from recex.imports import spilling
from recex.imports.formats.files import InputFile
from recex.imports.planning import spool
from recex.imports.uploads import services as uploads
from recex.imports.uploads.importing import FileImport, ImportOptions
from tests.helpers import SMALL, contents, wipe

FIRST = {
    "films": (
        "title,year,directors,actors,genres,close\n"
        "Emma,1996,Douglas McGrath,Ann Ash|Bo Birch,Comedy,Heat (1995)\n"
        "Heat,1995,Michael Mann,Al Pacino,Crime,Fargo (1996)|Nothing (1900)\n"
        "Ran,soon,,,,Heat (1995)\n"
        "Emma,1996,Diarmuid Lawrence,Cy Cedar|Di Dale,Drama,Fargo (1996)\n"
        "Heat,1995,Michael Mann,Al Pacino,Western,Fargo (1996)\n"
        "Fargo,1996,Joel Coen,,Noir,\n"
    ),
    "more": "title,year,runtime,genres\nHeat,1995,170,Thriller\nFargo,1996,98,\n",
    "links": "source,target,kind\nHeat (1995),fargo,creative\nfargo,Heat (1995),\nfargo,Heat (1995),\n",
    "grades": "reader,film,grade\na,fargo,like\nb,Heat (1995),seen\na,Heat (1995),like\nb,Heat (1995),like\n",
}


def imported(source, files):
    importer = FileImport([source], ImportOptions(source=source))
    importer.read([InputFile.of(f"{name}.csv", text.encode()) for name, text in files.items()])
    return importer.apply(dry_run=False)


def outcome():
    wipe()
    imported("site", SMALL)
    first, again = imported("club", FIRST), imported("club", FIRST)
    assert all(first.counts[subject]["added"] and first.counts[subject]["rejected"] for subject in first.counts)
    assert again.run is None
    said = set(SourceId.objects.values_list("source", "key", "film__public_id", "said"))
    return first.as_json(), again.as_json(), contents(), said


@pytest.mark.django_db
@pytest.mark.parametrize("batch", [1, 2, 3])
def test_an_import_through_the_disk_is_the_same_import(batch, monkeypatch):
    in_memory = outcome()
    monkeypatch.setattr(spilling, "BATCH", batch)
    monkeypatch.setattr(spilling, "BYTES_IN_MEMORY", 1)
    monkeypatch.setattr(spool, "WAITING_ROWS", 1)
    assert outcome() == in_memory


@pytest.mark.django_db
@pytest.mark.parametrize("writes_that_fit", [2, 20], ids=["while reading", "while planning"])
def test_an_upload_that_fills_the_disk_frees_it_before_the_failure_is_recorded(writes_that_fit, monkeypatch):
    written = []

    class OnSmallDisk(SpooledTemporaryFile):
        def write(self, data):
            if len(written) == writes_that_fit:
                raise OSError(errno.ENOSPC, "No space left on device")
            written.append(self)
            return super().write(data)

    monkeypatch.setattr(spilling, "BATCH", 1)
    monkeypatch.setattr(spilling, "SpooledTemporaryFile", OnSmallDisk)
    upload = uploads.store([SimpleUploadedFile("films.csv", FIRST["films"].encode())], {})
    with pytest.raises(OSError, match="No space") as failure:
        uploads.run_upload(upload.pk)
    # A job records its failure while it still holds the exception, and so everything that the import made.
    assert failure.value.__traceback__
    assert {file.closed for file in written} == {True}


def test_a_list_can_grow_between_readings(monkeypatch):
    monkeypatch.setattr(spilling, "BATCH", 3)
    numbers = spilling.SpilledList(range(7))
    assert list(zip(numbers, numbers, strict=True)) == [(number, number) for number in range(7)]
    numbers.extend(range(7, 12))
    assert (len(numbers), list(numbers)) == (12, list(range(12)))


def test_a_value_that_is_changed_in_place_stays_changed():
    lists = spilling.SpilledDict()
    lists[5], lists[-1] = ["a"], ["b"]
    lists.spill()
    lists[5].append("c")
    lists.spill()
    assert list(lists.items()) == [(5, ["a", "c"]), (-1, ["b"])]
