from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from recex.console import say
from recex.jobs.queries import worker_is_alive
from recex.jobs.worker import run_worker
from recex.server.starting import log_start


class Command(BaseCommand):
    help = "Start a Celery worker without the site."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--check", action="store_true", help="only tell, by the exit status, if a worker is alive")

    def handle(self, *args: Any, check: bool, **options: Any) -> None:
        if not check:
            log_start("a worker")
            say("The worker is running. Ctrl-C stops it.")
            run_worker()
        elif not worker_is_alive():
            raise CommandError("no worker is alive.")
