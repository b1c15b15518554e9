"""The job that makes the missing sentence vectors, and deciding when it runs."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from recex.console import OnProgress
from recex.db.reading import consistent_read
from recex.jobs import queries as jobs
from recex.jobs.models import Job
from recex.jobs.names import REBUILD_JOB
from recex.jobs.progress import report_progress
from recex.jobs.services import enqueue
from similarity.sentences.encoder import model_key
from similarity.sentences.models import SentenceVector
from similarity.sentences.store import store_vectors
from similarity.sentences.texts import film_texts
from similarity.space.snapshot import read_snapshot
from similarity.space.store import ready_spaces

EMBED_JOB = "similarity.embed"
# A machine that is offline should not ask the hub every few seconds.
RETRY_AFTER = timedelta(minutes=30)


def make_vectors(progress: OnProgress) -> None:
    """Raises `ModelUnavailable`."""
    if settings.SENTENCE_MODEL:
        with consistent_read():
            snapshot = read_snapshot(with_grades=False)
        store_vectors(film_texts(snapshot), progress)


def embed() -> None:
    """The job."""
    make_vectors(report_progress)
    enqueue(REBUILD_JOB, cold=True)


def watch() -> None:
    """Queue the job if the newest space was built without some vectors, and nothing is under way to change that."""
    newest = ready_spaces().values_list("texts_without_vectors", "recipe").first() if settings.SENTENCE_MODEL else None
    if not newest or not newest[0] or newest[1]["sentence_model"] != settings.SENTENCE_MODEL:
        return
    if jobs.is_pending(EMBED_JOB) or not jobs.is_due(REBUILD_JOB):
        return
    failure = _last_failure()
    if not (failure and failure.finished_at) or timezone.now() - failure.finished_at > RETRY_AFTER:
        enqueue(EMBED_JOB)


def sentence_status() -> str:
    """Say, for the status page, whether plots are compared by meaning and, if not, why."""
    model, space, failure = settings.SENTENCE_MODEL, ready_spaces().first(), _last_failure()
    if not model:
        return "Plots are compared by their words, since RECEX_SENTENCE_MODEL is none."
    if space is None or space.recipe["sentence_model"] != model:
        return f"Plots are compared by their words, until a worker has read them with {model}."
    if not space.texts_without_vectors:
        return f"Plots are compared by their meaning, with {model}."
    waiting = f"Plots that a worker has yet to read with {model}: {space.texts_without_vectors:,}."
    if not SentenceVector.objects.filter(model=model_key(model)).exists():
        waiting += " Until then, plots are compared by their words."
    if failure and not jobs.is_pending(EMBED_JOB):
        cause = failure.error.removeprefix("ModelUnavailable: ")
        return f"{waiting} The last try failed, and is repeated every half hour. {cause}"
    return waiting


def _last_failure() -> Job | None:
    last = jobs.last_finished(EMBED_JOB)
    return last if last and last.error else None
