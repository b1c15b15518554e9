import html
import re

import pytest

from recex.accounts.models import Policy
from recex.catalog.cards import film_cards
from recex.catalog.kept_columns import set_private_columns
from recex.catalog.models import Detail, Film
from recex.catalog.shelves.models import Shelf
from similarity.web.curation import queries, reviewing
from similarity.web.embeds.addresses import addresses_of
from similarity.web.embeds.frame import frame_requests
from similarity.web.embeds.models import Embed, EmbedAccess
from tests.helpers import film, key
from tests.recex.catalog.shelves.helpers import make_shelf

ORIGIN = "https://www.example.org"
FORM = {"name": "Ours", "count": 6, "theme": "light"}

pytestmark = pytest.mark.usefixtures("space")


@pytest.fixture
def embed():
    EmbedAccess.objects.create(pk=1, origins=ORIGIN)
    return Embed.objects.create(name="Ours")


def change(embed, **values):
    Embed.objects.filter(pk=embed.pk).update(**values)


def frame(client, embed, film="fargo", **more):
    return client.get(f"/embed/{embed.code}", {"film": film, **more})


def shown(page):
    return {card.id: address for card, _, address in page.context.get("rows") or []}


def keep(film, name, value):
    Detail.objects.create(film_id=key(film), name=name, value=value)


def test_nobody_may_embed_until_an_admin_lists_them(client, member, staff, admin):
    embed = Embed.objects.create(name="Ours")
    assert [frame(one, embed).status_code for one in (client, member, staff)] == [404, 404, 200]
    admin.post("/staff/embeds/access", {"origins": "HTTPS://www.example.org:443/\nhttp://localhost:81"})
    page = frame(client, embed)
    ancestors = re.search("frame-ancestors ([^;]*)", page["Content-Security-Policy"])[1]
    assert set(ancestors.split()) == {"'self'", ORIGIN, "http://localhost:81"}
    assert "X-Frame-Options" not in page and not page.cookies
    assert "frame-ancestors 'none'" in client.get("/films/fargo")["Content-Security-Policy"]


@pytest.mark.parametrize("origin", ["*", "https://*.org", "https:", "example.org", f"{ORIGIN}/films", f"{ORIGIN};a"])
def test_only_origins_can_be_listed(admin, origin):
    assert "is not an origin" in admin.post("/staff/embeds/access", {"origins": origin}).text
    assert not EmbedAccess.objects.exists()


def test_a_closed_site_opens_only_as_far_as_the_admin_chose(client, embed):
    Film.objects.filter(public_id="blood").update(poster_url="/posters/plex/1/1")
    assert shown(frame(client, embed))["blood"] == "/films/blood"
    assert "/posters/" in frame(client, embed).text
    Policy.objects.create(pk=1, members_only=True)
    assert frame(client, embed).status_code == 404
    EmbedAccess.objects.update(while_closed=True)
    page = frame(client, embed)
    assert shown(page)["blood"] is None and "/posters/" not in page.text
    assert (client.get("/films/blood").status_code, client.get("/api/v1/films/blood").status_code) == (302, 401)


def test_it_keeps_to_its_shelf_whoever_asks_and_however(client, member, embed):
    shelf = make_shelf("DVDs", "plan", "alien", "seven")
    make_shelf("Secret", "plan", "blood", owner=member)
    change(embed, shelf=shelf)
    page = frame(client, embed)
    assert set(shown(page)) == {"plan", "alien", "seven"}
    assert frame(member, embed, shelf="Secret", n=1, link_template="javascript:{id}").text == page.text
    make_shelf("Held", "plan", "blood", use=Shelf.Use.LIMIT)
    assert set(shown(frame(client, embed))) == {"plan"}
    shelf.delete()
    assert frame(client, embed).status_code == 404


def test_an_editors_no_keeps_a_pair_apart_until_it_is_undone_or_linked(client, admin, embed):
    def answer(given):
        (row,) = queries.link_rows(film("fargo"), film_cards([key("seven")]))
        reviewing.answer(admin.user, film("fargo"), key("seven"), given, row.seen)

    def shown_together():
        return "seven" in shown(frame(client, embed)), "fargo" in shown(frame(client, embed, "seven"))

    assert shown_together() == (True, True)
    answer("no")
    assert shown_together() == (False, False)
    assert len(shown(frame(client, embed))) == 6
    reviewing.undo(admin.user, reviewing.last_verdict(admin.user).pk)
    assert shown_together() == (True, True)
    answer("no")
    answer("close")
    assert shown_together() == (True, False)


def test_reasons_do_not_repeat_the_pages_own_film(client, embed):
    reasons = {card.id: reason for card, reason, _ in frame(client, embed).context["rows"]}
    assert reasons["blood"].startswith("Directed by Joel Coen")


def test_a_members_shelf_cannot_be_chosen(admin):
    own = make_shelf("Secret", "plan", owner=admin)
    page = admin.post("/staff/embeds", FORM | {"shelf": own.pk})
    assert "shelf" in page.context["form"].errors and "Secret" not in page.text


def test_a_page_names_its_film_by_any_id_or_by_a_kept_column(client, embed):
    expected = shown(frame(client, embed))
    assert len(expected) == 6 and shown(frame(client, embed, "imdb:tt0116282")) == expected
    keep("fargo", "Record", "b 12")
    change(embed, id_column="Record")
    assert shown(frame(client, embed, "b 12")) == expected
    set_private_columns(["Record"])
    assert "not in the catalogue" in frame(client, embed, "b 12").text


