import pytest
from django.contrib.auth.models import Permission
from django.db import connection
from django.test.utils import CaptureQueriesContext

from profiles.models import Profile
from recex.accounts.models import User
from recex.catalog.models import Film, Grade, Link, LinkEdit
from similarity.space.rebuild import rebuild
from similarity.web.curation import duplicates, queries
from tests.conftest import signed_in
from tests.helpers import contents, film, key, load

pytestmark = pytest.mark.django_db


@pytest.fixture
def editor(catalogue):
    duplicates._pairs.cache_clear()
    user = User.objects.create_user("eddie")
    user.user_permissions.add(Permission.objects.get(codename="change_link"))
    return signed_in(user)


def form(target, kind):
    rows = queries.link_panel(film("fargo"), film(target).title)["found"]
    return {"target": key(target), "kind": kind, "seen": next(seen for card, _, seen in rows if card.id == target)}


def test_an_editor_adds_retypes_and_removes_a_link(editor):
    rebuild()
    assert "are up to date" in editor.get("/films/fargo").text
    for kind in ("close", "creative", ""):
        editor.post("/films/fargo/links", form("amelie", kind))
        assert [link.kind for link in film("amelie").links_in.all()] == [kind] * bool(kind)
    assert list(LinkEdit.objects.values_list("editor__username", "kind").order_by("pk")) == [
        ("eddie", kind) for kind in ("close", "creative", "")
    ]
    page = editor.get("/films/fargo?edit").text
    assert "eddie removed the link to Amélie" in " ".join(page.split())
    assert "Updating the recommendations" in page


def test_suggestions_leave_out_what_is_linked(editor):
    rebuild()
    panel = queries.link_panel(film("fargo"), "")
    suggested, linked = ({row[0].id for row in panel[name]} for name in ("suggestions", "links"))
    assert suggested and linked and not suggested & linked


def test_a_stale_form_is_refused(editor):
    stale = form("blood", "")
    editor.post("/films/fargo/links", form("blood", "creative"))
    reply = editor.post("/films/fargo/links", stale)
    assert (reply.status_code, "has changed since" in reply.text) == (409, True)
    assert film("fargo").links_out.get(target=film("blood")).kind == "creative"
    assert editor.post("/films/fargo/links", {"target": key("fargo"), "kind": "close"}).status_code == 409


def test_members_cannot_curate(editor, member):
    assert "Edit its links" not in member.get("/films/fargo").text
    for path in ("films/fargo/links", "films/fargo/merge", "films/fargo/delete", "staff/unlinked", "staff/duplicates"):
        assert member.post(f"/{path}").status_code == 403


def test_an_unlinked_film_opens_at_its_link_editor(editor):
    assert 'href="/films/amelie?edit#curation"' in editor.get("/staff/unlinked").text
    assert 'id="curation"' in editor.get("/films/amelie").text


def test_the_lists(editor):
    assert [card.id for card in editor.get("/staff/unlinked").context["films"]] == ["amelie"]
    load(films="id,title,year\nf2,Fargo,1998\nm2,The Matrix: Reborn,1999\n")
    pairs = editor.get("/staff/duplicates").context["pairs"]
    assert [(one.id, other.id) for one, other, _ in pairs] == [("fargo", "f2"), ("matrix", "m2")]
    editor.post("/staff/duplicates", {"one": "fargo", "other": "f2"})
    assert len(editor.get("/staff/duplicates").context["pairs"]) == 1


@pytest.mark.parametrize("path", ["/films/fargo?edit", "/staff/review", "/staff/unlinked", "/staff/duplicates"])
def test_queries_do_not_grow_with_rows(editor, path):
    def count():
        rebuild()
        editor.get(path)
        with CaptureQueriesContext(connection) as made:
            editor.get(path)
        return len(made)

    load(films="id,title,year\nx,Fargo,1996\n")
    few = count()
    load(
        films="id,title,year\n" + "".join(f"x{n},Fargo,1996\n" for n in range(9)),
        links="source,target\nfargo,x1\nfargo,x2\n",
    )
    assert count() == few


def test_a_merge_keeps_everything_and_outlasts_the_next_import(editor, member, client):
    files = {
        "films": "id,title,year,tmdb_id,poster_url\nfargo,Fargo,1996,275,\nf2,Fargo!,1997,9,https://example.com/a.jpg\n",
        "links": "source,target,kind\nf2,amelie,close\nf2,blood,creative\nf2,fargo,close\nalien,f2,close\n",
        "grades": "reader,film,grade\nr1,f2,dislike\nr7,f2,like\n",
    }
    load(**files)
    links, grades = Link.objects.count(), Grade.objects.count()
    profile = Profile.objects.create(owner=member.user, name="Mine")
    profile.grades.create(film=film("f2"), value=-1)
    profile.saved.create(film=film("f2"), note="For Sunday")
    profile.saved.create(film=film("fargo"), note="With Jo")
    assert "Keep this one" in editor.get("/films/f2/merge?with=fargo").text
    editor.post("/films/f2/merge?with=fargo", {"keep": "other"})

    assert (Link.objects.count(), Grade.objects.count()) == (links - 2, grades - 1)
    assert (profile.grades.get().film, profile.saved.get().note) == (film("fargo"), "With Jo\nFor Sunday")
    assert (client.get("/films/f2").url, film("fargo").poster_url) == ("/films/fargo", "https://example.com/a.jpg")
    before = contents()
    assert (load(**files).total("rejected"), contents()) == (0, before)
    assert load(source="b", films="title,tmdb_id\nFargo!,9\n").total("added") == 0


def test_deleting_first_says_what_members_would_lose(editor, member):
    profile = Profile.objects.create(owner=member.user, name="Secret")
    profile.saved.create(film=film("amelie"))
    page = editor.get("/films/amelie/delete")
    assert ("films that members have saved", 1) in page.context["losses"]
    assert "Secret" not in page.text
    profile.grades.create(film=film("amelie"), value=1)
    page = editor.post("/films/amelie/delete", {"seen": str(page.context["losses"])})
    assert "has changed since" in page.text
    editor.post("/films/amelie/delete", {"seen": str(page.context["losses"])})
    assert not Film.objects.filter(public_id="amelie").exists()


def test_a_merged_films_stale_forms_leave_the_kept_film_alone(editor):
    load(films="id,title,year\nkept,Ran,1985\ngone,Chaos,1985\n")
    editor.post("/films/kept/merge?with=gone", {"keep": "film"})
    for path, form in (
        ("gone/delete", {"seen": "[]"}),
        ("gone/links", {"target": film("amelie").pk, "kind": "close"}),
        ("gone/merge?with=amelie", {"keep": "other"}),
        ("amelie/merge?with=gone", {"keep": "film"}),
    ):
        assert "merged since this page was loaded" in editor.post(f"/films/{path}", form, follow=True).text
        assert not film("kept").links_out.exists()
