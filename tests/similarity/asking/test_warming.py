import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from recex.catalog import search
from similarity.asking import warming
from similarity.asking.lexicon import Lexicon
from similarity.space.indexes import Indexes


@pytest.fixture(autouse=True)
def keep_the_connection(monkeypatch):
    monkeypatch.setattr(warming.connection, "close", lambda: None)


def test_a_large_catalogue_has_its_indexes_before_anybody_searches(films, monkeypatch):
    warming.warm()
    assert Lexicon not in films.indexes.makers()
    monkeypatch.setattr(warming, "FEWEST_FILMS", len(films))
    warming.warm()
    assert Lexicon in films.indexes.makers()
    assert search._titles is not None


def test_a_site_without_a_space_starts_quietly(db, caplog):
    warming.warm()
    assert not caplog.records


def test_a_quick_index_does_not_wait_for_a_slow_one():
    indexes, has_begun, may_end = Indexes(), threading.Event(), threading.Event()

    def slow(space):
        has_begun.set()
        return may_end.wait(30)

    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(indexes.get, slow, None)
        has_begun.wait()
        assert indexes.get(lambda space: "quick", None) == "quick"
        may_end.set()
        assert waiting.result()
