"""The quick way through a file that a program wrote: no quotes, and the same number of cells in every line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from recex.console import OnProgress
from recex.imports.formats.files import InputFile

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")


class PlainText(NamedTuple):
    file: InputFile
    separator: str

    def columns(self, width: int, progress: OnProgress, *, has_header: bool) -> Iterator[list[list[str]] | None]:
        """Yield the rows by column, many at a time, and None in the place of rows that need more care."""
        for text in filter(None, self.file.texts(progress)):
            yield self._split(_LINE.sub("", text, count=1) if has_header else text, width)
            has_header = False

    def _split(self, text: str, width: int) -> list[list[str]] | None:
        text = text.replace("\r\n", "\n")
        # An apostrophe at the start of a cell may guard a formula.
        if any(mark in text for mark in "\"'\r"):
            return None
        if text and not text.endswith("\n"):
            text += "\n"
        # Each line's end becomes a cell of its own, so it shows whether the lines are equally long.
        cells = text.replace("\n", f"{self.separator}\n{self.separator}").split(self.separator)[:-1]
        lines, step = text.count("\n"), width + 1
        if len(cells) != lines * step or cells[width::step].count("\n") != lines:
            return None
        return [cells[position::step] for position in range(width)]
