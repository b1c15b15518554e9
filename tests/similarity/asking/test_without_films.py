"""A query needs no liked film: a mood or a filter is enough."""

import pytest
from django.core.exceptions import BadRequest
from django.http import QueryDict

from similarity.ranking.filters import Filters
from similarity.ranking.parameters import read_query, write_query
from similarity.ranking.query import Query
from similarity.ranking.rank import rank
from similarity.ranking.scoring import Asker, PersonScores
from similarity.space.store import current_space
from tests.helpers import film, key


def test_moods_are_read_written_and_handed_to_signals(space):
    query, _ = read_query(QueryDict("like=fargo&mood=lighter&mood=deeper"))
    assert write_query(query, {key("fargo"): "fargo"}) == [("like", "fargo"), ("mood", "lighter"), ("mood", "deeper")]
    assert PersonScores(Asker(current_space(), query)).seeds["fame"].moods == ("lighter", "deeper")


def test_an_unknown_mood_is_refused(db):
    with pytest.raises(BadRequest, match="mood must be one of: lighter, darker"):
        read_query(QueryDict("mood=purple"))


def test_a_filter_alone_ranks_the_films_that_pass_it(space):
    results = rank(current_space(), Query(filters=Filters(year_to=1995)), 20)
    assert results
    assert all(film(result.public_id).year <= 1995 for result in results)


def test_a_blank_query_finds_nothing(space):
    assert rank(current_space(), Query(), 20) == []
