"""Making the indexes behind the search box as a web process starts. On a large catalogue they take many seconds."""

import logging
import threading
from contextlib import suppress

from django.db import Error, connection

from similarity.asking.suggestions import suggest
from similarity.space.store import NoSpace, current_space

# With fewer films the first visitor waits for under a second, and a process that nobody searches saves the memory.
FEWEST_FILMS = 10_000

logger = logging.getLogger(__name__)


def start_warming() -> None:
    threading.Thread(target=warm, name="indexes", daemon=True).start()


def warm() -> None:
    """It only saves a visitor time. Whatever it leaves undone, the first request that needs it does."""
    try:
        # The requests report a database that is away.
        with suppress(NoSpace, Error):
            if len(current_space()) >= FEWEST_FILMS:
                # A misspelling needs every one of the indexes.
                suggest("qwzx vbnmk")
    except Exception:
        logger.exception("The search indexes could not be prepared")
    finally:
        connection.close()
