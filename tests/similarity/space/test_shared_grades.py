import io
import re
import shutil
from datetime import timedelta

import numpy as np
import pytest
from django.conf import settings
from django.db import connection
from django.db.models import F

from profiles.models import Profile, ProfileGrade
from profiles.queries import profile_query
from profiles.sharing.models import Consent
from recex.accounts.models import User
from recex.accounts.portability import dump_account, load_account
from recex.catalog.models import Link
from similarity.models import StoredSpace
from similarity.ranking.query import Query
from similarity.ranking.rank import rank
from similarity.space import rebuild as rebuilding
from similarity.space import shared_grades, store
from similarity.space.rebuild import is_current, rebuild
from similarity.space.watching import MembersWatcher
from tests.helpers import command, key, load
from tests.similarity.space.test_rebuild import Worker


@pytest.fixture
def films(catalogue, settings):
    # Every shared grade is drawn, so that a test can count on five.
    settings.MODEL_CHANGES = "readers.member_sample=1"
    load(films="id,title\na,Aaa\nb,Bbb\nc,Ccc\n")


def profile(owner, shared=True, **grades):
    owner = User.objects.get_or_create(username=f"name-{owner}")[0]
    made = Profile.objects.create(owner=owner, name=f"alias-{owner.profiles.count()}")
    ProfileGrade.objects.bulk_create(ProfileGrade(profile=made, film_id=key(one), value=grades[one]) for one in grades)
    if shared:
        Consent.objects.create(profile=made)
    return made


def crowd(owners, **grades):
    return [profile(owner, **grades) for owner in owners]


def results(film="a", **options):
    rebuild(cold=True)
    query = Query((key(film),), weights={"links": 0, "fame": 0}, **options)
    return {one.public_id: one for one in rank(store.current_space(), query, 50)}


class MembersWorker(Worker):
    def __init__(self):
        super().__init__()
        self.watcher = MembersWatcher(lambda: self.now)

    def wait(self, seconds):
        self.now += seconds
        StoredSpace.objects.update(shared_at=F("shared_at") - timedelta(seconds=seconds))
        self.work(0.4)


def test_an_unshared_profile_changes_nothing_that_anyone_else_can_see(films, client, stranger, staff, tmp_path):
    crowd(range(5), a=1, b=1)
    own = Profile.objects.create(owner=stranger.user, name="Mine")
    ProfileGrade.objects.create(profile=own, film_id=key("a"), value=1)
    api = "/api/v1/recommendations?like=a"
    pages = [(client, path) for path in ("/", "/explore?like=a", "/films/c", "/search?q=c", "/healthz", api)]
    pages += [(client, f"{api}&method=karlgren"), (stranger, own.get_absolute_url())]
    pages += [(staff, "/staff/clusters/catalogue"), (staff, "/staff/packs")]

    def visible():
        rebuild(cold=True)
        command("export", tmp_path / "out")
        seen = {file.name: file.read_bytes() for file in (tmp_path / "out").iterdir()}
        shutil.rmtree(tmp_path / "out")
        seen |= {name: array.tobytes() for name, array in store.current_space().arrays.items()}
        return seen | {path: re.sub(r"\b\w{64}\b", "", who.get(path).text) for who, path in pages}

    before, worker = visible(), MembersWorker()
    # Enough to count if they leaked, and some on accounts that share another profile.
    private = crowd(range(3, 10), shared=False, a=1, c=1, fargo=-1)
    profile("gone", shared=False, a=1).delete()
    worker.wait(1000)
    assert (worker.rebuilds, is_current()) == (0, True)
    assert visible() == before
    Consent.objects.bulk_create(Consent(profile=one) for one in private)
    after = visible()
    assert after[api] != before[api]
    assert [after[name] == before[name] for name in ("grades.csv", "/staff/clusters/catalogue")] == [True, True]
    assert not re.search("name-\\d|alias-", str(after))


