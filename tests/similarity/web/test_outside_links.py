import pytest

from recex.catalog.models import Film
from similarity.web.outside_links import outside_links


@pytest.mark.parametrize(
    ("ids", "letterboxd", "offers"),
    [
        ({"tmdb_id": 754, "imdb_id": "tt0119094"}, "tmdb/754/", "themoviedb.org/movie/754/watch"),
        ({"imdb_id": "tt0119094"}, "imdb/tt0119094/", "justwatch.com/us/search?q=Face%2FOff+%26+on"),
        ({}, "search/films/Face%2FOff%20%26%20on/", "justwatch.com/us/search?q=Face%2FOff+%26+on"),
    ],
)
def test_a_link_uses_an_id_or_else_searches_for_the_title(ids, letterboxd, offers):
    links = outside_links(Film(title="Face/Off & on", year=1997, **ids))
    assert dict(links.pages)["Letterboxd"] == f"https://letterboxd.com/{letterboxd}"
    assert links.offers == f"https://www.{offers}"
    assert links.trailer.endswith("?search_query=Face%2FOff+%26+on+%281997%29+trailer")
