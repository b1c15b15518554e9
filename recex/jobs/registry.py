"""What apps register as they load, so that nothing has to import a task from an app above it."""

from collections.abc import Callable

# Job name -> function of the job's arguments. It must be safe to run twice.
handlers: dict[str, Callable[..., object]] = {}

# Called by each worker several times a second, to notice work that the database calls for.
watchers: list[Callable[[], object]] = []

# Called by each worker as it starts and then hourly, to delete what is no longer needed.
pruners: list[Callable[[], object]] = []

# Called once by each web process as it starts, to begin work that no request should wait for.
web_starters: list[Callable[[], object]] = []
