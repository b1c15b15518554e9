"""Finding the files in folders and archives, and streaming their text."""

import codecs
import gzip
import io
import logging
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from lzma import LZMAError
from pathlib import Path, PurePath
from typing import IO

from ftfy import guess_bytes

from recex.console import OnProgress, no_progress
from recex.imports.formats.records import Unreadable

MB = 1024**2
MAX_BYTES = 20 * 1024 * MB
# JSON and workbooks cannot be streamed, so their limit is lower.
MAX_WHOLE_BYTES = 500 * MB
MAX_LINE_BYTES = 2 * MB
# Real tables unpack to between 3 and 30 times their packed size.
MAX_RATIO = 200
MAX_NESTING = 2
MAX_FILES = 2000

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
JSON = (".json", ".jsonl", ".ndjson")
SUFFIXES = (".csv", ".tsv", ".dat", "u.item", "u.data", ".zip", *JSON, *WORKBOOKS)
DESCRIPTIONS = ("datapackage.json", "dataset-metadata.json")

Opener = Callable[[], AbstractContextManager[IO[bytes]]]

logger = logging.getLogger(__name__)


@dataclass
class InputFile:
    """A file that can be read any number of times.

    `size` counts the bytes that `open` gives. `limit` lowers the most bytes that it may unpack to.
    """

    name: str
    open: Opener
    size: int
    limit: int | None = None
    warned: bool = False

    @classmethod
    def of(cls, name: str, data: bytes) -> "InputFile":
        return cls(name, partial(io.BytesIO, data), len(data))

    @classmethod
    def at(cls, name: str, path: Path) -> "InputFile":
        return cls(name, lambda: path.open("rb"), path.stat().st_size)

    @property
    def base(self) -> str:
        """Its own name in lower case, without folders or `.gz`."""
        return PurePath(self.name).name.lower().removesuffix(".gz")

    @property
    def whole_limit(self) -> int:
        """The most bytes that it may have if it must be held in memory whole."""
        return min(self.limit or MAX_WHOLE_BYTES, MAX_WHOLE_BYTES)

    def first_bytes(self) -> bytes:
        """Return about the first megabyte, which is enough to tell what kind of file this is."""
        return next(self._without_utf16(self._blocks(MAX_BYTES, no_progress)), b"").removeprefix(codecs.BOM_UTF8)

    def data(self) -> bytes:
        return b"".join(self._blocks(self.whole_limit, no_progress))

    def text(self) -> str:
        return decode(self.name, self.data())

    def lines(self, progress: OnProgress = no_progress) -> Iterator[str]:
        return chain.from_iterable(io.StringIO(text, newline="") for text in self.texts(progress))

    def texts(self, progress: OnProgress = no_progress) -> Iterator[str]:
        """The file's text, many whole lines at a time."""
        return map(self._decode, self._runs_of_lines(progress))

    def _decode(self, block: bytes) -> str:
        if b"\0" not in block:
            # Guessing the encoding is slow, and nearly every file is UTF-8.
            with suppress(UnicodeDecodeError):
                return block.decode("utf-8-sig")
        text = decode(self.name, block, warn=not self.warned)
        self.warned = True
        return text

    def _runs_of_lines(self, progress: OnProgress) -> Iterator[bytes]:
        """Yield the file in pieces that end where a line ends."""
        unfinished = b""
        for block in self._without_utf16(self._blocks(MAX_BYTES, progress)):
            unfinished += block
            # A carriage return at the very end may be the first half of a Windows line ending.
            end = max(unfinished.rfind(b"\n"), unfinished.rfind(b"\r", 0, -1)) + 1
            yield unfinished[:end]
            unfinished = unfinished[end:]
            if len(unfinished) > MAX_LINE_BYTES:
                raise Unreadable(f"{self.name} has a line longer than the limit of {MAX_LINE_BYTES // MB} MB.")
        yield unfinished

    def _without_utf16(self, blocks: Iterator[bytes]) -> Iterator[bytes]:
        """Turn UTF-16 into UTF-8, in which the ends of lines can be found byte by byte."""
        first = next(blocks, b"")
        blocks = chain([first], blocks)
        if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            blocks = (text.encode() for text in codecs.iterdecode(blocks, "utf-16", "replace"))
        return blocks

    def _blocks(self, limit: int, progress: OnProgress) -> Iterator[bytes]:
        """Yield the unpacked bytes, and stop as soon as there are too many."""
        limit, total = min(limit, MAX_BYTES, self.limit or limit), 0
        check_size(self.name, self.size, limit)
        with reading(self.name), self.open() as raw:
            stream = gzip.GzipFile(fileobj=raw) if self.name.lower().endswith(".gz") else raw
            while block := stream.read(MB):
                total += len(block)
                check_size(self.name, total, limit, packed=self.size)
                progress(f"Reading {self.name}", raw.tell(), self.size)
                yield block


