import pytest

from recex.catalog.models import Link, LinkEdit, StarterState
from similarity.space.rebuild import rebuild
from similarity.web.curation import merging
from similarity.web.curation.links import set_link
from similarity.web.curation.models import ThemedList
from similarity.web.curation.themed_lists import version_of
from tests.helpers import film, key, load

pytestmark = pytest.mark.usefixtures("catalogue")


def send(admin, name, *lines, **more):
    """Make the list, or change the one that has this name."""
    stored = ThemedList.objects.filter(name=name).first()
    form = {"name": name, "kind": "creative", "films": "\n".join(lines), "seen": version_of(stored) if stored else ""}
    return admin.post(stored.get_absolute_url() if stored else "/staff/lists", form | more, follow=True)


def all_links():
    return list(Link.objects.order_by("pk").values())


def sentences():
    rows = Link.objects.exclude(reason="").values_list("source__public_id", "target__public_id", "reason")
    return {(source, target): reason for source, target, reason in rows}


def test_a_list_links_its_films_and_gives_their_reason(admin, client):
    page = send(admin, "Waitresses", "Amelie", "the terminator (1984)", "", "amelie", "solaris72")
    assert "The 3 films" in page.text
    assert list(sentences().values()) == ["Also in “Waitresses”"] * 6
    send(admin, "Waitresses", page.context["form"]["films"].value(), sentence="She waits.")
    rebuild()
    results = client.get("/api/v1/films/amelie/similar?n=2").json()["results"]
    assert {one["id"]: one["reason"] for one in results} == {"terminator": "She waits.", "solaris72": "She waits."}


def test_changing_and_deleting_it_leave_what_was_there(admin):
    Link.objects.filter(source=key("fargo"), target=key("plan")).update(weight=9)
    Link.objects.filter(source=key("plan"), target=key("fargo")).update(starter=True)
    Link.objects.filter(source=key("fargo"), target=key("blood")).update(reason="The brothers")
    before = all_links()
    send(admin, "Snow", "fargo", "plan", "blood", "amelie")
    assert (len(sentences()), sentences()["fargo", "blood"]) == (12, "The brothers")
    assert film("fargo").links_out.values_list("kind", "weight").get(target=key("plan")) == ("close", 9)
    send(admin, "Snow", "fargo", "plan")
    assert set(sentences()) == {("fargo", "plan"), ("plan", "fargo"), ("fargo", "blood")}
    send(admin, "Snow", delete="")
    assert (all_links(), LinkEdit.objects.count(), ThemedList.objects.count()) == (before, 0, 0)


def test_taking_a_list_back_does_not_revive_a_removed_starter(admin):
    Link.objects.filter(source=key("alien"), target=key("aliens")).update(starter=True)
    send(admin, "Space", "alien", "aliens")
    StarterState.objects.create(removed=True)
    send(admin, "Space", delete="")
    assert not film("alien").links_out.filter(target=key("aliens")).exists()


def test_a_pair_in_two_lists_stays_until_both_have_gone(admin):
    before = all_links()
    send(admin, "One", "amelie", "alien", "seven")
    send(admin, "Two", "amelie", "alien")
    assert sentences()["amelie", "alien"] == "Also in “One”"
    send(admin, "One", delete="")
    assert sentences() == {("amelie", "alien"): "Also in “Two”", ("alien", "amelie"): "Also in “Two”"}
    send(admin, "Two", delete="")
    assert all_links() == before


def test_an_editors_later_changes_outlast_the_list(admin):
    send(admin, "One", "amelie", "alien", "seven")
    set_link(admin.user, film("amelie"), key("alien"), "", None)
    set_link(admin.user, film("amelie"), key("seven"), "close", None, "Mine")
    send(admin, "One", "amelie", "alien", "seven", sentence="New")
    assert list(film("amelie").links_out.values_list("reason", flat=True)) == ["Mine"]
    send(admin, "One", delete="")
    assert sentences() == {("amelie", "seven"): "Mine"}


def test_a_merge_moves_the_place_and_spares_the_kept_films_link(admin):
    load(films="id,title,year\ntwin,Fargo!,1999\n")
    before = all_links()
    send(admin, "Snow", "twin", "suspects", "amelie")
    merging.merge(admin.user, film("twin"), film("fargo"))
    assert len(sentences()) == 6 and ("fargo", "suspects") in sentences()
    send(admin, "Snow", delete="")
    assert all_links() == before


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["Fargo", "Solaris"], "could be Solaris (1972) [solaris72] or"),
        (["Fargo", "Alienn"], "Did you mean"),
        (["Fargo", "fargo"], "at least two films"),
        ([f"Film {number}" for number in range(51)], "can have 50 films"),
    ],
)
def test_a_bad_list_is_refused_and_keeps_what_was_typed(admin, lines, message):
    page = send(admin, "Bad", *lines)
    assert message in page.text and "\n".join(lines) in page.text
    assert not ThemedList.objects.exists()


def test_a_stale_form_is_refused(admin):
    send(admin, "One", "amelie", "alien")
    seen = version_of(ThemedList.objects.get())
    send(admin, "One", "amelie", "seven")
    assert "has changed this list" in send(admin, "One", "amelie", "matrix", seen=seen).text
    assert set(sentences()) == {("amelie", "seven"), ("seven", "amelie")}
