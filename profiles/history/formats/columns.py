"""The role of each column of a history, from its heading and its first values. What is in doubt gets no role."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from profiles.history.formats.meanings import DATE, NOTHING, SEEN, is_yes_or_no_heading, meaning_of_status
from profiles.history.formats.ratings import read_rating
from recex.catalog.text import fold
from recex.imports.formats import cells
from recex.imports.formats.columns import IGNORE
from recex.imports.formats.table import column_key
from recex.imports.titles.headings import BY_HEADING, NAMING_ROLES, is_misnamed

RATING, STATUS, NOTE, IN_DOUBT = "rating", "status", "note", ""
# What a person may choose, with the words that they see.
ROLES = {
    "title": "Title",
    "original_title": "Original title",
    "year": "Year of release",
    RATING: "My rating",
    STATUS: "Status, such as watched or planned",
    NOTE: "Note, to keep with the saved film",
    "type": "Type, such as film or series",
    "imdb_id": "IMDb id",
    "tmdb_id": "TMDB id",
    "movielens_id": "MovieLens id",
    "watched_date": "Date watched",
    "date": "Date rated",
    "series": "Title of a series",
    "series_year": "Year of a series",
    "series_imdb_id": "IMDb id of a series",
    "episode": "Season or episode",
    "letterboxd_uri": "Letterboxd address",
    IGNORE: "Not used",
}
# A column with more different values than this holds no statuses.
MOST_STATUSES = 30
# The columns of RecEx's own export of saved films. No other file's notes are stored unless the person asks for that.
_OWN_EXPORT = {"title", "year", "imdbid", "tmdbid", "watched", "notes"}

# These are searched for in a heading's folded words.
_RATING_WORD = re.compile(
    r"rating|score|bewertung|wertung|\b(rated|rate|stars?|grade|vote|thumbs|sterne|note|notation|evaluation|nota|voto"
    r"|valutazione|puntuacion|calificacion|valoracion|avaliacao|classificacao|ocena|betyg|waardering|beoordeling"
    r"|cijfer|hodnoceni|оценка|рейтинг)\b|评分"
)
_OWN_WORD = re.compile(
    r"\b(you|your|my|own|personal|ihre|deine|meine|eigene|votre|ta|ma|mon|tu|mi|su|tua|tuo|mia|mio|sua|minha|moja|twoja"
    r"|jouw|mijn|ditt|mitt|моя|ваша)\b|\A(your|my|personal)(rating|score)|我的|个人"
)
_CROWD_WORD = re.compile(
    r"imdb|tmdb|tomato|metacritic|metascore|average|durchschnitt|\b(avg|mean|global|community|audience|critics?|public"
    r"|site|users|moyenne|media|promedio|srednia|trakt|letterboxd|rt)\b|豆瓣|\A(movie|show|episode) rating\Z"
)
_MEAN_WORD = re.compile(r"average|durchschnitt|\b(avg|mean|global|community|audience|moyenne|media|promedio)\b")
_OTHER_WORD = re.compile(
    r"runtime|laufzeit|count\Z|\b(type|id|ids|no|nr|position|rank|index|order|votes|num|number|count|duration|duree|durata|duracion"
    r"|length|minutes|mins?|progress|episodes?|seasons?|year|month|day|date|time|at|on|am|age|content|mpaa|parental"
    r"|popularity|priority|price|discs?|rewatch|rewatches|genres?|directors?|cast|country|language|tags?|notes|review"
    r"|comments?|description|memo|url|uri|source|format|action)\b"
)
_STATUS_HEADING = re.compile(r"(my|watch|watched|viewing|list)?(status|state)|list|shelf|statut|estado|stato|статус")
_IMDB_ID = re.compile(r"tt[0-9]{7,10}|\S*imdb\.com/title/tt[0-9]{7,10}\S*")
_CERTIFICATE = re.compile(r"G|PG|PG-?13|R|NC-?17|NR|U|TV-\w+|Not Rated|Unrated|Approved")


@dataclass
class Column:
    heading: str
    # The cells that are filled in, from the table's first rows.
    values: list[str]
    role: str = IGNORE

    @property
    def key(self) -> str:
        return column_key(self.heading)

    @property
    def words(self) -> str:
        """The heading as folded words: "userRating" and "user_rating" are both "user rating"."""
        return fold(re.sub(r"(?<=[a-z]{2})(?=[A-Z0-9])", " ", self.heading))

    @property
    def numbers(self) -> list[float]:
        """The values that could be ratings."""
        ratings = (cells.if_readable(read_rating, value) for value in self.values)
        return [rating for rating in ratings if rating is not None]

    @property
    def is_numeric(self) -> bool:
        return bool(self.values) and len(self.numbers) >= len(self.values) / 2

    @property
    def holds_dates(self) -> bool:
        return all(DATE.search(value) for value in self.values)

    @property
    def is_unknown(self) -> bool:
        """Whether it has values, and a heading that says nothing about them."""
        is_known = any(word.search(self.words) for word in (_OTHER_WORD, _CROWD_WORD, _RATING_WORD))
        return self.role == IGNORE and bool(self.values) and not is_known


def count_known_headings(headings: list[str]) -> int:
    """Return how many headings of a row are known, or 0 if none of them names a film."""
    roles = BY_HEADING.assign(headings, {})
    if NAMING_ROLES.isdisjoint(roles):
        return 0
    other_keys = [column_key(heading) for heading, role in zip(headings, roles, strict=True) if not role]
    # "Position" tells the films of a Letterboxd list from the header that describes the list itself.
    known_others = [
        key for key in other_keys if key == "position" or _RATING_WORD.search(key) or _STATUS_HEADING.fullmatch(key)
    ]
    return len(headings) - len(other_keys) + len(known_others)


def assign_roles(
    headings: list[str], sample: Sequence[list[str]], answers: Mapping[str, str], *, is_watchlist: bool
) -> list[Column]:
    """`answers` gives roles by column key, and overrides whatever the headings suggest."""
    columns = [
        Column(heading, [row[position] for row in sample if row[position].strip().lower() not in cells.BLANKS])
        for position, heading in enumerate(headings)
    ]
    # The vocabulary must give no answered column another role, and no answered role to another column.
    taken = {key: role if role in BY_HEADING.fields else IGNORE for key, role in answers.items()}
    keys = {column.key for column in columns}
    for column, role in zip(columns, BY_HEADING.assign(headings, taken), strict=True):
        column.role = answers.get(column.key) or role or IGNORE
        if role and column.key not in answers and is_misnamed(role, column.key, keys, column.numbers):
            column.role = IGNORE
        if keys == _OWN_EXPORT and column.key == "notes" and column.key not in answers:
            column.role = NOTE
    open_columns = [column for column in columns if column.role == IGNORE and column.key not in answers]
    if not any(column.role == "imdb_id" for column in columns):
        for column in open_columns:
            is_of_a_film = not column.words.startswith(("show ", "episode "))
            if is_of_a_film and column.values and all(_IMDB_ID.fullmatch(value) for value in column.values):
                column.role = "imdb_id"
                break
    for column in open_columns:
        if column.role == IGNORE:
            column.role = _status_role(column)
    if not any(column.role == RATING for column in columns):
        _find_rating([column for column in open_columns if column.role == IGNORE], columns, is_watchlist)
    return columns


def has_mean_above_five(columns: list[Column]) -> bool:
    """Whether the file gives its own site's mean rating, and that shows the site to rate out of ten or more."""
    return any(
        _MEAN_WORD.search(column.words) and _RATING_WORD.search(column.words) and max(column.numbers, default=0) > 5
        for column in columns
        if column.role == IGNORE and not re.search("imdb|tmdb", column.key)
    )


