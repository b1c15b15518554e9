"""Saved films, of one profile or of all."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from profiles import verdicts
from profiles.forms import NoteForm
from profiles.models import NOTE_LENGTH, SavedFilm
from profiles.portability import dump_saves, load_saves
from profiles.saved_lists import BY_TASTE, SHOWS, SORTS, SavedList, needs_taste, write_export
from profiles.views.base import member, own_profile
from profiles.views.requests import RequestAddresses, read_request, with_words
from recex.catalog.cards import cards_by_key
from recex.catalog.text import tidy_lines
from recex.parsing import choice, whole_number
from similarity.ranking.query import Query

PAGE = 30
# The session keeps this many removed films, by their old keys, so that each tab's Undo finds its own.
MOST_REMOVALS_KEPT = 20
# The parameter that names the row just marked as watched. That row keeps its place while the page asks how it was.
JUST_WATCHED = "just_watched"


@login_required
@never_cache
def saved(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    profile = None if pk is None else own_profile(request, pk)
    profiles = list(member(request).profiles.order_by("name"))
    query = read_request(request.GET)
    own = {name: request.GET[name] for name in ("show", "sort") if request.GET.get(name)}
    if request.GET.get("ask", "").strip():
        query = with_words(request, query)
        own |= {"sort": BY_TASTE} if needs_taste(query) else {}
        return redirect(RequestAddresses(request.path, list(own.items()), query).address())
    if needs_taste(query):
        own.setdefault("sort", BY_TASTE)
    order, sorts = choice(own, "sort", SORTS)
    condition, shows = choice(own, "show", SHOWS)
    just_watched = whole_number(request.GET, JUST_WATCHED)
    if condition and just_watched:
        condition |= Q(pk=just_watched)
    listed = SavedList(member(request), [profile] if profile else profiles, query, order, condition, just_watched)
    if "csv" in request.GET:
        return _export(listed)
    context = {
        "profile": profile,
        "profiles": profiles,
        "sorts": sorts,
        "shows": shows,
        "is_narrowed": query != Query() or bool(condition),
        "above_age_limit": listed.count_above_age_limit(),
        "removed": _removals(request).get(request.GET.get("removed", "")),
        "note_length": NOTE_LENGTH,
    }
    context |= _page(listed, request.GET.get("page"))
    context |= RequestAddresses(request.path, list(own.items()), query).context()
    return render(request, "profiles/saved.html", context)


def _page(listed: SavedList, number: str | None) -> dict[str, Any]:
    page = Paginator(listed.rows, PAGE).get_page(number)
    rows = list(page)
    cards, given = cards_by_key([row.film_id for row in rows]), verdicts.given_for(rows)
    reasons = {} if listed.order else listed.reasons(rows)
    shown = [
        (row, cards[row.film_id], reasons.get(row.pk, row.reason), given.get(row.pk))
        for row in rows
        if row.film_id in cards
    ]
    return {"page": page, "rows": shown, "verdicts": verdicts.VERDICTS.items()}


def _export(listed: SavedList) -> HttpResponse:
    headers = {"Content-Disposition": 'attachment; filename="saved-films.csv"'}
    response = HttpResponse(content_type="text/csv; charset=utf-8", headers=headers)
    write_export(response, listed.rows)
    return response


@login_required
@require_POST
@transaction.atomic
def change(request: HttpRequest, pk: int) -> HttpResponse:
    row = get_object_or_404(SavedFilm, pk=pk, profile__owner=member(request))
    changes: dict[str, Any] = {}
    # `was` is the note as this page showed it. A note that it did not change may have been changed on another page.
    if "note" in request.POST and tidy_lines(request.POST["note"]) != tidy_lines(request.POST.get("was", row.note)):
        form = NoteForm(request.POST)
        if not form.is_valid():
            raise BadRequest(form.errors["note"][0])
        changes["note"] = form.cleaned_data["note"]
    if "watched" in request.POST:
        changes["watched"] = request.POST["watched"] == "yes"
    if "verdict" in request.POST:
        verdicts.give(row, request.POST["verdict"])
        changes["watched"] = True
    SavedFilm.objects.filter(pk=pk).update(**changes)
    if "remove" in request.POST:
        _remove(request, row)
        return redirect(_list_address(request, removed=pk))
    just_watched = {JUST_WATCHED: pk} if request.POST.get("watched") == "yes" else {}
    return redirect(f"{_list_address(request, **just_watched)}#saved-{pk}")


@login_required
@require_POST
def restore(request: HttpRequest) -> HttpResponse:
    removals = _removals(request)
    removal = removals.pop(request.POST.get("removed", ""), None)
    if removal:
        load_saves(own_profile(request, removal["profile"]), removal["saves"])
        request.session["removed_saves"] = removals
    else:
        messages.info(request, "There is nothing to bring back.")
    return redirect(_list_address(request))


def _remove(request: HttpRequest, row: SavedFilm) -> None:
    saves = dump_saves(SavedFilm.objects.filter(pk=row.pk))
    removal = {"key": row.pk, "title": row.film.title, "profile": row.profile_id, "saves": saves}
    removals = _removals(request) | {str(row.pk): removal}
    request.session["removed_saves"] = dict(list(removals.items())[-MOST_REMOVALS_KEPT:])
    row.delete()


def _removals(request: HttpRequest) -> dict[str, Any]:
    return request.session.get("removed_saves", {})


def _list_address(request: HttpRequest, **added: int) -> str:
    """Return the address of the list that the form was on. The form's own address carries that list's parameters."""
    parameters = request.GET.copy()
    parameters.pop("removed", None)
    pk = whole_number(parameters, "profile")
    parameters.pop("profile", None)
    if "verdict" in request.POST:
        parameters.pop(JUST_WATCHED, None)
    for name, value in added.items():
        parameters[name] = str(value)
    path = reverse("profile-saved", args=[pk]) if pk else reverse("saved")
    return f"{path}?{parameters.urlencode()}".rstrip("?")