def test_only_the_owner_switches_sharing_on(member, stranger):
    own = Profile.objects.create(owner=member.user, name="Mine")
    page, switch = f"/profiles/{own.pk}/settings", f"/profiles/{own.pk}/sharing"
    assert "Sharing is off" in member.get(page).text
    assert (stranger.post(switch, {"share": "on"}).status_code, member.post(switch).status_code) == (404, 400)
    assert "Sharing is on" in member.post(switch, {"share": "on"}, follow=True).text
    member.post(page, {"duplicate": ""})
    load_account(stranger.user, io.BytesIO(dump_account(member.user)))
    assert (Profile.objects.count(), Consent.objects.get().profile) == (4, own)
    member.post(switch, {"share": "off"})
    assert not Consent.objects.exists()


def test_an_account_is_one_reader_and_a_film_needs_five(films):
    crowd(range(4), a=1, b=1)
    crowd([0] * 3, a=1, b=-1)
    profile("uninterested", a=2)
    assert len(shared_grades.read().film) == 0
    profile(4, a=0, b=1)
    shared = shared_grades.read()
    assert [shared.value[shared.film == key(film)].tolist() for film in "ab"] == [[1, 1, 1, 1, 0], [0, 1, 1, 1, 1]]


def test_members_likes_count_only_among_five_and_never_in_an_exact_figure(films):
    crowd(range(3), a=1, b=1)
    crowd(range(10, 15), a=1, b=0)
    assert "b" not in results() or results()["b"].parts["readers"] == 0
    load(grades="reader,film,grade\nx,a,like\nx,b,like\nx,c,like\n")
    parts = {name: one.parts["readers"] for name, one in results().items()}
    assert parts["b"] == parts["c"]
    profile(3, a=1, b=1)
    assert results()["b"].parts["readers"] > results()["c"].parts["readers"]
    assert results(method="karlgren")["b"].score == 1
    assert int(results(method="popular")["b"].score) == 1
    assert not re.search(r"\d", results()["b"].reason)


def test_a_member_is_not_among_their_own_other_readers(films):
    load(grades="reader,film,grade\nx,a,like\nx,b,like\nx,c,like\n")
    crowd(range(5), a=1, b=1, c=1)
    asking = profile("asker", a=1)
    profile("asker", b=1)
    assert results()["b"].parts["readers"] > results()["c"].parts["readers"]
    own = results(account=profile_query(asking).account)
    assert own["b"].parts["readers"] == own["c"].parts["readers"]


@pytest.mark.parametrize("secret", ["one", "two", "three"])
def test_comparing_lists_before_and_after_a_member_stops_does_not_list_their_likes(db, client, settings, secret):
    """Twenty members each like half of sixty films, so a blind guess at one member's likes is right half the time."""
    settings.SECRET_KEY, rng, ids = secret, np.random.default_rng(0), [f"f{number}" for number in range(60)]
    imported = "".join(
        f"r{reader},{film},like\n" for reader in range(8) for film in ["seed", *rng.choice(ids, 9, False)]
    )
    load(
        films="id,title\n" + "".join(f"{one},{one}\n" for one in ["seed", *ids]),
        grades=f"reader,film,grade\n{imported}",
    )
    likes = [rng.choice(ids, 30, replace=False).tolist() for _ in range(20)]
    members = [profile(number, seed=1, **dict.fromkeys(own, 1)) for number, own in enumerate(likes)]

    def look():
        rebuild(cold=True)
        asked = ("popular", "karlgren", "raw", "paper", "explorer")
        answers = {one: client.get(f"/api/v1/recommendations?like=seed&n=1000&method={one}").json() for one in asked}
        return {method: {one["id"]: one for one in answer["results"]} for method, answer in answers.items()}

    def numbers_in_reasons(results):
        return {film: re.findall(r"(\d+) people", one["reason"]) for film, one in results.items()}

    before = look()
    Consent.objects.filter(profile=members[0]).delete()
    after = look()
    old, new = before.pop("explorer"), after.pop("explorer")
    assert before == after
    counted = numbers_in_reasons(old), numbers_in_reasons(new)
    assert all(counted[0][film] == counted[1][film] for film in ids if counted[0][film] and counted[1][film])
    for part in ("readers", "links", "fame"):
        guesses = sorted(ids, key=lambda film: new[film]["parts"][part] - old[film]["parts"][part])[:30]
        assert len(set(guesses) & set(likes[0])) <= 22, part


