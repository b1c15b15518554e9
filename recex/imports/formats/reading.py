"""Telling what each file of a catalogue holds, and handing it to the code that reads it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import PurePath

from recex.console import OnProgress, no_progress
from recex.imports.formats import cells, imdb, movielens, rejects
from recex.imports.formats.columns import IGNORE, KEEP, LISTS, classify
from recex.imports.formats.containers import is_delimited, open_tables
from recex.imports.formats.files import InputFile
from recex.imports.formats.grades import read_grades
from recex.imports.formats.layouts import Layout, header_key
from recex.imports.formats.native import read_films, read_links
from recex.imports.formats.rating_column import settle_rating_column
from recex.imports.formats.records import Empty, FilmRecord, Place, Problem, Record, SpilledRecords, Unreadable, of_kind
from recex.imports.formats.table import BrokenRow, Cells, InputTable

# A table of at most this many rows says too little about its scale and its lists to overrule its source's layout.
FEW_ROWS = 100

# Parts of the published data sets that hold nothing for a catalogue.
_UNUSED = re.compile(r"genome-\w+\.csv|users\.dat|title\.(akas|episode)\.tsv")
_NOT_FILMS = re.compile(r"(?i)(?<![a-z])(links|grades|ratings|tags|genome|credits)(?![a-z])|\Au\.data")
_COPY_NUMBER_AND_SUFFIXES = re.compile(
    r"(?i)( ?\(\d+\))?(\.(csv|tsv|txt|dat|jsonl?|ndjson|xls[xm]?|ods|zip|gz|item|data))*\Z"
)
_SCORE = re.compile(r"[0-9]{1,2}(?:[.,][0-9]+)?(?: ?/ ?10| ?%)?")


@dataclass
class CatalogueReader:
    """Reads the files of one import into records."""

    # The admin's choices for this import. `mapping` goes from column keys to fields.
    mapping: Mapping[str, str] = field(default_factory=dict)
    keep_columns: bool = False
    min_votes: int = 0
    progress: OnProgress = no_progress
    scale: int | None = None
    include_adult: bool = False
    # How the source's earlier files were read.
    remembered: Layout = field(default_factory=Layout)
    # The tables that were opened, even if reading then failed, and those of them whose columns an admin may map.
    tables: list[InputTable] = field(default_factory=list, init=False)
    mappable: list[InputTable] = field(default_factory=list, init=False)
    # The tables that hold corrected rejected rows.
    corrections: list[InputTable] = field(default_factory=list, init=False)
    # The names of the tables whose scale was taken from `remembered`.
    remembered_scales: set[str] = field(default_factory=set, init=False)
    # The source's whole layout, if `remembered` is without its choices because they were made for other tables.
    _set_aside: Layout | None = field(default=None, init=False)

    @property
    def whole_mapping(self) -> dict[str, str]:
        return {**self.remembered.mapping, **self.mapping}

    def read(self, files: Iterable[InputFile]) -> list[Record]:
        return list(self.read_spilled(files))

    def read_spilled(self, files: Iterable[InputFile]) -> SpilledRecords:
        """Like `read`, for files of any size."""
        files = list(files)
        records = SpilledRecords(self._open_all(files))
        if self._choices_are_for_other_tables():
            # An unrelated file has the name of an earlier one. The choices may have misled the search for its header.
            self._set_aside = self.remembered
            self.remembered = replace(self.remembered, mapping={}, chosen_scale=None)
            self.tables, self.remembered_scales = [], set()
            records = SpilledRecords(self._open_all(files))
        from_imdb = [table for table in self.tables if imdb.kind_of(table.keys)]
        from_movielens = [table for table in self.tables if self._reads_as_movielens(table)]
        self.mappable = [table for table in self.tables if table not in from_imdb + from_movielens]
        if unknown := set(self.mapping).difference(*(table.keys for table in self.tables)):
            raise Unreadable(f'No file has a column called "{min(unknown)}".')
        subjects = [self._assign_fields(table) for table in self.mappable]
        if from_imdb:
            records.extend(imdb.read_imdb(from_imdb, self.min_votes, self.progress, self.include_adult))
        records.extend(movielens.read_movielens(from_movielens, self.progress))
        # Credits that name their films by id alone have no subject. They come last, when those films are known.
        for table, subject in sorted(zip(self.mappable, subjects, strict=True), key=lambda pair: pair[1] is None):
            if subject is None and _are_credits(table.fields):
                titled = _with_titles(table, of_kind(records, FilmRecord))
                # Its rejected rows then have titles too, and can come back without the films.
                self.tables[self.tables.index(table)] = titled
                records.extend(self._read_table(titled, "films"))
            else:
                records.extend(self._read_table(table, subject))
        return records

    def layout(self) -> Layout:
        """Return the source's layout with what this import has added to it. Call it once the grades are read."""
        layout = deepcopy(self._set_aside or self.remembered)
        layout.mapping.update(self.mapping)
        layout.chosen_scale = self.scale or layout.chosen_scale
        for table in self.tables:
            header = header_key(table.keys)
            layout.list_styles[header] = dict(table.list_styles)
            layout.overruled[header] = dict(table.overruled)
            if table.scale and "rating" in table.fields:
                layout.scales[header] = table.scale
            if self.keep_columns and KEEP in table.fields:
                columns = zip(table.keys, table.fields, strict=True)
                layout.mapping.update({key: KEEP for key, read_as in columns if key and read_as == KEEP})
        has_new_choices = bool(self.mapping or self.scale or self.keep_columns)
        if has_new_choices or self.remembered.has_choices:
            layout.chosen_for = sorted({*layout.chosen_for, *(header_key(table.keys) for table in self.tables)})
        return layout

    def _choices_are_for_other_tables(self) -> bool:
        if self.corrections or not self.remembered.has_choices:
            return False
        return not any(self.remembered.choices_fit(table.keys) for table in self.tables)

    def _open_all(self, files: list[InputFile]) -> Iterator[Problem]:
        for file in files:
            if _UNUSED.fullmatch(file.base) and len(files) > 1:
                yield Problem(Place(file.name, 1), "This part of the data set is not used.")
                continue
            try:
                for table in self._open(file):
                    self._add(table)
            except Empty:
                if len(files) == 1:
                    raise
                yield Problem(Place(file.name, 1), "The file is empty.")
        if not self.tables:
            raise Unreadable("These files hold no films, links or grades.")

    def _open(self, file: InputFile) -> list[InputTable]:
        if is_delimited(file):
            table = imdb.published_table(file) or movielens.headerless_table(file)
            if table:
                return [table]
        return open_tables(file, self._recognise)

    def _add(self, table: InputTable) -> None:
        """Add an opened table, and give it what its source's layout says about tables with these columns."""
        is_correction = rejects.has_reasons(table.headings) or bool(rejects.source_of_rejects([table.name]))
        if is_correction:
            table = rejects.without_reasons(table)
            self.corrections.append(table)
        self.tables.append(table)
        header, scale = header_key(table.keys), self.remembered.chosen_scale
        if header in self.remembered.list_styles and (is_correction or _has_few_rows(table)):
            table.list_styles = dict(self.remembered.list_styles[header])
            table.overruled = dict(self.remembered.overruled.get(header, {}))
            scale = scale or self.remembered.scales.get(header)
        table.scale = self.scale or scale
        if scale and not self.scale:
            self.remembered_scales.add(table.name)

    def _recognise(self, headings: list[str]) -> int:
        table = InputTable("", headings, lambda progress: ())
        if rejects.has_reasons(headings):
            return sum(map(bool, headings))
        if movielens.is_movielens(table) or imdb.kind_of(table.keys):
            return len(headings)
        subject, fields = classify(headings, self.whole_mapping)
        return sum(map(bool, fields)) if subject or _are_credits(fields) else 0

    def _reads_as_movielens(self, table: InputTable) -> bool:
        """A table in MovieLens's layout is read like any other once an admin maps or keeps one of its columns."""
        if not movielens.is_movielens(table) or not self.whole_mapping.keys().isdisjoint(table.keys):
            return False
        has_further_columns = "title" in table.keys and len(table.keys) > 3 and table.headings != movielens.ITEMS
        return not (self.keep_columns and has_further_columns)

    def _assign_fields(self, table: InputTable) -> str | None:
        """Decide what each column is read as, and return what the table holds."""
        mapping = self.whole_mapping
        subject, table.fields = classify(table.headings, mapping)
        by_heading = list(table.fields)
        if subject == "films":
            settle_rating_column(table, mapping)
        for position, (key, heading) in enumerate(zip(table.keys, table.headings, strict=True)):
            if key not in mapping:
                if key in table.overruled:
                    table.fields[position] = table.overruled[key]
                elif key in ("imdb", "tmdb") and _holds_scores(table, position):
                    table.fields[position] = ""
                if table.fields[position] != by_heading[position]:
                    table.overruled[key] = table.fields[position]
            if self.keep_columns and subject == "films" and heading and not table.fields[position]:
                table.fields[position] = KEEP
        return subject

    def _read_table(self, table: InputTable, subject: str | None) -> Iterator[Record]:
        if subject is None:
            raise Unreadable(
                f'{table.name} has no header that RecEx knows. Films need a "title" column, links "source" and '
                '"target", and grades "reader", "film" and "grade" or "rating". Rename or map the columns.'
            )
        keys, unread = table.keys, []
        for key, heading, read_as in zip(keys, table.headings, table.fields, strict=True):
            is_single_valued = read_as not in ("", IGNORE, KEEP, *LISTS)
            if is_single_valued and (keys.count(key) > 1 or table.fields.count(read_as) > 1):
                raise Unreadable(f'{table.name} has two columns for "{heading}".')
            if heading and not read_as:
                unread.append(heading)
        if unread:
            yield Problem(Place(table.name, table.header_row), f"These columns are not read: {', '.join(unread)}.")
        if subject == "grades":
            yield read_grades(table)
        elif subject == "films":
            yield from read_films(table, self.progress)
        else:
            yield from read_links(table, self.progress)


