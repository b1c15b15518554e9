"""MovieLens in all its editions, and MovieTweetings, which copies its layout."""

import html
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from recex.catalog.text import tidy
from recex.console import OnProgress
from recex.imports.formats import cells
from recex.imports.formats.cells import BadRow, read_cell, required
from recex.imports.formats.columns import VOCABULARIES
from recex.imports.formats.files import InputFile
from recex.imports.formats.grades import read_grades
from recex.imports.formats.native import read_rows
from recex.imports.formats.records import FilmRecord, Place, Problem, Record, Unreadable
from recex.imports.formats.table import InputTable, plain_table

MOVIES = ["movieid", "title", "genres"]
LINKS = ["movieid", "imdbid", "tmdbid"]
RATINGS = ["userid", "movieid", "rating", "timestamp"]
TAGS = ["userid", "movieid", "tag", "timestamp"]
# A much-tagged film has hundreds of tags, most of them given by one person.
MOST_KEYWORDS = 50
GENRES_100K = [
    *("unknown", "Action", "Adventure", "Animation", "Children's", "Comedy", "Crime", "Documentary", "Drama"),
    *("Fantasy", "Film-Noir", "Horror", "Musical", "Mystery", "Romance", "Sci-Fi", "Thriller", "War", "Western"),
]
ITEMS = ["movieid", "title", "released", "video", "url", *GENRES_100K]

# Who gave each tag, by film and then by tag.
Taggers = dict[str, dict[str, list[str]]]
# The IMDb id and TMDB id of each film.
OutsideIds = dict[str, tuple[str | None, int | None]]

_ARTICLE_LAST = re.compile(
    r"(.+), (The|A|An|Les?|La|L'|El|Los|Las|Il|Lo|I|Gli|Der|Die|Das|Den|Det|De|Une?|Una|Eine?|O|Os)"
)
_YEAR_LAST = re.compile(r"(.+?) ?\(([0-9]{4})(?:[-–][0-9]{0,4})?\)\)?(?: \(V\))?")
_BRACKET_LAST = re.compile(r"(.*\S) \(((?:[^()]|\([^()]*\))+)\)")


def split_title(text: str, *, brackets: bool = True) -> tuple[str, int | None, list[str]]:
    """ "Postman, The (Postino, Il) (1994)" is "The Postman" of 1994, also called "Il Postino"."""
    title, year, others = text, None, list[str]()
    if (match := _YEAR_LAST.fullmatch(text)) and cells.is_year(int(match[2])):
        title, year = match[1], int(match[2])
    while brackets and (match := _BRACKET_LAST.fullmatch(title)):
        title = match[1]
        others.insert(0, _article_first(re.sub(r"(?i)^(a\.k\.a\.?|aka) ", "", match[2].strip())))
    return _article_first(title) if brackets else title, year, [other for other in others if other and "|" not in other]


def headerless_table(file: InputFile) -> InputTable | None:
    """The `::` files and those of ml-100k, told by their first line."""
    first = next((line.rstrip("\r\n") for line in islice(file.lines(), 30) if line.strip()), "")
    if re.match(r"[0-9]+::", first):
        columns = TAGS if file.base == "tags.dat" else {3: MOVIES, 4: RATINGS}.get(len(first.split("::")))
        if not columns:
            raise Unreadable(f'{file.name} has "::" between its cells, but holds neither films nor ratings.')
        return plain_table(file, "::", columns)
    if re.match(r"[0-9]+\|", first) and first.count("|") == len(ITEMS) - 1:
        return plain_table(file, "|", ITEMS)
    if re.fullmatch(r"[0-9]+\t[0-9]+\t[1-5]\t[0-9]{9,10}", first):
        return plain_table(file, "\t", [*RATINGS[:1], "itemid", *RATINGS[2:]])
    return None


def is_movielens(table: InputTable) -> bool:
    """Further columns do not matter, unless they say something about a film."""
    if table.headings == ITEMS:
        return True
    known = next((known for known in (MOVIES, LINKS, RATINGS, TAGS) if set(known).issubset(table.keys)), None)
    return bool(known and not any(VOCABULARIES["films"].assign(_further(table), {})))


def _further(table: InputTable) -> list[str]:
    known = {"", *MOVIES}
    if "userid" in table.keys:
        known |= {*RATINGS, *TAGS}
    if "title" not in table.keys:
        known |= {*LINKS}
    return [heading for heading, key in zip(table.headings, table.keys, strict=True) if key not in known]


