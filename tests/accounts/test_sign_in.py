import pytest

from recex.accounts.first_admin import issue_code
from recex.accounts.models import User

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
    assert client.post("/sign-in", form | {"next": "https://elsewhere.example/"}).url == "/profiles"
    client.post("/sign-out")
    assert client.get("/profiles").status_code == 302


def test_guessing_is_stopped(member, client):
    for _ in range(8):
        client.post("/sign-in", {"username": "member", "password": "a guess"})
    assert client.post("/sign-in", {"username": "member", "password": "a long password"}).status_code == 429
