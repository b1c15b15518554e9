from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.utils import timezone

from recex.backup.archive import Refused
from recex.backup.writing import back_up
from recex.console import progress_bars


class Command(BaseCommand):
    help = "Write the whole site to one file. The site may be running."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="path", help="the file, or a folder in which to name one after the time")
        parser.add_argument("--overwrite", action="store_true", help="replace the file if it exists")

    def handle(self, *args: Any, name: str, overwrite: bool, **options: Any) -> None:
        path = Path(name)
        if path.is_dir() or name.endswith("/"):
            path /= f"recex-{timezone.now():%Y-%m-%d-%H%M%S}.zip"
        if not path.parent.is_dir():
            raise CommandError(f"There is no folder {path.parent}.")
        if path.exists() and not path.is_file():
            raise CommandError(f"{path} is not an ordinary file.")
        if path.resolve() in _files_in_use():
            raise CommandError(f"{path} is part of the site. Choose another name.")
        if path.exists() and not overwrite:
            raise CommandError(f"{path} exists. Add --overwrite to replace it.")
        try:
            with progress_bars() as progress:
                manifest = back_up(path.resolve(), progress)
        except Refused as error:
            raise CommandError(error) from None
        self.stdout.write(f"Wrote {manifest.rows:,} rows to {path} ({path.stat().st_size / 1e6:,.1f} MB).")


def _files_in_use() -> set[Path]:
    names = ["secret-key", *(f"recex.sqlite3{suffix}" for suffix in ("", "-wal", "-shm", "-journal"))]
    return {Path(settings.HOME, name).resolve() for name in names}
