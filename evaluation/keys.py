"""Answer keys and other systems' runs, as files."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from evaluation.metrics import DEPTH
from recex.catalog.text import ID_LENGTH, tidy
from recex.imports.formats.files import InputFile, decode
from recex.imports.formats.records import Unreadable
from recex.imports.formats.table import column_key, delimited_table
from similarity.ranking.trec import trec_lines

MAX_BYTES = 100 * 1024**2
MAX_QUERIES = 2000
MAX_PICKS = 500_000
COLUMNS = {
    **dict.fromkeys(("seeds", "seed"), "seeds"),
    **dict.fromkeys(("reviewer", "reviewers"), "reviewer"),
    **dict.fromkeys(("film", "films"), "film"),
    **dict.fromkeys(("relevance", "relevant"), "relevance"),
}
FORMATS = 'A key has the columns seeds, reviewer and film, or TREC\'s lines "query 0 film relevance".'

# Film ids by query, best first.
Rankings = dict[str, list[str]]


class Pick(NamedTuple):
    """`seeds` is film ids joined by "+". `reviewer` is empty in a key that has none."""

    seeds: str
    reviewer: str
    film: str


def check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise Unreadable(f"{name} is larger than the limit of {MAX_BYTES // 1024**2} MB.")


def seeds_of(query: str) -> frozenset[str]:
    """What a query's id means: "b+a" is the query "a+b"."""
    return frozenset(query.split("+"))


def read_key(name: str, data: bytes) -> list[Pick]:
    """One bad row refuses the whole key, since figures on the rest would pass for those of the whole."""
    picks: dict[Pick, str] = {}
    spellings: dict[frozenset[str], str] = {}
    for place, seeds, reviewer, film in _key_rows(name, data):
        spelling = "+".join(_film_id(place, seed) for seed in seeds.split("+"))
        query = spellings.setdefault(seeds_of(spelling), spelling)
        picks[Pick(query, tidy(reviewer).casefold(), _film_id(place, film))] = place
        if len(picks) > MAX_PICKS:
            raise Unreadable(f"{name} has more picks than the limit of {MAX_PICKS:,}.")
    if not picks:
        raise Unreadable(f"{name} marks no film as relevant. {FORMATS}")
    unsigned = [place for pick, place in picks.items() if not pick.reviewer]
    if 0 < len(unsigned) < len(picks):
        raise Unreadable(f"{unsigned[0]}: the reviewer is missing. Name one in every row, or in none.")
    if len({pick.seeds for pick in picks}) > MAX_QUERIES:
        raise Unreadable(f"{name} has more queries than the limit of {MAX_QUERIES:,}.")
    return list(picks)


def read_run(name: str, data: bytes) -> Rankings:
    """Ordered as trec_eval does it: by falling score, and equal scores by falling id. Like it, this ignores what
    follows the name on a line.
    """
    scored = defaultdict(list)
    shape = 'A TREC run has the lines "query Q0 film rank score name".'
    spellings: dict[frozenset[str], str] = {}
    for place, (query, _, film, _, score, *_) in _trec_lines(name, decode(name, data), 6, shape, allows_more=True):
        scored[spellings.setdefault(seeds_of(query), query)].append((_number(place, score, shape), film))
    if not scored:
        raise Unreadable(f"{name} is empty. {shape}")
    ordered = {query: dict.fromkeys(film for _, film in sorted(rows, reverse=True)) for query, rows in scored.items()}
    return {query: list(films)[:DEPTH] for query, films in ordered.items()}


def write_qrels(key: Mapping[str, Iterable[str]]) -> Iterator[str]:
    for query, films in key.items():
        yield "".join(f"{query} 0 {film} 1\n" for film in sorted(films))


def write_run(method: str, rankings: Mapping[str, Sequence[str]]) -> Iterator[str]:
    for query, films in rankings.items():
        yield trec_lines(query, films, method)


def _key_rows(name: str, data: bytes) -> Iterator[tuple[str, str, str, str]]:
    text = decode(name, data)
    table = delimited_table(InputFile.of(name, data), _known_columns) if text.strip() else None
    if table is None or not _known_columns(table.headings):
        for place, (query, _, film, relevance) in _trec_lines(name, text, 4, FORMATS):
            if _number(place, relevance, FORMATS) > 0:
                yield place, query, "", film
        return
    for number, row in table.rows():
        if isinstance(row, str):
            raise Unreadable(f"{name}, row {number}: {row}")
        cells = {COLUMNS.get(column): cell for column, cell in zip(table.keys, row, strict=True)}
        place = f"{name}, row {number}"
        if _number(place, cells.get("relevance", "1"), "Relevance is 0 or more.") > 0:
            yield place, cells.get("seeds", ""), cells.get("reviewer", ""), cells.get("film", "")


def _known_columns(columns: list[str]) -> int:
    known = {COLUMNS[column] for column in map(column_key, columns) if column in COLUMNS}
    return len(known) if known >= {"seeds", "film"} else 0


def _trec_lines(
    name: str, text: str, width: int, shape: str, *, allows_more: bool = False
) -> Iterator[tuple[str, list[str]]]:
    for number, line in enumerate(text.splitlines(), 1):
        if (cells := line.split()) and not cells[0].startswith("#"):
            if len(cells) < width or (len(cells) > width and not allows_more):
                raise Unreadable(f"{name}, line {number} cannot be read. {shape}")
            yield f"{name}, line {number}", cells


def _number(place: str, text: str, shape: str) -> float:
    try:
        if not math.isnan(value := float(text)):
            return value
    except ValueError:
        pass
    raise Unreadable(f'{place}: "{text[:50]}" is not a number. {shape}')


def _film_id(place: str, text: str) -> str:
    if not (text := tidy(text)):
        raise Unreadable(f"{place}: a seed or the film is missing.")
    if " " in text or len(text) > ID_LENGTH:
        raise Unreadable(f"{place}: \"{text[:50]}\" is not a film's id. Use ids, as in a film's address, not titles.")
    return text
