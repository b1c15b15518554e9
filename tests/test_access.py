"""Every URL, as everybody. The table is access.txt."""

import re
from http.cookies import SimpleCookie
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import pytest
from axes.models import AccessAttempt, AccessFailureLog, AccessLog
from django.apps import apps
from django.contrib.contenttypes.models import ContentType
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver, resolve

from evaluation.models import Run, Study
from recex.accounts import resets, services
from recex.accounts.models import Invitation, Policy, User
from recex.accounts.tokens import make_token
from recex.catalog.models import Film, Import, Keyword, LinkEdit
from recex.catalog.shelves.services import create_shelf
from recex.imports.services.servers.models import Server
from recex.imports.services.tmdb.models import MemberRequest
from recex.imports.uploads.models import Upload
from recex.imports.uploads.services import store
from similarity.clusters.corpus import Corpus
from similarity.clusters.models import NewsrcUpload
from similarity.space.store import current_space
from similarity.web.curation.models import ThemedList
from similarity.web.embeds.models import Embed, EmbedAccess
from tests.conftest import signed_in
from tests.helpers import key, run_jobs

# The member owns the things in the table, the stranger is another member, and the reviewer has joined a study.
ROLES = ["guest", "reviewer", "member", "stranger", "editor", "staff", "admin"]
ALLOWED = {
    "open": ROLES,
    "anybody": ROLES,
    "members": ROLES[2:],
    "owner": ["member"],
    "crew": ["editor", "staff", "admin"],
    "editors": ["editor", "admin"],
    "staff": ["staff", "admin"],
    "admins": ["admin"],
}
METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]
MODEL_PAGES = {
    "": {"change": "200 200", "delete": "200 200", "view": "200 200"},
    "add/": {"change": "200 200", "delete": "403 403", "view": "403 403"},
    "{}/history/": {"change": "200 200", "delete": "200 200", "view": "200 200"},
    "{}/change/": {"change": "200 200", "delete": "200 302", "view": "200 403"},
    "{}/delete/": {"change": "200 200", "delete": "200 200", "view": "403 403"},
}
# The API reads a body before it looks for what the address names.
BODIES = {r"/profiles(/\d+)?$": {"name": "New"}, "/grades/": {"grade": "like"}, "/links/": {"kind": "close"}}


class Call(NamedTuple):
    method: str
    address: str
    who: str
    status: int


def table_rows(names):
    for line in Path(__file__).with_name("access.txt").read_text().splitlines():
        if line.startswith(("/", "{")):
            address, who, *statuses = line.split()
            yield address.format_map(names), who, statuses + ["405"] * (5 - len(statuses)) * ("/api/" in address)
        elif line and not line.startswith("#"):
            label, who, rights = line.split()
            folder, pk = f"/admin/{label.replace('.', '/')}/", apps.get_model(label).objects.first().pk
            yield f"{folder}{pk}/", "crew", ["302", "302"]
            for page, statuses in MODEL_PAGES.items():
                yield folder + page.format(pk), who, statuses[rights].split()


