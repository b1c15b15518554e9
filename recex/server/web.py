"""The web server."""

from django.conf import settings
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

THREADS = 4


def run_web(address: str, port: int, processes: int) -> None:
    """Serve until SIGINT or SIGTERM."""
    Granian(
        "recex.wsgi:application",
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        workers=processes,
        blocking_threads=THREADS,
        websockets=False,
        respawn_failed_workers=True,
        workers_kill_timeout=2,
        log_level=LogLevels.error,
        log_dictconfig={key: settings.LOGGING[key] for key in ("formatters", "handlers", "root")} | {"loggers": {}},
    ).serve()
