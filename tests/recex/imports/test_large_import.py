"""A large import hands over to a new process, which builds the space."""

import json
import subprocess
import sys
from importlib import import_module

import pytest
from django.core.management import call_command

from similarity.space.store import current_space

FILMS = "id,title,year\nheat,Heat,1995\nronin,Ronin,1998\n"
# The `recex` command, for which two rows are many.
PROGRAM = """
import importlib, sys
from recex.startup import configure
configure()
importlib.import_module("recex.imports.management.commands.import").MANY_ROWS = 2
print("Started", sys.argv[1], file=sys.stderr)
importlib.import_module("recex.cli").main()
"""


def test_the_new_process_builds_the_space_and_the_report_is_whole(site):
    (site.folder / "films.csv").write_text(FILMS)
    command = [sys.executable, "-c", PROGRAM, "import", site.folder / "films.csv", "--json"]
    done = subprocess.run(command, env=site.env, capture_output=True, text=True, check=True)
    assert "Started update_space" in done.stderr
    assert json.loads(done.stdout)["films"]["added"] == 2
    assert site.value("SELECT films FROM similarity_storedspace WHERE ready") == 2


def test_a_program_that_calls_the_command_is_never_replaced(db, tmp_path, monkeypatch):
    command = import_module("recex.imports.management.commands.import")
    monkeypatch.setattr(command, "MANY_ROWS", 2)
    monkeypatch.setattr(command, "start_afresh", pytest.fail)
    (tmp_path / "films.csv").write_text(FILMS)
    call_command("import", tmp_path / "films.csv")
    assert len(current_space()) == 2
