"""Finding the tables in files, folders and archives, and decoding them."""

import gzip
import logging
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath
from typing import IO

from ftfy import guess_bytes

from recex.catalog.formats.records import Unreadable

MAX_BYTES = 1024**3
TABLE_SUFFIXES = (".csv", ".tsv", ".csv.gz", ".tsv.gz")

logger = logging.getLogger(__name__)


def read_texts(paths: Iterable[Path]) -> Iterator[tuple[str, str]]:
    """The name and text of each table. A file named outright is read whatever its suffix."""
    for path in paths:
        found = False
        for file in _files_in(path) if path.is_dir() else [path]:
            name = str(file.relative_to(path)) if path.is_dir() else file.name
            try:
                for text in _read_file(file, name):
                    found = True
                    yield text
            except (OSError, EOFError, zipfile.BadZipFile, zlib.error, RuntimeError, UnicodeError) as error:
                raise Unreadable(f"{file} cannot be read: {getattr(error, 'strerror', None) or error}.") from None
        if not found:
            raise Unreadable(f"{path} holds no .csv or .tsv file.")


def decode(name: str, data: bytes) -> str:
    """UTF-8 whenever the bytes are that, which a statistical detector does not promise; else UTF-16 or Western."""
    text, encoding = guess_bytes(data)
    if "\0" in text:
        raise Unreadable(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV in UTF-8.")
    if not encoding.startswith("utf"):
        shown = encoding.removeprefix("sloppy-")
        logger.warning(
            "%s is not UTF-8 and was read as %s. If its accents come out wrong, save it as UTF-8.", name, shown
        )
    return text.removeprefix("\ufeff")


def _files_in(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("*") if _is_table(file.relative_to(folder)) and file.is_file())


def _is_table(path: PurePath) -> bool:
    """Hidden files, Excel's lock files and the metadata that macOS puts in archives are not."""
    litter = any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)
    return path.name.lower().endswith(TABLE_SUFFIXES) and not litter


def _read_file(path: Path, name: str) -> Iterator[tuple[str, str]]:
    if path.suffix.lower() != ".zip":
        _check_size(name, path.stat().st_size)
        with path.open("rb") as file:
            yield name, decode(name, _read_bytes(name, file))
        return
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if _is_table(PurePath(member.filename))]
        _check_size(name, sum(member.file_size for member in members))
        for member in sorted(members, key=lambda member: member.filename):
            inner = f"{name}/{member.filename}"
            with archive.open(member) as file:
                yield inner, decode(inner, _read_bytes(inner, file))


def _read_bytes(name: str, file: IO[bytes]) -> bytes:
    stream = gzip.GzipFile(fileobj=file) if name.lower().endswith(".gz") else file
    data = bytearray()
    while chunk := stream.read(1 << 24):
        data += chunk
        _check_size(name, len(data))
    return bytes(data)


def _check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise Unreadable(f"{name} is larger than the limit of {MAX_BYTES // 1024**2:,} MB. Split it.")
