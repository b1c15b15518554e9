"""Queueing and running jobs. Jobs of one name run one at a time, under a lock that dies with its process."""

import logging
import threading
import time
from contextlib import AbstractContextManager
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from kombu.exceptions import OperationalError

from recex.celery import app
from recex.db.locks import lock
from recex.db.outages import outage_behind
from recex.jobs.models import Job
from recex.jobs.progress import Cancelled, reporting_to
from recex.jobs.registry import handlers
from recex.logs import redact

TASK = "recex.run_job"
BROKER_PATIENCE = 0.25

logger = logging.getLogger(__name__)
_sending = threading.Lock()


class JobFailed(Exception):
    """A job that ran inline raised an error."""


def enqueue(name: str, **arguments: Any) -> Job:
    """Write a job in the caller's transaction, unless the same one is waiting. A worker is woken on commit."""
    for waiting in Job.objects.filter(name=name, state=Job.State.QUEUED):
        if waiting.arguments == arguments:
            return waiting
    job = Job.objects.create(name=name, arguments=arguments)
    transaction.on_commit(lambda: wake_worker(job.pk))
    return job


def cancel(job_id: int) -> None:
    """A waiting job never starts. A running one stops at its next `report_progress`."""
    job = Job.objects.filter(pk=job_id, finished_at=None)
    job.update(cancel_requested=True)
    job.filter(state=Job.State.QUEUED).update(state=Job.State.CANCELLED, finished_at=timezone.now())


def wake_worker(job_id: int) -> None:
    """Never waits for the broker more than twice `BROKER_PATIENCE`. The sweep makes up for a lost message."""
    if _sending.acquire(timeout=BROKER_PATIENCE):
        sender = threading.Thread(target=_send, args=(job_id,), daemon=True)
        sender.start()
        sender.join(BROKER_PATIENCE)


def _send(job_id: int) -> None:
    try:
        app.send_task(TASK, [job_id], ignore_result=True)
    except (OperationalError, OSError) as error:
        logger.warning("The broker did not take job %s, which a worker will find in the job table: %s", job_id, error)
    finally:
        _sending.release()


def run_queued(job_id: int) -> None:
    """Run a job unless it has vanished or somebody else has taken it."""
    waiting = Job.objects.filter(pk=job_id, state=Job.State.QUEUED)
    if job := waiting.first():
        with job_lock(job.name):
            if waiting.update(state=Job.State.RUNNING, attempts=F("attempts") + 1):
                logger.info("Job %s started", job)
                started = time.perf_counter()
                try:
                    outcome = _execute(job)
                except JobFailed:
                    logger.exception("Job %s failed after %.2f s", job, time.perf_counter() - started)
                else:
                    logger.info("Job %s %s after %.2f s", job, outcome, time.perf_counter() - started)


def run_inline(name: str, **arguments: Any) -> None:
    """Run a job in this process, recorded and locked like any other."""
    with job_lock(name):
        _execute(Job.objects.create(name=name, arguments=arguments, state=Job.State.RUNNING, attempts=1))


def job_lock(name: str, *, wait: bool = True) -> AbstractContextManager[bool]:
    return lock(f"job-{name}", wait=wait)


def _execute(job: Job) -> Job.State:
    row = Job.objects.filter(pk=job.pk)
    try:
        with reporting_to(job):
            handlers[job.name](**job.arguments)
    except Cancelled:
        row.update(state=Job.State.CANCELLED, finished_at=timezone.now())
        return Job.State.CANCELLED
    except Exception as error:
        found = outage_behind(error)
        cause = redact(f"{found[0]} ({found[1]})" if found else f"{type(error).__name__}: {error}")
        row.update(state=Job.State.FAILED, error=cause, finished_at=timezone.now())
        raise JobFailed(cause) from error
    row.update(state=Job.State.DONE, finished_at=timezone.now())
    return Job.State.DONE