class World:
    """A site with one of everything, on which each request is rolled back."""

    def __init__(self):
        users = {name: User.objects.create_user(name) for name in ("member", "stranger")}
        users |= {name: User(username=name, role=name) for name in ALLOWED["crew"]}
        User.objects.bulk_create(users[name] for name in ALLOWED["crew"])
        self.cookies = {name: signed_in(user).cookies for name, user in users.items()} | {"guest": SimpleCookie()}
        names = self._things(users["member"], users["admin"])
        self.calls = [
            Call(method, address, who, int(status))
            for address, who, statuses in table_rows(names)
            for method, status in zip(METHODS, statuses, strict=False)
        ]
        self.client = Client()

    def _things(self, member, admin):
        profile = member.profiles.create(name="Snow")
        profile.grades.create(film_id=key("fargo"), value=1)
        make_token(member, "Mine")
        create_shelf("DVDs")
        create_shelf("Discs", member.pk)
        study, other_study = (Study.objects.create(name=name, source="panel") for name in "AB")
        reviewer = Client()
        reviewer.post(f"/review/join/{study.invitation}")
        self.cookies["reviewer"] = reviewer.cookies
        store([SimpleUploadedFile("club.csv", b"title,year\nHeat,1995\nRonin,soon\n")], {})
        run_jobs()
        LinkEdit.objects.create(source_id=key("fargo"), target_id=key("blood"))
        Keyword.objects.create(name="snow")
        AccessAttempt.objects.create(failures_since_start=1)
        AccessFailureLog.objects.create()
        AccessLog.objects.create()
        corpus = Corpus.of_catalogue(current_space())
        EmbedAccess.objects.create(pk=1, origins="https://www.example.org", while_closed=True)
        embed = Embed.objects.create(name="Our site")
        return {
            "embed": embed.pk,
            "embed_code": embed.code,
            "themed_list": ThemedList.objects.create(name="Snow").pk,
            "cluster_study": NewsrcUpload.objects.create(name="C", readers=1, groups=1, data=corpus.dump()).pk,
            "member": member.pk,
            "token": member.tokens.get().pk,
            "profile": profile.pk,
            "server": Server.objects.create(kind="plex", name="Plex", identity="attic", chosen=["1"]).pk,
            "save": profile.saved.create(film_id=key("blood")).pk,
            "invitation_code": services.invite(admin, "member", 1),
            "invitation": Invitation.objects.get().pk,
            "reset_link": resets.make_link(member),
            "study": study.pk,
            "study_code": study.invitation,
            "reviewer_code": study.reviewers.get().token,
            "seed": study.seeds.create(film="fargo", label="Fargo").pk,
            "other_seed": other_study.seeds.create(film="fargo", label="Fargo").pk,
            "run": Run.objects.create(study=study).pk,
            "tmdb_request": MemberRequest.objects.create(member=member, text="Heat").pk,
            "upload": Upload.objects.get().pk,
            "import": Import.objects.get().pk,
            "film": key("fargo"),
            "film_type": ContentType.objects.get_for_model(Film).pk,
        }

    def send(self, role, method, address, form=None):
        """The reply, which has `wrote` set if the request changed the database."""
        self.client.cookies = SimpleCookie(self.cookies[role])
        options = {"data": form}
        if form is None and method != "GET" and address.startswith("/api/"):
            body = next((body for pattern, body in BODIES.items() if re.search(pattern, address)), {})
            options = {"data": body, "content_type": "application/json"}
        with transaction.atomic(), CaptureQueriesContext(connection) as queries:
            reply = getattr(self.client, method.lower())(address, **options)
            reply.wrote = any(query["sql"].startswith(("INSERT", "UPDATE", "DELETE")) for query in queries)
            transaction.set_rollback(True)
        connection.queries_log.clear()
        return reply

    def allowed_calls(self, *methods):
        """With the least role that may make each."""
        return [(ALLOWED[one.who][0], one) for one in self.calls if one.method in methods and one.status != 405]


@pytest.fixture
def world(space):
    return World()


def outcome(reply):
    to_sign_in = reply.status_code == 302 and re.match(r"/(sign-in|admin/login/)\?next=", reply.url)
    return "sign in" if to_sign_in or reply.status_code == 401 else reply.status_code


def expected(call, role):
    """The outcomes that are right. A page may refuse a method before it looks at who asks."""
    in_admin = call.address.startswith("/admin/")
    if call.address == "/admin/login/" and call.method == "GET" and role in ALLOWED["crew"]:
        return {302}
    if role in ALLOWED[call.who] or (call.status == 405 and call.address.startswith("/api/")):
        return {call.status}
    if role not in ALLOWED["crew" if in_admin else "members"]:
        return {302 if call.address == "/admin/logout/" else "sign in"}
    absent = call.who == "owner" or re.fullmatch(r"/admin/\w+/", call.address)
    return {404 if absent else 403} | {call.status} & {405}


