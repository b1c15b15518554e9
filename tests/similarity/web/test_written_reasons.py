import pytest

from recex.catalog.models import Import, Link
from recex.imports.exporting import export_catalogue
from recex.imports.planning.undoing import roll_back
from similarity.ranking.query import Query
from similarity.ranking.recommendations import recommend
from similarity.space import updating
from similarity.space.rebuild import is_built_in_full, is_current, rebuild
from similarity.web.curation import merging, queries
from similarity.web.curation.links import restore_link, set_link
from tests.helpers import command, film, key, load, wipe

SENTENCE = '=Snow, "money" & <b>bad</b> ideas.'


@pytest.fixture
def link(catalogue, admin):
    """The link from Fargo to A Simple Plan, which has a sentence."""
    set_link(admin.user, film("fargo"), key("plan"), "close", None, SENTENCE)
    return Link.objects.filter(source__public_id="fargo", target__public_id="plan")


def reasons(query):
    return {one.film.id: one.result.reason for one in recommend(query, 12)}


def test_the_sentence_is_the_reason_everywhere(link, client):
    rebuild()
    for address in ("/films/fargo", "/explore?like=fargo", "/explore?like=fargo&preview=plan"):
        assert "&amp; &lt;b&gt;bad&lt;/b&gt; ideas." in client.get(address).text
    for options in ("", "&method=raw"):
        results = client.get(f"/api/v1/recommendations?like=fargo{options}").json()["results"]
        assert [one["id"] for one in results if one["reason"] == SENTENCE] == ["plan"]
    assert SENTENCE in command("recommend", "--like", "fargo")


def test_it_speaks_in_one_direction_and_names_its_film_among_several(link):
    rebuild()
    assert SENTENCE not in reasons(Query((key("plan"),)))["fargo"]
    assert reasons(Query((key("alien"), key("fargo"))))["plan"] == f"Like Fargo – {SENTENCE}"


def test_it_does_not_give_away_a_private_companions_film(link):
    rebuild()
    company = Query((key("alien"),), companions=(Query((key("fargo"),), private=True),))
    assert SENTENCE not in reasons(company)["plan"]


def test_an_update_shows_a_change_without_waiting_for_a_rebuild(link, monkeypatch):
    monkeypatch.setattr(updating, "FEWEST_FILMS", 1)
    for built in (SENTENCE, ""):
        link.update(reason=built)
        rebuild()
        for sentence in ("A much longer sentence than any that was there before", "", "Short", built):
            link.update(reason=sentence)
            updating.update()
            assert is_current() and not is_built_in_full()
            shown = reasons(Query((key("fargo"),)))["plan"]
            assert shown == sentence if sentence else "Fargo" in shown


def test_the_panel_changes_it_and_keeps_the_weight(link, admin):
    link.update(weight=7)

    def send(**form):
        (row,) = queries.link_panel(film("fargo"), "A Simple Plan")["found"][:1]
        admin.post("/films/fargo/links", {"target": key("plan"), "seen": row.seen, **form})
        return link.values_list("kind", "weight", "reason").get()

    assert send(kind="close", reason="New") == ("close", 7, "New")
    assert send(kind="creative") == ("creative", None, "New")
    assert send(kind="creative", reason="") == ("creative", None, "")
    rebuild()
    assert "New" not in reasons(Query((key("fargo"),)))["plan"]


def test_the_api_changes_it_only_if_told(link, admin):
    def put(**body):
        return admin.put("/api/v1/links/fargo/plan", {"kind": "close", **body}, content_type="application/json")

    assert [put(**body).json()["reason"] for body in ({}, {"reason": "New"}, {"reason": ""})] == [SENTENCE, "New", ""]
    assert put(reason="x" * 301).status_code == 400


def test_it_survives_an_undone_removal_and_an_export(link, admin, tmp_path):
    set_link(admin.user, film("fargo"), key("plan"), "", None)
    restore_link(admin.user, film("fargo"), key("plan"))
    export_catalogue(tmp_path)
    wipe()
    load(**{path.stem: path.read_text() for path in tmp_path.glob("*.csv")})
    assert link.get().reason == SENTENCE


def test_an_import_gives_one_and_its_undo_takes_it_back(catalogue):
    report = load(links=f"source,target,reason\nalien,aliens,More of them\nalien,matrix,{'x' * 301}\n")
    assert "The link is taken without it" in str(report.problems)
    assert dict(film("alien").links_out.values_list("target__public_id", "reason")) == {
        "aliens": "More of them",
        "matrix": "",
        "solaris72": "",
    }
    roll_back(Import.objects.latest("pk"))
    assert not Link.objects.exclude(reason="").exists()


def test_a_merge_keeps_the_duplicates_sentence(catalogue, admin):
    load(films="id,title,year\ntwin,Fargo!,1999\n", links="source,target,reason\ntwin,plan,Snow\n")
    merging.merge(admin.user, film("twin"), film("fargo"))
    assert film("fargo").links_out.get(target=key("plan")).reason == "Snow"
