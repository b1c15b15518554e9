"""Estimating tone, and moving a list along it."""

import zlib
from dataclasses import replace

import numpy as np
import pytest

from recex.catalog.models import Film
from similarity.engine.settings import ToneSettings
from similarity.engine.snapshot import Tags
from similarity.ranking.query import Query
from similarity.ranking.rank import rank
from similarity.signals.tone.examples import Examples, shipped_rows
from similarity.space.rebuild import rebuild
from tests.helpers import command, load
from tests.similarity.worlds import SIGNALS, blank, space_of, tags_of, top, world

SCALES = ("darkness", "intensity", "demand")
WITHOUT_TONE = [name for name in SIGNALS if name != "tone"]
# Every taste of 50 films holds every mark on every scale. Film 12 has 3 on all of them.
FILMS = np.arange(400)
MARKS = {"darkness": 1 + FILMS % 5, "intensity": 1 + FILMS // 5 % 5, "demand": 1 + (FILMS + FILMS // 5 + 3) % 5}
MIDDLING = 12
MOODS = [
    ("lighter", "darkness", -1),
    ("darker", "darkness", 1),
    ("calmer", "intensity", -1),
    ("more-intense", "intensity", 1),
    ("easier", "demand", -1),
    ("deeper", "demand", 1),
]


@pytest.fixture(scope="module")
def marked():
    return space_of(world(signals=WITHOUT_TONE).with_attributes(**MARKS))


def described(rows):
    """A catalogue that knows nothing of these films but their genres and keywords."""
    attributes = {}
    for column in ("genres", "keywords"):
        lists = [row[column].split("|") for row in rows]
        names = sorted({name for own in lists for name in own})
        attributes[column] = Tags(tags_of(column, [list(map(names.index, own)) for own in lists]).films, names)
    return blank(len(rows)).with_attributes(**attributes)


@pytest.mark.no_database
class TestMoods:
    @pytest.mark.parametrize(("mood", "scale", "direction"), MOODS)
    def test_a_mood_moves_the_list_and_stays_near_the_seed(self, marked, mood, scale, direction):
        films = np.array(top(marked, MIDDLING, n=8, moods=(mood,)))
        assert (direction * (MARKS[scale][films] - 3) >= 1).all()
        assert (films < 50).all()

    @pytest.mark.parametrize(("mood", "scale", "direction"), MOODS)
    def test_a_mood_alone_gives_that_end_of_the_scale(self, marked, mood, scale, direction):
        assert set(MARKS[scale][top(marked, moods=(mood,))]) == {3 + 2 * direction}

    def test_moods_add_up_and_opposites_cancel(self, marked):
        darkest = 4
        once, twice = (top(marked, darkest, n=8, moods=("lighter",) * times) for times in (1, 2))
        assert MARKS["darkness"][twice].max() <= 2 < MARKS["darkness"][once].max()
        assert top(marked, MIDDLING, moods=("lighter", "darker")) == top(marked, MIDDLING)

    def test_a_mood_counts_with_the_slider_off_and_beside_a_dislike(self, marked):
        films = top(marked, MIDDLING, n=8, moods=("lighter",), weights={"tone": 0}, dislikes=(300,))
        assert MARKS["darkness"][films].max() <= 2

    def test_a_mood_changes_nothing_where_no_film_has_a_tone(self):
        space = space_of(world(signals=WITHOUT_TONE))
        assert top(space, MIDDLING, moods=("darker",)) == top(space, MIDDLING)

    def test_a_reason_claims_only_the_moods_that_the_film_meets(self, marked):
        for result in rank(marked, Query((MIDDLING,), moods=("lighter", "easier")), 100):
            assert ("lighter" in result.reason) == (MARKS["darkness"][result.key] < 3)
            assert ("easier" in result.reason) == (MARKS["demand"][result.key] < 3)
        assert rank(marked, Query(moods=("easier",)), 1)[0].reason.endswith("An easy film")


@pytest.mark.no_database
class TestEstimates:
    def test_genres_and_keywords_predict_marks_that_were_held_out(self):
        rows = shipped_rows()
        held_out = [row for row in rows if zlib.crc32(row["id"].encode()) % 5 == 0]
        others = [row for row in rows if zlib.crc32(row["id"].encode()) % 5]
        guess, _ = Examples(others, ToneSettings()).guess(described(held_out))
        for at, scale in enumerate(SCALES):
            assert np.corrcoef(guess[:, at], [int(row[scale]) for row in held_out])[0, 1] >= 0.65

    def test_the_marked_films_of_a_taste_tell_the_tone_of_its_others(self):
        darkness = np.where(FILMS < 200, 1, 5)
        marks = dict.fromkeys(SCALES, darkness * (FILMS % 2))
        tone = space_of(world(signals=WITHOUT_TONE).with_attributes(**marks)).signals["tone"].tone[0]
        assert (tone[1::2] == darkness[1::2]).all()
        assert np.abs(tone - darkness).mean() < 0.5

    def test_a_year_alone_gives_no_estimate(self):
        assert not space_of(replace(blank(3), years=np.array([1950, 1980, 2010]))).signals["tone"].known.any()


UNMARKED = """id,title,year,genres,keywords,certificate,demand
cellar,The Cellar Below,2001,Horror|Thriller,serial killer|gore,R,
kittens,Kittens Ahoy,2002,Family|Comedy,talking animals,G,
nothing,Nothing Known,2003,,,,
essay,An Essay,2004,Documentary,,,5
"""


def test_a_site_without_the_starter_has_moods_and_says_that_tone_is_estimated(db, client):
    load(films=UNMARKED)
    assert "estimated" not in client.get("/films/cellar").text
    rebuild()
    for mood, first in (("darker", "cellar"), ("lighter", "kittens")):
        assert client.get(f"/api/v1/recommendations?mood={mood}").json()["results"][0]["id"] == first
    assert "Kittens Ahoy" in command("recommend", "--mood", "lighter", "-n", 1)
    assert client.get("/films/cellar").text.count(">estimated<") == 3
    essay = client.get("/films/essay").text
    assert (essay.count(">estimated<"), "5 of 5" in essay) == (2, True)
    assert "Light to dark" not in client.get("/films/nothing").text


def test_the_starters_marks_are_shown_as_model_labelled_and_renown_is_not_shown(db, client):
    load(films="id,title,renown,darkness,intensity,demand\nfargo,Fargo,4,3,3,2\n")
    assert "model-labelled" not in client.get("/films/fargo").text
    Film.objects.update(starter=True)
    page = client.get("/films/fargo").text
    assert page.count(">model-labelled<") == 3
    assert not any(word in page for word in ("Renown", "renown", "Votes", "Rating"))