def by_sql(one):
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {Consent._meta.db_table} WHERE profile_id = %s", [one.pk])


@pytest.mark.parametrize(
    "withdraw",
    [
        by_sql,
        lambda one: one.delete(),
        lambda one: User.objects.filter(pk=one.owner_id).delete(),
        lambda one: User.objects.filter(pk=one.owner_id).update(is_active=False),
        lambda one: (one.delete(), profile("newcomer", c=1)),
    ],
)
def test_a_withdrawal_rebuilds_from_nothing_and_prunes(films, withdraw, client):
    rebuild()
    never_shared = {name: array.copy() for name, array in store.current_space().arrays.items()}
    members = crowd(range(5), a=1, b=1)
    rebuild(cold=True)
    rebuild(cold=True)
    withdraw(members[2])
    assert client.get("/healthz").json()["stale"]
    # A worker that starts only now, as after a crash.
    (worker := MembersWorker()).work(1)
    assert (worker.rebuilds, is_current()) == (1, True)
    assert [copy.name for copy in (settings.HOME / "spaces").iterdir()] == [StoredSpace.objects.get().token.hex]
    np.testing.assert_equal(store.current_space().arrays, never_shared)


def test_a_withdrawal_during_a_rebuild_is_not_lost(films, monkeypatch):
    members, build = crowd(range(5), a=1, b=1), rebuilding.build_arrays
    with monkeypatch.context() as patch:
        patch.setattr(rebuilding, "build_arrays", lambda *arguments: (members[0].delete(), build(*arguments))[1])
        rebuild()
    MembersWorker().work(1)
    assert (len(store.current_space().grades.members), StoredSpace.objects.count()) == (0, 1)


def test_a_worker_deletes_copies_that_another_machine_has_pruned(space):
    (stale := settings.HOME / "spaces" / "pruned-elsewhere").mkdir()
    MembersWorker().work(0.2)
    assert not stale.exists()


def test_grading_is_rebuilt_at_most_every_three_minutes(films):
    rebuild()
    crowd(range(5), a=1, b=1)
    worker, times = MembersWorker(), []
    for step in range(1, 21):
        ProfileGrade.objects.filter(pk=ProfileGrade.objects.order_by("pk")[step % 10].pk).update(value=-F("value"))
        worker.wait(30)
        times += [30 * step] * (worker.rebuilds - len(times))
    assert times == [180, 360, 540]
    assert len(store.current_space().grades.members) == 5
    worker.wait(200)
    worker.wait(200)
    assert worker.rebuilds == 4


def test_a_link_edit_keeps_the_shared_grades_and_their_consents(films, monkeypatch):
    members = crowd(range(5), a=1, b=1)
    rebuild()
    Link.objects.earliest("pk").delete()
    monkeypatch.setattr(rebuilding, "read_snapshot", None)
    rebuild()
    assert (len(store.current_space().grades.members), is_current()) == (5, True)
    members[0].delete()
    assert not is_current()


@pytest.mark.parametrize("grade", [1, -1])
def test_a_lone_like_or_dislike_among_five_grades_leaves_no_trace(films, grade):
    load(grades="reader,film,grade\nx,a,like\nx,b,like\n")
    lone, *_ = crowd(range(5), a=1, b=0, c=0)
    before = {name: one.parts for name, one in results().items()}
    arrays = {name: array.copy() for name, array in store.current_space().arrays.items()}
    lone.grades.filter(value=0).update(value=grade)
    assert {name: one.parts for name, one in results().items()} == before
    np.testing.assert_equal(store.current_space().arrays, arrays)


def test_switching_off_and_on_does_not_defeat_the_throttle(films):
    one = profile("toggler", a=1)
    rebuild(cold=True)
    built = []
    for _ in range(3):
        Consent.objects.filter(profile=one).delete()
        Consent.objects.create(profile=one)
        rebuild()
        built.append(StoredSpace.objects.latest("pk").pk)
    assert len(set(built)) == 1
