import pytest

from recex.accounts.models import User
from recex.catalog.models import Film, Import, Link, LinkEdit
from recex.catalog.shelves.models import Shelf
from recex.imports.planning.undoing import roll_back
from similarity.space.rebuild import rebuild
from similarity.web.curation import merging, queries, reviewing
from similarity.web.curation.links import set_link
from similarity.web.curation.models import Verdict
from tests.conftest import signed_in
from tests.helpers import film, key, load
from tests.recex.catalog.shelves.helpers import make_shelf

REVIEW = "/staff/review"


@pytest.fixture
def editor(space):
    user = User(username="eddie", role="editor")
    user.save()
    return signed_in(user)


def offered(page):
    return [one.row.card.id for one in page.context["suggestions"]]


def answer(editor, page, place, given, reason=""):
    row = page.context["suggestions"][place].row
    form = {"film": page.context["film"].public_id, "target": row.card.pk, "seen": row.seen}
    return editor.post(page.context["queue_address"], form | {"answer": given, "reason": reason}, follow=True)


def press(editor, page, **button):
    return editor.post(page.context["queue_address"], {"film": page.context["film"].public_id, **button}, follow=True)


def undo(editor, page):
    return press(editor, page, undo=page.context["last"].pk)


def all_links():
    return list(Link.objects.order_by("pk").values())


def test_films_come_by_their_need_and_only_then_again(editor):
    Film.objects.filter(public_id="solaris02").update(popularity=50)
    page, order, counts = editor.get(REVIEW), [], []
    for _ in range(13):
        order.append(page.context["film"].public_id)
        counts.append(page.context["link_count"])
        page = press(editor, page, next="")
    assert order[:3] == ["amelie", "solaris02", "matrix"]
    assert counts[:12] == sorted(counts[:12])
    assert (len(set(order[:12])), order[12]) == (12, "amelie")


def test_the_queue_keeps_to_the_sites_limit(editor):
    make_shelf("Held", "fargo", "seven", "matrix", use=Shelf.Use.LIMIT)
    page = editor.get(f"{REVIEW}?shelf=any")
    assert (page.context["film"], set(offered(page))) == (film("matrix"), {"fargo", "seven"})


@pytest.mark.parametrize(("use", "address"), [("choice", f"{REVIEW}?shelf=stock"), ("default", REVIEW)])
def test_the_queue_and_its_suggestions_keep_to_a_shelf(editor, use, address):
    stock = {"fargo", "seven", "matrix"}
    shelf = make_shelf("Stock", *stock, use=use)
    page, order = editor.get(address), []
    assert (page.context["chosen_shelf"], set(offered(page))) == (shelf.pk, {"fargo", "seven"})
    page = answer(editor, page, 0, "no")
    assert len(offered(editor.get(page.context["more_address"]))) == 1
    for _ in range(4):
        order.append(page.context["film"].public_id)
        page = press(editor, page, next="")
    assert set(order) == stock and "3 films reviewed" in page.text
    assert editor.get(f"{REVIEW}?shelf=any").context["film"] == film("amelie")


def test_the_queue_goes_on_when_its_film_has_been_deleted(editor):
    page = editor.get(REVIEW)
    film("amelie").delete()
    page = press(editor, page, next="")
    assert page.status_code == 200 and "has been deleted" in page.text and offered(page)


def test_answers_move_down_a_list_that_holds_still(editor):
    page = editor.get(REVIEW)
    films = offered(page)
    assert len(films) == 6 and all(one.reason for one in page.context["suggestions"])
    page = answer(editor, page, 0, "close", "  Both are\nshy. ")
    rebuild()
    page = answer(editor, answer(editor, page, 1, "creative"), 2, "no")
    assert offered(page) == films
    assert [one.answer for one in page.context["suggestions"]] == ["close", "creative", "no", "", "", ""]
    assert page.context["at"] == key(films[3])
    links = film("amelie").links_out.order_by("pk").values_list("target__public_id", "kind", "reason")
    assert list(links) == [(films[0], "close", "Both are shy."), (films[1], "creative", "")]


