"""Importing files. The command line, the browser and the API all do it this way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from recex.catalog.provenance import STARTER, TMDB_SOURCE
from recex.console import OnProgress, no_progress
from recex.imports.formats.files import InputFile
from recex.imports.formats.layouts import Layout
from recex.imports.formats.reading import CatalogueReader, source_name
from recex.imports.formats.records import DISLIKE_TO, LIKE_FROM, SpilledRecords, Unreadable
from recex.imports.formats.rejects import source_of_rejects
from recex.imports.planning.report import Report
from recex.imports.planning.services import import_records
from recex.imports.planning.sources import source_id
from recex.imports.uploads import layouts

# RecEx fills these sources itself, and treats their values in special ways, so no file may join them.
RESERVED_SOURCES = (TMDB_SOURCE, STARTER)

ScaleOrigin = Literal["set", "remembered", "detected"]
_ORIGINS = {"set": "as set", "remembered": "as in this source's earlier files", "detected": "judging by the file"}


@dataclass(frozen=True)
class ImportOptions:
    """An admin's choices. `mapping` goes from column keys to fields."""

    source: str = ""
    mapping: Mapping[str, str] = field(default_factory=dict)
    keep_columns: bool = False
    scale: int | None = None
    min_votes: int | None = None
    include_adult: bool = False
    overwrite: bool = False
    read_afresh: bool = False


class TableScale(NamedTuple):
    """What the ratings of one table were taken to be out of, and why."""

    file: str
    scale: int
    origin: ScaleOrigin

    def describe(self) -> str:
        return (
            f"The ratings in {self.file} are out of {self.scale}, {_ORIGINS[self.origin]}: a like is "
            f"{self.scale * LIKE_FROM:g} or more, and a dislike {self.scale * DISLIKE_TO:g} or less."
        )


class FileImport:
    """One import of some files. Call `read`, then `apply`."""

    def __init__(self, names: Sequence[str], options: ImportOptions, progress: OnProgress = no_progress) -> None:
        """`names` are those of the files, folders or archives as the admin gave them."""
        self._names, self._options, self._progress = names, options, progress
        # The source if the admin or a file of rejected rows names it. Otherwise it is called after the files.
        self._named_source = options.source
        self._default_source = _not_reserved(source_name(names))
        self.reader = self._new_reader(Layout())
        self.records = SpilledRecords()

    def read(self, files: Sequence[InputFile]) -> None:
        """Read the files, which are already unpacked, in the way that their source has been read before."""
        if self._options.source and source_id(self._options.source) in RESERVED_SOURCES:
            raise Unreadable(f'The source "{self._options.source}" is RecEx\'s own. Choose another name.')
        named_by_rejects = source_of_rejects([*self._names, *(file.name for file in files)])
        if named_by_rejects and not self._named_source:
            self._named_source = _not_reserved(named_by_rejects)
        try:
            self._read(files, are_corrections=bool(named_by_rejects))
        except Unreadable:
            if named_by_rejects or not self.reader.corrections:
                raise
        if self.reader.corrections and not named_by_rejects:
            # These are rejected rows under a new name, which could only be seen once they were open.
            self._named_source = self._named_source or self._source_of_corrections()
            self._read(files, are_corrections=True)

    def apply(self, *, dry_run: bool) -> Report:
        report = import_records(
            ", ".join(self._names),
            self.records,
            source=self._named_source,
            default_source=self._default_source,
            overwrite=self._options.overwrite,
            dry_run=dry_run,
            progress=self._progress,
        )
        if report.accepted and not dry_run:
            layouts.remember(report.source, self.reader.layout(), report.run)
        return report

    def scales(self) -> list[TableScale]:
        """Return the scale of each table whose grades were made from ratings. They are known after `apply`."""
        scales = []
        for table in self.reader.tables:
            if table.scale and {"reader", "rating"}.issubset(table.fields):
                origin: ScaleOrigin = "set" if self._options.scale else "detected"
                if table.name in self.reader.remembered_scales:
                    origin = "remembered"
                scales.append(TableScale(table.name, table.scale, origin))
        return scales

    def remembered_columns(self) -> str:
        """Return a sentence about the columns that were read as in the source's earlier files, or ""."""
        remembered, chosen = self.reader.remembered.mapping, self._options.mapping
        columns = {
            f'"{heading}" as {remembered[key]}': None
            for table in self.reader.tables
            for key, heading in zip(table.keys, table.headings, strict=True)
            if key in remembered and key not in chosen
        }
        return f"These columns are read as in this source's earlier files: {', '.join(columns)}." if columns else ""

    def _read(self, files: Sequence[InputFile], *, are_corrections: bool) -> None:
        source = source_id(self._named_source or self._default_source)
        remembered = Layout() if self._options.read_afresh else layouts.recall(source, with_previews=are_corrections)
        self.reader = self._new_reader(remembered)
        self.records = self.reader.read_spilled(files)

    def _new_reader(self, remembered: Layout) -> CatalogueReader:
        options = self._options
        return CatalogueReader(
            mapping=options.mapping,
            keep_columns=options.keep_columns,
            min_votes=options.min_votes or 0,
            progress=self._progress,
            scale=options.scale,
            include_adult=options.include_adult,
            remembered=remembered,
        )

    def _source_of_corrections(self) -> str:
        """Find the source of rejected rows by their columns. Return "" if no source has had those."""
        sources = layouts.sources_with(self.reader.corrections)
        if source_id(self._default_source) in sources:
            return self._default_source
        if len(sources) > 1:
            raise Unreadable(
                f"{self.reader.corrections[0].name} holds rejected rows, and its name no longer says whose they are. "
                f"Give their source, which is one of: {', '.join(sources)}."
            )
        return sources[0] if sources else ""


def _not_reserved(name: str) -> str:
    """A file called `tmdb.csv` is the source "tmdb-file"."""
    return f"{name}-file" if source_id(name) in RESERVED_SOURCES else name