def find_files(paths: Sequence[Path]) -> list[InputFile]:
    """Return the data files in these files, folders and archives. A file named outright is read whatever its suffix."""
    own_names = [path.name for path in paths]
    files: list[InputFile] = []
    for path in paths:
        with reading(str(path)):
            found = _files_in(path) if path.is_dir() else [InputFile.at(path.name, path)]
        if not found:
            raise Unreadable(f"{path} holds no CSV, TSV, Excel or JSON file.")
        # Reports name each file, so files that could be confused get their folder's name too.
        if len(paths) > 1 and (path.is_dir() or own_names.count(path.name) > 1):
            folder = path if path.is_dir() else path.parent
            found = [replace(file, name=str(folder / file.name)) for file in found]
        files += unpack(found)
    return files


def _files_in(folder: Path) -> list[InputFile]:
    paths = [path.relative_to(folder) for path in sorted(folder.rglob("*")) if not path.is_dir()]
    return [InputFile.at(str(path), folder / path) for path in paths if _is_data(path)]


def unpack(files: Iterable[InputFile], depth: int = 0) -> list[InputFile]:
    """Replace each zip by the data files in it."""
    found: list[InputFile] = []
    for file in files:
        found += unpack(_members(file, depth), depth + 1) if file.name.lower().endswith(".zip") else [file]
        if len(found) > MAX_FILES:
            raise Unreadable(f"There are more files than the limit of {MAX_FILES:,}.")
    return found


def decode(name: str, data: bytes, *, warn: bool = True) -> str:
    """Read the bytes as UTF-8 if they are valid as that, and otherwise as UTF-16 or a Western encoding."""
    with reading(name):
        text, encoding = guess_bytes(data)
    if "\0" in text:
        raise Unreadable(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV in UTF-8.")
    if warn and not encoding.startswith("utf"):
        shown = encoding.removeprefix("sloppy-")
        logger.warning(
            "%s is not UTF-8 and was read as %s. If its accents come out wrong, save it as UTF-8.", name, shown
        )
    return text.removeprefix("\ufeff")


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turn whatever a damaged file or archive raises into `Unreadable`."""
    try:
        yield
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error, LZMAError, RuntimeError, ValueError, OverflowError) as e:
        raise Unreadable(f"{name} cannot be read: {getattr(e, 'strerror', None) or e}.") from None


def check_size(name: str, size: int, limit: int, packed: int | None = None) -> None:
    if size > limit:
        raise Unreadable(f"{name} is larger than the limit of {limit // MB:,} MB. Split it.")
    if packed is not None and size > max(10 * MB, packed * MAX_RATIO):
        raise Unreadable(f"{name} unpacks to more than the limit of {MAX_RATIO} times its size.")


def _is_data(path: PurePath) -> bool:
    """Say whether to read a file. Hidden files, Excel's lock files and descriptions of a data set are left out."""
    litter = any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts) or path.name in DESCRIPTIONS
    return path.name.lower().removesuffix(".gz").endswith(SUFFIXES) and not litter


def _members(file: InputFile, depth: int) -> list[InputFile]:
    if depth >= MAX_NESTING:
        raise Unreadable(f"{file.name} is nested deeper than the limit of {MAX_NESTING} archives. Unpack it.")
    with reading(file.name), file.open() as raw, zipfile.ZipFile(raw) as archive:
        members = [one for one in archive.infolist() if _is_data(PurePath(one.filename)) and not one.is_dir()]
    check_size(file.name, sum(one.file_size for one in members), file.limit or MAX_BYTES, packed=file.size)
    if not members:
        raise Unreadable(f"{file.name} holds no CSV, TSV, Excel or JSON file.")
    return [
        InputFile(f"{file.name}/{one.filename}", partial(_open_member, file, one.filename), one.file_size, file.limit)
        for one in sorted(members, key=lambda one: one.filename)
    ]


@contextmanager
def _open_member(file: InputFile, name: str) -> Iterator[IO[bytes]]:
    with file.open() as raw, zipfile.ZipFile(raw) as archive, archive.open(name) as member:
        yield member
