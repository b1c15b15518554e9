import gc
import os
import shutil
import weakref

import pytest
from django.conf import settings as site_settings
from django.core.exceptions import ImproperlyConfigured
from django.db.models import F

from recex.catalog.models import Credit, Film, Genre, Grade, Link
from recex.jobs.models import Job
from recex.jobs.services import JobFailed, run_inline, run_queued
from similarity.models import Chunk, StoredSpace
from similarity.signals import registry as signals
from similarity.signals.people import PeopleSignal
from similarity.space import publishing, store
from similarity.space import rebuild as rebuilding
from similarity.space.rebuild import is_current, rebuild
from similarity.space.watching import Watcher
from tests.helpers import command, load


class Worker:
    """The watcher on a clock that the test moves, running each job as soon as it is queued."""

    def __init__(self):
        self.now, self.rebuilds = 0.0, 0
        self.watcher = Watcher(lambda: self.now)

    def work(self, seconds, each_tick=lambda: None):
        for _ in range(round(seconds / 0.2)):
            each_tick()
            self.now += 0.2
            self.watcher()
            for job in Job.objects.filter(state="queued"):
                run_queued(job.pk)
                self.rebuilds += 1


def edit():
    Film.objects.filter(public_id="fargo").update(runtime=F("runtime") + 1)


def flipped(data):
    return data[:300] + bytes(byte ^ 0x80 for byte in data[300:])


def fail(*arguments):
    raise MemoryError("no room")


def test_one_edit_is_rebuilt_at_once_and_a_burst_twice(space):
    worker = Worker()
    worker.work(5)
    assert worker.rebuilds == 0
    edit()
    worker.work(0.2)
    assert (worker.rebuilds, is_current()) == (1, True)
    worker.work(5)
    worker.work(10, each_tick=edit)
    worker.work(5)
    assert (worker.rebuilds, is_current()) == (3, True)


def test_endless_edits_do_not_starve_the_space(space):
    worker = Worker()
    worker.work(1)
    worker.work(65, each_tick=edit)
    assert worker.rebuilds == 3


def test_an_edit_during_a_rebuild_is_not_lost(catalogue, monkeypatch):
    build = rebuilding.build_arrays
    with monkeypatch.context() as patch:
        patch.setattr(
            rebuilding, "build_arrays", lambda *arguments: (Link.objects.all().delete(), build(*arguments))[1]
        )
        rebuild()
    assert not is_current()
    Worker().work(1)
    assert store.current_space().links.nnz == 0


def test_changed_settings_are_rebuilt(space, settings):
    settings.PAPER = settings.PAPER | {"k": 3}
    Worker().work(1)
    assert store.current_space().arrays["paper.units"].shape == (12, 3)


def test_a_failure_leaves_the_last_space_serving_and_shows_to_staff(space, monkeypatch, admin, member):
    edit()
    monkeypatch.setattr(rebuilding, "build_arrays", fail)
    worker = Worker()
    worker.work(5)
    assert worker.rebuilds == 1
    assert member.get("/api/v1/recommendations?like=fargo").json()["results"]
    assert member.get("/healthz").json() == {
        "ready": True,
        "database": True,
        "worker": False,
        "stale": True,
        "films": 12,
    }
    page = admin.get("/staff/status").text
    for fact in ("MemoryError: no room", "Behind the catalogue", "Build time", "Size", "No worker is alive"):
        assert fact in page
    assert member.get("/staff/status").status_code == 403
    with pytest.raises(JobFailed):
        run_inline("similarity.rebuild")


def test_no_request_builds_a_space(catalogue, admin):
    assert admin.get("/api/v1/recommendations?like=fargo").status_code == 503
    for path in ("/explore?like=fargo", "/films/fargo"):
        assert "being prepared" in admin.get(path).text
    admin.post("/staff/status")
    assert Job.objects.get().state == "queued"
    assert not StoredSpace.objects.exists()


@pytest.mark.parametrize("damage", ["missing", "cut array", "empty array", "changed byte"])
def test_a_damaged_copy_is_fetched_again(catalogue, client, monkeypatch, damage):
    monkeypatch.setattr(publishing, "CHUNK_BYTES", 200)
    rebuild()
    expected = client.get("/api/v1/recommendations?like=fargo").json()
    monkeypatch.setattr(store, "_loaded", None)
    copy = site_settings.HOME / "spaces" / StoredSpace.objects.get().token.hex
    if damage == "missing":
        shutil.rmtree(copy.parent)
    else:
        path = copy / "vectors"
        data = path.read_bytes()
        path.unlink()
        path.write_bytes({"empty array": b"", "cut array": data[:-50], "changed byte": flipped(data)}[damage])
    assert client.get("/api/v1/recommendations?like=fargo").json() == expected


