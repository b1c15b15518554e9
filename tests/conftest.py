import pytest
from django.test import Client

from recex.accounts.models import User
from recex.catalog import search
from similarity.space.rebuild import rebuild
from similarity.web import listing
from tests.helpers import SMALL, load
from tests.site import Site


@pytest.fixture(autouse=True)
def forget_caches(monkeypatch):
    """Each test's rollback winds the revision back, which never happens to a real site."""
    monkeypatch.setattr(search, "_titles", None)
    listing.forget()


@pytest.fixture
def catalogue(db):
    """Eleven films in two linked groups, and Amélie with no link."""
    report = load(**SMALL)
    assert not report.problems


@pytest.fixture
def space(catalogue):
    rebuild()


def signed_in(user):
    client = Client()
    client.force_login(user)
    client.user = user
    return client


@pytest.fixture
def member(db):
    return signed_in(User.objects.create_user("member", password="a long password"))


@pytest.fixture
def stranger(db):
    return signed_in(User.objects.create_user("stranger"))


@pytest.fixture
def admin(db):
    return signed_in(User.objects.create_superuser("admin"))


@pytest.fixture
def site(tmp_path):
    """A whole installation in processes of its own, on the stack under test."""
    with Site(tmp_path) as installation:
        yield installation
