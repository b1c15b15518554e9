"""A refusal, an age or a length survives the steps that mend slips, pass over chatter and recognise subjects."""

import numpy as np
import pytest

from similarity.asking import descriptions
from similarity.asking.requests import ask
from similarity.ranking.wish_examples import phrasing_of
from similarity.sentences.phrases import PhraseVectors
from similarity.space.rebuild import rebuild
from similarity.space.store import current_space
from tests.helpers import load
from tests.similarity.asking.helpers import understood_labels

SUBJECTS = ("folk horror", "no talking", "amnesia", "dark comedy", "everyone dies", "plane crash", "long takes")


@pytest.fixture
def listed(db):
    """A catalogue that has examples of each of `SUBJECTS`."""
    examples = dict.fromkeys(film for name in SUBJECTS for film in phrasing_of(name).subject.films[:4])
    rows = "".join(f'"{film[:-5]}",{film[-4:]},Horror|Comedy|Thriller\n' for film in examples)
    assert not load(films=f"title,year,genres\n{rows}").problems
    rebuild()
    return current_space()


def test_a_style_that_ends_in_a_genre_can_be_refused(listed):
    assert understood_labels(listed, "horror but no folk horror") == ["Horror", "Rather not folk horror"]


def test_a_refusal_is_not_the_start_of_a_phrasing(listed):
    assert understood_labels(listed, "no talking") == ["Few words"]
    assert "Few words" not in understood_labels(listed, "no talking animals")


@pytest.mark.parametrize(
    "words", ["no movies where a guy wakes up with no memory", "not about a sailor losing his rug"]
)
def test_all_of_a_refused_plot_is_refused(listed, words):
    assert {wish.attitude for wish in ask(listed, words).query.wishes} == {"avoid"}


def test_a_description_with_a_denial_is_not_taken_for_its_opposite(listed, settings, monkeypatch):
    vectors = PhraseVectors(descriptions.VECTORS)
    with np.load(descriptions.VECTORS) as stored:
        vector = stored["vectors"][vectors.phrases.index("everyone dies")].astype(float)
    settings.SENTENCE_MODEL = vectors.model
    monkeypatch.setattr(descriptions, "request_vector", lambda *_: vector / np.linalg.norm(vector))
    assert understood_labels(listed, "everybody perishes") == ["Unhappy ending"]
    for request in ("nobody perishes", "a deathless finale"):
        assert "Unhappy ending" not in understood_labels(listed, request), request


def test_a_word_can_deny_its_stem(films):
    assert understood_labels(films, "a goreless horror") == understood_labels(films, "a horror without gore")
    assert understood_labels(films, "a nonviolent thriller") == understood_labels(films, "a non violent thriller")
    assert understood_labels(films, "an unromantic comedy") == ["Comedy", "Not Romance"]
    for request in ("a nonviolent protest", "not unfunny"):
        assert not ask(films, request).query.filters, request


def test_to_be_sick_to_death_of_something_refuses_it(films):
    assert understood_labels(films, "i am sick to death of comedies") == ["Not Comedy"]


def test_dark_makes_a_dark_comedy_only_of_a_comedy(listed):
    for request in ("a dark thriller with some humour", "a comedy or a dark thriller"):
        assert {"Dark comedy", "Lighter", "Darker"} & set(understood_labels(listed, request)) == {"Darker"}, request
    assert {"Dark comedy", "More intense"} <= set(understood_labels(listed, "a dark tense comedy"))


@pytest.mark.parametrize(("words", "age"), [("for my toddler's birthday", 4), ("for my kids birthday", 10)])
def test_a_birthday_keeps_its_child(films, words, age):
    query = ask(films, words).query
    assert query.filters.stored() == {"max_age": age}
    assert [wish.subject for wish in query.wishes] == ["genre"]


def test_a_party_or_an_illness_in_a_plot_is_no_occasion(films):
    assert "party" in " ".join(understood_labels(films, "a murder at a party"))
    assert "sick" in " ".join(understood_labels(films, "a thriller where they were sick"))
    assert understood_labels(films, "a comedy to watch at a party") == ["Comedy"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("anything excpet horror", "anything except horror"),
        ("for my 5 yaer old", "for my 5 year old"),
        ("under two huors", "under two hours"),
        ("under 90 mintues", "under 90 minutes"),
        ("for childern", "for children"),
        ("a horrpr commedy", "a horror comedy"),
    ],
)
def test_a_slip_in_a_limit_is_mended(films, typed, meant):
    assert understood_labels(films, typed) == understood_labels(films, meant)


def test_a_noun_after_an_article_is_nobodys_nickname(db):
    assert not load(films="title,year,directors\nMagnolia,1999,Paul Thomas Anderson\n").problems
    rebuild()
    assert understood_labels(current_space(), "a pta film") == ["With Paul Thomas Anderson"]
    assert not ask(current_space(), "a pta meeting").query.filters


def test_a_narrower_subject_stays_whole_where_its_words_would_mislead(listed):
    assert understood_labels(listed, "no plane crash") == ["Rather not about plane crash"]
    assert not ask(listed, "one long take").query.filters


@pytest.mark.parametrize("word", ["auction", "bionic", "spores", "grass", "testifying", "shooter", "undefeated"])
def test_a_sound_word_that_the_catalogue_lacks_is_no_slip(films, word):
    assert understood_labels(films, f"about {word}") == [f"“{word}”"]


def test_an_age_limit_draws_no_note_from_an_empty_catalogue(db):
    rebuild()
    assert ask(current_space(), "for a 6 year old").notes == ()
