"""Two web servers and two workers, each with a data folder of its own, that share only PostgreSQL and Redis."""

import copy

import pytest

from tests.faults.acts import REBUILD, Held, confirm, edit_link, jobs, open_site, settle, upload
from tests.site import Site, free_port, wait_for

pytestmark = [pytest.mark.servers, pytest.mark.xdist_group("postgresql")]


def machine(site, name):
    """It keeps the site's browser, as if both were behind one address."""
    other = copy.copy(site)
    other.home, other.port = site.folder / name, free_port()
    other.url, other.env = f"http://127.0.0.1:{other.port}", site.env | {"RECEX_HOME": str(other.home)}
    return other


def test_four_machines_make_one_site(tmp_path, postgresql, redis):
    with Site(tmp_path, postgresql.url, redis.url) as one:
        one.env["RECEX_SECRET_KEY"] = "the same on every web server"
        open_site(one, "--no-worker")
        two = machine(one, "two")
        two.serve("--no-worker")
        two.submit("/profiles/1", do="save:seven")
        assert "/films/seven" in one.request("/saved")[1]

        workers = [Held(machine(one, f"worker-{n}"), "recex.db.bulk.insert_large", 3) for n in (1, 2)]
        wait_for(lambda: one.value("SELECT COUNT(*) FROM jobs_heartbeat") == 2)
        # Uploaded to one web server, confirmed on the other and imported by a worker that saw neither's disk.
        confirm(two, upload(one, "links.csv", "source,target\namelie,matrix\n"))
        (busy,) = wait_for(lambda: [worker for worker in workers if worker.gate.exists()])
        busy.kill()
        (other,) = set(workers) - {busy}
        other.arrive().release()
        settle(one)
        assert ("done", 2) in jobs(one, REBUILD)
        for web in (one, two):
            assert web.recommended("like=amelie&method=paper")[0] == "matrix"
        assert one.json("/api/v1/recommendations?like=fargo") == two.json("/api/v1/recommendations?like=fargo")

        one.interrupt(one.server)
        edit_link(two)
        settle(two)
        assert "/films/seven" in two.request("/saved")[1]
        assert "Traceback" not in one.log