def test_a_quick_rebuild_hands_on_no_damage(space):
    before = store.current_space().arrays["kept.titles.bytes"].tobytes()
    path = site_settings.HOME / "spaces" / StoredSpace.objects.get().token.hex / "kept"
    stamp = path.stat().st_mtime_ns
    with path.open("r+b") as file:
        file.write(path.read_bytes().replace(b"Fargo", b"Fungo"))
    # As a failing disk would do it, with no trace in the file's time.
    os.utime(path, ns=(stamp, stamp))
    Link.objects.earliest("pk").delete()
    rebuild()
    assert store.current_space().arrays["kept.titles.bytes"].tobytes() == before


def test_a_space_that_is_damaged_in_the_database_is_built_again(space, client):
    expected = client.get("/api/v1/recommendations?like=fargo").json()
    chunk = Chunk.objects.get(array="vectors")
    Chunk.objects.filter(pk=chunk.pk).update(data=flipped(bytes(chunk.data)))
    shutil.rmtree(site_settings.HOME / "spaces")
    assert client.get("/api/v1/recommendations?like=fargo").status_code == 503
    Worker().work(1)
    assert client.get("/api/v1/recommendations?like=fargo").json() == expected


def test_a_process_lets_go_of_a_space_as_soon_as_it_has_the_next(space, member):
    """Without the garbage collector, which a busy process seldom runs in full."""
    member.post("/profiles?like=fargo", {"name": "Snow"})
    pages = ["/", "/films/fargo", "/explore?like=fargo&view=angles", "/explore?like=fargo&preview=blood"]
    pages += [member.user.profiles.get().get_absolute_url(), "/api/v1/recommendations?like=fargo", "/films"]
    gc.disable()
    try:
        assert {member.get(page).status_code for page in pages} == {200}
        old = weakref.ref(store.current_space().vectors)
        Link.objects.earliest("pk").delete()
        rebuild()
        member.get("/films/fargo")
        assert old() is None
    finally:
        gc.enable()


def test_the_constants_can_be_changed_by_a_setting(space, settings):
    settings.MODEL_CHANGES = "joint.dimensions=3, fame.weight=1"
    Worker().work(1)
    assert (store.current_space().vectors.shape, store.current_space().settings.fame.weight) == ((12, 3), 1)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ("links.stepz=3", "no constant called"),
        ("links.steps=2.5", "whole number"),
        ("fame.weight=nan", "0 or more"),
        ("fame", "NAME=NUMBER"),
    ],
)
def test_a_bad_change_to_the_constants_is_named(settings, changes, cause):
    settings.MODEL_CHANGES = changes
    with pytest.raises(ImproperlyConfigured, match=f"RECEX_MODEL: .*{cause}"):
        rebuilding.site_settings()


def test_old_spaces_are_pruned(catalogue):
    for _ in range(5):
        assert "12 films and 12 links" in command("rebuild")
    assert StoredSpace.objects.count() == 2
    assert len(list((site_settings.HOME / "spaces").iterdir())) <= 3


def test_a_link_edit_reads_nothing_but_links_and_other_edits_read_everything(space, monkeypatch):
    reads, read = [], rebuilding.read_snapshot
    monkeypatch.setattr(rebuilding, "read_snapshot", lambda **options: (reads.append(1), read(**options))[1])
    Link.objects.filter(source__public_id="fargo").delete()
    rebuild()
    assert (len(reads), store.current_space().links.nnz) == (0, 9)
    for model in (Credit, Grade, Genre):
        model.objects.earliest("pk").delete()
        rebuild()
    assert len(reads) == 3


def test_a_signal_can_be_added_and_removed(catalogue, client, monkeypatch):
    class Writers(PeopleSignal):
        name, label, role, plural, credit = "writers", "Writers", "writer", "writers", "Written by"

    load(films="id,title,writers\nfargo,Fargo,Pen Name\namelie,Amélie,Pen Name\n")
    rebuild()
    monkeypatch.setattr(signals, "_registered", signals._registered | {"writers": Writers})
    del signals._registered["actors"]
    monkeypatch.setattr(store, "_loaded", None)
    assert client.get("/api/v1/recommendations?like=fargo").status_code == 200
    Worker().work(1)
    first = client.get("/api/v1/recommendations?like=fargo&writers=10").json()["results"][0]
    assert first["reason"] == "Like Fargo – written by Pen Name; comedy"
    assert "actors" not in first["parts"]
