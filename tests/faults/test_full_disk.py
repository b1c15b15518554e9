import pytest

from tests.faults.acts import edit_link, make_profiles_until_refused, open_site, profile_names, settle, token
from tests.faults.servers import Disk
from tests.site import Site, on_postgresql, wait_for


def check_recovery(site, made):
    assert site.submit("/profiles", name="Afterwards")[0] == 200
    assert profile_names(site) >= {"Mine", "Afterwards", *made}
    edit_link(site)
    settle(site)
    assert "Traceback" not in site.log


@pytest.mark.no_database
def test_the_data_folder(tmp_path):
    with Disk() as disk, Site(tmp_path, "", "") as site:
        site.home = disk.folder / "home"
        site.env["RECEX_HOME"] = str(site.home)
        csrf = token(open_site(site))
        with disk.full(site.server):
            made, status, page = make_profiles_until_refused(site, csrf)
            assert (status, "disk is full" in page, "may not have been stored" in page) == (503, True, True)
            assert site.request("/explore?like=fargo")[0] == 200
            if disk.mounted:
                failed = site.run("backup", disk.folder / "backup.zip", check=False)
                assert (failed.returncode, "No space left" in failed.stderr.splitlines()[-1]) == (1, True)
                assert [path.name for path in disk.folder.iterdir()] == ["home"]
        check_recovery(site, made)
        assert site.sql("PRAGMA integrity_check") == [("ok",)]


@pytest.mark.servers
@pytest.mark.xdist_group("postgresql")
def test_the_disk_of_postgresql(tmp_path, postgresql):
    with Disk() as disk:
        on_postgresql(f"CREATE TABLESPACE small LOCATION '{postgresql.own_folder(disk.folder / 'pg')}'", postgresql.url)
        with Site(tmp_path, postgresql.url, "") as site:
            on_postgresql(f"ALTER DATABASE {site.database} SET TABLESPACE small", postgresql.url)
            csrf = token(open_site(site))
            with disk.full(postgresql.process, postgresql.user):
                made, status, page = make_profiles_until_refused(site, csrf)
                # A limit on file sizes hits the write-ahead log too, and without that PostgreSQL stops.
                assert (status, ("disk is full" if disk.mounted else "cannot reach") in page) == (503, True)
            wait_for(lambda: postgresql.answers() or postgresql.process.poll() is not None)
            if not postgresql.answers():
                postgresql.start()
            check_recovery(site, made)
        on_postgresql("DROP TABLESPACE small", postgresql.url)
