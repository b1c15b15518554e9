"""Naming a film so that another site can find it, where the same public id may mean another film or none."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BaseModel, Field

from recex.catalog.models import Film
from recex.catalog.queries import film_keys
from recex.catalog.search import films_titled
from recex.catalog.validators import MAX_NUMBER, TITLE_LENGTH
from recex.db.bulk import batches

OUTSIDE_IDS = ("imdb_id", "tmdb_id")
# A reference's field -> the film's.
REFERENCE_FIELDS = {"id": "public_id", "title": "title", "year": "year", **{name: name for name in OUTSIDE_IDS}}


class FilmReference(BaseModel):
    id: str = ""
    title: Annotated[str, Field(max_length=TITLE_LENGTH)]
    year: int | None = None
    imdb_id: str | None = None
    tmdb_id: Annotated[int, Field(ge=1, le=MAX_NUMBER)] | None = None


def find_films(references: Sequence[FilmReference]) -> list[int | None]:
    """By outside id; else by title and year, where the id decides between namesakes."""
    return [key for batch in batches(references, 2000) for key in _find(batch)]


def _find(references: Sequence[FilmReference]) -> list[int | None]:
    outside: dict[str, dict[Any, int]] = {
        name: dict(
            Film.objects.filter(**{f"{name}__in": {getattr(one, name) for one in references}}).values_list(name, "pk")
        )
        for name in OUTSIDE_IDS
    }
    found = [
        next((key for name in OUTSIDE_IDS if (key := outside[name].get(getattr(one, name)))), None)
        for one in references
    ]
    rest = [at for at, key in enumerate(found) if key is None]
    by_id = film_keys([references[at].id for at in rest])
    titled = dict(zip(rest, films_titled([references[at].title for at in rest]), strict=True))
    films = Film.objects.only("year", *OUTSIDE_IDS).in_bulk({key for keys in titled.values() for key in keys})
    for at, keys in titled.items():
        one = references[at]
        fitting = [
            key
            for key in keys & films.keys()
            if films[key].year == one.year
            and not any(getattr(one, name) and getattr(films[key], name) for name in OUTSIDE_IDS)
        ]
        found[at] = fitting[0] if len(fitting) == 1 else by_id[one.id] if by_id.get(one.id) in fitting else None
    return found
