"""The worker process: Celery runs the jobs, while one thread keeps watch over the database."""

import logging
import os
import socket
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from celery.exceptions import SecurityWarning
from django.db import Error, close_old_connections, connection

from recex.celery import app
from recex.db.outages import outage_behind
from recex.jobs import sweep
from recex.jobs.models import Heartbeat
from recex.jobs.registry import pruners, watchers
from recex.jobs.services import TASK, run_queued

TICK = 0.2
# An update of the space should find a thread while an import and a rebuild are running.
THREADS = 3

logger = logging.getLogger(__name__)


@app.task(name=TASK)
def run_job(job_id: int) -> None:
    try:
        run_queued(job_id)
    except Exception:
        logger.exception("Job #%s was cut short, and will be taken up again", job_id)
    finally:
        connection.close()


def run_worker() -> None:
    """Work until SIGINT or SIGTERM."""
    name = f"{socket.gethostname()}:{os.getpid()}"
    # That warning concerns pickled messages, which this app never accepts.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    # This imports most of Celery, and must come before the watch starts. The watch may queue a job at once, and two
    # threads that import Celery's modules together can deadlock.
    worker = app.Worker(
        hostname=f"recex@{name}",
        pool_cls="threads",
        concurrency=THREADS,
        prefetch_multiplier=0,
        quiet=True,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    stop = threading.Event()
    watch = threading.Thread(target=_keep_watch, args=(name, stop), daemon=True)
    watch.start()
    try:
        worker.start()
    finally:
        stop.set()
        watch.join(timeout=2)
        with suppress(Error):
            Heartbeat.objects.filter(worker=name).delete()


def _keep_watch(name: str, stop: threading.Event) -> None:
    def run_here(job_id: int) -> None:
        threading.Thread(target=run_job, args=(job_id,), daemon=True).start()

    periods: dict[Callable[[], object], float] = {
        partial(sweep.beat, name): 3,
        **dict.fromkeys([sweep.prune, *pruners], 3600),
        partial(sweep.sweep, run_here): 1,
    }
    periods |= dict.fromkeys(watchers, 0)
    due = dict.fromkeys(periods, 0.0)
    quiet_until = 0.0
    while not stop.wait(TICK):
        for duty, period in periods.items():
            if time.monotonic() < due[duty]:
                continue
            pause = period
            try:
                duty()
            except Exception as error:
                # The database may be restarting. The thread must outlive that, without flooding the log.
                if time.monotonic() >= quiet_until or not outage_behind(error):
                    logger.exception("The worker's watch failed and will go on")
                    quiet_until = time.monotonic() + 10
                close_old_connections()
                pause = 1 if outage_behind(error) else 5
            due[duty] = time.monotonic() + pause
