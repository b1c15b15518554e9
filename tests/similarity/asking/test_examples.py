"""The subjects that have lists of examples. Films with real titles are in those lists."""

import re
from collections import Counter
from functools import partial

import numpy as np
import pytest

from similarity.asking import descriptions
from similarity.asking.requests import ask
from similarity.ranking.query import Query
from similarity.ranking.rank import rank
from similarity.ranking.wish_examples import phrasing_key, phrasing_of, phrasings, read_phrasings
from similarity.ranking.wish_scope import Scope
from similarity.ranking.wish_terms import read_terms
from similarity.ranking.wishes import SAME_THEMES, Wish
from similarity.sentences.phrases import PhraseVectors
from similarity.space.rebuild import rebuild
from similarity.space.store import current_space
from tests.helpers import load
from tests.similarity.asking import helpers
from tests.similarity.asking.helpers import labels, space_of

FILMS = """id,title,year,genres,certificate,votes,rating,keywords,plot
famous,Big Hit,2001,Comedy|Romance,PG,90000,8.5,chess|memory,A couple meets in a park.
fischer,Searching for Bobby Fischer,1993,Drama,PG,50,6,,A boy has a gift.
pawn,Pawn Sacrifice,2014,Drama,,50,6,,An American goes to Iceland.
luzhin,The Luzhin Defence,2000,Drama,,50,6,,A man unravels by a lake.
memento,Memento,2000,Thriller,R,50,6,,A man has tattoos.
bourne,The Bourne Identity,2002,Thriller,,50,6,,A man is pulled from the sea.
dark,Dark City,1998,Thriller,,50,6,paris,The sun never rises.
omen,The Omen,1976,Horror,R,50,6,,A diplomat has a son.
orphan,Orphan,2009,Horror,R,50,6,,A couple adopts.
seed,The Bad Seed,1956,Horror,,50,6,,A medal goes missing.
plain,Plain Fright,2003,Horror,,40,6,flood,A cellar floods.
conjuring,The Conjuring,2013,Horror,,9000,8,,A family buys a farm.
sinister,Sinister,2012,Horror,,50,6,,A writer finds some reels.
exorcist,The Exorcist,1973,Horror,,50,6,,A girl falls ill.
silence,Silence,2016,Drama,,900,8,,Two priests go to Japan.
mission,The Mission,1986,Drama,,900,8,,A Jesuit climbs a waterfall.
doubt,Doubt,2008,Drama,,50,6,monk,A monk suspects a priest.
sally,When Harry Met Sally...,1989,Comedy|Romance,R,9000,8,,Two friends talk.
notting,Notting Hill,1999,Comedy|Romance,,9000,8,paris,A bookseller meets a star.
ten,10 Things I Hate About You,1999,Comedy|Romance,,9000,8,,A boy is paid.
bruges,In Bruges,2008,Comedy,,50,6,,Two men wait.
fargo,Fargo,1996,Comedy,,50,6,,A salesman has debts.
lions,Four Lions,2010,Comedy,,50,6,,Five men make plans.
"""


@pytest.fixture
def space(db):
    return space_of(FILMS)


answer = partial(helpers.answer, n=30)


def test_the_lists_are_well_formed():
    every = list(read_phrasings())
    assert [key for key, count in Counter(phrasing_key(one.text) for one in every).items() if count > 1] == []
    for subject in {one.subject for one in every}:
        assert all(re.fullmatch(r"[^|]+ (19|20)\d\d", film) for film in subject.films), subject.name
        assert len(set(subject.films)) == len(subject.films) >= 8, subject.name
        assert all(map(phrasing_of, subject.takes_in)), subject.name


def test_every_phrasing_has_its_vector():
    assert PhraseVectors(descriptions.VECTORS).phrases == [one.text for one in phrasings().values()]


def test_examples_come_before_a_famous_film_with_a_stray_keyword(space):
    assert set(answer(space, "about chess")[:3]) == {"fischer", "pawn", "luzhin"}


def test_a_phrasing_is_read_before_the_words_within_it(space):
    assert labels(space, "guy wakes up with no memory") == ["About amnesia"]
    assert set(answer(space, "guy wakes up with no memory")[:3]) == {"memento", "bourne", "dark"}


def test_a_subject_is_unknown_where_the_catalogue_lacks_its_examples(space):
    assert labels(space, "a heist gone wrong") == ["“gone wrong”", "About heist"]


def test_a_phrasing_loses_no_limit(space):
    assert labels(space, "creepy kids horror") == ["Horror", "About evil child"]
    assert ask(space, "a creepy kids movie").query.filters.stored()["max_age"] == 10
    assert labels(space, "something really scary") == ["Horror", "Truly scary"]
    assert labels(space, "not very scary") == ["Rather not horror", "Calmer"]


def test_a_narrower_subject_takes_only_the_examples_that_have_its_word(space):
    results = rank(space, ask(space, "about monks").query, 3)
    assert (results[0].public_id, results[0].fits_in_part) == ("doubt", False)
    assert {one.public_id for one in results[1:]} == {"silence", "mission"}


def test_a_refusal_takes_in_the_examples_of_related_subjects(space):
    found = answer(space, "horror, nothing supernatural")
    assert found.index("plain") < min(map(found.index, ("conjuring", "omen", "sinister")))


