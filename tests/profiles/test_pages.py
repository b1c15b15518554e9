import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from profiles.models import Profile
from similarity.rebuild import rebuild
from tests.helpers import load


@pytest.fixture
def profile(space, member):
    member.post("/profiles?like=fargo", {"name": "Snow"})
    return Profile.objects.get()


def listed(page):
    return [found.film.id for found in page.context["recommendations"]]


def test_saving_keeps_the_reason_and_refills_the_list(profile, member):
    url = profile.get_absolute_url()
    first = listed(member.get(url))[0]
    for _ in range(2):
        page = member.post(f"{url}/films", {"save": first, f"reason-{first}": "Because"}, follow=True)
    assert profile.saved.get().reason == "Because"
    assert first not in listed(page)
    assert listed(member.post(f"{url}/films", {"unsave": first}, follow=True))[0] == first


def test_names_are_unique_to_an_account(profile, member, stranger):
    assert "already have a profile" in member.post("/profiles", {"name": " Snow "}).text
    assert stranger.post("/profiles", {"name": "Snow"}).status_code == 302


def test_a_profile_is_private(profile, stranger, admin, client):
    url = profile.get_absolute_url()
    for other, status in ((stranger, 404), (admin, 404), (client, 302)):
        assert other.get(url).status_code == status
        assert other.post(f"{url}/films", {"forget": "fargo"}).status_code == status
        assert other.post(f"{url}/settings", {"delete": ""}).status_code == status
    assert "Snow" not in stranger.get("/profiles").text
    assert profile.grades.count() == 1


def test_text_stays_text(catalogue, member):
    load(
        films="id,title,directors,plot,close\n<i>?#,<script>x</script>,<script>d,<script>p,fargo\n",
        links="source,target\nfargo,<i>?#\n",
    )
    rebuild()
    url = member.post("/profiles?like=%3Ci%3E%3F%23", {"name": "<script>n"}).url
    for path in (
        url,
        "/",
        "/films/fargo",
        "/films/%3Ci%3E%3F%23",
        "/search?q=<script>",
        "/explore?like=fargo&like=<script>",
    ):
        page = member.get(path).text
        assert "&lt;script&gt;" in page
        assert "<script>" not in page
        assert "<i>" not in page


def test_queries_do_not_grow_with_rows(profile, member):
    def queries():
        counts = []
        for path in (
            "/",
            profile.get_absolute_url(),
            "/profiles",
            "/films/fargo",
            "/explore?like=fargo",
            "/search?q=fargo",
        ):
            member.get(path)
            with CaptureQueriesContext(connection) as captured:
                assert member.get(path).status_code == 200
            counts.append(len(captured))
        return counts

    member.post(f"{profile.get_absolute_url()}/films", {"save": "seven"})
    before = queries()
    load(films="id,title,directors,close\n" + "".join(f"n{n},Fargo {n},P {n},fargo\n" for n in range(20)))
    rebuild()
    for n in range(5):
        member.post(f"{profile.get_absolute_url()}/films", {"like" if n % 2 else "save": f"n{n}"})
    assert queries() == before
