"""Faults of the space, under a running web server."""

import shutil

import pytest

from tests.faults.acts import Held, edit_link, open_site
from tests.site import Site

pytestmark = pytest.mark.no_database


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")) as site:
        yield open_site(site, "--no-worker")


def truncate(spaces):
    for path in spaces.glob("*/*"):
        with path.open("r+b") as file:
            file.truncate(10)


def overwrite(spaces):
    for path in spaces.glob("*/vectors"):
        with path.open("r+b") as file:
            file.seek(200)
            file.write(b"\x3f" * (path.stat().st_size - 200))


@pytest.mark.parametrize("damage", [overwrite, truncate, shutil.rmtree])
def test_a_damaged_copy_is_fetched_again(site, damage):
    edit_link(site)
    expected = site.run("recommend", "--like", "fargo", "--format", "trec").stdout
    damage(site.home / "spaces")
    assert site.recommended("like=fargo") == [line.split()[2] for line in expected.splitlines()]


@pytest.mark.parametrize("damage", [shutil.rmtree, truncate, overwrite])
def test_a_copy_is_damaged_while_it_is_mapped(site, damage):
    site.run("rebuild")
    expected = site.recommended("like=alien")
    damage(site.home / "spaces")
    assert site.recommended("like=alien") == expected


def test_two_rebuilds_race_and_the_older_finishes_last(site):
    # Without the job's lock, which would make them take turns.
    older = Held(
        site,
        "similarity.space.rebuild.build_arrays",
        code="from similarity.space.rebuild import rebuild; rebuild(cold=True)",
    )
    older.arrive()
    assert site.recommended("like=amelie&method=paper") == []
    films = dict(site.sql("SELECT public_id, id FROM catalog_film"))
    site.submit("/admin/catalog/link/add/", source=films["amelie"], target=films["matrix"], kind="close")
    site.run("rebuild")
    older.release()
    assert older.process.wait(60) == 0
    (last, _), (earlier, _) = site.sql("SELECT revision, id FROM similarity_storedspace WHERE ready ORDER BY id DESC")
    assert last < earlier
    assert site.recommended("like=amelie&method=paper")[0] == "matrix"
    assert site.json("/healthz")["stale"] is False


def test_a_film_is_deleted_while_the_space_holds_it(site):
    for action in ("like:blood", "save:blood", "save:seven"):
        site.submit("/profiles/1", do=action)
    before = site.recommended("like=fargo")
    film = site.value("SELECT id FROM catalog_film WHERE public_id = 'blood'")
    assert "deleted successfully" in site.submit(f"/admin/catalog/film/{film}/delete/", post="yes")[1]
    assert site.json("/healthz")["stale"] is True

    assert "blood" in before
    assert set(site.recommended("like=fargo")) == set(before) - {"blood"}
    pages = ["/", "/explore?like=fargo", "/explore?like=fargo&view=angles", "/explore?like=fargo&like=blood"]
    for path in [*pages, "/films/fargo", "/profiles/1", "/saved", "/search?q=simple"]:
        status, page = site.request(path)
        assert (status, "/films/blood" in page) == (200, False), path
    assert site.request("/films/blood")[0] == 404
    status, page = site.submit("/profiles/1", do="save:blood")
    assert (status, "no longer in the catalogue" in page) == (400, True)
    assert "/films/seven" in site.request("/saved")[1]
