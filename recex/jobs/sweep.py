"""Repairing the job table: lost messages, dead workers and old rows."""

import logging
from collections.abc import Callable
from datetime import timedelta

from django.db.models.functions import Now
from django.utils import timezone

from recex.jobs.models import Heartbeat, Job
from recex.jobs.services import job_lock

MAX_ATTEMPTS = 3
OVERDUE = timedelta(seconds=2)
KEEP_FOR = timedelta(days=7)

logger = logging.getLogger(__name__)


def beat(worker: str) -> None:
    Heartbeat.objects.update_or_create(worker=worker, defaults={"seen_at": Now()})


def sweep(run_here: Callable[[int], object]) -> None:
    """`run_here` starts a job in this worker, so that an overdue job depends on nothing that may have lost it."""
    unfinished = Job.objects.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING])
    for name in set(unfinished.values_list("name", flat=True)):
        with job_lock(name, wait=False) as idle:
            due = _recover(name) if idle else []
        for job_id in due:
            run_here(job_id)


def prune() -> None:
    cutoff = timezone.now() - KEEP_FOR
    Job.objects.filter(finished_at__lt=cutoff).delete()
    Heartbeat.objects.filter(seen_at__lt=cutoff).delete()


def _recover(name: str) -> list[int]:
    """The oldest overdue job, if any. The caller holds the lock, so one that says it runs has lost its process."""
    now = timezone.now()
    jobs = Job.objects.filter(name=name)
    orphans = jobs.filter(state=Job.State.RUNNING)
    for orphan in orphans.all():
        logger.warning("Job %s was interrupted in attempt %s of %s", orphan, orphan.attempts, MAX_ATTEMPTS)
    orphans.filter(cancel_requested=True).update(state=Job.State.CANCELLED, finished_at=now)
    orphans.filter(attempts__gte=MAX_ATTEMPTS).update(
        state=Job.State.FAILED, finished_at=now, error=f"Its worker stopped during each of {MAX_ATTEMPTS} attempts."
    )
    orphans.update(state=Job.State.QUEUED, sent_at=now - OVERDUE)
    overdue = jobs.filter(state=Job.State.QUEUED, sent_at__lte=now - OVERDUE)
    due = list(overdue.order_by("pk").values_list("pk", flat=True)[:1])
    jobs.filter(pk__in=due).update(sent_at=now)
    return due
