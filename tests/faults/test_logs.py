import logging
import re

import pytest
from django.urls import get_resolver, reverse

from recex.logs import Formatter
from tests.faults.acts import edit_link, open_site, settle

pytestmark = pytest.mark.no_database

SECRET = "0123456789abcdef0123456789abcdef0123"


def line(message, error=None):
    record = logging.makeLogRecord({"msg": message, "exc_info": error and (type(error), error, None)})
    return Formatter().format(record)


def secret_paths():
    """Every address with a parameter that is named like a secret, so that a new one cannot be forgotten."""
    routes = get_resolver().reverse_dict
    for name in filter(lambda name: isinstance(name, str), routes):
        for ((_, parameters), *_), *_ in routes.getlist(name):
            if secret := {"code", "token", "key", "secret"} & set(parameters):
                yield reverse(name, kwargs={one: SECRET if one in secret else 1 for one in parameters})


def test_no_link_gives_its_code_away():
    paths = list(secret_paths())
    assert len(paths) >= 6
    for path in paths:
        for text in (path, f"/sign-in?next={path.replace('/', '%2F')}"):
            assert line(text).startswith(f"{text.partition(SECRET)[0]}[hidden]")


@pytest.mark.parametrize(
    "text",
    [
        f"Authorization: Bearer {SECRET}",
        f"no such token as recex_{SECRET}",
        f"GET /3/movie/1?api_key={SECRET}&page=2",
        f"cannot reach redis://:{SECRET}@host:6379/0",
        f"DETAIL: Key (token)=({SECRET}) already exists.",
    ],
)
def test_secrets_are_taken_out_of_tracebacks(text):
    assert line("Failed", ValueError(text)) == f"Failed\nValueError: {text.replace(SECRET, '[hidden]')}"


def test_configured_secrets_are_hidden_wherever_they_stand(settings, monkeypatch):
    monkeypatch.setitem(settings.DATABASES["default"], "PASSWORD", "data base")
    settings.REDIS_URL, settings.TMDB_KEY, settings.EMAIL_HOST_PASSWORD = "redis://:re%40dis@host", "tmdb-key", "mail"
    text = f"data base, data%20base, re@dis, tmdb-key, mail, {settings.SECRET_KEY}"
    assert line(text) == ", ".join(["[hidden]"] * 6)


@pytest.mark.parametrize("password", ["recex", "reset", "token", "0123"])
def test_a_plain_password_uncovers_no_other_secret(settings, password):
    settings.EMAIL_HOST_PASSWORD = password
    assert "abcdef" not in line(f"recex_{SECRET} /reset/{SECRET} token={SECRET}")


def test_a_real_site_tells_what_it_does_and_no_secret(site):
    edit_link(open_site(site))
    settle(site)
    site.sql("ALTER TABLE accounts_resetlink RENAME TO broken")
    status, page = site.request(f"/reset/{SECRET}")
    assert (status, "Something went wrong" in page, "accounts_resetlink" in page) == (500, True, False)
    assert site.request(f"/invitation/{SECRET}", {"without": "a CSRF token"})[0] == 403

    assert re.search(r"INFO RecEx [\d.]+ starts the site on 127.0.0.1:\d+ .* Database: \w+", site.log)
    assert re.search(r"INFO Job similarity.rebuild #\d+ done after \d+\.\d\d s", site.log)
    assert re.search(r"ERROR Internal Server Error: /reset/\[hidden]\nTraceback.*accounts_resetlink", site.log, re.S)
    assert "/invitation/[hidden]" in site.log
    assert SECRET not in site.log
