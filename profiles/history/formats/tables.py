"""One table or list of a history, read into rows and a report of how that was done."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from profiles.history.formats import columns, meanings
from profiles.history.formats.answers import Answers, ColumnReport, QueriedRating, StatusReport, TableReport
from profiles.history.formats.columns import IN_DOUBT, MOST_STATUSES, NOTE, RATING, STATUS, Column
from profiles.history.formats.meanings import DISLIKED, LEFT_OUT, LIKED, NOTHING, SAVED, SEEN
from profiles.history.formats.ratings import read_rating, scale_in_cell, scale_of_column
from profiles.history.formats.rows import HistoryRow
from profiles.models import NOTE_LENGTH
from recex.catalog.text import tidy, tidy_lines
from recex.imports.formats import cells
from recex.imports.formats.cells import BadRow, Row
from recex.imports.formats.columns import IGNORE
from recex.imports.formats.records import Unreadable
from recex.imports.formats.scales import above_scale
from recex.imports.formats.table import InputTable
from recex.imports.titles.headings import NAMING_ROLES
from recex.imports.titles.lines import read_line
from recex.imports.titles.rows import episode_titles, read_title

MAX_ROWS = 100_000
# The roles of columns are told from this many rows.
SAMPLE_ROWS = 500
COLUMNS_SHOWN = 100
QUERIES_SHOWN = 20
# An unknown column with this few different words may hold statuses.
FEW_LABELS = 6

_DAY = re.compile(r"\s*([0-9]{4}-[0-9]{2}-[0-9]{2})")
# The name under which Letterboxd exports likes/films.csv, once a browser has saved it.
_LETTERBOXD_LIKES = re.compile(r"(?:\A|/)films ?(?:\(\d+\))?\.csv\Z", re.IGNORECASE)


class TableReader:
    """Use it once. Afterwards `report` and `problems` say how the table was read."""

    def __init__(self, name: str, answers: Answers, *, fallback_meaning: str = "") -> None:
        self.report = TableReport(name=name)
        self.problems: list[str] = []
        self._answers = answers
        self._fallback_meaning = fallback_meaning
        # A row's cells by role. Those of status columns are under their own column's key, after a colon.
        self._rows: list[tuple[int, Row]] = []
        self._status_columns: list[Column] = []
        self._statuses: dict[str, StatusReport] = {}

    def read_lines(self, lines: Iterable[str], *, has_header: bool) -> Iterator[HistoryRow]:
        for number, line in enumerate(lines, 1):
            row = read_line(line)
            if row and not (has_header and number == 1):
                self._keep(number, row)
        ratings = Counter(row["rating"] for _, row in self._rows if row["rating"])
        if ratings:
            self.report.scale = scale_of_column("", (), ratings)
        self.report.meaning = self._answers.meaning or self._meaning_of_name() or self._fallback_meaning or LIKED
        return self._history_rows(is_diary=False)

    def read_table(self, table: InputTable) -> Iterator[HistoryRow]:
        grid = self._readable_rows(table)
        sample = list(islice(grid, SAMPLE_ROWS))
        is_watchlist = self._meaning_of_name() == SAVED
        found = columns.assign_roles(
            table.headings, [row for _, row in sample], self._answers.columns, is_watchlist=is_watchlist
        )
        self._report_columns(found)
        self._status_columns = [column for column in found if column.role == STATUS]
        positions = {
            f":{column.key}" if column.role == STATUS else column.role: position
            for position, column in enumerate(found)
            if column.role not in (IGNORE, IN_DOUBT)
        }
        for number, row in chain(sample, grid):
            self._keep(number, {role: row[position] for role, position in positions.items()})
        if NAMING_ROLES.isdisjoint(positions):
            self.report.needs_title = True
            self.report.questions.append('It has no column of titles, such as one called "Title". Which one is it?')
            return iter(())
        ratings = Counter(row[RATING] for _, row in self._rows if row.get(RATING, "").strip())
        if ratings:
            heading = found[positions[RATING]].heading
            smallest = 10 if columns.has_mean_above_five(found) else 5
            self.report.scale = self._answers.scale or scale_of_column(heading, table.keys, ratings, smallest=smallest)
        self.report.meaning = self._answers.meaning or self._usual_meaning(table, found) or self._fallback_meaning
        return self._history_rows(is_diary="watched_date" in positions)

    def _readable_rows(self, table: InputTable) -> Iterator[tuple[int, list[str]]]:
        for number, row in table.rows():
            if isinstance(row, str):
                check_row_count(len(self.problems))
                self._note(number, row)
            else:
                yield number, row

    def _keep(self, number: int, row: Row) -> None:
        self._rows.append((number, row))
        self.report.row_count = len(self._rows)
        check_row_count(len(self._rows))

    def _note(self, number: int, problem: str) -> None:
        self.problems.append(f"{self.report.name}, row {number}: {problem}")

    def _report_columns(self, found: list[Column]) -> None:
        for position, column in enumerate(found):
            example = tidy(column.values[0][:60]) if column.values else ""
            if column.key and (position < COLUMNS_SHOWN or column.role != IGNORE):
                report = ColumnReport(key=column.key, heading=column.heading, example=example, role=column.role)
                self.report.columns.append(report)
            if column.role == IN_DOUBT:
                self.report.questions.append(
                    f'Is the column "{column.heading}", with values such as "{example}", your own rating or status?'
                )

    def _meaning_of_name(self) -> str:
        return meanings.meaning_of_file_name(self.report.name)

    def _usual_meaning(self, table: InputTable, found: list[Column]) -> str:
        """Return what a row without a rating or a status means in such a file, or "" if that cannot be told."""
        keys, roles = set(table.keys), {column.role for column in found}
        named = self._meaning_of_name()
        # A member gives a list any name, such as "seen at the cinema one day".
        is_list = "position" in keys and RATING not in roles
        if named and not (is_list and named == SEEN):
            return named
        if "letterboxd_uri" in roles and RATING not in roles and _LETTERBOXD_LIKES.search(self.report.name):
            return LIKED
        if is_list or "const" in keys or "listedat" in keys or "movielens_id" in roles:
            return SAVED
        may_have_statuses = STATUS in roles or any(
            column.is_unknown and not column.is_numeric and 1 < len(set(column.values)) <= FEW_LABELS
            for column in found
        )
        # In a spreadsheet, a film with neither a date nor a rating may be one that is yet to be seen.
        may_be_unseen = "watched_date" in roles and "letterboxd_uri" not in roles
        if self.report.scale and not may_be_unseen and (self._has_only_hearts() or not may_have_statuses):
            return SEEN
        return LIKED if len(found) == 1 and not self._fallback_meaning else ""

    def _has_only_hearts(self) -> bool:
        """Whether the status columns only mark favourites, and so cannot be what tells seen films from unseen."""
        return bool(self._status_columns) and all(
            meanings.meaning_of_status(column.key, "yes") == LIKED for column in self._status_columns
        )

    def _history_rows(self, *, is_diary: bool) -> Iterator[HistoryRow]:
        episodes = episode_titles(row.get("title", "") for _, row in self._rows if not row.get("year"))
        # In a diary each viewing has an address of its own. Elsewhere two addresses are two films of one name.
        addresses: dict[str, list[str]] = defaultdict(list)
        for number, row in self._rows:
            try:
                found = read_title(HistoryRow, row, is_episode=row.get("title") in episodes)
            except BadRow as error:
                self._note(number, str(error))
                continue
            address = "" if is_diary else row.get("letterboxd_uri", "")
            if address:
                known = addresses[found.key]
                if address not in known:
                    known.append(address)
                if address != known[0]:
                    found = replace(found, key=f"{found.key}/{known.index(address)}")
            statuses = self._meanings_of_statuses(row)
            if LEFT_OUT not in statuses:
                self._read_opinion(number, row, statuses, found)
                yield found
        self.report.statuses = list(self._statuses.values())
        # Once a column in doubt has its role, the rows may turn out to have ratings.
        self.report.needs_meaning &= all(column.role for column in self.report.columns)
        if self.report.needs_meaning:
            self.report.questions.append("It does not say what its films without a rating are to you.")

    def _meanings_of_statuses(self, row: Row) -> set[str]:
        found = set()
        for column in self._status_columns:
            text = row[f":{column.key}"].strip()
            if text:
                found.add(self._meaning_of_status(column, text))
        return found - {NOTHING}

    def _meaning_of_status(self, column: Column, text: str) -> str:
        text_key = meanings.status_key(text)
        key = f"{column.key}:{text_key}"
        if key in self._statuses:
            return self._statuses[key].meaning
        answered = self._answers.statuses.get(key) or self._answers.statuses.get(text_key)
        meaning = answered or meanings.meaning_of_status(column.key, text)
        # Beyond this many, the questions that are left are asked once these have been answered.
        if len(self._statuses) < MOST_STATUSES or (not meaning and len(self.report.questions) < MOST_STATUSES):
            shown = tidy(text[:60])
            self._statuses[key] = StatusReport(key=key, heading=column.heading, text=shown, meaning=meaning)
            if not meaning:
                self.report.questions.append(f'What does "{shown}" mean in the column "{column.heading}"?')
        return meaning

    def _read_opinion(self, number: int, row: Row, statuses: set[str], found: HistoryRow) -> None:
        try:
            found.rating = self._rating(number, row)
        except BadRow as error:
            # Whatever the rating was meant to be, the person has seen the film.
            statuses = statuses | {SEEN}
            self._note(number, f"{error} Until then, {found.title} counts as seen.")
            if len(self.report.queried) < QUERIES_SHOWN:
                self.report.queried.append(QueriedRating(row=number, title=found.title, text=tidy(row[RATING][:60])))
        if found.rating is not None:
            day = _DAY.match(row.get("watched_date") or row.get("date", ""))
            found.rated_on = day[1] if day else ""
        elif not statuses:
            is_dated = bool(row.get("watched_date", "").strip()) and not self._answers.meaning
            meaning = SEEN if is_dated and self.report.meaning != LIKED else self.report.meaning
            self.report.needs_meaning |= not meaning and not found.is_series
            statuses = {meaning}
        if found.rating is None and DISLIKED in statuses:
            found.rating = 0
        found.hearted, found.watched, found.listed = LIKED in statuses, SEEN in statuses, SAVED in statuses
        found.note = tidy_lines(row.get(NOTE, ""))[:NOTE_LENGTH]
        # Only a saved film can have a note.
        found.listed |= bool(found.note)

    def _rating(self, number: int, row: Row) -> float | None:
        """Return the row's rating as a share of its scale."""
        cell = row.get(RATING, "")
        if not cell or not self.report.scale:
            return None
        scale = self.report.scale
        if number in self._answers.ratings:
            rating: float | None = self._answers.ratings[number]
        else:
            rating = cells.read_cell(row, RATING, read_rating)
            scale = scale_in_cell(cell) or scale
        # Most sites write 0 for "not rated". Out of 100, and in "0/10", it is a rating.
        if rating is None or (rating == 0 and scale != 100 and not scale_in_cell(cell)):
            return None
        if rating > scale:
            raise BadRow(above_scale(rating, scale))
        return round(rating / scale, 4)


def check_row_count(count: int) -> None:
    if count > MAX_ROWS:
        raise Unreadable(f"This is more than the limit of {MAX_ROWS:,} rows.")
