"""The review queue's page. Its address names the film, any shelf and, as `at`, the suggestion that the keys answer."""

from itertools import pairwise
from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from recex.catalog.cards import film_cards
from recex.catalog.models import Film, Link
from recex.catalog.shelves.choices import ShelfChoice, choose_shelves
from recex.catalog.shelves.models import ANY_SHELF, Shelf
from recex.catalog.validators import REASON_LENGTH
from recex.guards import is_editor, only
from recex.parsing import whole_number
from similarity.web.curation import queries, reviewing
from similarity.web.curation.links import GONE, Refused
from similarity.web.curation.models import Verdict
from similarity.web.curation.views import LinkForm, check_address, film_or_404
from similarity.web.one_film import without_title

# The session keeps the suggestions of this many films, so that they hold still while the space is rebuilt.
FILMS_REMEMBERED = 20
SESSION_KEY = "review_suggestions"
# As `at`: every suggestion has had its turn.
PAST_THE_END = 0


class AnswerForm(LinkForm):
    answer = forms.ChoiceField(choices=[*Link.Kind.choices, (Verdict.Answer.NO, "No")])


class Suggestion(NamedTuple):
    row: queries.Row
    reason: str
    plot: str
    # The link's kind, "no", or nothing.
    answer: str


@only(is_editor)
def review(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _act(request)
    shelves = choose_shelves([[request.GET.get("shelf", "")]])
    film = film_or_404(request.GET["film"]) if request.GET.get("film") else reviewing.next_film(shelves)
    context = _film_context(request, film, shelves) if film else {}
    context |= {
        "last": reviewing.last_verdict(request.user),
        "films_reviewed": reviewing.films_reviewed_by(request.user),
        "queue_address": _address(request),
    }
    return render(request, "curation/review.html", context | _shelf_menu(shelves))


def _shelf_menu(shelves: ShelfChoice) -> dict[str, Any]:
    kept_to = [shelf.pk for group in shelves.required for shelf in group]
    return {
        "site_shelves": Shelf.objects.filter(owner=None).order_by("name"),
        "chosen_shelf": next(iter(kept_to), None),
        "any_shelf": ANY_SHELF,
    }


def _film_context(request: HttpRequest, film: Film, shelves: ShelfChoice) -> dict[str, Any]:
    at = whole_number(request.GET, "at", PAST_THE_END)
    reasons = _remembered(request, film) if at is not None else {}
    if not reasons:
        found = queries.suggestions(film, shelves)
        if found is None:
            return {"is_waiting": True}
        reasons = {one.film.pk: without_title(one.result.reason, film.title) for one in found}
        _remember(request, film, reasons)
    card, *cards = film_cards([film.pk, *reasons])
    plots = dict(Film.objects.filter(pk__in=list(reasons)).values_list("pk", "plot"))
    answers = dict.fromkeys(queries.refused_partners(film), Verdict.Answer.NO.value)
    suggestions = [
        Suggestion(row, reasons[key], plots.get(key, ""), row.link.kind if row.link else answers.get(key, ""))
        for row in queries.link_rows(film, cards)
        for key in [row.card.pk]
    ]
    keys = [one.pk for one in cards]
    if at != PAST_THE_END and at not in keys:
        at = next(iter(keys), PAST_THE_END)
    return {
        "film": film,
        "card": card,
        "link_count": film.links_out.count() + film.links_in.count(),
        "suggestions": suggestions,
        "answers": AnswerForm.base_fields["answer"].choices,  # type: ignore[attr-defined]
        "at": at,
        "address": _address(request, film=film.public_id, at=at),
        "more_address": _address(request, film=film.public_id),
        "reason_length": REASON_LENGTH,
    }


def _act(request: HttpRequest) -> HttpResponse:
    public_id = request.POST.get("film", "")
    if not public_id:
        raise BadRequest("The form names no film.")
    try:
        film = film_or_404(public_id)
    except Http404:
        messages.error(request, GONE)
        return redirect(_address(request))
    try:
        if undone_id := whole_number(request.POST, "undo"):
            undone = reviewing.undo(request.user, undone_id)
            return redirect(_address(request, film=undone.source.public_id, at=undone.target_id or PAST_THE_END))
        check_address(film, public_id)
        if "next" in request.POST:
            reviewing.finish(request.user, film)
            return redirect(_address(request))
        fields = AnswerForm(request.POST).checked()
        reviewing.answer(request.user, film, fields["target"], fields["answer"], fields["seen"], fields["reason"])
    except Refused as error:
        messages.error(request, str(error))
        at = whole_number(request.POST, "target") or PAST_THE_END
        return redirect(_address(request, film=film.public_id, at=at))
    offered = list(_remembered(request, film))
    following = dict(pairwise(offered))
    return redirect(_address(request, film=film.public_id, at=following.get(fields["target"], PAST_THE_END)))


def _address(request: HttpRequest, **parameters: Any) -> str:
    """An address in the queue, which keeps to the shelf that this request does."""
    if shelf := request.GET.get("shelf"):
        parameters["shelf"] = shelf
    return reverse("review-links", query=parameters)


def _remembered(request: HttpRequest, film: Film) -> dict[int, str]:
    """The reason for each film that was last suggested for this one."""
    return dict(dict(request.session.get(SESSION_KEY, [])).get(film.pk, []))


def _remember(request: HttpRequest, film: Film, reasons: dict[int, str]) -> None:
    others = [entry for entry in request.session.get(SESSION_KEY, []) if entry[0] != film.pk]
    request.session[SESSION_KEY] = [*others, (film.pk, list(reasons.items()))][-FILMS_REMEMBERED:]