def read_movielens(tables: list[InputTable], progress: OnProgress) -> Iterator[Record]:
    outside: OutsideIds = {}
    taggers: Taggers = defaultdict(lambda: defaultdict(list))
    has_movies = any("title" in table.keys for table in tables)
    for table in tables:
        if table.headings != ITEMS and (further := _further(table)):
            yield Problem(Place(table.name, table.header_row), f"These columns are not read: {', '.join(further)}.")
        if "imdbid" in table.keys:
            if not has_movies:
                raise Unreadable(f"{table.name} holds MovieLens's outside ids. Import it together with movies.csv.")
            yield from _read_ids(table, outside, progress)
        if "tag" in table.keys:
            if not has_movies:
                raise Unreadable(f"{table.name} holds MovieLens's tags. Import it together with movies.csv.")
            yield from _read_tags(table, taggers, progress)
    for table in tables:
        if "title" in table.keys:
            yield from _read_movies(table, outside, taggers, progress)
        elif "rating" in table.keys:
            names = dict(zip(RATINGS, ("reader", "film", "rating", "time"), strict=True))
            table.fields = [names.get(key, "") for key in table.keys]
            yield (
                read_grades(table, scale=10, outside_id="imdb_id")
                if _has_imdb_ids(table)
                else read_grades(table, outside_id="movielens_id")
            )


def _read_ids(table: InputTable, found: OutsideIds, progress: OnProgress) -> Iterator[Record]:
    def read(place: Place, values: list[str]) -> list[Record]:
        row = dict(zip(table.keys, values, strict=True))
        try:
            ids = read_cell(row, "imdbid", cells.imdb_id), read_cell(row, "tmdbid", cells.outside_id)
        except BadRow as error:
            return [Problem(place, str(error))]
        found[cells.reference(row["movieid"])] = ids
        return []

    return read_rows(table, "films", read, progress)


def _read_tags(table: InputTable, taggers: Taggers, progress: OnProgress) -> Iterator[Problem]:
    positions = [table.keys.index(key) for key in ("userid", "movieid", "tag")]
    read_tag = lru_cache(maxsize=1 << 18)(lambda text: cells.if_readable(cells.name, text.lower()))
    for number, row in table.rows(progress):
        if isinstance(row, str):
            yield Problem(Place(table.name, number), row)
            continue
        user, movie, text = map(row.__getitem__, positions)
        if tag := read_tag(text):
            taggers[cells.reference(movie)][tag].append(sys.intern(user))


def _keywords(taggers: dict[str, list[str]]) -> list[str]:
    """One film's tags, starting with those that most people gave it."""
    return sorted(taggers, key=lambda tag: -len(set(taggers[tag])))[:MOST_KEYWORDS]


def _read_movies(table: InputTable, outside: OutsideIds, taggers: Taggers, progress: OnProgress) -> Iterator[Record]:
    keys, tweetings, is_100k = table.keys, _has_imdb_ids(table), table.headings == ITEMS

    def read(place: Place, values: list[str]) -> list[Record]:
        row = dict(zip(keys, values, strict=True))
        text = required(row, "title", lambda cell: cells.title(html.unescape(cell[:1000])))
        title, year, others = split_title(text, brackets=not tweetings)
        film = FilmRecord(place, title, year=year, other_titles=others, key=required(row, "movieid", _number))
        film.give(keywords=_keywords(taggers.get(film.key, {})))
        if is_100k:
            flagged = (name for name, flag in zip(GENRES_100K, values[-len(GENRES_100K) :], strict=True) if flag == "1")
            film.give(genres=cells.usual_genres(flagged))
            # It gets no MovieLens id, since this edition's numbers mean other films in every later one.
            return [film]
        film.give(genres=cells.usual_genres(read_cell(row, "genres", lambda cell: cells.items(cell, cells.name))))
        if tweetings:
            film.imdb_id = read_cell(row, "movieid", cells.imdb_id)
        else:
            film.movielens_id = read_cell(row, "movieid", cells.outside_id)
            film.imdb_id, film.tmdb_id = outside.get(film.key, (None, None))
        return [film]

    return read_rows(table, "films", read, progress)


def _number(cell: str) -> str:
    return cells.public_id(cells.reference(cell))


def _has_imdb_ids(table: InputTable) -> bool:
    """MovieTweetings numbers its films as IMDb does, with seven digits or more. MovieLens stays far below that."""
    at = table.keys.index("movieid")
    rows = [row for _, row in islice(table.rows(), 50) if not isinstance(row, str)]
    return bool(rows) and all(re.fullmatch(r"[0-9]{7,10}", tidy(row[at])) for row in rows)


def _article_first(title: str) -> str:
    match = _ARTICLE_LAST.fullmatch(title)
    if not match:
        return title
    rest, article = match.groups()
    return article + rest if article.endswith("'") else f"{article} {rest}"
