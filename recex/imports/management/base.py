from django.core.management.base import BaseCommand, CommandError

from recex.console import OnProgress, no_progress, progress_bars, say
from recex.jobs.names import REBUILD_JOB
from recex.jobs.services import JobFailed, run_inline


class CatalogueCommand(BaseCommand):
    # The checks load every view and the API, which a command has no use for.
    requires_system_checks = []

    def update_space(self, progress: OnProgress = no_progress, *, cold: bool = False) -> None:
        """Make the similarity space current, in this process, whether or not a worker is running."""
        progress("Building the space", 0, 1)
        try:
            run_inline(REBUILD_JOB, cold=cold)
        except JobFailed as error:
            raise CommandError(f"The catalogue is stored, but its space could not be built. {error}") from None
        progress("Building the space", 1, 1)

    def update_space_after_import(self) -> None:
        try:
            with progress_bars() as progress:
                self.update_space(progress)
        except KeyboardInterrupt:
            say("Interrupted. The import is kept; a worker or `recex rebuild` will bring the space up to date.")
            raise
