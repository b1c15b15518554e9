"""A reason is true, and claims nothing on weak evidence."""

import re
from dataclasses import replace

import numpy as np
import pytest

from similarity.engine.snapshot import Grades, Tags
from similarity.ranking.blending import Blend
from similarity.ranking.explorer import results_for
from similarity.ranking.query import Query
from similarity.ranking.rank import rank
from similarity.ranking.reasons import NO_REASON
from tests.similarity.worlds import cast, credits_of, linked, only, space_of, tags_of, world

pytestmark = pytest.mark.no_database
SEEDS = (0, 1, 170)


@pytest.fixture(scope="module")
def snapshot():
    return world()


@pytest.fixture(scope="module")
def space(snapshot):
    return space_of(snapshot)


def names(snapshot, attribute, film):
    tags = snapshot.tags[attribute]
    return {tags.names[column] for column in tags.films[[film]].indices}


def checked_claims(snapshot, film, reason):
    """Assert every claim that the reason makes, and return their kinds."""
    seed, kinds = int(re.search(r"F(\d+)x", reason)[1]), set()
    assert seed in SEEDS

    def claim(kind, pattern, own, theirs):
        if claimed := set(re.findall(pattern, reason)):
            assert claimed <= own & theirs, reason
            kinds.add(kind)

    if "resembles" in reason:
        own, theirs = re.findall(r"((director|actor) \d+)", reason)
        assert own[0] in cast(snapshot, own[1], film) and theirs[0] in cast(snapshot, theirs[1], seed)
        return kinds
    for kind, role in (("director", "director"), ("actors", "actor")):
        claim(kind, rf"{role} \d+", cast(snapshot, role, film), cast(snapshot, role, seed))
    for kind, attribute, pattern in (("genre", "genres", r"genre \d+"), ("themes", "keywords", r"theme \d+")):
        claim(kind, pattern, names(snapshot, attribute, film), names(snapshot, attribute, seed))
    claim("plot", "“(.*?)”", set(snapshot.plots[film].split()), set(snapshot.plots[seed].split()))
    if reason.startswith("Linked"):
        assert (seed, film) in linked(snapshot)
        kinds.add("links")
    if reason.startswith("Released"):
        gap = re.search(r"(\d+) years? (after|before)", reason)
        signed = int(gap[1]) * (1 if gap[2] == "after" else -1) if gap else 0
        assert snapshot.years[film] - snapshot.years[seed] == signed
        kinds.add("date")
    if count := re.match(r"(\d+) people", reason):
        fans = [set(snapshot.grades.reader[snapshot.grades.film == one]) for one in (film, seed)]
        assert int(count[1]) == len(fans[0] & fans[1])
        kinds.add("readers")
    return kinds


@pytest.mark.parametrize("name", ["links", "director", "actors", "genre", "date", "plot", "themes", "readers"])
def test_each_signal_gives_true_reasons(space, snapshot, name):
    results = rank(space, Query(SEEDS, weights=only(name) | {"fame": 5}), 24)
    kinds = [checked_claims(snapshot, one.key, one.reason) for one in results if one.reason != NO_REASON]
    assert {name} in kinds
    assert set().union(*kinds) == {name}


def test_by_default_a_reason_tells_what_is_shared_and_not_that_there_is_a_link(space, snapshot):
    kinds = [checked_claims(snapshot, one.key, one.reason) for one in rank(space, Query(SEEDS), 24)]
    assert sum(bool(one & {"themes", "director", "actors"}) for one in kinds) >= 20
    assert not any("links" in one for one in kinds)


def reason_for(space, film, seed=0, **options):
    return results_for(Blend(space, Query((seed,), **options)), [film])[0].reason


def test_a_plot_is_quoted_only_for_whole_and_telling_words(snapshot):
    plots = list(snapshot.plots)
    for film in range(3, 9):
        plots[film] += " converge kidnapping ransom"
    plots[:3] = "love story converge kidnapping ransom", "love story convertible kidnapping", "ransom kidnapping"
    space = space_of(replace(snapshot, plots=plots))
    assert reason_for(space, 1, weights=only("plot")) == NO_REASON
    assert re.findall("“(.*?)”", reason_for(space, 2, weights=only("plot"))) == ["ransom", "kidnapping"]


def test_nobodys_work_is_judged_by_one_film(snapshot):
    directors = credits_of("director", [[film] for film in range(400)])
    space = space_of(replace(snapshot, credits=snapshot.credits | {"director": directors}))
    assert {one.reason for one in rank(space, Query((0,), weights=only("director")), 24)} == {NO_REASON}


def test_a_passing_detail_or_a_production_note_is_no_theme(snapshot):
    lists = [[0] * (film % 10 == 0) + [1] * (film < 50) + [2] * (film < 50) for film in range(400)]
    keywords = Tags(tags_of("", lists).films, ["car", "heist", "duringcreditsstinger"])
    space = space_of(snapshot.with_attributes(keywords=keywords))
    assert reason_for(space, 10, weights=only("themes")) == "Like F0x – heist"
    assert reason_for(space, 200, weights=only("themes")) == NO_REASON


def test_a_film_that_everybody_likes_is_not_said_to_be_liked_by_the_same_people(snapshot):
    readers = np.unique(snapshot.grades.reader)
    everybody = readers, np.full(len(readers), 399), np.ones(len(readers), int)
    rest = (column[snapshot.grades.film != 399] for column in snapshot.grades)
    space = space_of(replace(snapshot, grades=Grades(*map(np.concatenate, zip(rest, everybody, strict=True)))))
    assert reason_for(space, 399) == NO_REASON


def test_a_film_has_the_same_reason_in_a_list_and_on_its_own(snapshot):
    space = space_of(replace(snapshot, years=1900 + np.arange(400) % 50))
    space.stories = np.where(np.isin(np.arange(400), [301, 30]), 0, -1)
    results = rank(space, Query((0,)), 60)
    assert any(one.reason.startswith("Comes before F30x. Why that later film fits: ") for one in results)
    assert [reason_for(space, one.key) for one in results] == [one.reason for one in results]
