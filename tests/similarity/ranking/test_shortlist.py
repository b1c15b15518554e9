"""The shortlist against the exact ranking, on a catalogue that is small but has an index."""

from dataclasses import replace

import numpy as np
import pytest

from recex.catalog.attributes import TONE
from recex.catalog.shelves.choices import ShelfMask
from similarity.engine.algebra import TABLE_5
from similarity.engine.arrays import best_first, section
from similarity.engine.cells import Cells
from similarity.engine.paper import PaperConfig
from similarity.engine.settings import ModelSettings
from similarity.engine.snapshot import Sentences
from similarity.engine.sparse_vectors import within_budget
from similarity.ranking.angles import angle_rows
from similarity.ranking.blending import Blend
from similarity.ranking.explorer import results_for
from similarity.ranking.filters import Filters
from similarity.ranking.query import Query
from similarity.ranking.rank import rank
from similarity.ranking.shortlist import scored_among, shortlisted
from similarity.ranking.wishes import Wish
from similarity.space.building import build_arrays
from similarity.space.space import Space
from tests.similarity.worlds import credits_of, tags_of, world

TASTES, SIZE = 40, 50
FILMS = TASTES * SIZE
LIMITS = {"from_thousands": 0, "nearest": 200, "leads": 50, "finalists": 100, "narrow": 150, "nearest_to_taste": 200}
LIMITS |= {"by_first_impression": 100}
SETTINGS = ModelSettings().changed({f"shortlist.{name}": value for name, value in LIMITS.items()})
QUERIES = {
    "one like": Query((7,)),
    "two tastes": Query((0, 1, 2, 3, 4, 700, 701, 702), strengths={0: 2, 700: 0.5}),
    "a long history": Query((*range(0, 20), *range(500, 520), *range(1000, 1020))),
    "dislikes": Query((7, 8), (9, 60), table=TABLE_5),
    "a slider": Query((7,), weights={"director": 10}),
    "a reason": Query((7, 300), why={300: ("stars",)}),
    "a mood": Query((7,), moods=("darker",)),
    "a filter that leaves out the taste": Query((7,), filters=Filters(year_from=2000)),
    "words": Query(wishes=(Wish("want", "keyword", "theme 140"),)),
    "company": Query((7,), companions=(Query((20,)),)),
}