@pytest.mark.parametrize(
    "template",
    [
        "javascript:alert({id})",
        "//example.org/{id}",
        "/films/{id}",
        "{title}",
        "https://{detail:Page}/",
        "https://example.org{detail:Page}",
        "{detail:Page}/more",
        "https://example.org@{id}",
        "https://example.org/{id.__class__}",
        "https://example.org/{detail:Price}",
        "https://example.org/{id",
        "https://example.org/films",
    ],
)
def test_an_unsafe_or_useless_template_is_refused(staff, template):
    keep("plan", "Page", "x")
    keep("plan", "Price", "9")
    set_private_columns(["Price"])
    assert list(staff.post("/staff/embeds", FORM | {"link_template": template}).context["form"].errors) == [
        "link_template"
    ]


def test_values_stay_inside_their_place_in_the_address(client, embed):
    keep("plan", "Record", '//other.example/?a="b"#{id}')
    change(embed, link_template=ORIGIN + "/{detail:Record}?t={title}")
    addresses = shown(frame(client, embed))
    assert addresses["plan"] == f"{ORIGIN}/%2F%2Fother.example%2F%3Fa%3D%22b%22%23%7Bid%7D?t=A%20Simple%20Plan"
    assert addresses["blood"] == ""


@pytest.mark.parametrize(
    ("value", "is_used"),
    [
        (f"{ORIGIN}/films/7?a=b", True),
        ("HTTPS://WWW.example.org:443/7", True),
        ("javascript:alert(1)", False),
        (f"javascript://www.example.org/\n{ORIGIN}/", False),
        ("https://other.example/7", False),
        (f"{ORIGIN}.other.example/7", False),
        (f"{ORIGIN}@other.example/7", False),
        (f"{ORIGIN}\\@other.example/7", False),
        ("//www.example.org/7", False),
    ],
)
def test_a_column_of_whole_addresses_leads_only_to_listed_origins(value, is_used):
    keep("plan", "Page", value)
    assert addresses_of([key("plan")], "{detail:Page}", [ORIGIN]) == {key("plan"): value if is_used else ""}


def test_staff_get_a_tag_that_names_the_previewed_film(staff):
    keep("alien", "Record", 'a"1')
    page = staff.post("/staff/embeds", FORM | {"id_column": "Record"}, follow=True)
    code = Embed.objects.get().code
    tag = f'<script src="http://testserver/static/js/embed.js" data-embed="{code}" data-film="a&quot;1" async></script>'
    assert html.unescape(re.search('id="link"[^>]*>([^<]*)', page.text)[1]).strip() == tag
    assert "No film found" in staff.get(Embed.objects.get().get_absolute_url(), {"q": "Fargo"}).text


def test_one_address_cannot_ask_without_end(client, embed, settings, monkeypatch):
    settings.API_RATE_PER_ADDRESS = 2
    monkeypatch.setattr(frame_requests, "_period", 10**10)
    frame_requests.clear()
    assert [frame(client, embed).status_code for _ in range(3)] == [200, 200, 429]


@pytest.mark.parametrize(
    "address", ["films/fargo/similar", "recommendations?ask=like+Fargo", "films?q=simple+plan", "browse"]
)
def test_the_apis_results_carry_the_poster_directors_and_public_columns(client, admin, address):
    Film.objects.filter(public_id="plan").update(poster_url=f"{ORIGIN}/plan.jpg")
    keep("plan", "Shelf mark", "DVD 12")
    keep("plan", "Price", "£9")
    admin.post("/staff/embeds/access", {"private_columns": ["Price"]})
    for caller in (client, admin):
        (plan,) = [one for one in caller.get(f"/api/v1/{address}").json()["results"] if one["id"] == "plan"]
        assert (plan["poster_url"], plan["directors"]) == (f"{ORIGIN}/plan.jpg", ["Sam Raimi"])
        assert plan["details"] == {"Shelf mark": "DVD 12"}


def test_a_private_column_shows_only_on_the_staffs_film_page(member, staff):
    keep("plan", "Shelf mark", "DVD 12")
    keep("plan", "Price", "£9")
    set_private_columns(["Price"])
    assert ["£9" in one.get("/films/plan").text for one in (member, staff)] == [False, True]
    assert "DVD 12" in member.get("/films/plan").text
    assert member.get("/api/v1/films/plan").json()["details"] == {"Shelf mark": "DVD 12"}


@pytest.mark.parametrize("use", [{"id_column": "Record"}, {"link_template": ORIGIN + "/{detail:Record}"}])
def test_an_admin_is_warned_who_makes_private_a_column_that_an_embed_needs(admin, embed, use):
    keep("plan", "Record", "b 12")
    keep("plan", "Price", "£9")
    change(embed, **use)
    page = admin.post("/staff/embeds/access", {"private_columns": ["Price", "Record"]}, follow=True)
    assert "“Ours” needs “Record”" in page.text and "needs “Price”" not in page.text


def test_the_settings_do_not_drop_an_id_column_that_has_become_private(admin, embed):
    keep("plan", "Record", "b 12")
    change(embed, id_column="Record")
    set_private_columns(["Record"])
    assert '<option value="Record" selected>' in admin.get(embed.get_absolute_url()).text
    assert "No public column" in admin.post(embed.get_absolute_url(), FORM | {"id_column": "Record"}).text
