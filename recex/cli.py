"""The `recex` command: Django's management commands, on a prepared database and with one-line failures."""

import io
import os
import sys
from importlib.metadata import version

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands
from django.db import OperationalError

from recex.db.schema import prepare_database

# These either need no database or manage its schema themselves.
UNPREPARED = {"check", "diffsettings", "makemigrations", "migrate", "serve", "showmigrations", "sqlmigrate"}
USAGE = """\
Usage: recex COMMAND [options]

  serve           start the site and a worker
  worker          start a worker alone
  import          add films, links and grades from files
  export          write the catalogue as CSV files
  remove-starter  remove the starter catalogue
  rebuild         recompute the similarity space
  recommend       print recommendations

`recex COMMAND --help` lists a command's options; `recex help` lists Django's commands too."""


def configure() -> None:
    """Select the settings and load Django. Call it before anything imports NumPy."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "recex.settings")
    # BLAS threads only fight each other when web processes and workers share a machine.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    django.setup()


def main() -> None:
    command, *arguments = sys.argv[1:] or ["--help"]
    if command in ("-h", "--help"):
        print(USAGE)
    elif command in ("version", "--version"):
        print(version("recex"))
    else:
        try:
            run(command.replace("-", "_"), arguments)
        except OperationalError as error:
            sys.exit(f"recex: the database cannot be used: {' '.join(str(error).split())}")
        except BrokenPipeError:
            # The reader of our output has left, as `head` does. Python would complain again on exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(141)
        except (ImproperlyConfigured, OSError) as error:
            sys.exit(f"recex: {error}")
        except KeyboardInterrupt:
            sys.exit(130)


def run(command: str, arguments: list[str]) -> None:
    configure()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A title must not crash a terminal that lacks its letters.
    if command in get_commands() and command not in UNPREPARED and not {"-h", "--help"} & set(arguments):
        prepare_database()
    execute_from_command_line(["recex", command, *arguments])
