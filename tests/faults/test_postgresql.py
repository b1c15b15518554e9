import json
import time

import pytest

from tests.faults.acts import REBUILD, Held, confirm, edit_link, jobs, last_job, open_site, settle, token, upload
from tests.faults.servers import DATABASE_PASSWORD, REDIS_PASSWORD
from tests.site import Site, wait_for

pytestmark = [pytest.mark.servers, pytest.mark.xdist_group("postgresql")]

SAVED = "SELECT public_id FROM profiles_savedfilm JOIN catalog_film ON catalog_film.id = film_id ORDER BY 1"


@pytest.fixture(scope="module")
def site(tmp_path_factory, postgresql, redis):
    with Site(tmp_path_factory.mktemp("site"), postgresql.url, redis.url) as site:
        yield open_site(site, "--no-worker")
        assert [word for word in ("Traceback", DATABASE_PASSWORD, REDIS_PASSWORD) if word in site.log] == []


def check_refusals(site, csrf):
    for path, form in [
        ("/", None),
        ("/profiles/1", None),
        ("/profiles/1", {"csrfmiddlewaretoken": csrf, "do": "save:alien"}),
    ]:
        status, page = site.request(path, form)
        assert (status, "cannot reach its database" in page) == (503, True), path
    status, reply = site.request("/api/v1/recommendations?like=fargo")
    assert (status, "cannot reach its database" in json.loads(reply)["error"]) == (503, True)
    assert site.json("/healthz") == {"ready": False, "database": False}
    assert site.request("/static/css/base.css")[0] == 200


def test_a_crash_during_a_rebuild(site, postgresql):
    csrf = token(site)
    site.submit("/profiles/1", do="save:seven")
    edit_link(site)
    worker = Held(site, "recex.db.bulk.insert_large", 3).arrive()
    with postgresql.stopped():
        check_refusals(site, csrf)
        worker.release()
        wait_for(lambda: "will be taken up again" in site.log)
    assert "Connection refused" in site.log
    assert site.sql(SAVED) == [("seven",)]
    for _ in range(8):  # Each of the web server's threads has a dead connection.
        assert site.request("/profiles/1")[0] == 200
    settle(site)
    assert ("done", 2) in jobs(site, REBUILD)
    worker.kill()


def test_an_import_that_lost_its_lock_writes_nothing_more(site, postgresql):
    first = Held(site, "recex.catalog.models.JournalEntry.save", 2)
    confirm(site, upload(site, "new.csv", "id,title,year,directors\nnew,New,1990,Ann Smith\n"))
    first.arrive()
    with postgresql.stopped():
        pass
    second = site.start("worker")
    wait_for(lambda: last_job(site, "catalog.import") == ("done", 2))
    cut_short = site.log.count("will be taken up again")
    first.release()
    wait_for(lambda: site.log.count("will be taken up again") > cut_short)
    settle(site)
    assert last_job(site, "catalog.import") == ("done", 2)
    assert "Ann Smith" in site.request("/films/new")[1]
    first.kill()
    second.kill()


def test_a_frozen_server_hangs_no_request(site, postgresql):
    csrf = token(site)
    with postgresql.frozen():
        started = time.monotonic()
        assert site.request("/profiles/1")[0] == 503
        refused = time.monotonic()
        check_refusals(site, csrf)
        assert refused - started < 15
        assert time.monotonic() - refused < 3
    wait_for(lambda: site.request("/profiles/1")[0] == 200)
