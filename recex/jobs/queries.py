from datetime import timedelta

from django.db.models.functions import Now
from django.utils import timezone

from recex.jobs.models import Heartbeat, Job

SILENCE = timedelta(seconds=15)
RETRY_AFTER = timedelta(seconds=15)


def worker_is_alive() -> bool:
    return Heartbeat.objects.filter(seen_at__gt=Now() - SILENCE).exists()


def is_pending(name: str) -> bool:
    return Job.objects.filter(name=name, state__in=[Job.State.QUEUED, Job.State.RUNNING]).exists()


def last_finished(name: str) -> Job | None:
    return Job.objects.filter(name=name, finished_at__isnull=False).order_by("-finished_at").first()


def last_failed(name: str) -> Job | None:
    return Job.objects.filter(name=name, state=Job.State.FAILED).order_by("-finished_at").first()


def has_just_failed(name: str) -> bool:
    last = last_finished(name)
    return bool(last and last.finished_at and last.error and timezone.now() - last.finished_at <= RETRY_AFTER)


def is_due(name: str) -> bool:
    """Whether a watcher may queue this job: none is under way, and a failure is not repeated at once."""
    return not is_pending(name) and not has_just_failed(name)