def _status_role(column: Column) -> str:
    if not column.values:
        return IGNORE
    meanings = [meaning_of_status(column.key, value) for value in column.values]
    is_about_watching = not column.words.startswith(("movie ", "show ", "episode "))
    if not is_about_watching or set(meanings) == {NOTHING}:
        return IGNORE
    is_mostly_known = sum(map(bool, meanings)) >= len(meanings) / 2
    if _STATUS_HEADING.fullmatch(column.key) or is_yes_or_no_heading(column.key):
        if column.holds_dates and set(meanings) == {SEEN}:
            return "watched_date"
        if is_mostly_known:
            return STATUS
        return STATUS if len(set(column.values)) <= MOST_STATUSES else IN_DOUBT
    return STATUS if is_mostly_known and column.is_unknown else IGNORE


def _find_rating(open_columns: list[Column], columns: list[Column], is_watchlist: bool) -> None:
    """Give the person's own rating its role, and put the columns that only might be it in doubt."""
    named = [column for column in open_columns if _RATING_WORD.search(column.words)]
    named = [column for column in named if not _OTHER_WORD.search(column.words) and not _holds_other_things(column)]
    own = [column for column in named if _OWN_WORD.search(column.words)]
    unmarked = [column for column in named if column not in own and not _CROWD_WORD.search(column.words)]
    has_crowd_column = len(named) > len(own) + len(unmarked)
    if not own and len(unmarked) > 1:
        # Media centres have a "userrating" beside the crowd's "rating".
        own = [column for column in unmarked if column.key == "userrating" and not _has_fine_fractions(column)]
    candidates = own or unmarked
    filled = [column for column in candidates if column.values]
    if len(filled) == 1:
        (column,) = filled
        if not column.is_numeric or _holds_thumbs(column):
            # Words such as "loved it", and numbers that stand for thumbs, each need a meaning of their own.
            column.role = STATUS if len(set(column.values)) <= MOST_STATUSES else IN_DOUBT
        elif own or not _may_be_the_crowds(column, columns, has_crowd_column, is_watchlist):
            column.role = RATING
        else:
            column.role = IN_DOUBT
    elif filled:
        for column in filled:
            column.role = IN_DOUBT
    elif candidates:
        candidates[0].role = RATING
    else:
        for column in open_columns:
            if column.is_unknown and column.is_numeric and column.heading:
                column.role = IN_DOUBT


