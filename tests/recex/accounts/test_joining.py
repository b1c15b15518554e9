import re
from html import unescape
from urllib.parse import urlencode

import pytest
from django.contrib.sessions.models import Session
from django.http import HttpResponse
from django.utils import timezone

from recex.accounts import services
from recex.accounts.access import MembersOnlyMiddleware, open_to_guests
from recex.accounts.first_admin import issue_code
from recex.accounts.models import Invitation, Policy, Role, User
from tests.recex.accounts.conftest import NEW, invite, link_in

pytestmark = pytest.mark.django_db
QUERY = "/explore?like=a&like=b%26c&director=8"


def test_sign_up_is_closed_until_an_admin_opens_it(admin, client):
    assert client.post("/sign-up", NEW).status_code == 403
    assert "/sign-up" not in client.get("/sign-in").text
    admin.post("/staff/members/policy", {"open_sign_up": "on"})
    assert "already exists" in client.post("/sign-up", NEW | {"username": "ADMIN"}).text
    client.post("/sign-up", NEW | {"role": "admin", "duty": "editor", "is_staff": "on", "is_superuser": "on"})
    user = User.objects.get(username="newcomer")
    assert (user.role, user.is_staff) == ("member", False)
    admin.post("/staff/members/policy")
    assert client.get("/sign-up").status_code == 403


def test_next_survives_sign_up_and_stays_on_the_site(client):
    Policy.objects.create(pk=1, open_sign_up=True)
    sign_in = client.get("/sign-in?" + urlencode({"next": QUERY})).text
    sign_up = client.get(unescape(re.search(r'href="(/sign-up[^"]*)"', sign_in)[1])).text
    carried = unescape(re.search(r'name="next" value="([^"]*)"', sign_up)[1])
    assert client.post("/sign-up", NEW | {"next": carried, "password2": "x"}).context["next"] == QUERY
    assert client.post("/sign-up", NEW | {"next": carried}).url == QUERY
    assert client.post("/sign-up", NEW | {"username": "b", "next": "//elsewhere.example"}).url == "/"


@pytest.mark.parametrize("role", Role.values)
def test_an_invitation_gives_its_role_once(admin, client, role):
    link = invite(admin, role)
    stored = [*Invitation.objects.values(), *(row.get_decoded() for row in Session.objects.all())]
    assert link.split("/")[-1] not in str(stored)
    assert client.post(link, NEW | {"password2": "a slip"}).status_code == 200
    assert client.post(f"{link}?{urlencode({'next': QUERY})}", NEW | {"role": "admin"}).url == QUERY
    assert client.get("/account").context["user"].role == role
    assert client.post(link, NEW | {"username": "late"}).status_code == 404


def test_expired_and_revoked_invitations_fail(admin, client):
    expired = invite(admin)
    Invitation.objects.update(expires_at=timezone.now())
    assert client.post(expired, NEW).status_code == 404
    revoked = invite(admin)
    invitation = Invitation.objects.get()
    admin.post(f"/staff/invitations/{invitation.pk}/revoke")
    assert client.post(revoked, NEW).status_code == 404
    assert not services.accept_invitation(invitation, User(username="racer"))
    assert User.objects.count() == 1


def test_a_closed_site_shows_guests_only_the_ways_in(space, admin, member, client):
    assert client.get("/explore").status_code == 200
    admin.post("/staff/members/policy", {"members_only": "on"})
    for path in ("/", "/explore", "/search", "/films/anything", "/admin/"):
        assert client.get(path).url == f"/sign-in?next={path}"
    for path in ("/api/v1/films?q=a", "/api/v1/recommendations?like=a", "/api/v1/openapi.json"):
        assert client.get(path).status_code == 401
    reply = client.get("/explore", headers={"HX-Request": "true", "HX-Current-URL": "http://testserver/explore?n=3"})
    assert reply["HX-Redirect"] == "/sign-in?next=/explore%3Fn%3D3"
    reset = link_in(admin.post(f"/staff/members/{member.user.pk}/reset"))
    for path in ("/sign-in", "/reset", reset, invite(admin), "/healthz"):
        assert client.get(path).status_code == 200
    assert client.head("/static/css/base.css").status_code == 200
    assert member.get("/explore").status_code == member.get("/api/v1/films?q=a").status_code == 200
    User.objects.filter(is_superuser=True).delete()
    assert client.get(f"/setup/{issue_code()}").status_code == 200


def test_the_gate_costs_one_query_and_an_exempt_view_none(rf, django_assert_num_queries):
    gate = MembersOnlyMiddleware(HttpResponse)
    with django_assert_num_queries(1):
        assert gate.process_view(rf.get("/"), lambda request: None) is None
    Policy.objects.create(pk=1, members_only=True)
    with django_assert_num_queries(0):
        assert gate.process_view(rf.get("/"), open_to_guests(lambda request: None)) is None
