"""The quick way through a plain file gives what reading it row by row gives."""

from random import Random

import pytest

from recex.console import no_progress
from recex.imports.formats import files
from recex.imports.formats.files import InputFile
from recex.imports.formats.table import delimited_table

HEADER = "reader,film,grade"
PLAIN = [f"r{number},f{number % 7},like" for number in range(60)]
ODD = ["", ",,", "```", HEADER, "r,f", "r,f,like,more", 'r,"f,g",like', 'r,"f', "r,'=f,like", " ,f,like", "r\rs,f,like"]


def table_of(text):
    return delimited_table(InputFile.of("grades.csv", text.encode()), lambda headings: 3 * (headings[:1] == ["reader"]))


def in_batches(table):
    found = {}
    for numbers, columns, faults in table.batches(7, no_progress):
        found |= dict(zip(numbers, map(list, zip(*columns, strict=True)), strict=True)) | faults
    return sorted(found.items())


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("odd", ODD)
def test_an_odd_line_anywhere_is_read_as_ever(odd, ending, monkeypatch):
    monkeypatch.setattr(files, "MB", 100)
    for at in (0, 1, *Random(odd).sample(range(60), 5), 61):
        lines = [HEADER, *PLAIN]
        lines.insert(at, odd)
        table = table_of(ending.join(lines))
        assert in_batches(table) == list(table.rows())


def test_a_short_line_and_a_long_one_do_not_make_up_for_each_other():
    table = table_of(f"{HEADER}\nr,f\nlike,s,f,like\n")
    assert in_batches(table) == list(table.rows())


def test_a_plain_file_is_not_read_row_by_row():
    table = table_of("\r\n".join([HEADER, *PLAIN]))
    expected = list(table.rows())
    table.grid = lambda progress: pytest.fail("It was read row by row.")
    assert in_batches(table) == expected
