"""The staff's page for one seed of a two-phase study and its pool."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render

from evaluation import correcting
from evaluation.models import Seed
from evaluation.options import Refused
from recex.guards import only, runs_studies
from recex.parsing import whole_number


@only(runs_studies)
def pool(request: HttpRequest, study_pk: int, pk: int) -> HttpResponse:
    seed = get_object_or_404(Seed.objects.select_related("study"), study=study_pk, pk=pk)
    if request.method != "POST":
        context = {"study": seed.study, "seed": seed, "pool": correcting.pool_with_counts(seed)}
        return render(request, "evaluation/pool.html", context)
    try:
        messages.success(request, _correct(seed, request.POST))
    except Refused as error:
        messages.error(request, str(error))
    # Deleting a row takes its key away.
    return redirect(seed if seed.pk else seed.study)


def _correct(seed: Seed, form: QueryDict) -> str:
    name, candidate = form.get("film", ""), whole_number(form, "candidate") or 0
    match form.get("action"):
        case "add":
            return correcting.add_candidate(seed, name)
        case "correct":
            return correcting.correct_candidate(seed, candidate, name)
        case "remove":
            return correcting.remove_candidate(seed, candidate)
        case "correct-seed":
            return correcting.correct_seed(seed, name)
        case "remove-seed":
            return correcting.remove_seed(seed)
    raise BadRequest("There is no such correction.")
