"""The catalogue at one moment, as arrays. Shapes: n films, p people in a role, r readers."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from similarity.engine.arrays import Array, Arrays
from similarity.engine.links import Links

# Many strings take less memory in an array.
Texts = Sequence[str] | Array


class Credits(NamedTuple):
    """One role's credits as parallel arrays, and its p people in the order of their keys."""

    film: Array
    person: Array
    order: Array  # 0 for the top of the bill
    keys: Array
    names: Texts
    public_ids: Texts = ()


class Tags(NamedTuple):
    """An attribute made of names, such as genres or the language: n × names, 1 where the film has the name."""

    films: csr_array
    names: Sequence[str]


class Grades(NamedTuple):
    """Parallel arrays with one element for each grade. Readers are numbered from 0; values are 1, -1 and 0."""

    reader: Array
    film: Array
    value: Array


class Sentences(NamedTuple):
    """A sentence vector for each film, as (n, any) rows. A film that has no text, or no vector yet, has zeros."""

    vectors: Array
    # How many films have a text but no vector yet, and the share of those with a text that have one.
    missing: int
    share: float


@dataclass(frozen=True)
class Snapshot:
    keys: Array
    public_ids: Sequence[str]
    titles: Sequence[str]
    years: Array  # 0 where unknown
    plots: Texts
    # The catalogue's attributes by name. A number, such as "votes", is (n,) and 0 where it is unknown.
    numbers: Mapping[str, Array]
    tags: Mapping[str, Tags]
    credits: Mapping[str, Credits]
    grades: Grades
    links: Links
    # The last readers are members who share their grades: these are their accounts' keys, in rising order.
    members: Array = field(default_factory=lambda: np.zeros(0, np.int64))
    # For tags whose order matters, such as "keywords": like `Tags.films`, with 1 for a film's first name, 2 for its
    # second, and so on.
    tag_places: Mapping[str, csr_array] = field(default_factory=dict)
    # None if no sentence model is in use.
    sentences: Sentences | None = None
    # The index of the plots' words, if a thread began it while the rest was being read.
    plot_words: Future[Arrays] | None = None
    # In an update, the features of the last full build, as "<signal>.<name>". A signal may keep what it fitted then.
    earlier: Mapping[str, Array] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def genres(self) -> Tags:
        return self.tags["genres"]

    @property
    def countries(self) -> Tags:
        return self.tags["countries"]

    @property
    def imported_grades(self) -> Grades:
        """The grades without the members'."""
        if not len(self.members):
            return self.grades
        is_imported = self.grades.reader <= self.grades.reader.max(initial=-1) - len(self.members)
        return Grades(*(column[is_imported] for column in self.grades))

    def with_attributes(self, **attributes: Array | Tags) -> "Snapshot":
        """A copy with other values for these attributes."""
        tags = {name: value for name, value in attributes.items() if isinstance(value, Tags)}
        numbers = {name: value for name, value in attributes.items() if not isinstance(value, Tags)}
        places = {name: value for name, value in self.tag_places.items() if name not in tags}
        return replace(self, numbers={**self.numbers, **numbers}, tags={**self.tags, **tags}, tag_places=places)
