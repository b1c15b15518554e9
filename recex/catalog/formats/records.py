"""What every reader yields. An empty value means that the file does not say, and erases nothing."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

Subject = Literal["films", "links", "grades"]


class Unreadable(Exception):
    """A whole file cannot be read. The message names the file and the cause."""


class Place(NamedTuple):
    file: str
    row: int


class Credited(NamedTuple):
    name: str
    public_id: str = ""


@dataclass(slots=True)
class FilmRecord:
    place: Place
    title: str
    public_id: str = ""
    year: int | None = None
    other_ids: list[str] = field(default_factory=list)
    other_titles: list[str] = field(default_factory=list)
    credits: dict[str, list[Credited]] = field(default_factory=dict)
    genres: list[str] = field(default_factory=list)
    countries: list[str] = field(default_factory=list)
    runtime: int | None = None
    plot: str = ""
    poster_url: str = ""
    imdb_id: str | None = None
    tmdb_id: int | None = None
    movielens_id: int | None = None
    starter: bool = False


@dataclass(slots=True)
class LinkRecord:
    """`source` is a film's id or "Title (year)", or the record that listed this link."""

    place: Place
    source: str | FilmRecord
    target: str
    kind: str = ""
    weight: float | None = None
    starter: bool = False


@dataclass(slots=True)
class GradeRecord:
    place: Place
    reader: str
    film: str
    value: int
    rating: float | None = None
    time: datetime | None = None


@dataclass(slots=True)
class Problem:
    """`rejected` says what the row would have been. It is None for a remark that costs no row."""

    place: Place
    message: str
    rejected: Subject | None = None
    # The id of a rejected film: links and grades that use it must not land on some other film.
    public_id: str = ""


Record = FilmRecord | LinkRecord | GradeRecord | Problem
