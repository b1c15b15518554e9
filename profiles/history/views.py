"""A profile's history page. Each of its forms names an `action`, and uploads are stored unread for a worker."""

import io
from collections.abc import Callable
from functools import partial
from typing import IO, Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from profiles.history import queries, services
from profiles.history.formats.answers import Answers, TableReport
from profiles.history.formats.reading import MAX_BYTES
from profiles.history.forms import ReadingForm, SourceForm, ThresholdForm
from profiles.history.models import History, HistoryImport
from profiles.history.storage import HistoryGone
from profiles.views.base import own_profile
from recex.catalog.text import tidy
from recex.guards import MB, upload_limit
from recex.imports.titles.choosing import answer_choice, entries_context
from recex.jobs.queries import worker_is_alive
from recex.parsing import whole_number

IMPORTS_SHOWN = 50
TABLES_SHOWN = 40
PASTED_TEXT = "The pasted text"


@login_required
@never_cache
@upload_limit(MAX_BYTES)
def history_page(request: HttpRequest, pk: int) -> HttpResponse:
    profile = own_profile(request, pk)
    history = History.objects.filter(profile=profile).select_related("job").first() or History(profile=profile)
    if request.method != "POST":
        return _page(request, history)
    action = _ACTIONS.get(request.POST.get("action", ""))
    if action is None or (history.pk is None and action not in (_import, _set_thresholds)):
        return redirect(history)
    try:
        return action(request, history)
    except HistoryGone:
        return redirect(history)


def uploaded_files(request: HttpRequest) -> list[tuple[str, IO[bytes]]]:
    """The files of the field `files`, each with a name that can be stored."""
    return [(tidy(one.name or "")[-250:], one) for one in request.FILES.getlist("files")]


def _import(request: HttpRequest, history: History) -> HttpResponse:
    form = SourceForm(request.POST)
    if not form.is_valid():
        return _page(request, history, source=form)
    files = uploaded_files(request)
    text = form.cleaned_data["text"]
    if not files and not text:
        form.add_error(None, "Choose a file or paste some titles.")
        return _page(request, history, source=form)
    answers = Answers(meaning=form.cleaned_data["meaning"])
    if text:
        services.start_import(history.profile, [(PASTED_TEXT, io.BytesIO(text.encode()))], answers)
    if files:
        services.start_import(history.profile, files, answers)
    return redirect(history)


def _read_again(request: HttpRequest, history: History) -> HttpResponse:
    upload = _import_named_in(request.POST, history)
    if upload is None:
        return redirect(history)
    if not upload.chunks.exists():
        messages.error(request, "The files of that import are no longer kept. Undo it, and upload them again.")
        return redirect(history)
    reading_forms = _reading_forms(upload, request.POST)
    form = next((form for form in reading_forms if form.is_bound), None)
    if form is None:
        raise BadRequest("The import has no such table.")
    if not form.is_valid():
        return _page(request, history, open_import=upload, reading_forms=reading_forms)
    services.read_again(upload, form.table.name, form.answers())
    return redirect(f"{history.get_absolute_url()}?import={upload.pk}")


def _undo(request: HttpRequest, history: History) -> HttpResponse:
    upload = _import_named_in(request.POST, history)
    if upload:
        services.undo_import(upload)
    return redirect(history)


def _set_thresholds(request: HttpRequest, history: History) -> HttpResponse:
    form = ThresholdForm(history, request.POST)
    if not form.is_valid():
        return _page(request, history, thresholds=form)
    services.set_thresholds(history.profile, *form.shares())
    messages.success(request, "The thresholds are saved.")
    return redirect(history)


def _choose(request: HttpRequest, history: History) -> HttpResponse:
    return answer_choice(request, history.entries.all(), partial(services.choose_film, history))


def _retry(request: HttpRequest, history: History) -> HttpResponse:
    services.request_update(history)
    return redirect(history)


def _forget(request: HttpRequest, history: History) -> HttpResponse:
    services.forget(history)
    messages.success(request, "The imported rows and files are gone. The profile keeps its grades and saved films.")
    return redirect(history)


_ACTIONS: dict[str, Callable[[HttpRequest, History], HttpResponse]] = {
    "import": _import,
    "read-again": _read_again,
    "undo": _undo,
    "thresholds": _set_thresholds,
    "choose": _choose,
    "retry": _retry,
    "forget": _forget,
}


def _page(request: HttpRequest, history: History, **with_errors: Any) -> HttpResponse:
    context: dict[str, Any] = {
        "profile": history.profile,
        "source": SourceForm(),
        "thresholds": ThresholdForm(history),
        "megabytes": MAX_BYTES // MB,
        "job": history.job,
    }
    if history.job and history.job.is_pending:
        context["worker_is_alive"] = worker_is_alive()
    elif history.pk:
        context |= _imports_context(request, history) | _entries_context(request, history)
    return render(request, "history/history.html", context | with_errors)


def _imports_context(request: HttpRequest, history: History) -> dict[str, Any]:
    uploads = list(queries.imports_of(history)[:IMPORTS_SHOWN])
    if not uploads:
        return {}
    open_import = _import_named_in(request.GET, history) or uploads[0]
    return {"imports": uploads, "open_import": open_import, "reading_forms": _reading_forms(open_import)}


def _entries_context(request: HttpRequest, history: History) -> dict[str, Any]:
    context = entries_context(request.GET, history.entries.order_by("pk"), partial(queries.opinion_of, history))
    return context | {"effect": queries.effect_of(history)} if context else {}


def _import_named_in(parameters: QueryDict, history: History) -> HistoryImport | None:
    import_id = whole_number(parameters, "import")
    return queries.imports_of(history).filter(pk=import_id).first() if import_id else None


def _reading_forms(upload: HistoryImport, data: QueryDict | None = None) -> list[ReadingForm]:
    """One form for each table, those with questions first. Only the one that `data` names is bound."""
    tables = [(str(number), TableReport.model_validate(table)) for number, table in enumerate(upload.tables)]
    tables.sort(key=lambda pair: not pair[1].questions)
    usual = upload.answers.get("", {}) if len(tables) == 1 else {}
    return [
        ReadingForm(
            table,
            Answers.model_validate(upload.answers.get(table.name, usual)),
            data if data and data.get("table") == number else None,
            prefix=number,
        )
        for number, table in tables[:TABLES_SHOWN]
    ]
