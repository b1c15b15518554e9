"""A film's page says nothing twice."""

import re

import pytest

from recex.catalog.models import Film
from similarity.space.rebuild import rebuild
from similarity.web import views


@pytest.fixture(autouse=True)
def short_page(catalogue, monkeypatch):
    """With one card, some of Fargo's linked films are on a card and some are not."""
    monkeypatch.setattr(views, "MORE_LIKE_THIS", 1)
    monkeypatch.setattr(views, "ROWS_SHOWN", 0)
    rebuild()


def films_in(html):
    return re.findall(r'href="/films/(\w+)"', html)


def test_no_film_is_named_twice_unless_the_links_are_asked_for_in_full(client):
    fargo = Film.objects.get(public_id="fargo")
    linked = [link.target.public_id for link in fargo.links_out.all()]
    linked += [link.source.public_id for link in fargo.links_in.all()]
    page = client.get("/films/fargo").text
    assert sorted(films_in(page)) == sorted(set(linked))
    address = re.search(r'href="(\?links=1)#film-links"', page)[1]
    _, fold = client.get(f"/films/fargo{address}").text.split('<details id="film-links" open>')
    assert sorted(films_in(fold)) == sorted(linked)


def test_reasons_do_not_repeat_the_films_own_title(client):
    assert "Like Fargo – " in client.get("/explore?like=fargo").text
    (reason,) = re.findall(r'<p class="reason">(.+)</p>', client.get("/films/fargo").text)
    assert "Fargo" not in reason
