import re

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.mail.backends.base import BaseEmailBackend
from django.utils import timezone

from recex.accounts.mail import mail_server, site_url
from recex.accounts.models import ResetLink, User
from recex.jobs.models import Job
from recex.jobs.services import run_queued
from tests.conftest import signed_in
from tests.recex.accounts.conftest import NEW_PASSWORD, PASSWORD, link_in

pytestmark = pytest.mark.django_db
SITE = "https://films.example"


@pytest.fixture
def ask(settings, member, client):
    settings.SENDS_MAIL, settings.SITE_URL, settings.ALLOWED_HOSTS = True, SITE, ["*"]
    member.post("/account/email", {"email": "me@example.org", "password": PASSWORD})

    def ask(address):
        reply = client.post("/reset", {"email": address}, HTTP_HOST="forged.example", follow=True)
        for job in Job.objects.all():
            run_queued(job.pk)
        return [str(message) for message in reply.context["messages"]]

    return ask


def test_changing_the_password_signs_other_devices_out(member):
    phone = signed_in(member.user)
    assert "not your password" in member.post("/account/password", NEW_PASSWORD | {"old_password": "no"}).text
    member.post("/account/password", NEW_PASSWORD | {"old_password": PASSWORD})
    assert User.objects.get().check_password(NEW_PASSWORD["new_password1"])
    assert (member.get("/account").status_code, phone.get("/account").status_code) == (200, 302)


def test_changing_the_address_needs_the_password(member):
    for form in (
        {"email": "me@example.org", "password": "no"},
        {"email": "a@b.org\nBcc: c@d.org", "password": PASSWORD},
    ):
        assert "Nothing was changed" in member.post("/account/email", form).text
    assert User.objects.get().email == ""


def test_a_mailed_link_leads_to_the_site_and_works_once(ask, member, client, mailoutbox):
    assert ask("nobody@example.org") == ask("ME@example.org") == ask("me@example.org") != []
    (mail,) = mailoutbox
    assert mail.to == ["me@example.org"] and "forged" not in mail.body
    path = re.search(rf"{SITE}(/reset/\w+)", mail.body)[1]
    assert path[7:] not in str([*ResetLink.objects.values(), *Job.objects.values()])
    assert "too short" in client.post(path, {"new_password1": "a", "new_password2": "a"}).text
    assert client.post(path, NEW_PASSWORD).url == "/"
    assert client.post(path, NEW_PASSWORD).status_code == 404
    assert (client.get("/account").status_code, member.get("/account").status_code) == (200, 302)


def test_without_mail_an_admins_link_resets_and_unlocks(admin, member, client):
    User.objects.update(email="me@example.org")
    assert "sends no e-mail" in client.post("/reset", {"email": "me@example.org"}).text
    assert not Job.objects.exists()
    for _ in range(8):
        client.post("/sign-in", {"username": "member", "password": "a guess"}, REMOTE_ADDR="192.0.2.1")
    first, second = (link_in(admin.post(f"/staff/members/{member.user.pk}/reset")) for _ in range(2))
    assert [client.post(link, NEW_PASSWORD).status_code for link in (first, second)] == [404, 302]
    form = {"username": "member", "password": NEW_PASSWORD["new_password1"]}
    assert client.post("/sign-in", form, REMOTE_ADDR="192.0.2.1").status_code == 302


@pytest.mark.parametrize("event", ["time", "password", "email"])
def test_a_link_lapses(admin, member, client, event):
    link = link_in(admin.post(f"/staff/members/{member.user.pk}/reset"))
    assert client.get(link).status_code == 200
    if event == "time":
        ResetLink.objects.update(expires_at=timezone.now())
    else:
        form = {"old_password": PASSWORD, "password": PASSWORD, "email": "new@example.org"}
        member.post(f"/account/{event}", form | NEW_PASSWORD)
    assert client.get(link).status_code == 404


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("smtp://relay", ("smtp", "relay", 25, "", "", "recex@films.example")),
        ("smtp+tls://me%40a.org:p%2Fw@relay", ("smtp+tls", "relay", 587, "me@a.org", "p/w", "me@a.org")),
        ("smtp+ssl://me:pw@relay:2465?from=a+b@a.org", ("smtp+ssl", "relay", 2465, "me", "pw", "a+b@a.org")),
    ],
)
def test_the_mail_url_is_read(monkeypatch, url, expected):
    monkeypatch.setenv("MAIL", url)
    assert tuple(mail_server("MAIL", SITE).values()) == expected
    with pytest.raises(ImproperlyConfigured, match="needs RECEX_SITE_URL"):
        mail_server("MAIL", "")


@pytest.mark.parametrize("url", ["relay", "smtps://relay:465", "smtp://", "smtp://relay?tls=1", "https://a.org/path"])
def test_malformed_urls_are_named(monkeypatch, url):
    monkeypatch.setenv("URL", url)
    for read in (site_url, lambda name: mail_server(name, SITE)):
        with pytest.raises(ImproperlyConfigured, match="URL must be"):
            read("URL")


def test_after_a_failed_mail_asking_again_sends_it(ask, client, settings, mailoutbox):
    working = settings.EMAIL_BACKEND
    settings.EMAIL_BACKEND = "tests.recex.accounts.test_passwords.BrokenMail"
    ask("me@example.org")
    assert (Job.objects.get().state, mailoutbox) == ("failed", [])
    settings.EMAIL_BACKEND = working
    ask("me@example.org")
    (mail,) = mailoutbox
    assert client.post(re.search(r"/reset/\w+", mail.body)[0], NEW_PASSWORD).url == "/"


class BrokenMail(BaseEmailBackend):
    def send_messages(self, messages):
        raise ConnectionRefusedError("the mail server is down")
