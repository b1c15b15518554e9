from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string

from recex.catalog.cards import cards_by_key, film_cards
from recex.catalog.models import Film, Link
from recex.catalog.queries import film_keys
from recex.catalog.revisions import current_revision
from recex.catalog.search import search_films
from recex.catalog.validators import MAX_NUMBER, REASON_LENGTH
from recex.endpoints import validated
from recex.guards import is_editor, only
from recex.parsing import whole_number
from similarity.space.rebuild import is_current
from similarity.web.curation import merging, queries, reviewing
from similarity.web.curation.duplicates import likely_duplicates
from similarity.web.curation.links import GONE, Refused, restore_link, set_link
from similarity.web.curation.models import Distinct, Verdict

PAGE = 48


class LinkForm(forms.Form):
    target = forms.IntegerField(min_value=1, max_value=MAX_NUMBER)
    kind = forms.ChoiceField(choices=Link.Kind.choices, required=False)
    seen = forms.CharField(required=False)
    reason = forms.CharField(max_length=REASON_LENGTH, required=False)

    def checked(self) -> dict[str, Any]:
        """The cleaned fields. `reason` is None if the form had no such field, so that the link keeps its own."""
        fields = validated(self)
        return fields if "reason" in self.data else fields | {"reason": None}


def panel(request: HttpRequest, film: Film, error: str = "") -> str:
    """It is one line until the editor opens it, so that an ordinary visit ranks nothing for it."""
    if not is_editor(request.user):
        return ""
    is_open = bool(error) or "edit" in request.GET or "link" in request.GET
    context = queries.link_panel(film, request.GET.get("link", "").strip()) if is_open else {}
    removed_key = whole_number(request.GET, "removed", 1, MAX_NUMBER)
    removed = Film.objects.filter(pk=removed_key).first() if removed_key else None
    context |= {"film": film, "is_open": is_open, "reason_length": REASON_LENGTH}
    context |= {"error": error, "stale": not is_current(), "removed": removed}
    return render_to_string("curation/_panel.html", context, request)


@only(is_editor)
def links(request: HttpRequest, public_id: str) -> HttpResponse:
    """Add, change or remove one link, or undo its removal. After a removal, the panel's address names the film."""
    film = film_or_404(public_id)
    if request.method != "POST":
        return redirect(f"{film.get_absolute_url()}?edit#curation")
    fields = LinkForm(request.POST).checked()
    target, kind = fields["target"], fields["kind"]
    try:
        check_address(film, public_id)
        if "restore" in request.POST:
            restore_link(request.user, film, target)
        elif "no" in request.POST:
            reviewing.answer(request.user, film, target, Verdict.Answer.NO, fields["seen"])
        else:
            set_link(request.user, film, target, kind, fields["seen"], fields["reason"])
    except Refused as error:
        context = {"film": film, "panel": panel(request, film, str(error))}
        return render(request, "curation/refused.html", context, status=409)
    is_removal = not (kind or "restore" in request.POST or "no" in request.POST)
    query = f"?edit&removed={target}" if is_removal else "?edit"
    return redirect(f"{film.get_absolute_url()}{query}#curation")


@only(is_editor)
def unlinked(request: HttpRequest) -> HttpResponse:
    page = Paginator(queries.unlinked_films(), PAGE).get_page(request.GET.get("page"))
    return render(request, "curation/unlinked.html", {"page": page, "films": film_cards(list(page))})


@only(is_editor)
def duplicates(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        one, other = (film_or_404(request.POST.get(name, "")) for name in ("one", "other"))
        Distinct.objects.create(one=one, other=other)
        return redirect(request.get_full_path())
    page = Paginator(likely_duplicates(current_revision().films), PAGE).get_page(request.GET.get("page"))
    cards = cards_by_key([pk for pair in page for pk in pair[:2]])
    pairs = [(cards[one], cards[other], why) for one, other, why in page if one in cards and other in cards]
    return render(request, "curation/duplicates.html", {"page": page, "pairs": pairs})


@only(is_editor)
def merge(request: HttpRequest, public_id: str) -> HttpResponse:
    film, text = film_or_404(public_id), request.GET.get("q", "").strip()
    other = film_or_404(request.GET["with"]) if request.GET.get("with") else None
    if other and request.method == "POST":
        duplicate, kept = (film, other) if request.POST.get("keep") == "other" else (other, film)
        try:
            check_address(film, public_id)
            check_address(other, request.GET["with"])
            merging.merge(request.user, duplicate, kept)
        except Refused as error:
            messages.error(request, str(error))
            return redirect(film)
        messages.success(request, f"{duplicate} is merged into this film, and its address leads here.")
        return redirect(kept)
    context: dict[str, Any] = {"film": film, "text": text or film.title}
    if other and other != film:
        cards = film_cards([film.pk, other.pk])
        context["sides"] = zip(
            ("film", "other"), (film, other), cards, map(merging.losses, (film, other)), strict=False
        )
    else:
        context["found"] = film_cards([pk for pk in search_films(context["text"], 12) if pk != film.pk])
    return render(request, "curation/merge.html", context)


@only(is_editor)
def delete(request: HttpRequest, public_id: str) -> HttpResponse:
    film = film_or_404(public_id)
    if request.method == "POST":
        try:
            check_address(film, public_id)
            merging.delete(request.user, film, request.POST.get("seen", ""))
        except Refused as error:
            messages.error(request, str(error))
        else:
            messages.success(request, f"{film} is deleted.")
            return redirect("duplicates")
    if film.public_id != public_id:
        return redirect(film)
    return render(request, "curation/delete.html", {"film": film, "losses": merging.losses(film)})


def check_address(film: Film, public_id: str) -> None:
    """A merged film's address leads to the film that was kept, which its forms did not mean."""
    if film.public_id != public_id:
        raise Refused(GONE)


def film_or_404(public_id: str) -> Film:
    keys = film_keys([public_id.replace("\0", "")])
    if film := Film.objects.filter(pk__in=keys.values()).first():
        return film
    raise Http404