@pytest.fixture(scope="module")
def snapshot():
    rng, snapshot = np.random.default_rng(0), world(TASTES, SIZE)
    # Every tenth film has a director who made nothing else, and in each taste three films are a story.
    directors = snapshot.credits["director"].person.tolist()
    casts = [[1000 + film if film % 10 == 0 else person] for film, person in enumerate(directors)]
    is_part = [10 <= film % SIZE < 13 for film in range(FILMS)]
    titles = [f"Saga{film // SIZE}x {film % SIZE - 9}" if is_part[film] else f"F{film}x" for film in range(FILMS)]
    series = tags_of("series", [[film // SIZE] if is_part[film] else [] for film in range(FILMS)])
    snapshot = replace(snapshot, titles=titles, credits=snapshot.credits | {"director": credits_of("director", casts)})
    snapshot = replace(snapshot, years=1900 + (snapshot.years - 1900) // 5)
    return snapshot.with_attributes(votes=rng.integers(1, 1000, FILMS), series=series)


@pytest.fixture(scope="module")
def space(snapshot):
    return Space(build_arrays(snapshot, PaperConfig(), SETTINGS))


def keys(results):
    return [result.key for result in results]


def assert_nearly_exact(space, query):
    exact, short = rank(space, query, 24, exact=True), rank(space, query, 24)
    assert len(shortlisted(Blend(space, query)).pool.candidates) < FILMS / 2
    assert len(set(keys(short)) & set(keys(exact))) >= 23
    reasons = {result.key: result.reason for result in exact}
    assert sum(result.reason == reasons.get(result.key) for result in short) >= 22


@pytest.mark.parametrize("name", QUERIES)
def test_a_page_from_a_shortlist_is_nearly_the_exact_one(space, name):
    assert_nearly_exact(space, QUERIES[name])


@pytest.fixture(scope="module")
def scattered_space(snapshot):
    """Its films' years and tones have nothing to do with their places, and it opens few cells."""
    rng = np.random.default_rng(1)
    marks = {scale.name: rng.choice(5, FILMS, p=[0.32, 0.32, 0.32, 0.02, 0.02]) + 1 for scale in TONE}
    snapshot = replace(snapshot, years=rng.integers(1900, 2020, FILMS)).with_attributes(**marks)
    return Space(build_arrays(snapshot, PaperConfig(), SETTINGS.changed({"shortlist.nearest": 50})))


@pytest.mark.parametrize(
    "query",
    [
        Query((7,), weights={"date": 10}),
        Query((7,), weights={"tone": 10}),
        Query((7,), why={7: ("era",)}, weights={"date": 8}),
        Query((7,), moods=("darker",)),
        Query(moods=("darker",)),
        Query((7,), moods=("darker",), companions=(Query((20,)),)),
    ],
)
def test_steering_finds_films_that_lie_far_from_the_likes(scattered_space, query):
    assert_nearly_exact(scattered_space, query)


def test_an_unsteered_page_makes_no_pass_over_all_films(space, monkeypatch):
    monkeypatch.setattr("similarity.ranking.shortlist.first_impression", None)
    for name in ("one like", "two tastes", "dislikes", "a slider"):
        assert len(rank(space, QUERIES[name], 24)) == 24


def test_likewise_with_sentence_vectors(snapshot):
    rng = np.random.default_rng(0)
    vectors = rng.standard_normal((TASTES, 32)).repeat(SIZE, axis=0) + rng.standard_normal((FILMS, 32))
    snapshot = replace(snapshot, sentences=Sentences(vectors.astype(np.float32), 0, 1.0))
    assert_nearly_exact(Space(build_arrays(snapshot, PaperConfig(), SETTINGS)), Query((7,)))


@pytest.mark.parametrize("signals", [(), ("grades",), ("links",), ("genres", "years"), ("director",)])
def test_a_catalogue_that_lacks_most_data_fills_the_same_pages(signals):
    space = Space(build_arrays(world(8, SIZE, signals), PaperConfig(), SETTINGS))
    for query in (Query((7,)), Query((7, 8, 60, 61), (200,)), Query(moods=("darker",)), Query((10**6,)), Query()):
        short, exact = rank(space, query, 60), rank(space, query, 60, exact=True)
        assert len(short) == len(exact)
        # With so little data many films tie, so the scores are compared, place by place.
        assert [one.score for one in short[:24]] == pytest.approx([one.score for one in exact[:24]], abs=0.05)
        tastes = [{one.key // SIZE for one in results[:5] if one.score > 0} for results in (short, exact)]
        assert tastes[0] == tastes[1]
        assert all(row.results for row in angle_rows(Blend(space, query)))


@pytest.mark.parametrize("name", ["one like", "dislikes", "a long history"])
def test_each_part_is_the_exact_one_but_for_its_estimated_mean(space, name):
    exact = Blend(space, QUERIES[name])
    short = shortlisted(exact)
    films = short.pool.candidates
    assert list(short.parts) == list(exact.parts)
    for signal, part in short.parts.items():
        known = films[space.signals[signal].known[films] > 0]
        if len(known):
            assert np.ptp(part[short.pool.places(known)] - exact.parts[signal][known]) < 0.02, signal


@pytest.mark.parametrize("name", ["one like", "two tastes", "company"])
def test_a_short_list_is_the_start_of_a_long_one_which_is_full(space, name):
    query = QUERIES[name]
    longest = rank(space, query, FILMS, explain=False)
    assert sorted(keys(longest)) == sorted(keys(rank(space, query, FILMS, explain=False, exact=True)))
    assert [result.score for result in longest] == sorted((result.score for result in longest), reverse=True)
    for n in (1, 24, 48, 49, 241, 1000):
        assert rank(space, query, n, explain=False) == longest[:n]


def on_every(step):
    """A query for a shelf that has nothing of the liked film's taste."""
    shelf = np.append((np.arange(FILMS) % step == 1) & (np.arange(FILMS) > SIZE), False)
    return shelf, Query((7,), shelf_mask=ShelfMask(required=((shelf,),)))


def test_every_film_of_a_narrow_shelf_is_scored(space):
    shelf, query = on_every(20)
    assert set(shortlisted(Blend(space, query)).pool.candidates) >= set(np.flatnonzero(shelf))
    assert set(keys(rank(space, query, 24))) == set(keys(rank(space, query, 24, exact=True)))


def test_a_wide_shelf_fills_the_page_with_its_own_films(space):
    shelf, query = on_every(7)
    found = keys(rank(space, query, 24))
    assert len(found) == 24
    assert shelf[found].all()
    assert len(set(found) & set(keys(rank(space, query, 24, exact=True)))) >= 22


def test_two_shelves_do_not_share_a_kept_mask(space):
    for film in (100, 200, 300):
        shelf = np.arange(FILMS + 1) == film
        assert keys(rank(space, Query((7,), shelf_mask=ShelfMask(required=((shelf,),))), 24)) == [film]


def test_a_preview_agrees_with_the_card(space):
    query = QUERIES["two tastes"]
    listed = shortlisted(Blend(space, query))
    for card in rank(space, query, 24):
        alone = scored_among(Blend(space, query), [card.key])
        assert results_for(alone, [card.key])[0].reason == card.reason
        assert alone.score_of(card.key) == pytest.approx(listed.score_of(card.key), abs=1e-4)


def test_a_story_starts_at_its_beginning_even_if_only_its_end_is_a_candidate(space):
    first, second, third = space.instalments[space.stories[1010]]
    assert set(scored_among(Blend(space, Query((7,))), [third]).pool.candidates) == {first, second, third}


def test_angles_come_from_the_shortlist(space):
    rows = angle_rows(Blend(space, QUERIES["a long history"]))
    films = [result.key for row in rows for result in row.results]
    assert len(rows) == SETTINGS.angles.rows
    assert len(films) == len(set(films))
    assert {film // SIZE for film in films} == {0, 10, 20}


def test_films_that_the_index_lacks_are_candidates(space):
    members = space.arrays["cells.members"]
    is_old = members < FILMS - SIZE
    starts = np.append(0, is_old.cumsum())[space.arrays["cells.starts"]]
    older = Space(space.arrays | {"cells.members": members[is_old], "cells.starts": starts})
    query = Query((FILMS - 1,), weights=dict.fromkeys(("links", "director", "actors", "plot", "themes", "readers"), 0))
    assert keys(rank(older, query, 24)) == keys(rank(space, query, 24, exact=True))


def test_a_history_with_too_many_grades_to_read_gets_nearly_the_same_predictions(snapshot):
    limited = SETTINGS.changed({"shortlist.grades_read_thousands": 0.1})
    query = QUERIES["a long history"]
    blend = Blend(Space(build_arrays(snapshot, PaperConfig(), limited)), query)
    assert blend.space.grades.opinions.likes[list(query.likes)].nnz > 150
    found, exact = blend.whole.parts["readers"], blend.parts["readers"]
    assert not np.array_equal(found, exact)
    assert len(set(best_first(found, 24)) & set(best_first(exact, 24))) >= 23


def test_a_person_is_found_by_id_without_reading_every_id(space):
    actors = space.signals["actors"]
    assert [actors.ids.find(one).tolist() for one in actors.ids] == [[at] for at in range(len(actors.keys))]
    assert not len(actors.ids.find("actor-7x"))
    assert "kept.signal.actors.ids.checksums" in space.arrays


def test_similar_people_are_those_of_a_catalogue_without_an_index(snapshot, space):
    plain = Space(build_arrays(snapshot, PaperConfig()))
    assert "cells.members" not in plain.arrays
    found, exact = (dict(one.signals["actors"].similar(10_000, 10)) for one in (space, plain))
    assert found == pytest.approx(exact, abs=0.005)


def test_the_readers_are_asked_once_and_within_the_limit_on_grades(space, monkeypatch):
    budgets = []

    def noting_the_budget(matrix, weights, budget):
        budgets.append(budget)
        return within_budget(matrix, weights, budget)

    monkeypatch.setattr("similarity.signals.readers.signal.within_budget", noting_the_budget)
    rank(space, QUERIES["a long history"], 100)
    assert budgets == [1000 * SETTINGS.shortlist.grades_read_thousands]


def test_the_sample_for_means_and_spreads_holds_each_taste_about_equally(space):
    sample = Cells(section("cells.", space.arrays)).sample(10 * TASTES)
    assert len(set(sample.tolist())) == len(sample)
    # In a random sample, the counts would spread by nearly 3.
    assert np.bincount(sample // SIZE, minlength=TASTES).std() < 2


@pytest.mark.parametrize("name", ["one like", "dislikes", "a long history"])
def test_the_part_for_genres_is_exact_even_beside_films_without_any(space, name):
    exact = Blend(space, QUERIES[name])
    short = scored_among(exact, np.arange(600, 700))
    films = short.pool.candidates
    assert not space.signals["genre"].known[films].all()
    assert short.parts["genre"][short.pool.places(films)] == pytest.approx(exact.parts["genre"][films], abs=1e-5)
