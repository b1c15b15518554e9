"""What a query promises, on catalogues with planted tastes of 50 films each."""

import re
from dataclasses import replace

import numpy as np
import pytest

from similarity.engine.paper import PaperConfig
from similarity.engine.settings import ModelSettings
from similarity.engine.signal import Seeds, slider_factor
from similarity.ranking.blending import Blend
from similarity.ranking.explorer import best_results
from similarity.ranking.filters import Filters
from similarity.ranking.query import Query
from similarity.ranking.rank import rank
from similarity.signals.registry import installed
from similarity.space.building import build_arrays, relink
from similarity.space.space import Space
from tests.similarity.worlds import SIGNALS, blank, cast, credits_of, linked, links_of, only, space_of, top, world

pytestmark = pytest.mark.no_database
WEIGHTS = list(installed())
LIKENESS = [name for name, signal in installed().items() if not signal.is_prior]


@pytest.fixture(scope="module")
def snapshot():
    return world()


@pytest.fixture(scope="module")
def space(snapshot):
    return space_of(snapshot)


@pytest.mark.parametrize("signal", SIGNALS)
def test_each_signal_alone_finds_the_taste(signal):
    assert sum(film // 50 == 3 for film in top(space_of(world(signals=[signal])), 150, 151, 152, 153, n=8)) == 8


@pytest.mark.parametrize("size", [0, 1, 2, 3, 30])
@pytest.mark.parametrize("signals", [SIGNALS, (), *([one] for one in SIGNALS)], ids="+".join)
def test_tiny_catalogues_work(size, signals):
    space = space_of(world(1, size, signals) if size else blank(0))
    results = rank(space, Query((0,)), 24)
    assert all(np.isfinite(result.score) and result.reason for result in results)
    if signals == SIGNALS:
        assert len(results) == min(24, max(0, size - 1))
    elif not signals:
        assert results == []


@pytest.mark.parametrize("name", WEIGHTS)
def test_the_contract_of_a_signal(space, name):
    signal = space.signals[name]
    seeds = Seeds.even(np.array([0, 1, 170]))
    scores = signal.score(seeds)
    assert (scores.shape, scores.dtype) == ((400,), np.float32)
    assert np.isfinite(scores).all()
    found = [signal.explainer(seeds)(film) for film in np.argsort(-scores)[:24].tolist() if film not in (0, 1, 170)]
    assert any(found) == (name in LIKENESS)
    assert all(one.seed in (0, 1, 170) and (one.clause or one.sentence) for one in found if one)


# The slider for fame is never off: at 0 it counts against famous films.
@pytest.mark.parametrize("name", [name for name in WEIGHTS if name != "fame"])
def test_parts_add_up_and_a_weight_of_0_removes_one(space, name):
    query = Query((1, 2, 3, 4, 5, 6, 7, 8, 200, 201), (300,), why={1: ("stars",)})
    whole, less = Blend(space, query), Blend(space, replace(query, weights={name: 0}))
    np.testing.assert_allclose(less.scores, whole.scores - whole.parts[name], atol=1e-4)
    results = best_results(less, 100)
    assert [result.score for result in results] == sorted((result.score for result in results), reverse=True)
    for result in results:
        assert list(result.parts) == [other for other in WEIGHTS if other != name]
        assert sum(result.parts.values()) == pytest.approx(result.score, abs=1e-9)


def test_a_signal_that_the_catalogue_lacks_scores_exactly_0():
    assert {result.parts["readers"] for result in rank(space_of(world(signals=["links"])), Query((0,)), 24)} == {0}


def test_the_slider_is_exponential():
    assert [slider_factor(position, ModelSettings()) for position in (0, 5, 10)] == [0, 1, 30]
    assert slider_factor(7.5, ModelSettings()) == pytest.approx(30**0.5)


def test_weights_steer(space, snapshot):
    own = {film for film in range(1, 50) if cast(snapshot, "director", film) == cast(snapshot, "director", 0)}
    assert set(top(space, 0, n=len(own), weights={"director": 10})) == own

    snapshot = replace(snapshot, years=1950 + np.arange(400) * 37 % 70)
    space = space_of(snapshot)

    def gap(**weights):
        return np.abs(snapshot.years[top(space, 0, n=10, weights=weights)] - snapshot.years[0]).mean()

    assert gap(date=10) < gap() / 2


def test_why_a_film_is_liked_changes_the_list_for_that_seed_alone(space, snapshot):
    for aspect, role in (("director", "director"), ("stars", "actor")):
        first = top(space, 0, n=3, why={0: (aspect,)})
        assert all(cast(snapshot, role, film) & cast(snapshot, role, 0) for film in first)
    assert top(space, 0, n=5, why={0: ("director",)}) != top(space, 0, n=5, why={0: ("stars",)})
    seeds = Blend(space, Query((0, 200), why={0: ("director",)})).people[0].seeds
    assert seeds["director"].weights.tolist() == pytest.approx([12 / 13, 1 / 13])
    assert seeds["actors"].weights.tolist() == pytest.approx([1 / 3, 2 / 3])


def test_near_many_seeds_outranks_very_near_one():
    noise = [(a, b) for a in range(20, 200) for b in (a // 2 + 10, (a * 7) % 180 + 20) if a != b]
    many = [(seed, 10) for seed in range(4)] + [(seed, 30 + seed * 9 + more) for seed in range(4) for more in range(3)]
    space = space_of(replace(blank(200), links=links_of([*noise, *many, (4, 11), (11, 4)])))
    assert top(space, 4)[0] == 11
    assert top(space, 0, 1, 2, 3, 4)[0] == 10


def test_a_minority_taste_shows_on_the_first_page(space):
    tastes = [film // 50 for film in top(space, *range(8), 300, 301)]
    assert tastes.count(6) >= 2
    assert tastes.count(0) >= 16


def test_a_short_list_is_the_start_of_a_long_one(space):
    whole = top(space, *range(8), 300, 301, n=1000)
    assert len(whole) == len(set(whole)) == 390
    for n in (1, 7, 24, 100):
        assert top(space, *range(8), 300, 301, n=n) == whole[:n]


def test_a_dislike_pushes_its_neighbours_down(space, snapshot):
    before = top(space, 0, n=49)
    disliked = before[20]
    after = top(space, 0, n=100, dislikes=(disliked,))
    neighbours = [film for film in before if (disliked, film) in linked(snapshot)]
    assert disliked not in after
    assert sum(map(after.index, neighbours)) > sum(map(before.index, neighbours)) + 2 * len(neighbours)


def test_filters_apply_before_the_cut(space, snapshot):
    filters = Filters(
        year_from=1960, year_to=2000, runtime_to=120, without_genres=("GENRE 8",), countries=("country 1",)
    )
    films = top(space, 0, filters=filters, leave_out=(250, 253))
    assert len(films) == 24
    for film in films:
        assert 1960 <= snapshot.years[film] <= 2000
        assert (snapshot.numbers["runtime"][film] <= 120, film % 3, snapshot.genres.films[film, 8]) == (True, 1, 0)
    assert not {250, 253} & set(films)
    assert {film // 50 for film in top(space, 0, n=10, filters=Filters(genres=("genre 4", "genre 5")))} == {2}


def test_a_missing_field_scores_as_the_average_and_a_film_with_only_credits_finds_its_taste(snapshot):
    grades, keep = snapshot.grades, (snapshot.links.source != 60) & (snapshot.links.target != 60)
    genres = snapshot.genres.films.toarray()
    genres[60] = 0
    bare = replace(
        snapshot.with_attributes(genres=snapshot.genres._replace(films=type(snapshot.genres.films)(genres))),
        links=links_of(zip(snapshot.links.source[keep], snapshot.links.target[keep], strict=True)),
        plots=["" if film == 60 else plot for film, plot in enumerate(snapshot.plots)],
        years=np.where(np.arange(400) == 60, 0, snapshot.years),
        grades=type(grades)(*(column[grades.film != 60] for column in grades)),
    )
    space = space_of(bare)
    parts = Blend(space, Query((0,), weights=dict.fromkeys(WEIGHTS, 10))).parts
    for name in ("genre", "date", "plot", "readers"):
        assert parts[name][60] == 0
        assert abs(parts[name][1:].mean()) < parts[name][1:].std() / 20
    assert {film // 50 for film in top(space, 60, n=20)} == {1}


def test_cold_builds_repeat_exactly(snapshot, space):
    again = build_arrays(snapshot, PaperConfig())
    assert again.keys() == space.arrays.keys()
    for name, array in again.items():
        assert array.tobytes() == space.arrays[name].tobytes(), name


def test_warm_rebuilds_follow_a_cold_one(snapshot, space):
    pairs, arrays = list(zip(snapshot.links.source, snapshot.links.target, strict=True)), space.arrays
    for step in range(20):
        pairs.append((step, 399 - step))
        arrays = relink(arrays, links_of(pairs), PaperConfig())
    warm, cold = Space(arrays), space_of(replace(snapshot, links=links_of(pairs)))
    assert np.mean([len(set(top(warm, seed, n=10)) & set(top(cold, seed, n=10))) for seed in range(0, 400, 9)]) > 9


def test_linking_two_directors_films_raises_their_similarity(snapshot, space):
    credits = snapshot.credits["director"]
    one, other = (credits.film[credits.person == person].tolist() for person in (0, 70))
    pairs = [*zip(snapshot.links.source, snapshot.links.target, strict=True), *((a, b) for a in one for b in other)]
    links = links_of(pairs)
    by_an_editor = replace(links, chosen=np.isin(links.source, one) & np.isin(links.target, other))
    before, after = (
        dict(one.signals["director"].similar(0, 80)) for one in (space, space_of(replace(snapshot, links=by_an_editor)))
    )
    key = credits.keys[70]
    assert after[key] > before.get(key, 0) + 0.2


@pytest.mark.parametrize(("name", "role"), [("director", "director"), ("actors", "actor")])
def test_people_rank_sensibly_without_the_seeds_own(space, snapshot, name, role):
    own = tuple(film for film in range(400) if cast(snapshot, role, film) & cast(snapshot, role, 100))
    assert {film // 50 for film in top(space, 100, n=10, weights=only(name), leave_out=own)} == {2}


def test_lead_billing_counts_more_and_volume_does_not_win():
    casts = [[0, 1, 2], [0, 3, 4], [5, 6, 0], [2, 7, 8], *([9, 20 + film] for film in range(96))]
    casts[10] = [10]
    casts[11] = [10]
    snapshot = blank(100)
    links = links_of([(0, 10), (0, 11), (1, 10), (0, 12), (0, 13), *((film, film + 1) for film in range(14, 99))])
    space = space_of(replace(snapshot, links=links, credits=snapshot.credits | {"actor": credits_of("actor", casts)}))
    ranked = top(space, 0, weights=only("actors"))
    assert ranked.index(1) < min(ranked.index(2), ranked.index(3))
    similar = dict(space.signals["actors"].similar(10_000, 200))
    assert similar[10_010] > similar.get(10_009, 0)


def test_together_favours_what_suits_everyone_and_names_no_private_film(snapshot):
    pairs = [
        *zip(snapshot.links.source, snapshot.links.target, strict=True),
        *((seed, 399) for seed in (0, 1, 100, 101)),
    ]
    space = space_of(replace(world(signals=["links"]), links=links_of(pairs)))
    seen = top(space, 0, 1, n=3)[-1]
    results = rank(space, Query((0, 1), companions=(Query((100, 101), leave_out=(seen,), private=True),)), 60)
    assert results[0].key == 399
    assert not {0, 1, 100, 101, seen} & {result.key for result in results}
    assert sum(results[0].parts.values()) == pytest.approx(results[0].score)
    assert not any(re.search(r"F10[01]x", result.reason) for result in results)
