"""`rank` through the API and the command."""

import json

import pytest
from django.core.management import CommandError

from recex.catalog.models import Film
from similarity.ranking.rank import methods
from similarity.space.rebuild import rebuild
from tests.helpers import command, load

METHODS = [method for method in methods() if method != "karlgren"]


def ids(client, query):
    return [result["id"] for result in client.get(f"/api/v1/recommendations?{query}").json()["results"]]


def test_raw_is_breadth_first_with_close_before_creative(space, client):
    assert ids(client, "like=fargo&method=raw") == ["blood", "plan", "suspects", "seven"]
    assert ids(client, "like=alien&method=raw") == ["aliens", "solaris72", "terminator", "solaris02", "matrix"]
    assert ids(client, "like=fargo&like=alien&method=raw&n=5") == ["blood", "plan", "aliens", "suspects", "solaris72"]
    assert ids(client, "like=matrix&method=raw") == []


def test_a_weight_replaces_the_kind(catalogue, client):
    load(links="source,target,weight\nfargo,suspects,7\n")
    rebuild()
    assert ids(client, "like=fargo&method=raw")[0] == "suspects"


def test_paper_gives_an_unlinked_film_no_score(space, client):
    assert ids(client, "like=amelie&method=paper") == []
    results = ids(client, "like=fargo&method=paper")
    assert set(results[:2]) == {"blood", "plan"}
    assert "amelie" not in results


@pytest.mark.parametrize("method", METHODS)
def test_seeds_and_dislikes_never_come_back(space, client, method):
    results = ids(client, f"like=fargo&like=blood&dislike=suspects&method={method}")
    assert "seven" in results
    assert not {"fargo", "blood", "suspects"} & set(results)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("films", "links"), [("a", ""), ("ab", ""), ("ab", "a,b\n"), ("abc", "a,b\nb,a\n")], ids=["1", "2", "2 linked", "3"]
)
def test_tiny_catalogues(db, client, method, films, links):
    load(films="id,title\n" + "".join(f"{one},{one}\n" for one in films), links="source,target\n" + links)
    rebuild()
    # Only the explorer fills the list with films that nothing ties to the seed.
    expected = list(films[1:]) if method == "explorer" else ["b"]
    assert ids(client, f"like=a&method={method}") == (expected if links else [])


def test_an_empty_catalogue_serves(db, client):
    assert client.get("/healthz").status_code == 503
    rebuild()
    for path in ("/healthz", "/", "/explore", "/search?q=a"):
        assert client.get(path).status_code == 200


@pytest.mark.parametrize("method", METHODS)
def test_a_stale_space_skips_deleted_films_and_copes_with_new_ones(space, client, method):
    Film.objects.filter(public_id="blood").delete()
    Film.objects.create(public_id="new", title="New")
    results = ids(client, f"like=fargo&like=new&n=2&method={method}")
    assert len(results) == 2
    assert "blood" not in results
    assert client.get("/films/new").status_code == 200


@pytest.mark.parametrize("method", methods())
def test_the_api_and_the_command_agree(space, client, method):
    reply = client.get(f"/api/v1/recommendations?like=fargo&like=alien&n=3&method={method}").json()
    printed = command(
        "recommend", "--like", "Fargo", "--like", "Alien (1979)", "-n", 3, "--method", method, "--format", "json"
    )
    assert json.loads(printed) == reply
    for result in reply["results"]:
        assert list(result) == [
            "id",
            "title",
            "year",
            "score",
            "parts",
            "reason",
            "directors",
            "poster_url",
            "details",
            "fits_in_part",
        ]
        assert sum(result["parts"].values()) == pytest.approx(result["score"], abs=1e-5)


def test_a_reason_gives_the_path(space):
    assert "Linked from Fargo through The Usual Suspects" in command("recommend", "--like", "fargo", "--method", "raw")


def test_trec_runs(catalogue, tmp_path):
    (tmp_path / "queries").write_bytes(b"\xef\xbb\xbffargo\r\n\r\nalien+matrix\r\n")
    run = command("recommend", "--queries", tmp_path / "queries", "--format", "trec", "-n", 2, "--method", "raw")
    assert run.splitlines() == [
        "fargo Q0 blood 1 2 raw",
        "fargo Q0 plan 2 1 raw",
        "alien+matrix Q0 aliens 1 2 raw",
        "alien+matrix Q0 solaris72 2 1 raw",
    ]
    (tmp_path / "queries").write_text("fargo\nnope\n")
    with pytest.raises(CommandError, match=r'line 2: .*"nope"'):
        command("recommend", "--queries", tmp_path / "queries")


@pytest.mark.parametrize(
    ("query", "status"),
    [
        ("", 400),
        ("like=nope", 404),
        ("like=fargo&n=0", 400),
        ("like=fargo&n=1000000000", 400),
        ("like=fargo&n=²", 400),
        ("like=fargo&method=magic", 400),
        ("like=fargo&director=nan", 400),
        ("like=fargo&director=11", 400),
        ("like=fargo&dislike=fargo", 400),
        ("like=fargo&why=fargo:mood", 400),
        ("like=fargo&why=alien:stars", 400),
        ("like=fargo&why=stars", 400),
        ("like=fargo&with_genre=Polka", 400),
        ("like=fargo&year_from=soon", 400),
        ("like=fargo&table=1,2", 400),
        ("like=%00", 400),
        pytest.param("&".join(f"like={n}" for n in range(10_000)), 400, id="ten thousand seeds"),
    ],
)
def test_bad_requests_get_a_cause(space, client, query, status):
    reply = client.get(f"/api/v1/recommendations?{query}")
    assert reply.status_code == status
    assert reply.json()["error"]
