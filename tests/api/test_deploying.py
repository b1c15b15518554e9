"""The set-ups that the docs describe, on a real installation."""

import re
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.api.conftest import serving
from tests.site import wait_for

pytestmark = pytest.mark.no_database

MANUAL = (Path(__file__).parents[2] / "docs" / "deploying.md").read_text()
HTTPS = dict(re.findall(r"export (\w+)=(\S+)", MANUAL.split("\n## HTTPS\n")[1].split("\n## ")[0]))
CHECK = ["check", "--deploy", "--fail-level", "WARNING"]
PROXY = {"Host": "films.example.org", "X-Forwarded-Proto": "https"}


def ask(site, path, headers, method="GET"):
    """Redirects are not followed."""
    with closing(HTTPConnection("127.0.0.1", site.port, timeout=30)) as connection:
        connection.request(method, path, headers=headers)
        with connection.getresponse() as reply:
            return reply.status, reply.headers


@pytest.fixture(scope="module")
def site(installed):
    origins = "https://WWW.example.org:443/, http://localhost:3000"
    with serving(installed, "--no-worker", **HTTPS, RECEX_CORS_ORIGINS=origins):
        yield installed


def test_the_deployment_check_is_clean(site):
    assert "no issues (2 silenced)" in site.run(*CHECK, **HTTPS).stdout
    assert "no issues (0 silenced)" in site.run(*CHECK, **HTTPS, RECEX_HSTS_PRELOAD="true").stdout


def test_the_link_that_creates_the_admin_leads_through_the_proxy(site):
    link = wait_for(lambda: re.findall(r"one-time link: (\S+)", site.log.rpartition("is running at")[2]))[0]
    assert link.startswith("https://films.example.org/setup/")
    assert ask(site, urlsplit(link).path, PROXY)[0] == 200


def test_behind_a_proxy_with_an_allowed_origin(site):
    status, headers = ask(site, "/sign-in", PROXY)
    assert (status, headers["Strict-Transport-Security"]) == (200, "max-age=31536000")
    assert "Secure" in headers["Set-Cookie"]
    assert ask(site, "/setup/code", {})[1]["Location"] == "https://films.example.org/setup/code"
    assert ask(site, "/healthz", {})[1]["Content-Type"] == "application/json"

    ours = PROXY | {"Origin": "https://www.example.org"}
    for path in ("/api/v1/genres", "/api/v1/me"):
        _, headers = ask(site, path, ours)
        assert headers["Access-Control-Allow-Origin"] == ours["Origin"]
        assert "Access-Control-Allow-Credentials" not in headers
    status, headers = ask(site, "/api/v1/me", ours | {"Access-Control-Request-Method": "GET"}, "OPTIONS")
    assert status == 200
    assert "authorization" in headers["Access-Control-Allow-Headers"]
    for path, headers in (("/search", ours), ("/api/v1/genres", PROXY | {"Origin": "https://example.org"})):
        assert "Access-Control-Allow-Origin" not in ask(site, path, headers)[1]
