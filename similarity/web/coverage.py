"""Whether the catalogue says enough about its films to recommend from, and what would help most."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from similarity.engine.arrays import Array
from similarity.engine.linear import row_counts
from similarity.space.space import Space

# With fewer films, a page of 24 results is an eighth of the catalogue, and cannot be all alike.
FEWEST_FILMS = 200
# At least this share of the films must have something that says what they are like.
LEAST_DESCRIBED = 0.5
# Nothing is advised about a kind of data that this share of the films have.
PLENTY = 0.8
MOST_ADVICE = 3


class Evidence(NamedTuple):
    """A kind of data from which likeness is judged."""

    label: str
    # Its signal. Links have none here, since that signal also places films that have no link.
    signal: str | None
    # Roughly the thousandths of precision that are lost without it, by the ablation in docs/quality.md.
    worth: int
    # Whether it says, with nothing else, which films are alike.
    is_enough: bool
    advice: str


EVIDENCE = (
    Evidence("Keywords", "themes", 19, True, "Fill in keywords from TMDB, or import a column of them."),
    Evidence("Plots", "plot", 15, True, "Fill in plots from TMDB, or import a column of them."),
    Evidence("Links", None, 8, True, "Link films in the review queue, or import links. TMDB brings some too."),
    Evidence("People's grades", "readers", 7, True, "Import ratings, such as those of MovieLens."),
    Evidence("Genres", "genre", 3, False, "Fill in genres from TMDB, or import a column of them."),
    Evidence("Directors", "director", 2, False, "Fill in credits from TMDB, or import a column of directors."),
)


class Share(NamedTuple):
    evidence: Evidence
    share: float

    @property
    def percent(self) -> int:
        """Rounded down, so that only all is 100."""
        return int(100 * self.share)


@dataclass(frozen=True)
class Coverage:
    films: int
    # How many films have nothing that says what they are like.
    undescribed: int
    shares: list[Share]

    @classmethod
    def of(cls, space: Space) -> "Coverage":
        having = {one: _films_with(space, one) for one in EVIDENCE if one.signal in (None, *space.signals)}
        is_described = np.any([films for one, films in having.items() if one.is_enough], axis=0)
        shares = [Share(one, np.count_nonzero(films) / max(len(space), 1)) for one, films in having.items()]
        return cls(len(space), int(np.count_nonzero(~is_described)), shares)

    @property
    def has_too_few_films(self) -> bool:
        return self.films < FEWEST_FILMS

    @property
    def says_too_little(self) -> bool:
        return self.undescribed > (1 - LEAST_DESCRIBED) * self.films

    @property
    def most_helpful(self) -> list[Share]:
        """What many films lack, with the greatest likely gain first."""
        lacking = [one for one in self.shares if one.share < PLENTY and self.films]
        return sorted(lacking, key=lambda one: -one.evidence.worth * (1 - one.share))[:MOST_ADVICE]


def _films_with(space: Space, evidence: Evidence) -> Array:
    """(films,) booleans."""
    if evidence.signal:
        return space.signals[evidence.signal].known > 0
    is_linked = row_counts(space.links) > 0
    is_linked[space.links.indices] = True
    return is_linked
