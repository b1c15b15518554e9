"""Marking a pick as seen, and the picks that stay in their places meanwhile."""

import pytest

from profiles.models import Mark
from tests.helpers import key
from tests.profiles.tonight.conftest import choose, everything, kinds, liking, picks, press

pytestmark = pytest.mark.usefixtures("clock")


def press_on(page, member, action):
    return press(member, action, profile=page.context["profile"].pk, pick=picks(page))


@pytest.mark.parametrize("place", [0, 1, 2])
def test_seen_replaces_only_its_own_pick_and_undo_brings_it_back(mine, member, place):
    page = member.get("/")
    before = picks(page)
    assert all(f'name="pick" value="{film}"' in page.text for film in before)
    page = press_on(page, member, f"seen:{before[place]}")
    assert before[place] not in everything(page)
    assert [old == new for old, new in zip(before, picks(page), strict=True)] == [at != place for at in range(3)]
    assert picks(member.get("/")) == picks(page)
    assert picks(press_on(page, member, page.context["outcome"].undo)) == before


@pytest.mark.parametrize(
    ("label", "grade"),
    [
        ("Loved it", (Mark.LIKE, 2)),
        ("Liked it", (Mark.LIKE, 1)),
        ("It was fine", (Mark.SEEN, 1)),
        ("Not for me", (Mark.DISLIKE, 1)),
    ],
)
def test_seen_asks_how_it_was_and_the_answer_moves_no_pick(mine, member, label, grade):
    page = member.get("/")
    seen = picks(page)[0]
    asking = press_on(page, member, f"seen:{seen}")
    action = dict(asking.context["outcome"].answers)[label]
    assert "How was it?" in asking.text
    assert f'value="{action}">{label}<' in asking.text
    page = press_on(asking, member, action)
    assert mine.grades.values_list("value", "strength").get(film_id=key(seen)) == grade
    assert "How was it?" not in page.text
    assert picks(page) == picks(asking)


def test_a_skip_can_be_taken_back_after_another_pick_is_seen(mine, member):
    page = member.get("/")
    first, second, third = picks(page)
    page = press_on(page, member, f"skip:{first}")
    page = press_on(page, member, f"seen:{second}")
    assert picks(press_on(page, member, "unskip:")) == [first, picks(page)[1], third]


@pytest.mark.parametrize("change", ["day", "choices", "taste"])
def test_held_picks_lapse(mine, member, clock, change):
    held = ["farm10", "farm20", "farm30"]
    assert picks(press(member, "unskip:", pick=held)) == held
    if change == "day":
        clock(days=1)
    elif change == "choices":
        choose(member, minutes=90)
    else:
        mine.grades.create(film_id=key("crime3"), value=Mark.LIKE)
    assert "farm" not in kinds(picks(member.get("/")))


def test_a_held_pick_must_pass_the_age_limit(films, member):
    liking(member, "Child", "farm0", age_limit=6)
    assert kinds(picks(press(member, "unskip:", pick=["crime1", "nothing", "space1"]))) == {"farm"}
