"""The staff's pages for making and steering studies."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db import transaction
from django.db.models import Count, OuterRef, Q, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from evaluation import panel, runs
from evaluation.forms import KeyForm, NameForm, OptionsForm, PanelForm, PoolForm, SeedsForm
from evaluation.models import NAME_LENGTH, Phase, Run, Source, Study, new_token
from evaluation.options import Options, Refused
from recex.accounts.access import full_address
from recex.catalog.models import Grade
from recex.guards import only, runs_studies
from recex.parsing import whole_number
from similarity.models import Tuning

STUDIES = Study.objects.defer("picks", "requests")


@only(runs_studies)
def lab(request: HttpRequest) -> HttpResponse:
    source = request.POST.get("source", "")
    key_form = KeyForm(request.POST, request.FILES, prefix="key") if source == Source.KEY else KeyForm(prefix="key")
    panel_form = PanelForm(request.POST if source == Source.PANEL else None, prefix="panel")
    if source in (Source.LINKS, Source.GRADES):
        return redirect(runs.queue(Study.objects.create(name=Source(source).label, source=source), Options()))
    if key_form.is_valid():
        name, picks = key_form.cleaned_data["name"], key_form.cleaned_data["key"]
        requests = key_form.cleaned_data["requests"]
        return redirect(Study.objects.create(name=name, source=source, picks=picks, requests=requests))
    if panel_form.is_valid():
        with transaction.atomic():
            made = Study.objects.create(name=panel_form.cleaned_data["name"], source=source)
            panel.add_seeds(made, panel_form.cleaned_data["seeds"])
        return redirect(made)
    reports = Run.objects.filter(study=OuterRef("pk"), kind=Run.Kind.REPORT, state=Run.State.DONE).order_by("-pk")
    context = {
        "studies": STUDIES.annotate(verdict=Subquery(reports.values("summary")[:1])).order_by("-pk"),
        "key_form": key_form,
        "panel_form": panel_form,
        "timed": Grade.objects.exclude(time=None).exists(),
        "tuning": Tuning.objects.order_by("pk").last(),
    }
    return render(request, "evaluation/lab.html", context)


@only(runs_studies)
def study(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(STUDIES, pk=pk)
    history = list(found.runs.order_by("-pk"))
    data, files = (request.POST, request.FILES) if request.method == "POST" else (None, None)
    form = OptionsForm(found.source, data, files, last=Options(**history[0].options) if history else None)
    if form.is_valid():
        kind = Run.Kind.TUNING if "tune" in request.POST else Run.Kind.REPORT
        return redirect(runs.queue(found, form.options(), kind, form.cleaned_data.get("run")))
    context = {"study": found, "runs": history, "form": form, "name_form": NameForm(initial={"name": found.name})}
    if found.source == Source.PANEL:
        counts = {name: Count("judgements", Q(**{f"judgements__{name}": True})) for name in ("proposed", "picked")}
        context |= {
            "pools": panel.pools(found),
            "pool_form": PoolForm(prefix="pool"),
            "seeds_form": SeedsForm(),
            "reviewers": found.reviewers.annotate(**counts).order_by("pk"),
            "invitation": full_address(request, reverse("review-join", args=[found.invitation])),
        }
    return render(request, "evaluation/study.html", context)


@only(runs_studies)
@require_POST
def steer_panel(request: HttpRequest, pk: int) -> HttpResponse:
    found, action = get_object_or_404(STUDIES, pk=pk, source=Source.PANEL), request.POST.get("action", "")
    try:
        if action in Phase.values:
            panel.set_phase(found, action)
        elif action == "renew":
            Study.objects.filter(pk=pk).update(invitation=new_token())
            messages.success(request, "The old invitation no longer works. Reviewers who have joined keep their forms.")
        elif action == "pool":
            if not (form := PoolForm(request.POST, prefix="pool")).is_valid():
                raise Refused("Choose at least one method, and 1 to 50 results from each.")
            panel.pool_results(found, **form.cleaned_data)
            messages.success(request, "The methods' top results are in the pools.")
        elif action == "add-seeds":
            if not (seeds_form := SeedsForm(request.POST)).is_valid():
                # A redirect would empty the box, and lose the lines that were right.
                raise BadRequest(" ".join(["No seed was added.", *map(str, seeds_form.errors["seeds"])]))
            panel.add_seeds(found, seeds_form.cleaned_data["seeds"])
            messages.success(request, "The study has these seeds now.")
        elif reviewer := whole_number(request.POST, "dismiss"):
            panel.dismiss(found, reviewer)
            messages.success(request, "The reviewer and their work are removed.")
        else:
            raise BadRequest("There is no such step.")
    except Refused as error:
        messages.error(request, str(error))
    return redirect(found)


@only(runs_studies)
@require_POST
def rename(request: HttpRequest, pk: int) -> HttpResponse:
    found, form = get_object_or_404(STUDIES, pk=pk), NameForm(request.POST)
    if form.is_valid():
        Study.objects.filter(pk=pk).update(name=form.cleaned_data["name"])
        messages.success(request, "The study is renamed.")
    else:
        messages.error(request, f"Give a name of up to {NAME_LENGTH} characters.")
    return redirect(found)


@only(runs_studies)
@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    runs.delete_study(get_object_or_404(STUDIES, pk=pk))
    messages.success(request, "The study is deleted.")
    return redirect("lab")
