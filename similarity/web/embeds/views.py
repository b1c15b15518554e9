"""The pages on which staff make and preview embeds, and on which an admin says who may show them."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.templatetags.static import static
from django.utils.html import format_html

from recex.accounts.access import closed_to_guests, full_address
from recex.catalog.kept_columns import public_details
from recex.catalog.models import Film
from recex.catalog.search import search_films
from recex.guards import is_admin, is_staff, only
from recex.imports.formats.columns import KEPT
from similarity.web.embeds.forms import AccessForm, EmbedForm
from similarity.web.embeds.frame import is_published
from similarity.web.embeds.models import Embed, EmbedAccess

SEARCH_RESULTS = 20


@only(is_staff)
def embeds(request: HttpRequest) -> HttpResponse:
    form = EmbedForm(request.POST or None)
    if form.is_valid():
        return redirect(form.save())
    context = {"form": form, "embeds": Embed.objects.select_related("shelf").order_by("name", "pk")}
    return render(request, "embeds/embeds.html", context | _access_context())


@only(is_staff)
def embed(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Embed, pk=pk)
    if "delete" in request.POST:
        found.delete()
        messages.success(request, f"“{found}” is deleted. Its tags now show nothing.")
        return redirect("embeds")
    # The form changes its own copy even when it is refused, and the preview must show what is stored.
    form = EmbedForm(request.POST or None, instance=Embed.objects.get(pk=pk))
    if form.is_valid():
        form.save()
        messages.success(request, "Saved. Tags that are already on your site follow at once.")
        return redirect(request.get_full_path())
    text = request.GET.get("q", "").strip()
    film, film_name = _example(found, text)
    tag = format_html(
        '<script src="{}" data-embed="{}" data-film="{}" async></script>',
        full_address(request, static("js/embed.js")),
        found.code,
        film_name,
    )
    context = {"embed": found, "form": form, "text": text, "film": film, "film_name": film_name, "tag": tag}
    return render(request, "embeds/embed.html", context | _access_context())


def _example(embed: Embed, text: str) -> tuple[Film | None, str]:
    """The film to preview, which is the best known unless one is searched for, and what the tag must call it."""
    films = Film.objects.order_by("-popularity", "pk")
    values = public_details().filter(name=embed.id_column)
    if embed.id_column:
        films = films.filter(pk__in=values.values("film"))
    if text:
        keys = search_films(text, SEARCH_RESULTS)
        film = min(films.filter(pk__in=keys), key=lambda one: keys.index(one.pk), default=None)
    else:
        film = films.first()
    if film is None:
        return None, "FILM"
    return film, values.get(film=film).value if embed.id_column else film.public_id


def _access_context() -> dict[str, Any]:
    current = EmbedAccess.current()
    return {"origins": current.origin_list, "is_published": is_published(current)}


@only(is_admin)
def access(request: HttpRequest) -> HttpResponse:
    form = AccessForm(request.POST if request.method == "POST" else None, instance=EmbedAccess.current())
    if form.is_valid():
        form.store()
        messages.success(request, "Saved. It holds from the next request on.")
        _warn_of_private_columns(request, form.cleaned_data["private_columns"])
        return redirect("embeds")
    return render(request, "embeds/access.html", {"form": form, "is_closed": closed_to_guests()})


def _warn_of_private_columns(request: HttpRequest, columns: list[str]) -> None:
    """An embed that uses one of these loses its films or its links, and the other site shows no error."""
    for one in Embed.objects.order_by("name", "pk"):
        for column in columns:
            if column == one.id_column or f"{{{KEPT}{column}}}" in one.link_template:
                messages.warning(request, f"The embed “{one}” needs “{column}”, and cannot use it while it is private.")
