"""How a running job says how far it is, and learns that it should stop."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from recex.db.reading import reading
from recex.jobs.models import Job

INTERVAL = 0.25


class Cancelled(Exception):
    """Somebody has cancelled the job. A handler cleans up as after any error, and lets this pass."""


@dataclass
class _Running:
    job_id: int
    step: str = ""
    reported_at: float = 0


_running: ContextVar[_Running | None] = ContextVar("running", default=None)


@contextmanager
def reporting_to(job: Job) -> Iterator[None]:
    token = _running.set(_Running(job.pk))
    try:
        yield
    finally:
        _running.reset(token)


def report_progress(step: str, done: int, total: int) -> None:
    """An `OnProgress` for the job that this thread runs. It is cheap to call often, and does nothing outside a job."""
    running = _running.get()
    if running is None or reading.get():
        return
    if step == running.step and time.monotonic() - running.reported_at < INTERVAL:
        return
    running.step, running.reported_at = step, time.monotonic()
    if not Job.objects.filter(pk=running.job_id, cancel_requested=False).update(
        step=step[:200], done=done, total=total
    ):
        raise Cancelled
