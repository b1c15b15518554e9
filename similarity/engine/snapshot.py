"""The catalogue at one moment, as arrays. Shapes: n films, p people in a role, r readers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from similarity.engine.arrays import Array
from similarity.engine.links import Links


class Credits(NamedTuple):
    """One role's credits as parallel arrays, and its p people in the order of their keys."""

    film: Array
    person: Array
    order: Array  # 0 for the top of the bill
    keys: Array
    names: Sequence[str]
    public_ids: Sequence[str] = ()


class Tags(NamedTuple):
    """Genres or countries: n × tags, 1 where the film has the tag."""

    films: csr_array
    names: Sequence[str]


class Grades(NamedTuple):
    """Parallel arrays with one element for each grade. Readers are numbered from 0; values are 1, -1 and 0."""

    reader: Array
    film: Array
    value: Array


@dataclass(frozen=True)
class Snapshot:
    keys: Array
    public_ids: Sequence[str]
    titles: Sequence[str]
    years: Array  # 0 where unknown
    runtimes: Array  # 0 where unknown
    plots: Sequence[str]
    genres: Tags
    countries: Tags
    credits: Mapping[str, Credits]
    grades: Grades
    links: Links
    # The last readers are members who share their grades: these are their accounts' keys, in rising order.
    members: Array = field(default_factory=lambda: np.zeros(0, np.int64))

    def __len__(self) -> int:
        return len(self.keys)