def test_a_no_is_remembered_in_both_directions_and_on_the_films_page(editor):
    page = editor.get(REVIEW)
    refused = film(offered(page)[0])
    assert "amelie" in [one.film.id for one in queries.suggestions(refused)]
    answer(editor, page, 0, "no")
    assert refused.public_id not in offered(editor.get(f"{REVIEW}?film=amelie"))
    assert refused.pk not in [row.card.pk for row in editor.get("/films/amelie?edit").context["suggestions"]]
    assert "amelie" not in [one.film.id for one in queries.suggestions(refused)]


def test_the_panel_says_no_too_and_suggests_only_when_opened(editor):
    assert "The model suggests" not in editor.get("/films/amelie").text
    first = editor.get("/films/amelie?edit").context["suggestions"][0].card
    page = editor.post("/films/amelie/links", {"target": first.pk, "no": ""}, follow=True)
    assert first.pk not in [row.card.pk for row in page.context["suggestions"]]
    assert "is removed" not in page.text


def test_undo_takes_back_each_key_in_turn(editor):
    page = editor.get(REVIEW)
    films, states = offered(page), []
    for place, given, reason in [(0, "close", "Shy"), (0, "creative", "Shyer"), (0, "no", ""), (1, "no", "")]:
        states.append(all_links())
        page = answer(editor, page, place, given, reason)
    page = undo(editor, press(editor, page, next=""))
    assert offered(page) == films
    for state in reversed(states):
        page = undo(editor, page)
        assert all_links() == state
    assert (page.context["last"], page.context["at"], LinkEdit.objects.count()) == (None, key(films[0]), 0)
    assert offered(editor.get(REVIEW)) == films


@pytest.mark.parametrize("given", ["close", "no"])
def test_a_repeated_answer_or_undo_acts_once(editor, given):
    page = answer(editor, editor.get(REVIEW), 0, "creative")
    answer(editor, page, 1, given)
    page = answer(editor, page, 1, given)
    assert Verdict.objects.count() == 2
    undo(editor, page)
    assert "no longer your last answer" in undo(editor, page).text
    assert Verdict.objects.get().answer == "creative"


def test_another_editors_work_is_neither_overwritten_nor_undone(editor, admin):
    stale = editor.get(REVIEW)
    page = answer(editor, stale, 0, "close")
    assert admin.get(REVIEW).context["last"] is None
    set_link(admin.user, film("amelie"), key(offered(page)[0]), "creative", None)
    assert "has changed since" in answer(editor, stale, 0, "no").text
    page = undo(editor, page)
    assert "stays as it is" in page.text and page.context["last"] is None
    assert film("amelie").links_out.get().kind == "creative"


@pytest.mark.parametrize("wrong", [{"answer": "next"}, {"reason": "x" * 301}, {"target": "x"}, {"film": ""}])
def test_a_malformed_answer_changes_nothing(editor, wrong):
    form = {"film": "amelie", "target": key("fargo"), "answer": "close"}
    assert editor.post(REVIEW, form | wrong).status_code == 400
    assert not Verdict.objects.exists()


def test_a_no_survives_a_merge_and_keeps_no_film_from_an_undo(editor):
    load(films="id,title,year\ntwin,Le Destin,2002\nextra,Extra,2003\n")
    reviewing.answer(editor.user, film("twin"), key("fargo"), "no", "")
    reviewing.finish(editor.user, film("extra"))
    merging.merge(editor.user, film("twin"), film("amelie"))
    assert queries.refused_partners(film("amelie")) == {key("fargo")}
    roll_back(Import.objects.latest("pk"))
    assert not Film.objects.filter(public_id="extra").exists()


def test_the_page_without_a_space_or_films(admin):
    assert "No films to review" in admin.get(REVIEW).text
    load(films="id,title\na,A\n")
    assert admin.get(REVIEW).context["is_waiting"]
