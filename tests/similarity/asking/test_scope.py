"""A large catalogue matches words against the likely films only. This one is small, but has an index."""

import numpy as np
import pytest

from similarity.engine.paper import PaperConfig
from similarity.engine.settings import ModelSettings
from similarity.ranking.blending import Blend
from similarity.ranking.query import Query
from similarity.ranking.rank import rank
from similarity.ranking.wish_scope import Scope, scope_for
from similarity.ranking.wishes import Wish
from similarity.space.building import build_arrays
from similarity.space.space import Space
from tests.similarity.worlds import tags_of, world

TASTES, SIZE = 20, 50
LIMITS = {
    "shortlist.from_thousands": 0,
    "shortlist.sample_for_wishes": 50,
    "shortlist.narrow": 300,
    "wishes.scope": 100,
}
HEIST = Wish("want", "keyword", "heist 0")
HEISTS = range(300, 340)


@pytest.fixture(scope="module")
def space():
    snapshot = world(TASTES, SIZE)
    keywords = tags_of("heist", [[0] if film in HEISTS else [] for film in range(len(snapshot))])
    snapshot = snapshot.with_attributes(keywords=keywords)
    return Space(build_arrays(snapshot, PaperConfig(), ModelSettings().changed(LIMITS)))


def test_the_scope_holds_the_films_with_the_words_and_all_that_a_narrow_filter_allows(space):
    allowed = np.arange(len(space)) >= len(space) - 250
    scope = scope_for(space, [HEIST], np.zeros(0, int), allowed)
    assert len(scope) < len(space) / 2
    assert all(scope.place(film) is not None for film in [*HEISTS, *allowed.nonzero()[0]])


def test_values_keep_their_films_on_the_way_in_and_out(space):
    scope = Scope(space, np.array([2, 5, 9]))
    gathered = scope.gathered(np.array([9, 4, 2]), np.array([1.0, 2.0, 3.0]))
    assert gathered.tolist() == [3, 0, 1]
    assert scope.spread(gathered)[:10].tolist() == [0, 0, 3, 0, 0, 0, 0, 0, 0, 1]
    assert (scope.place(5), scope.place(4)) == (1, None)


@pytest.mark.parametrize("attitude", ["want", "prefer", "avoid"])
def test_the_first_page_is_that_of_matching_every_film(space, attitude):
    query = Query((space.keys.item(345),), wishes=(HEIST._replace(attitude=attitude),))
    assert {one.key for one in rank(space, query, 10)} == {one.key for one in rank(space, query, 10, exact=True)}


def test_an_exact_ranking_matches_every_film(space):
    scopes = [Blend(space, Query(wishes=(HEIST,)), exact=exact).askers[0].wishes.words.scope for exact in (False, True)]
    assert len(scopes[0]) < len(scopes[1]) == len(space)
