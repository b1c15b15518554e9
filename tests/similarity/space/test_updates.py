"""Edits that reach the space as patches, and web processes that fetch a space while the last one serves."""

import shutil
import threading
import weakref

import numpy as np
import pytest
from django.conf import settings as site_settings

from recex.catalog.models import Film, Grade, Link
from recex.jobs.models import Job
from recex.jobs.services import run_queued
from similarity.engine import subspace
from similarity.models import Chunk, StoredSpace
from similarity.ranking.derived import derived
from similarity.ranking.query import Query
from similarity.ranking.rank import rank
from similarity.space import building, folding, store, updating
from similarity.space import rebuild as rebuilding
from similarity.space.rebuild import is_built_in_full, is_current, rebuild
from similarity.space.updating import update
from similarity.space.watching import Watcher
from similarity.web.curation.links import set_link
from tests.helpers import film, key, load
from tests.similarity.space.test_shared_grades import MembersWorker, crowd

FILMS, TASTE = 400, 20
HEADER = "id,title,year,directors,genres,keywords,plot\n"


def film_row(name, taste, rng):
    keywords = "|".join(f"theme{taste}x{one}" for one in rng.choice(6, 3, replace=False))
    plot = " ".join(f"{chr(97 + taste)}{chr(97 + one)}word" for one in rng.choice(12, 5))
    return f"{name},Film {name},{1980 + taste},Director {taste}x{rng.integers(4)},Genre {taste % 5},{keywords},{plot}\n"


