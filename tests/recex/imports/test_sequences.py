"""Whatever the order of imports, edits, merges and undos, three things hold.

Repeating an import changes nothing, an undo restores every field that nobody has edited since, and no member loses a
grade, a note or a mark. `RECEX_TEST_SEQUENCES=1000` runs that many seeds.
"""

import os
from pprint import pprint

import pytest

from recex.imports import spilling
from recex.imports.starter import services as starter
from tests.helpers import write_files

pytest.register_assert_rewrite("tests.recex.imports.sequences")
from tests.recex.imports.sequences import Sequence, starter_files  # noqa: E402

SEEDS = int(os.environ.get("RECEX_TEST_SEQUENCES", "16"))
STEPS = 30


@pytest.mark.parametrize("seed", range(SEEDS))
def test_nothing_is_lost_in_a_random_sequence(seed, admin, tmp_path, monkeypatch):
    monkeypatch.setattr(starter, "DATA", write_files(tmp_path / "starter", **starter_files()))
    if seed % 2:
        # Then these small imports go through the disk, as large ones do.
        monkeypatch.setattr(spilling, "BATCH", 2)
    starter.load_starter_once()
    sequence = Sequence(seed, admin.user)
    try:
        for _ in range(STEPS):
            sequence.step()
    finally:
        # pytest shows this only after a failure.
        pprint(sequence.log)
