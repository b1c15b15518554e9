import re
import signal
import socket
import stat
from pathlib import Path

import psutil
import pytest

from tests.helpers import SMALL, write_files
from tests.site import PASSWORD, wait_for


def all_ended(processes):
    def running(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return not any(map(running, processes))


def test_first_start(site):
    server = site.serve()
    assert site.json("/healthz") | {"films": 0} == {
        "ready": True,
        "database": True,
        "worker": True,
        "stale": False,
        "films": 0,
    }
    status, page = site.request("/explore?like=fargo-1996")
    assert status == 200
    assert page.count('class="card"') == 24
    assert "model-labelled" in page
    for path in [*re.findall(r'(?:href|src)="(/static/[^"]+)"', page), "/static/admin/css/base.css"]:
        with site.browser.open(site.url + path, timeout=30) as reply:
            assert reply.status == 200, path
    assert "Traceback" not in site.request("/no-such-page")[1]
    assert site.request("/", headers={"Host": "elsewhere.example"})[0] == 400

    family = psutil.Process(server.pid).children(recursive=True)
    listening = {one.laddr.ip for process in family for one in process.net_connections() if one.status == "LISTEN"}
    assert listening == {"127.0.0.1"}
    for path in (site.home, site.home / "secret-key", *site.home.glob("recex.sqlite3*")):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path
    assert "You are the admin" in site.create_admin()[1]
    assert site.request(site.setup_path())[0] == 404

    assert site.interrupt(server) == 0
    wait_for(lambda: all_ended(family), 5)
    assert "Traceback" not in site.log


def test_second_start_keeps_the_key_and_neither_reloads_the_starter_nor_offers_a_link(site):
    server = site.serve()
    site.create_admin()
    key = (site.home / "secret-key").read_text()
    assert "Removed the starter" in site.submit("/staff/starter")[1]
    site.interrupt(server)
    site.serve()
    assert (site.home / "secret-key").read_text() == key
    assert site.request("/admin/catalog/film/")[1].count("0 films") == 1
    assert site.log.count("/setup/") == 1


def test_a_dead_worker_is_replaced_and_nothing_outlives_a_killed_server(site):
    site.run("import", write_files(site.folder / "small", **SMALL))
    server = site.serve()
    wait_for(lambda: site.json("/healthz")["worker"])
    name = site.python("print(Heartbeat.objects.get().worker)").stdout
    psutil.Process(int(name.rpartition(":")[2])).kill()
    site.python("Link.objects.filter(source__public_id='fargo').delete()")
    wait_for(lambda: not site.json("/healthz")["stale"])
    family = psutil.Process(server.pid).children(recursive=True)
    server.send_signal(signal.SIGKILL)
    wait_for(lambda: all_ended(family), 10)


def test_a_phone_on_the_network_can_sign_in(site):
    site.run("import", write_files(site.folder / "small", **SMALL))
    site.serve("--host", "0.0.0.0")
    site.create_admin()
    own = [one.address for ones in psutil.net_if_addrs().values() for one in ones if one.family == socket.AF_INET]
    for host in [*own, f"{socket.gethostname().partition('.')[0]}.local"]:
        # The request travels over loopback, with the headers that the phone's browser would send.
        headers = {"Host": f"{host}:{site.port}", "Origin": f"http://{host}:{site.port}"}
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', site.request("/sign-in", headers=headers)[1])[1]
        form = {"csrfmiddlewaretoken": token, "username": "admin", "password": PASSWORD}
        assert "Sign out" in site.request("/sign-in", form, headers)[1]
    assert site.request("/", headers={"Host": "elsewhere.example"})[0] == 400


@pytest.mark.no_database
def test_a_taken_port_gets_one_line(site):
    with socket.create_server(("127.0.0.1", site.port), reuse_port=True):
        result = site.run("serve", "--port", site.port, check=False)
    assert result.returncode == 1
    assert result.stderr.splitlines() == [
        f"CommandError: port {site.port} is already in use. Choose another with --port."
    ]


@pytest.mark.no_database
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("RECEX_DATABASE_URL", "mysql://user:hunter2@host/db"),
        ("RECEX_DATABASE_URL", "postgresql://user:hunter2@host:port/db"),
        ("RECEX_REDIS_URL", "localhost:6379"),
        ("RECEX_DEBUG", "maybe"),
        ("RECEX_PAPER_K", "0"),
        ("RECEX_PAPER_CLOSE", "nan"),
        ("RECEX_ALLOWED_HOSTS", "https://films.example"),
        ("RECEX_SECRET_KEY_FILE", "no-such-file"),
        ("RECEX_HOME", str(Path(__file__))),
    ],
)
def test_a_malformed_setting_gets_one_line(site, name, value):
    result = site.run("serve", check=False, **{name: value})
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert name in line
    assert "hunter2" not in line


@pytest.mark.no_database
def test_an_absent_database_gets_one_line(site):
    result = site.run("rebuild", check=False, RECEX_DATABASE_URL=f"postgresql://me:hunter2@127.0.0.1:{site.port}/db")
    (line,) = result.stderr.splitlines()
    assert "the database cannot be used" in line
    assert "hunter2" not in line


@pytest.mark.no_database
def test_a_damaged_database_gets_one_line(site):
    site.home.mkdir()
    (site.home / "recex.sqlite3").write_text("not a database" * 100)
    (line,) = site.run("serve", check=False).stderr.splitlines()
    assert "the database cannot be used" in line
