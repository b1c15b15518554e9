"""What the starter catalogue's files teach about tone. They are read even on a site that has removed the starter.

Shapes: n films, 3 scales of tone.
"""

import csv
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.sparse.linalg import lsqr

from recex.catalog.attributes import TONE
from recex.catalog.attributes.certificates import certificate_age
from recex.imports.starter.services import DATA
from similarity.engine.arrays import Array
from similarity.engine.linear import F32, row_counts, scaled
from similarity.engine.settings import ToneSettings
from similarity.engine.snapshot import Snapshot, Tags

# Keywords come from many vocabularies, so their words count too: "serial murder" shares one with "serial killer".
WORD = re.compile(r"[^\W\d]{3,}")
STEM = 6
# Runtimes are told apart in steps of this many minutes, up to the longest.
RUNTIME_STEP, LONGEST_RUNTIME = 20, 180


class Clue(NamedTuple):
    """One attribute as evidence of tone."""

    attribute: str
    # The terms for which one of its values stands.
    terms: Callable[[str], Iterable[object]]
    # How freely the regression may use it.
    weight: float
    # Whether it is enough for an estimate. A year or a runtime alone is not.
    is_telling: bool = False


def _folded(name: str) -> list[str]:
    return [name.casefold()]


def _stems(name: str) -> list[str]:
    return [word[:STEM] for word in WORD.findall(name.casefold())]


CLUES = (
    Clue("genres", _folded, 1.2, is_telling=True),
    Clue("keywords", _folded, 1.0, is_telling=True),
    Clue("keywords", _stems, 1.0, is_telling=True),
    Clue("certificate", lambda certificate: {certificate_age(certificate)} - {None}, 1.0, is_telling=True),
    Clue("language", _folded, 0.7),
    Clue("countries", _folded, 0.7),
    Clue("year", lambda year: [int(year) // 10], 0.6),
    Clue("runtime", lambda minutes: [min(int(minutes), LONGEST_RUNTIME) // RUNTIME_STEP], 0.6),
)


class Examples:
    """A ridge regression from the clues to the marks of some films, which are rows of the starter's files."""

    def __init__(self, rows: Sequence[Mapping[str, str]], settings: ToneSettings) -> None:
        marks = np.array([[row[scale.name] for scale in TONE] for row in rows], float)
        self._marks = {(row["title"].casefold(), int(row["year"])): own for row, own in zip(rows, marks, strict=True)}
        tags = {name: _tags_of_cells([row[name] for row in rows]) for name in {clue.attribute for clue in CLUES}}
        self._columns = [_numbered_terms(clue, tags[clue.attribute]) for clue in CLUES]
        terms = hstack(self._blocks(tags), format="csr")
        self._mean = marks.mean(axis=0)
        fits = [lsqr(terms, scale, damp=settings.term_penalty**0.5, atol=1e-4)[0] for scale in (marks - self._mean).T]
        self._effects = np.column_stack(fits)

    def marks_of(self, snapshot: Snapshot) -> Array:
        """(n, 3) the marks of the films that are among the examples, by title and year, and zeros for the others."""
        marks = np.zeros((len(snapshot), len(TONE)), F32)
        for film, name in enumerate(zip(map(str.casefold, snapshot.titles), snapshot.years.tolist(), strict=True)):
            if name in self._marks:
                marks[film] = self._marks[name]
        return marks

    def guess(self, snapshot: Snapshot) -> tuple[Array, Array]:
        """Return (n, 3) the marks that the clues suggest, and (n,) whether a film has any telling clue."""
        numbers = {"year": snapshot.years, "runtime": snapshot.numbers["runtime"]}
        blocks = self._blocks({**snapshot.tags, **{name: _tags_of_numbers(own) for name, own in numbers.items()}})
        telling = [row_counts(block) for clue, block in zip(CLUES, blocks, strict=True) if clue.is_telling]
        # Block by block, since joining them would take another 500 MB for a million films.
        effects = np.split(self._effects.astype(F32), np.cumsum([block.shape[1] for block in blocks])[:-1])
        guesses = self._mean + sum(block @ own for block, own in zip(blocks, effects, strict=True))
        return guesses.astype(F32), np.any(telling, axis=0)

    def _blocks(self, tags: Mapping[str, Tags]) -> list[csr_array]:
        """For each clue, films × the terms that the examples have. A long list counts no more than a short one."""
        blocks = []
        for clue, columns in zip(CLUES, self._columns, strict=True):
            films, names = tags[clue.attribute]
            cells = [
                (at, columns[term]) for at, name in enumerate(names) for term in clue.terms(name) if term in columns
            ]
            name_at, term_at = np.array(cells, int).reshape(-1, 2).T
            terms_of_names = csr_array((np.ones(len(cells), F32), (name_at, term_at)), (len(names), len(columns)))
            block = (films @ terms_of_names).sign()
            blocks.append(scaled(block, rows=clue.weight / np.sqrt(row_counts(block) + 1)))
        return blocks


def shipped_rows() -> list[dict[str, str]]:
    rows: list[dict[str, str]] = []
    for path in sorted(DATA.rglob("*.csv")):
        with path.open(encoding="utf-8", newline="") as file:
            rows += csv.DictReader(file)
    return rows


@cache
def shipped_examples(settings: ToneSettings) -> Examples:
    return Examples(shipped_rows(), settings)


def _numbered_terms(clue: Clue, tags: Tags) -> dict[object, int]:
    terms = dict.fromkeys(term for name in tags.names for term in clue.terms(name))
    return dict(zip(terms, count()))


def _tags_of_cells(cells: Sequence[str]) -> Tags:
    columns: dict[str, int] = defaultdict(count().__next__)
    entries = [(film, columns[name]) for film, cell in enumerate(cells) for name in cell.split("|") if name]
    films, tags = np.array(entries, int).reshape(-1, 2).T
    return Tags(csr_array((np.ones(len(films), F32), (films, tags)), (len(cells), len(columns))), list(columns))


def _tags_of_numbers(numbers: Array) -> Tags:
    films = np.flatnonzero(numbers)
    distinct, tags = np.unique(numbers[films], return_inverse=True)
    matrix = csr_array((np.ones(len(films), F32), (films, tags)), (len(numbers), len(distinct)))
    return Tags(matrix, list(map(str, distinct.tolist())))