@pytest.fixture
def films(db, monkeypatch, settings):
    """Twenty tastes of twenty films each. Film 45 is of taste 2."""
    monkeypatch.setattr(updating, "FEWEST_FILMS", FILMS)
    settings.MODEL_CHANGES = "joint.dimensions=32, readers.member_sample=1"
    rng = np.random.default_rng(0)
    load(
        films=HEADER + "".join(film_row(f"f{at}", at // TASTE, rng) for at in range(FILMS)),
        links="source,target\n"
        + "".join(f"f{at},f{at - at % TASTE + (at + step) % TASTE}\n" for at in range(FILMS) for step in (1, 3)),
        grades="reader,film,grade\nx,f1,like\nx,f2,like\n",
    )
    rebuild()


class Worker:
    """The watcher on a clock that the test moves. It records the jobs that it runs."""

    def __init__(self):
        self.now, self.jobs = 0.0, []
        self.watcher = Watcher(lambda: self.now)
        self.watcher()

    def work(self, seconds, tick=0.2):
        for _ in range(round(seconds / tick)):
            self.now += tick
            self.watcher()
            for job in Job.objects.filter(state="queued"):
                run_queued(job.pk)
                self.jobs.append(job.name.removeprefix("similarity."))


def link(source, target, kind="close"):
    set_link(None, film(source), key(target), kind, seen=None)


def top(like, n=24):
    return [one.public_id for one in rank(store.current_space(), Query((key(like),)), n)]


def cosine(one, other):
    space = store.current_space()
    first, second = space.vectors[space.positions([key(one), key(other)])]
    return first @ second


def share_handed_over():
    newest = store.ready_spaces().first()
    return sum(len(chunk.data) for chunk in newest.chunks.all()) / newest.base.size


def test_a_link_is_shown_by_a_small_patch_and_reads_nothing_else(films, monkeypatch):
    monkeypatch.setattr(rebuilding, "read_snapshot", None)
    before = cosine("f0", "f200")
    assert "f200" not in top("f0")
    link("f0", "f200")
    update()
    assert "f200" in top("f0")
    assert cosine("f0", "f200") > before + 0.2
    assert (is_current(), is_built_in_full(), share_handed_over() < 0.05) == (True, False, True)


def test_a_link_that_is_taken_back_leaves_no_trace(films):
    before = {name: array.copy() for name, array in store.current_space().arrays.items()}
    for kind in ("close", "creative", ""):
        link("f0", "f200", kind)
        update()
    after = store.current_space().arrays
    assert after.keys() == before.keys()
    for name, array in before.items():
        np.testing.assert_allclose(after[name], array, atol=2e-3, err_msg=name)


def test_many_updates_end_where_one_would_and_follow_a_cold_build(films):
    def lists():
        return [set(top(f"f{at}", 10)) for at in range(0, FILMS, 5)]

    def misses(found, wanted):
        return sum(len(theirs - own) for own, theirs in zip(found, wanted, strict=True))

    stale = lists()
    for step in range(20):
        link(f"f{TASTE * step}", f"f{TASTE * step + 9}")
        Link.objects.filter(source=film(f"f{TASTE * step + 5}")).delete()
        update()
    updated, vectors = lists(), store.current_space().vectors
    assert StoredSpace.objects.count() == 3
    StoredSpace.objects.exclude(base=None).delete()
    update()
    np.testing.assert_allclose(store.current_space().vectors, vectors, atol=2e-3)
    rebuild(cold=True)
    assert misses(updated, lists()) < misses(stale, lists())


def test_a_build_that_saves_memory_gives_the_same_lists(films, monkeypatch):
    expected = [top(like, 10) for like in ("f0", "f45", "f399")]
    for module in (building, subspace):
        monkeypatch.setattr(module, "MANY_FILMS", 10)
    monkeypatch.setattr(subspace, "FEW_COLUMNS", 6)
    rebuild(cold=True)
    assert [top(like, 10) for like in ("f0", "f45", "f399")] == expected


def test_a_new_film_takes_its_place_and_links_reach_it(films):
    load(films=HEADER + film_row("new", 2, np.random.default_rng(1)))
    update()
    assert {int(one[1:]) // TASTE for one in top("new", 5)} == {2}
    assert (cosine("new", "f45") > 0.5, share_handed_over() < 0.25) == (True, True)
    place = top("f45", FILMS).index("new")
    link("f300", "new")
    update()
    assert ("new" in top("f300"), cosine("new", "f45") > 0.3, is_current()) == (True, True, True)
    link("f300", "new", "")
    rebuild(cold=True)
    assert abs(top("f45", FILMS).index("new") - place) <= 5


def test_an_edited_fact_is_shown(films):
    Film.objects.filter(public_id="f7").update(runtime=123, title="Renamed")
    update()
    space = store.current_space()
    assert (space.numbers["runtime"][7], space.titles[7], space.titles[8]) == (123, "Renamed", "Film f8")
    assert is_current()


@pytest.mark.parametrize("model", [Film, Grade])
def test_a_deleted_film_or_grade_is_left_to_a_rebuild(films, model):
    worker = Worker()
    model.objects.latest("pk").delete()
    worker.work(3)
    assert (worker.jobs[-1], is_built_in_full()) == ("rebuild", True)


def test_each_link_of_a_burst_is_shown_and_one_rebuild_follows_in_a_pause(films):
    StoredSpace.objects.update(seconds=1)
    worker = Worker()
    for step in range(5):
        link("f0", f"f{100 + 20 * step}")
        worker.work(0.2)
        assert is_current()
    worker.work(9)
    assert worker.jobs == ["update"] * 5
    worker.work(60, tick=1)
    assert (worker.jobs[5:], is_built_in_full()) == (["rebuild"], True)


def test_endless_edits_do_not_put_the_rebuild_off_for_ever(films):
    StoredSpace.objects.update(seconds=1)
    worker = Worker()
    for step in range(26):
        link("f0", "f200", ("close", "creative")[step % 2])
        worker.work(9, tick=4.5)
    assert worker.jobs.count("rebuild") == 1


def test_a_rebuild_takes_over_from_an_update_that_fails(films, monkeypatch):
    monkeypatch.setattr(folding, "with_links", None)
    worker = Worker()
    link("f0", "f200")
    worker.work(3)
    assert (worker.jobs, "f200" in top("f0")) == (["update", "rebuild"], True)


def test_a_link_is_shown_while_a_rebuild_runs_and_is_not_lost_to_it(films, monkeypatch):
    build = rebuilding.build_arrays

    def build_slowly(*arguments):
        arrays = build(*arguments)
        link("f0", "f200")
        update()
        return arrays

    monkeypatch.setattr(rebuilding, "build_arrays", build_slowly)
    rebuild(cold=True)
    assert "f200" in top("f0")
    link("f0", "f300")
    update()
    assert {"f200", "f300"} <= set(top("f0"))
    assert store.ready_spaces().first().base == StoredSpace.objects.filter(base=None).latest("pk")


def test_a_withdrawal_ends_every_update_of_a_space_that_held_the_grades(films):
    members = crowd(range(5), f1=1, f300=1)
    rebuild(cold=True)
    link("f0", "f200")
    update()
    assert len(store.current_space().grades.members) == 5
    members[0].delete()
    link("f0", "f220")
    update()
    assert not is_current()
    MembersWorker().work(1)
    assert [copy.name for copy in (site_settings.HOME / "spaces").iterdir()] == [StoredSpace.objects.get().token.hex]
    assert (len(store.current_space().grades.members), is_built_in_full()) == (0, True)


def test_another_machine_fetches_an_update_and_a_damaged_one_is_made_again(films, monkeypatch):
    link("f0", "f200")
    update()
    expected = top("f0")
    shutil.rmtree(site_settings.HOME / "spaces")
    assert top("f0") == expected
    Chunk.objects.filter(array="patch").update(data=b"damaged")
    shutil.rmtree(site_settings.HOME / "spaces")
    with pytest.raises(store.NoSpace):
        store.current_space()
    assert "f200" not in top("f0")
    Worker().work(1)
    assert top("f0") == expected


def test_indexes_outlive_an_update_of_links_but_not_one_of_films(films):
    def titles(space):
        return list(space.titles)

    first = derived(store.current_space(), titles)
    link("f0", "f200")
    update()
    assert derived(store.current_space(), titles) is first
    Film.objects.filter(public_id="f7").update(title="Renamed")
    update()
    assert "Renamed" in derived(store.current_space(), titles)


@pytest.fixture
def web_process(films, monkeypatch):
    """The test takes the follower's steps itself."""
    monkeypatch.setattr(store, "OPENS_AT_ONCE", 0)
    store.catch_up()
    monkeypatch.setattr(store, "_follower", threading.current_thread())


def test_a_request_gets_the_last_space_until_the_next_is_open(web_process):
    last = store.current_space()
    link("f0", "f200")
    for _ in range(3):
        rebuild(cold=True)
    assert store.current_space() is last
    assert "f200" not in top("f0")
    store.catch_up()
    assert "f200" in top("f0")


def test_withdrawn_grades_do_not_serve_on_when_the_next_space_cannot_be_opened(web_process, monkeypatch):
    def full_disk(*arguments):
        raise OSError("No space left on device")

    members = crowd(range(5), f1=1, f300=1)
    rebuild(cold=True)
    store.catch_up()
    monkeypatch.setattr(store, "open_space", full_disk)
    rebuild(cold=True)
    with pytest.raises(OSError, match="No space left"):
        store.catch_up()
    assert len(store.current_space().grades.members) == 5
    members[0].delete()
    rebuild()
    for step in (store.catch_up, store.current_space):
        with pytest.raises(OSError, match="No space left"):
            step()


def test_no_page_calls_the_recommendations_current_before_they_serve(web_process, admin_client):
    def reports():
        page = admin_client.get("/films/f0?edit").text
        return "Updating the recommendations" in page, rebuilding.health()[1]["stale"]

    link("f0", "f200")
    update()
    assert ("f200" in top("f0"), reports()) == (False, (True, True))
    store.catch_up()
    assert ("f200" in top("f0"), reports()) == (True, (False, False))


def test_a_rehearsal_that_fails_does_not_hold_the_next_space_back(web_process, monkeypatch, caplog):
    monkeypatch.setattr(store, "rehearsals", [lambda space: 1 / 0])
    link("f0", "f200")
    update()
    store.catch_up()
    assert ("f200" in top("f0"), "ZeroDivisionError" in caplog.text) == (True, True)


def test_a_build_that_fails_leaves_no_grades_that_a_withdrawal_would_miss(films, monkeypatch):
    crowd(range(5), f1=1, f300=1)
    monkeypatch.setattr(rebuilding, "additions", [lambda space, before: 1 / 0])
    with pytest.raises(ZeroDivisionError):
        rebuild(cold=True)
    left = StoredSpace.objects.get()
    assert (left.consents, [copy.name for copy in (site_settings.HOME / "spaces").iterdir()]) == ([], [left.token.hex])


def test_a_worker_lets_go_of_the_files_that_held_withdrawn_grades(films):
    members = crowd(range(5), f1=1, f300=1)
    rebuild(cold=True)
    link("f0", "f200")
    update()
    held = weakref.ref(updating._opened.base.arrays["vectors"])
    members[0].delete()
    MembersWorker().work(3)
    assert held() is None
