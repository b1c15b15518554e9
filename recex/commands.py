"""Running one of Django's management commands, on a prepared database and with one-line failures."""

import io
import os
import sys
from typing import NoReturn

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands
from django.db import Error, OperationalError, connection

from recex.db.schema import prepare_database
from recex.startup import configure

# These either need no database or manage its schema themselves.
UNPREPARED = {"check", "diffsettings", "makemigrations", "migrate", "serve", "showmigrations", "sqlmigrate"}
UNPREPARED |= {"backup", "restore"}


def run(command: str, arguments: list[str]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A title must not crash a terminal that lacks its letters.
    try:
        configure()
        if command in get_commands() and not {"-h", "--help"} & set(arguments):
            if command in ("serve", "backup") or command not in UNPREPARED:
                _check_database()
            if command not in UNPREPARED:
                prepare_database()
        execute_from_command_line(["recex", command, *arguments])
    except OperationalError as error:
        _refuse_database(error)
    except BrokenPipeError:
        # The reader of our output has left, as `head` does. Python would complain again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except (ImproperlyConfigured, OSError) as error:
        sys.exit(f"recex: {error}")


def start_afresh(command: str) -> NoReturn:
    """Replace this process by one that runs another command. It keeps its id, its terminal and its settings."""
    connection.close()
    sys.stdout.flush()
    sys.stderr.flush()
    # What stood before the arguments: the interpreter's options and the script.
    program = sys.orig_argv[1 : len(sys.orig_argv) - len(sys.argv) + 1]
    os.execv(sys.executable, [sys.executable, *program, command])


def _check_database() -> None:
    try:
        connection.introspection.table_names()
    except Error as error:
        _refuse_database(error)


def _refuse_database(error: Exception) -> None:
    sys.exit(f"recex: the database cannot be used: {' '.join(str(error).split())}")
