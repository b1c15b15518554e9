"""SIGKILL in the middle of each kind of job. One site serves all the tests; each starts its own workers."""

import pytest

from tests.faults.acts import REBUILD, Held, confirm, edit_link, jobs, last_job, open_site, settle, upload
from tests.site import Site, wait_for

pytestmark = pytest.mark.no_database

FILMS = "SELECT public_id, title, plot FROM catalog_film ORDER BY id"
LONG_AGO = "'2000-01-01 00:00:00'"
# The second batch: the first is committed by then.
MID_IMPORT = "recex.catalog.models.JournalEntry.save", 2


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")) as site:
        yield open_site(site, "--no-worker")


def finish_with_a_new_worker(site):
    worker = site.start("worker")
    try:
        settle(site)
    finally:
        worker.kill()
        worker.wait()


def test_during_a_rebuild(site):
    before = site.recommended("like=fargo")
    edit_link(site)
    Held(site, "recex.db.bulk.insert_large", 3).arrive().kill()
    assert last_job(site, REBUILD) == ("running", 1)
    assert site.value("SELECT COUNT(*) FROM similarity_storedspace WHERE NOT ready") == 1
    assert site.recommended("like=fargo") == before

    finish_with_a_new_worker(site)
    assert ("done", 2) in jobs(site, REBUILD)
    assert site.value("SELECT COUNT(*) FROM similarity_storedspace WHERE NOT ready") == 0
    assert {copy.name for copy in (site.home / "spaces").iterdir()} <= {
        token.replace("-", "") for (token,) in site.sql("SELECT token FROM similarity_storedspace")
    }


def kill_an_import(site, name):
    worker = Held(site, *MID_IMPORT)
    confirm(site, page := upload(site, f"{name}.csv", f"id,title,year,directors\n{name},{name},1990,{name} Smith\n"))
    worker.arrive().kill()
    assert site.value("SELECT COUNT(*) FROM catalog_import WHERE state = 'writing'") == 1
    return page


def test_during_an_import(site):
    before = site.sql(FILMS)
    page = kill_an_import(site, "once")
    finish_with_a_new_worker(site)
    assert last_job(site, "catalog.import") == ("done", 2)
    assert [film[1] for film in site.sql(FILMS) if film not in before] == ["once"]
    assert site.value("SELECT COUNT(*) FROM catalog_person WHERE name = 'once Smith'") == 1
    assert "Undo" in site.request(page)[1]
    assert list(site.home.glob("scratch-*")) == []


def test_during_each_attempt_at_an_import(site):
    before = site.sql(FILMS), site.sql("SELECT * FROM catalog_person ORDER BY id")
    page = kill_an_import(site, "thrice")
    for _ in range(2):
        Held(site, *MID_IMPORT).arrive().kill()
    assert list(site.home.glob("scratch-*"))
    finish_with_a_new_worker(site)
    assert last_job(site, "catalog.import") == ("failed", 3)
    assert list(site.home.glob("scratch-*")) == []
    assert "Its worker stopped during each of 3 attempts" in site.request(page)[1]
    assert (site.sql(FILMS), site.sql("SELECT * FROM catalog_person ORDER BY id")) == before
    assert site.value("SELECT COUNT(*) FROM catalog_import WHERE state = 'writing'") == 0


def test_during_a_study(site):
    assert site.submit("/staff/lab", source="links")[0] == 200
    Held(site, "evaluation.models.Part.save", 2).arrive().kill()
    assert site.sql("SELECT state FROM evaluation_run") == [("started",)]
    assert site.value("SELECT COUNT(*) FROM evaluation_part") == 0

    finish_with_a_new_worker(site)
    wait_for(lambda: site.sql("SELECT state FROM evaluation_run") == [("done",)])
    assert last_job(site, "evaluation.run") == ("done", 2)
    assert "explorer" in site.json("/staff/lab/runs/1/report.json")["methods"]


def test_an_upload_that_was_cut_short_cannot_be_imported(site):
    page = upload(site, "half.csv", "id,title\nhalf,Hal")
    # What a web process leaves if it dies, or loses the database, before the last chunk.
    site.sql(f"UPDATE uploads_upload SET job_id = NULL WHERE id = {page.rpartition('/')[2]}")
    assert "did not arrive whole" in site.submit(page, action="preview")[1]


def test_a_worker_prunes_what_is_old_and_nothing_else(site):
    for name in ("old", "recent"):
        upload(site, f"{name}.csv", f"id,title\n{name},{name}\n")
    edit_link(site)
    site.sql(f"INSERT INTO django_session VALUES ('expired', '', {LONG_AGO})")
    finish_with_a_new_worker(site)
    site.sql(f"UPDATE uploads_upload SET created_at = {LONG_AGO} WHERE name = 'old.csv'")
    site.sql(f"UPDATE jobs_job SET finished_at = {LONG_AGO} WHERE name = '{REBUILD}'")
    edit_link(site)
    finish_with_a_new_worker(site)

    files = {file for (file,) in site.sql("SELECT file FROM uploads_chunk")}
    assert ("old.csv" in files, "recent.csv" in files) == (False, True)
    assert site.value(f"SELECT COUNT(*) FROM jobs_job WHERE finished_at = {LONG_AGO}") == 0
    assert last_job(site, "catalog.import") == ("done", 1)
    assert site.value("SELECT COUNT(*) FROM django_session") == 1
    assert "Sign out" in site.request("/")[1]
    assert site.value("SELECT COUNT(*) FROM similarity_storedspace") == 2
    assert len(list((site.home / "spaces").iterdir())) <= 2
