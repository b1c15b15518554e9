"""Repairing the job table: lost messages, dead workers and old rows."""

from collections.abc import Callable
from datetime import timedelta

from django.db.models.functions import Now
from django.utils import timezone

from recex.jobs.models import Heartbeat, Job
from recex.jobs.services import job_lock, wake_worker

MAX_ATTEMPTS = 3
RESEND_AFTER = timedelta(seconds=5)
KEEP_FOR = timedelta(days=7)


def beat(worker: str) -> None:
    Heartbeat.objects.update_or_create(worker=worker, defaults={"seen_at": Now()})


def sweep(run_here: Callable[[int], object]) -> None:
    """`run_here` starts a job in this worker, for when the broker is down."""
    unfinished = Job.objects.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING])
    for name in set(unfinished.values_list("name", flat=True)):
        with job_lock(name, wait=False) as idle:
            due = _recover(name) if idle else []
        for job_id in due:
            if not wake_worker(job_id):
                run_here(job_id)


def prune() -> None:
    cutoff = timezone.now() - KEEP_FOR
    Job.objects.filter(finished_at__lt=cutoff).delete()
    Heartbeat.objects.filter(seen_at__lt=cutoff).delete()


def _recover(name: str) -> list[int]:
    """The jobs to send again. The caller holds their lock, so one that says it is running has lost its process."""
    now = timezone.now()
    jobs = Job.objects.filter(name=name)
    orphans = jobs.filter(state=Job.State.RUNNING)
    orphans.filter(cancel_requested=True).update(state=Job.State.CANCELLED, finished_at=now)
    orphans.filter(attempts__gte=MAX_ATTEMPTS).update(
        state=Job.State.FAILED, finished_at=now, error=f"Its worker stopped during each of {MAX_ATTEMPTS} attempts."
    )
    orphans.update(state=Job.State.QUEUED, sent_at=now - RESEND_AFTER)
    due = list(jobs.filter(state=Job.State.QUEUED, sent_at__lte=now - RESEND_AFTER).values_list("pk", flat=True))
    jobs.filter(pk__in=due).update(sent_at=now)
    return due
