from datetime import UTC, datetime, timedelta
from itertools import pairwise

import numpy as np
import pytest

from profiles.tonight.days import PICK_INTERVALS, ROW_INTERVALS, Day
from profiles.tonight.picking import choose_picks, first_of_each, varied

FILMS = list(range(8))


def test_picks_differ_in_their_groups_where_they_can():
    directors = np.array([0, 0, 1, 1, -1, -1, 2, 2])
    assert choose_picks([FILMS] * 3, [], [directors], []) == [0, 2, 4]
    assert choose_picks([[4, 5, 6]] * 2, [], [directors], []) == [4, 5]
    assert choose_picks([[0, 1]] * 3, [], [directors], []) == [0, 1]


def test_a_skip_changes_only_its_own_place():
    assert choose_picks([FILMS] * 3, [], [], [1]) == [0, 3, 2]
    assert choose_picks([FILMS] * 3, [], [], [1, 0, 3]) == [4, 5, 2]
    # It was skipped under other choices, before it was a pick under these.
    assert choose_picks([FILMS] * 3, [], [], [3, 1]) == [0, 4, 2]
    assert choose_picks([FILMS] * 3, [], [], FILMS) == []


def test_a_place_falls_back_on_the_reserves():
    assert choose_picks([[0], [0], [7]], FILMS, [], [7]) == [0, 1, 2]


def test_first_of_each():
    assert first_of_each([3, 0, 1, 2, 4], np.array([5, 5, -1, -1, 0])) == [3, 0, 2, 4]
    assert first_of_each([], np.array([5])) == []


@pytest.mark.parametrize("intervals", [PICK_INTERVALS, ROW_INTERVALS])
def test_every_film_has_its_turn_and_never_twice_running(intervals):
    days = [Day.at(datetime(2026, 12, 20, 12, tzinfo=UTC) + timedelta(days=n), account=1) for n in range(30)]
    for film in range(200):
        turns = [number for number, day in enumerate(days) if day.is_turn_of(film, intervals)]
        (gap,) = {later - earlier for earlier, later in pairwise(turns)}
        assert 2 <= gap <= max(intervals)


def test_a_varied_row_has_two_films_of_a_kind_unless_it_would_be_too_short():
    vectors = np.eye(3)[[0, 0, 0, 1, 0, 2, 0]]
    assert varied(range(7), vectors, at_least=3) == [0, 1, 3, 5]
    assert varied([0, 1, 2, 4, 6], vectors, at_least=3) == [0, 1, 2]
