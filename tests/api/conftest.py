from contextlib import contextmanager
from pathlib import Path

import pytest
from django.test import Client

from recex.accounts.models import User
from recex.accounts.tokens import make_token
from tests.site import Site


class Caller:
    """A program: it sends JSON and perhaps a token, and has no cookies."""

    def __init__(self, token=None, user=None):
        self.token, self.user = token, user
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {token}"} if token else {})

    def __call__(self, line, body=None, status=200):
        method, path = line.split(" ", 1)
        options = {} if body is None else {"data": body, "content_type": "application/json"}
        reply = getattr(self.client, method.lower())(f"/api/v1{path}", **options)
        assert reply.status_code == status, reply.text
        if status >= 400:
            assert list(reply.json()) == ["error"]
            return reply.json()["error"]
        return reply.json() if reply.content else None

    def ids(self, path):
        return [one["id"] for one in self(f"GET {path}")["results"]]


def caller(role, read_only=False):
    user = User(username=f"{role}-{User.objects.count()}")
    user.role = role
    user.save()
    return Caller(make_token(user, "tests", read_only), user)


@pytest.fixture
def guest(db):
    return Caller()


@pytest.fixture
def api(db):
    return caller("member")


@pytest.fixture(scope="package")
def installed(tmp_path_factory):
    """A real installation of the small catalogue. It inherits no RECEX_ variable: no TMDB key and no mail server."""
    with Site(tmp_path_factory.mktemp("api")) as site:
        site.run("import", Path(__file__).parents[1] / "data" / "small")
        yield site


@contextmanager
def serving(site, *arguments, **variables):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(site, "env", site.env | variables)
        process = site.serve(*arguments)
    yield site
    site.interrupt(process)