def source_name(names: Iterable[str]) -> str:
    """Return an import's default source: the name of its first file of films, without suffixes or a browser's "(1)"."""
    own_names = [PurePath(name).name for name in names]
    name = min(own_names, key=lambda name: (bool(_NOT_FILMS.search(name)), name))
    return _COPY_NUMBER_AND_SUFFIXES.sub("", name) or name


def _has_few_rows(table: InputTable) -> bool:
    return next(islice(table.rows(), FEW_ROWS, None), None) is None


def _are_credits(fields: list[str]) -> bool:
    return "id" in fields and ("crew" in fields or "actors" in fields)


def _with_titles(table: InputTable, films: Iterable[FilmRecord]) -> InputTable:
    """Return a table of credits with a first column for the title of the film that each row's id stands for."""
    titles = {film.public_id: film.title for film in films if film.public_id}
    if not titles:
        raise Unreadable(f'{table.name} has no "title" column. Map one, or import it with the films that its ids mean.')
    id_position = table.fields.index("id")

    def grid(progress: OnProgress) -> Iterator[Cells]:
        for row in table.grid(progress):
            if isinstance(row, BrokenRow):
                yield BrokenRow(row, ["", *row.cells])
            elif isinstance(row, str):
                yield row
            else:
                film_id = cells.reference(row[id_position]) if id_position < len(row) else ""
                yield [titles.get(film_id, ""), *row]

    headings, fields = ["title", *table.headings], ["title", *table.fields]
    return InputTable(table.name, headings, grid, table.header_row, fields, table.list_styles)


def _holds_scores(table: InputTable, position: int) -> bool:
    """Say whether a column holds ratings. One that is just called "IMDb" has that site's rating as often as its id."""
    values = [row[position].strip() for _, row in islice(table.rows(), 200) if not isinstance(row, str)]
    filled = [value for value in values if value]
    scores = [value for value in filled if _SCORE.fullmatch(value)]
    return len(scores) > len(filled) / 2
