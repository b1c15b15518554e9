"""A profile's saved films in the two formats that Radarr reads."""

from collections.abc import Callable
from typing import Any, NamedTuple

from profiles.models import Profile
from profiles.queries import suitable_for
from recex.imports.services.tmdb.queries import confirmed_ids


class ListedFilm(NamedTuple):
    title: str
    imdb_id: str | None
    tmdb_id: int | None


class Format(NamedTuple):
    # What Radarr calls this kind of list.
    label: str
    # The id that a film needs in order to be listed.
    needs: str
    items: Callable[[list[ListedFilm]], list[dict[str, Any]]]


def films_to_watch(profile: Profile) -> list[ListedFilm]:
    """Return the saved films that are not marked as watched and that any age limit allows, the latest first.

    The id under which TMDB has described a film counts before the film's own, which may be stale. Radarr would fetch
    another film by that one.
    """
    saves = profile.saved.filter(watched=False, film__in=suitable_for(profile.age_limit)).order_by("-pk")
    confirmed = confirmed_ids(among=saves.values("film"))
    rows = saves.values_list("film", "film__title", "film__imdb_id", "film__tmdb_id")
    return [ListedFilm(title, imdb_id, confirmed.get(film, tmdb_id)) for film, title, imdb_id, tmdb_id in rows]


def _custom_items(films: list[ListedFilm]) -> list[dict[str, Any]]:
    return [{"id": film.tmdb_id} for film in films if film.tmdb_id]


def _steven_lu_items(films: list[ListedFilm]) -> list[dict[str, Any]]:
    return [{"title": film.title, "imdb_id": film.imdb_id} for film in films if film.imdb_id]


# By the name in the address.
FORMATS = {
    "custom": Format("Custom Lists", "a TMDB id", _custom_items),
    "stevenlu": Format("StevenLu Custom", "an IMDb id", _steven_lu_items),
}
