from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.db.models import F

from recex.accounts.first_admin import issue_code
from recex.accounts.models import User
from tests.recex.accounts.conftest import NEW_PASSWORD, PASSWORD, account

pytestmark = pytest.mark.django_db
FORM = {"username": "owner", "password1": "a long password", "password2": "a long password"}


def test_the_link_creates_one_admin(client):
    first, second = issue_code(), issue_code()
    assert not User.objects.exists()
    assert client.post("/setup/wrong", FORM).status_code == 404
    assert "too short" in client.post(f"/setup/{first}", FORM | {"password1": "a", "password2": "a"}).text
    assert client.post(f"/setup/{first}", FORM).status_code == 302
    assert client.get("/admin/").status_code == 200
    for code in (first, second):
        assert client.post(f"/setup/{code}", FORM | {"username": "late"}).status_code == 404
    assert User.objects.get().is_superuser
    assert issue_code() is None


def test_sign_in_returns_only_to_this_site(member, client):
    form = {"username": "member", "password": "a long password"}
    assert client.post("/sign-in", form | {"next": "/explore"}).url == "/explore"
    assert client.post("/sign-in", form | {"next": "https://elsewhere.example/"}).url == "/"
    client.post("/sign-out")
    assert client.get("/profiles").status_code == 302


def attempt(client, password, name="admin", path="/sign-in", **headers):
    return client.post(path, {"username": name, "password": password}, **headers).status_code


@pytest.fixture
def proxy(settings):
    settings.SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")


def test_a_name_signs_in_whatever_its_case(admin, client):
    assert attempt(client, PASSWORD, " Admin") == 302


@pytest.mark.parametrize("path", ["/sign-in", "/admin/login/"])
def test_guessing_is_stopped_for_ten_minutes_under_every_spelling(admin, client, path):
    names = ["admin", "Admin", "ADMIN", " admin ", "ａdmin", "aDmin", "adMin", "admIn"]
    assert [attempt(client, "a guess", name, path) for name in names] == [200] * 7 + [429]
    assert attempt(client, PASSWORD) == attempt(client, PASSWORD, "admiN", "/admin/login/") == 429
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=9))
    assert attempt(client, PASSWORD) == 429
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=1))
    assert attempt(client, PASSWORD) == 302


def test_signing_in_to_a_like_name_clears_no_count(client):
    account("émile"), account("Émile")
    for _ in range(7):
        attempt(client, "a guess", "émile")
    assert attempt(client, PASSWORD, "Émile") == 302
    assert attempt(client, "a guess", "émile") == 429


def test_a_forwarded_address_counts_for_nothing_without_a_proxy(admin, client):
    codes = [attempt(client, "a guess", HTTP_X_FORWARDED_FOR=f"192.0.2.{n}") for n in range(8)]
    assert codes[-1] == 429


@pytest.mark.parametrize("forwarded", ["198.51.100.{}, 192.0.2.1", "2001:db8::{}", "nonsense {}"])
def test_behind_the_proxy_a_guesser_locks_out_nobody_else(admin, client, proxy, forwarded):
    codes = [attempt(client, "a guess", HTTP_X_FORWARDED_FOR=forwarded.format(n)) for n in range(90)]
    assert codes == [200] * 7 + [429] * 83
    assert attempt(client, PASSWORD, HTTP_X_FORWARDED_FOR="192.0.2.2") == 302


def test_guessing_from_many_addresses_is_stopped(admin, client, proxy):
    codes = [attempt(client, "a guess", HTTP_X_FORWARDED_FOR=f"192.0.2.{n}") for n in range(80)]
    assert codes == [200] * 79 + [429]
    assert attempt(client, PASSWORD, HTTP_X_FORWARDED_FOR="192.0.2.200") == 429


@pytest.mark.parametrize("path", ["/account/email", "/account/password", "/account/delete"])
def test_confirming_a_password_is_throttled_and_stores_none(member, path):
    field = "old_password" if path.endswith("password") else "password"
    codes = [member.post(path, {field: "a guess"} | NEW_PASSWORD).status_code for _ in range(8)]
    assert codes == [200] * 7 + [429]
    assert member.post(path, {field: PASSWORD} | NEW_PASSWORD).status_code == 429
    stored = AccessAttempt.objects.get().post_data
    assert "a guess" not in stored and NEW_PASSWORD["new_password1"] not in stored


@pytest.mark.parametrize("name", ["", "a\0b", "x" * 400, "İ" * 150])
def test_odd_names_are_refused(client, name):
    assert attempt(client, "a guess", name) == (400 if "\0" in name else 200)


def test_guessing_under_ever_new_names_is_stopped(admin, client):
    codes = [attempt(client, "a guess", f"name-{n}") for n in range(50)]
    assert codes == [200] * 39 + [429] * 11
    assert AccessAttempt.objects.count() == 40
    assert attempt(client, PASSWORD, REMOTE_ADDR="192.0.2.2") == 302