def routes(patterns, prefix=""):
    for one in patterns:
        route = prefix + str(one.pattern).removeprefix("^")
        yield from routes(one.url_patterns, route) if isinstance(one, URLResolver) else [route]


def test_every_url_is_in_the_table(world):
    listed = {resolve(urlsplit(call.address).path).route for call in world.calls}
    assert set(routes(get_resolver().url_patterns)) - listed == set()


@pytest.mark.parametrize("role", ROLES)
def test_who_may_do_what(world, role):
    wrong = []
    for call in world.calls:
        reply = world.send(role, call.method, call.address)
        if outcome(reply) not in expected(call, role) or (reply.wrote and role not in ALLOWED[call.who]):
            wrong.append(f"{call.method} {call.address}: {outcome(reply)}, wrote: {reply.wrote}")
        if call.address.startswith("/api/") and reply.status_code >= 400:
            assert list(reply.json()) == ["error"]
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("role", ["guest", "reviewer"])
def test_a_closed_site_keeps_only_the_open_addresses(world, role):
    Policy.objects.create(pk=1, members_only=True)
    for call in world.calls:
        if call.method == "GET":
            right = call.status if call.who == "open" else "sign in"
            assert outcome(world.send(role, "GET", call.address)) == right, call


def test_no_cookie_changes_anything_without_a_csrf_token(world):
    world.client = Client(enforce_csrf_checks=True)
    for role, call in world.allowed_calls(*METHODS[1:]):
        if call.address != "/api/v1/":
            assert world.send(role, call.method, call.address).status_code == 403, call


def test_a_nul_is_refused_everywhere(world):
    for role, call in world.allowed_calls("GET", "POST"):
        reply = world.send(role, call.method, call.address, {"name": "a\0b", "source": "a\0b"})
        assert (reply.status_code, reply.wrote) == (400, False), call
    encoded = Client().post("/sign-in", "username=a%00b", "application/x-www-form-urlencoded")
    assert "NUL" in encoded.text
    assert Client().get("/films/a%00b").status_code == Client().get("/api/v1/films/a%00b").status_code == 400


@pytest.mark.parametrize("number", [2**63 - 1, 2**63])
def test_a_huge_number_in_a_path(world, number):
    for role, call in world.allowed_calls(*METHODS):
        for place in re.finditer(r"(?<=/)\d+(?=/|$)", call.address):
            address = call.address[: place.start()] + str(number) + call.address[place.end() :]
            status = world.send(role, call.method, address).status_code
            if address.startswith("/admin/"):  # Its keys are text, and it says on its first page that there is none.
                assert status in {302, 404} | {call.status} & {403}, address
            else:
                assert status in ((400,) if number >= 2**63 else (302, 404)), address


OUT_OF_RANGE = ["n=1000000000", "director=nan", "year_from=1e999", "&".join(f"like={n}" for n in range(10_000))]


@pytest.mark.parametrize("query", OUT_OF_RANGE, ids=lambda query: query[:14])
def test_parameters_out_of_range_are_refused_before_any_ranking(world, monkeypatch, query):
    monkeypatch.setattr("similarity.ranking.recommendations.rank", lambda *_: pytest.fail("it ranked"))
    pk = User.objects.get(username="member").profiles.get().pk
    pages = ["/explore?like=fargo&", f"/profiles/{pk}?earlier&"]
    endpoints = ["/recommendations?like=fargo&", "/films/fargo/similar?", f"/profiles/{pk}/recommendations?"]
    for start in pages + [f"/api/v1{one}" for one in endpoints]:
        reply = world.send("member", "GET", start + query)
        assert reply.status_code == 400, start
        assert re.search("must be|at most 1,000", reply.text)


def test_no_page_fails_on_huge_parameters(world):
    """An exception would pass through the client."""
    names = ("n", "page", "p", "id", "profile", "against", "decade", "top", "clusters", "source__id__exact")
    query = "&".join(f"{name}={10**30}" for name in names)
    for role, call in world.allowed_calls("GET"):
        assert world.send(role, "GET", f"{call.address}{'&' if '?' in call.address else '?'}{query}").status_code < 500