def _holds_thumbs(column: Column) -> bool:
    """In a column of nothing but 1, 0 and -1, the 1 is more likely a thumb up than one star."""
    values = {value.strip() for value in column.values}
    return "thumbs" in column.words or ("1" in values and len(values) > 1 and values <= {"1", "0", "-1"})


def _holds_other_things(column: Column) -> bool:
    """In English a "Note" is a remark, "Stars" may be actors, and a "Rating" may be PG-13."""
    if not column.values or column.is_numeric:
        return False
    is_remark_or_cast = re.search(r"\b(note|nota|stars?)\b", column.words)
    is_certificate = all(_CERTIFICATE.fullmatch(value) for value in column.values)
    return bool(is_remark_or_cast) or is_certificate or column.holds_dates


def _may_be_the_crowds(column: Column, columns: list[Column], has_crowd_column: bool, is_watchlist: bool) -> bool:
    """A rating beside a count of votes, or on a watchlist, is seldom the person's own."""
    keys = {other.key for other in columns}
    is_yamtrack = {"mediaid", "score", "status"} <= keys
    if is_yamtrack or "letterboxduri" in keys:
        return False
    if _has_fine_fractions(column):
        return True
    has_votes = any(other.words in ("votes", "num votes", "vote count") for other in columns)
    return not has_crowd_column and (has_votes or is_watchlist)


def _has_fine_fractions(column: Column) -> bool:
    """A person gives whole and half points, while a mean of many votes is 7.9."""
    numbers = column.numbers
    return sum(bool(number % 0.5) for number in numbers) > len(numbers) / 4