def test_an_occasion_is_a_mild_wish(space):
    assert labels(space, "for date night") == ["Ideally romance", "Ideally for a first date"]
    assert set(answer(space, "for date night")[:3]) == {"sally", "notting", "ten"}


def test_a_genre_implies_a_style_unless_more_is_asked_for(space):
    assert labels(space, "a romcom") == ["Romance", "Comedy", "Ideally romantic comedy"]
    assert labels(space, "something scary") == ["Horror", "Ideally truly scary"]
    assert labels(space, "something scary in paris") == ["Horror", "About Paris"]
    assert "Ideally truly scary" not in labels(space, "scary but not too scary")
    assert labels(space, "dark and full of humour") == ["Ideally comedy", "Dark comedy"]


def test_the_listed_gems_lead_among_hidden_gems(space):
    assert answer(space, "an underrated thriller")[0] == "dark"


def test_a_description_becomes_the_subject_that_it_means(space, settings, monkeypatch):
    vectors = PhraseVectors(descriptions.VECTORS)
    with np.load(descriptions.VECTORS) as stored:
        amnesia = stored["vectors"][vectors.phrases.index("lost his memory")].astype(float)
    cosines = {"sailor forgets everything in paris": 0.8, "sailor forgets": 0.9, "sailor sings": 0.5}
    settings.SENTENCE_MODEL = vectors.model
    monkeypatch.setattr(
        descriptions, "request_vector", lambda _, words: amnesia / np.linalg.norm(amnesia) * cosines.get(words, 0)
    )
    assert labels(space, "a sailor forgets everything in paris") == [
        "Ideally “sailor forgets”",
        "About amnesia",
        "About Paris",
    ]
    assert labels(space, "a sailor forgets everything, with a twist") == ["About amnesia", "Twist"]
    assert labels(space, "a sailor sings") == ["“sailor sings”"]
    settings.SENTENCE_MODEL = "another/model"
    assert "About amnesia" not in labels(space, "a sailor forgets everything in paris")


def test_the_same_themes_take_in_the_lists_that_a_liked_film_is_in(space):
    query = Query((space.keys.item(list(space.ids).index("pawn")),), wishes=(SAME_THEMES,))
    assert {one.public_id for one in rank(space, query, 2)} == {"fischer", "luzhin"}


def test_an_example_of_a_style_is_not_held_to_its_mood(db):
    films = """id,title,year,votes,darkness,intensity,demand
zodiac,Zodiac,2007,100,4,4,3
prisoners,Prisoners,2013,100,4,4,3
murder,Memories of Murder,2003,100,4,4,3
loud,Loud Night,2003,100,4,4,3
"""
    assert not load(films=films).problems
    rebuild()
    space = current_space()
    tone = {one.public_id: one.parts.get("tone", 0) for one in rank(space, ask(space, "a slow burn").query, 4)}
    assert tone["zodiac"] > tone["loud"] + 1


def test_beside_a_liked_film_likeness_decides_among_those_that_fit(db):
    films = """id,title,year,genres,votes,keywords
seed,Wry Theft,1996,Crime,100,theft|debt
alike,Wry Debt,1998,Crime,100,theft|debt|moor
other,Old Moor,1968,Romance,100,moor|manor
more,Grey Moor,1969,Romance,100,moor|manor
plain,Plain Theft,1997,Crime,100,theft|debt
"""
    assert not load(films=films).problems
    rebuild()
    assert answer(current_space(), "like Wry Theft, set on a moor")[0] == "alike"


def test_a_keyword_borrows_the_examples_of_its_subject(space):
    query = Query(wishes=(Wish("want", "keyword", "blackouts|amnesia"),))
    assert {one.public_id for one in rank(space, query, 3)} == {"memento", "bourne", "dark"}


def test_beside_a_subject_a_patchy_history_genre_is_only_preferred(db):
    rows = "".join(f"f{number},Film {number},2000,Drama,queen\n" for number in range(120))
    assert not load(films=f"id,title,year,genres,keywords\n{rows}old,Old Days,2000,History,\n").problems
    rebuild()
    assert "Ideally history" in labels(current_space(), "a historical film about a queen")
    assert "Above all history" in labels(current_space(), "a historical film")


def test_the_examples_that_have_the_very_words_come_first(db):
    films = """id,title,year,votes,plot
marley,Marley & Me,2008,900,A couple buys a dog.
yeller,Old Yeller,1957,100,A boy takes in a dog.
skip,My Dog Skip,2000,100,A shy boy is given a dog.
shiloh,Shiloh,1996,100,A dog follows a boy home.
"""
    others = "".join(f"f{number},Film {number},2000,100,Sailors cross sea {number}.\n" for number in range(60))
    assert not load(films=films + others).problems
    rebuild()
    space = current_space()

    def plainest(request):
        (term,) = read_terms(Scope(space), [ask(space, request).query.wishes[0].names], is_keyword=True)
        return [space.ids[film] for film in np.argsort(-term.examples.plainness)[:4].tolist()]

    assert plainest("a boy and his dog") == ["skip", "yeller", "shiloh", "marley"]
    assert plainest("a loyal dog")[0] == "marley"
