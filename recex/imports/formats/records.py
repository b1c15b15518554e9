"""The records that every file format and service yields.

An empty value means that the file does not say, and erases nothing.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

import numpy as np

from recex.console import OnProgress
from recex.imports.spilling import SpilledList

Subject = Literal["films", "links", "grades"]

NO_TIME = -(2**63)
# In place of a grade that is to be made from the rating.
UNGRADED = 9
# As shares of the best rating: 3.5 stars of 5 and up is a like, 2 and down a dislike.
LIKE_FROM, DISLIKE_TO = 0.7, 0.4


class Unreadable(Exception):
    """A whole file cannot be read. The message names the file and the cause."""


class Empty(Unreadable):
    pass


class Place(NamedTuple):
    file: str
    row: int


class Credited(NamedTuple):
    """Several ids of one person are joined by `+`."""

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
    # By the names in `recex.catalog.attributes.ATTRIBUTES`: a number, a label as it is stored, or a list of names.
    attributes: dict[str, Any] = field(default_factory=dict)
    plot: str = ""
    poster_url: str = ""
    imdb_id: str | None = None
    tmdb_id: int | None = None
    movielens_id: int | None = None
    starter: bool = False
    # The row is from an export, so its ids are those of some RecEx site.
    exported: bool = False
    details: dict[str, str] = field(default_factory=dict)
    # The row's id in a data set. Unlike `public_id`, it is not fit for an address.
    key: str = ""
    # The primary key of the film, if the reader asked about a film that it knew.
    known_as: int | None = None

    def give(self, **attributes: Any) -> None:
        """Set these attributes, except those whose value is empty."""
        self.attributes |= {name: value for name, value in attributes.items() if value}


@dataclass(slots=True)
class LinkRecord:
    """Each end is a film's id or "Title (year)", a record of the same import, or a primary key."""

    place: Place
    source: str | FilmRecord
    target: str | int | FilmRecord
    kind: str = ""
    weight: float | None = None
    starter: bool = False
    # A computed link, which leaves an existing one as it is.
    if_absent: bool = False
    reason: str = ""


@dataclass(slots=True)
class Problem:
    """`rejected` says what the row would have been. It is None for a remark that costs no row."""

    place: Place
    message: str
    rejected: Subject | None = None
    # The id of a rejected film: links and grades that use it must not land on some other film.
    public_id: str = ""
    # The row says one thing and the catalogue keeps another.
    conflict: bool = False


class GradeBatch(NamedTuple):
    """Columns of equal length. A missing rating is NaN, and times are microseconds since 1970 or `NO_TIME`."""

    rows: np.ndarray
    readers: list[str]
    reader_sources: list[str]
    films: list[str]
    values: np.ndarray
    ratings: np.ndarray
    times: np.ndarray


@dataclass(slots=True)
class GradeTable:
    """`scale` is the best possible rating, if known. `outside_id` names the kind of id that its films go by."""

    name: str
    batches: Callable[[OnProgress], Iterator[GradeBatch | Problem]]
    scale: int | None = None
    outside_id: str = ""


Record = FilmRecord | LinkRecord | GradeTable | Problem
R = TypeVar("R", bound=Record, covariant=True)


class Rows(Protocol[R]):
    """Records that can be counted, and read in order any number of times."""

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[R]: ...


class SpilledRecords:
    """Any number of records in little memory. Changing one that has been added may have no effect."""

    KINDS = (FilmRecord, LinkRecord, Problem, GradeTable)

    def __init__(self, records: Iterable[Record] = ()) -> None:
        # A table of grades is small, since it is still unread.
        self.by_kind: dict[type, Any] = {kind: [] if kind is GradeTable else SpilledList() for kind in self.KINDS}
        # Each record's place in `KINDS`.
        self._order = bytearray()
        self.extend(records)

    def __len__(self) -> int:
        return len(self._order)

    def __iter__(self) -> Iterator[Record]:
        remaining = [iter(self.by_kind[kind]) for kind in self.KINDS]
        return (next(remaining[kind]) for kind in self._order)

    def extend(self, records: Iterable[Record]) -> None:
        for record in records:
            self.by_kind[type(record)].append(record)
            self._order.append(self.KINDS.index(type(record)))


def of_kind(records: Rows[Record], kind: type[R]) -> Rows[R]:
    if isinstance(records, SpilledRecords):
        return records.by_kind[kind]
    return [record for record in records if isinstance(record, kind)]
