"""Links from a film to other sites. They are plain addresses, so those sites learn nothing until one is followed."""

from typing import NamedTuple
from urllib.parse import quote, urlencode

from recex.catalog.models import Film


class OutsideLinks(NamedTuple):
    trailer: str
    # A page that says which services offer the film.
    offers: str
    # Each site's name and its page for the film.
    pages: list[tuple[str, str]]


def outside_links(film: Film) -> OutsideLinks:
    """Where a site's id for the film is unknown, the link is a search for its title."""
    tmdb = f"https://www.themoviedb.org/movie/{film.tmdb_id}"
    pages = [("Letterboxd", _letterboxd(film))]
    if film.imdb_id:
        pages.append(("IMDb", f"https://www.imdb.com/title/{film.imdb_id}/"))
    if film.tmdb_id:
        pages.append(("TMDB", tmdb))
    if film.movielens_id:
        pages.append(("MovieLens", f"https://movielens.org/movies/{film.movielens_id}"))
    return OutsideLinks(
        trailer=f"https://www.youtube.com/results?{urlencode({'search_query': f'{film} trailer'})}",
        offers=f"{tmdb}/watch"
        if film.tmdb_id
        else f"https://www.justwatch.com/us/search?{urlencode({'q': film.title})}",
        pages=pages,
    )


def _letterboxd(film: Film) -> str:
    if film.tmdb_id:
        return f"https://letterboxd.com/tmdb/{film.tmdb_id}/"
    if film.imdb_id:
        return f"https://letterboxd.com/imdb/{film.imdb_id}/"
    return f"https://letterboxd.com/search/films/{quote(film.title, safe='')}/"
