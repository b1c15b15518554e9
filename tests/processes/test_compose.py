"""docker-compose.yml without a Docker engine: its commands run as plain processes."""

import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.site import COMMAND, DATABASE_URL, REDIS_URL, wait_for

SERVICES = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())["services"]


def make_secrets(folder):
    folder.mkdir(exist_ok=True)
    subprocess.run([part.replace("$$", "$") for part in SERVICES["secrets"]["entrypoint"]], cwd=folder, check=True)
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.mark.no_database
def test_only_the_site_is_published_and_only_on_loopback():
    published = {name: service["ports"] for name, service in SERVICES.items() if "ports" in service}
    assert published == {"web": ["${RECEX_BIND:-127.0.0.1}:${RECEX_PORT:-8000}:8000"]}
    for name in ("web", "worker", "postgres", "redis"):
        assert SERVICES[name]["healthcheck"]["test"]
        assert SERVICES[name]["volumes"][0].startswith(f"{name}:")


@pytest.mark.no_database
def test_passwords_are_made_once_for_each_installation(tmp_path):
    first = make_secrets(tmp_path / "one")
    assert make_secrets(tmp_path / "one") == first
    assert make_secrets(tmp_path / "two")["postgres-password"] != first["postgres-password"]
    assert len(first["postgres-password"]) == 48
    assert f"recex:{first['postgres-password']}@postgres" in first["database-url"]
    assert f":{first['redis-password']}@redis" in first["redis-url"]


@pytest.mark.compose
def test_web_and_worker_share_nothing_but_the_servers(site):
    assert DATABASE_URL and REDIS_URL, "set RECEX_TEST_DATABASE_URL and RECEX_TEST_REDIS_URL"
    for name in ("RECEX_DATABASE_URL", "RECEX_REDIS_URL"):
        file = site.folder / Path(SERVICES["web"]["environment"][f"{name}_FILE"]).name
        file.write_text(site.env.pop(name) + "\n")
        site.env[f"{name}_FILE"] = str(file)

    def here(arguments):
        return [part.replace("8000", str(site.port)).replace("0.0.0.0", "127.0.0.1") for part in arguments]

    def healthy(name):
        _, program, *arguments = here(SERVICES[name]["healthcheck"]["test"])
        program = {"python": [sys.executable], "recex": COMMAND}[program]
        return subprocess.run([*program, *arguments], env=site.env, capture_output=True).returncode == 0

    for name in ("web", "worker"):
        site.start(*here(SERVICES[name]["command"][1:]), RECEX_HOME=str(site.folder / name))
    wait_for(lambda: healthy("web") and healthy("worker"))
    wait_for(lambda: site.json("/healthz")["stale"] is False)
    assert len(site.recommended("like=fargo-1996")) == 24
    assert "You are the admin" in site.create_admin()[1]
