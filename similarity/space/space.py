"""The space: immutable arrays from which every recommendation is computed."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from copy import copy
from functools import cached_property

import numpy as np

from recex.catalog.attributes import ATTRIBUTES
from recex.catalog.attributes.kinds import Number
from similarity.engine.arrays import Array, Arrays, Strings, best_first, locate, section, unpack_sparse
from similarity.engine.linear import entries, row_counts
from similarity.engine.reader_grades import ReaderGrades
from similarity.engine.settings import ModelSettings
from similarity.engine.signal import Signal
from similarity.signals.registry import installed
from similarity.space.indexes import Indexes
from similarity.space.series import instalments

# Raise it whenever the arrays' names or meanings change: older spaces are then ignored and rebuilt.
LAYOUT_VERSION = 9
# Declaring another attribute has the same effect, since older spaces lack its arrays.
LAYOUT = f"{LAYOUT_VERSION}-{zlib.crc32(' '.join(one.name for one in ATTRIBUTES).encode()):08x}"
# The names of the arrays that do not depend on the links start with this. A rebuild after a link edit keeps those.
KEPT = "kept."
# How many of an attribute's commonest names the filter controls may offer or suggest.
MOST_TAGS = 150
# A missing runtime suggests that a film is not out yet only if at least this share of the films have one.
NEARLY_ALL = 0.9


class TagIndex:
    """Which films have each name of one attribute, such as each genre. The names are read when first needed."""

    def __init__(self, name: str, arrays: Arrays) -> None:
        self._films = unpack_sparse(name, arrays)
        self._names = Strings(f"{name}.names", arrays)
        self.count = len(self._names)

    @cached_property
    def names(self) -> list[str]:
        return list(self._names)

    @cached_property
    def commonest(self) -> tuple[str, ...]:
        """The names that most films have, the commonest first."""
        counts = row_counts(self._films).astype(float)
        return tuple(self._names[at] for at in best_first(counts, MOST_TAGS) if counts[at])

    @cached_property
    def _rows(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, name in enumerate(self.names):
            rows[name.casefold()].append(row)
        return dict(rows)

    def of_films(self, films: Array) -> Array:
        """(tags, films) booleans."""
        return self._films[:, films].toarray() > 0

    def films_with_any(self, names: Iterable[str]) -> Array:
        rows = np.array([row for name in names for row in self._rows.get(name.casefold(), ())], int)
        found = np.zeros(self._films.shape[1], bool)
        found[entries(self._films, rows)[1]] = True
        return found


def built_settings(arrays: Arrays) -> ModelSettings:
    """A space ranks with the settings with which it was built."""
    return ModelSettings.parse(Strings(f"{KEPT}settings", arrays)[0])


def built_signals(arrays: Arrays) -> list[type[Signal]]:
    """The signals that are both installed and built. A newly installed one joins with the next rebuild."""
    built = set(Strings(f"{KEPT}signals", arrays))
    return [signal for name, signal in installed().items() if name in built]


class Space:
    def __init__(self, arrays: Arrays, indexes: "Indexes[Space] | None" = None) -> None:
        self.arrays = arrays
        self.indexes = indexes or Indexes[Space]()
        kept = section(KEPT, arrays)
        self.keys = kept["keys"]
        # A story is a run of films within a series that should be seen in order. Both are -1 for a film in none.
        self.series, self.stories = kept["series"], kept["stories"]
        self.ids, self.titles = Strings("ids", kept), Strings("titles", kept)
        # The attributes by name, as in a snapshot. The year is among the numbers.
        self.numbers = section("numbers.", kept)
        self.tags = {one.name: TagIndex(f"tags.{one.name}", kept) for one in ATTRIBUTES if not isinstance(one, Number)}
        self.years, self.genres, self.countries = self.numbers["year"], self.tags["genres"], self.tags["countries"]
        self.links = unpack_sparse("links", arrays)
        # (n, k) each film's place in the joint space.
        self.vectors = arrays["vectors"]
        self.settings = built_settings(arrays)
        self.tuning: Mapping[str, float] = {}

    def tuned(self, weights: Mapping[str, float]) -> "Space":
        """Return this space with other default weights, which are given as slider positions.

        With {"plot": 7}, a plot slider that stands at 5 counts as much as one at 7 would otherwise.
        """
        other = copy(self)
        other.tuning = weights
        return other

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def signals(self) -> dict[str, Signal]:
        opened = {}
        for signal in built_signals(self.arrays):
            prefix = f"signal.{signal.name}."
            own = section(KEPT + prefix, self.arrays) | section(prefix, self.arrays)
            opened[signal.name] = signal(own, self.vectors, self.titles, self.settings)
        return opened

    @cached_property
    def idle(self) -> tuple[str, ...]:
        """The names of the signals for which the catalogue has no data, so that their sliders would do nothing."""
        return tuple(name for name, signal in self.signals.items() if not signal.known.any())

    @cached_property
    def grades(self) -> ReaderGrades | None:
        """The readers' grades, if the signal that keeps them was built."""
        arrays = section(f"{KEPT}signal.readers.", self.arrays)
        return ReaderGrades.unpack(arrays) if arrays else None

    @cached_property
    def only_announced(self) -> Array:
        """(n,) True for a film that seems not to be out yet, since it has no runtime, no votes and no rating."""
        has_runtime = self.numbers["runtime"] > 0
        has_been_seen = has_runtime | (self.numbers["votes"] > 0) | (self.numbers["rating"] > 0)
        return ~has_been_seen & (has_runtime.sum() >= NEARLY_ALL * len(self))

    @cached_property
    def has_paper_vector(self) -> Array:
        """(n,) True for the films that the method `paper` can score. A film without links has no vector there."""
        return np.asarray(self.arrays["paper.units"].any(axis=1))

    @property
    def instalments(self) -> dict[int, list[int]]:
        """The films of each story, in the order of release."""
        return self.indexes.get(_instalments, self)

    def positions(self, keys: Iterable[int]) -> Array:
        """Where films are, in the order given. One that is newer than the space is left out."""
        return locate(self.keys, keys)


def _instalments(space: Space) -> dict[int, list[int]]:
    return instalments(space.stories, space.years, space.titles)
