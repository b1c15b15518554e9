"""The pages on which editors make and change themed lists."""

import re
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from recex.catalog.cards import film_cards
from recex.catalog.search import MAX_QUERY_LENGTH, NoSuchFilm, find_film
from recex.catalog.text import tidy
from recex.guards import is_editor, only
from similarity.web.curation.links import Refused
from similarity.web.curation.models import ThemedList
from similarity.web.curation.themed_lists import MOST_FILMS, delete_list, films_of, save_list, version_of

# A line may end in the film's id, as in "Solaris (1972) [solaris-1972]". Messages about namesakes show that form.
_ID_LAST = re.compile(r" \[(\S+)\]\Z")


class ThemedListForm(forms.ModelForm):
    films = forms.CharField(
        widget=forms.Textarea(attrs={"rows": 8, "placeholder": "Fargo\nA Simple Plan (1998)"}),
        help_text=f"One on each line, from 2 to {MOST_FILMS}: a title, a title with its year, or an id.",
    )
    seen = forms.CharField(required=False)

    class Meta:
        model = ThemedList
        fields = ["name", "sentence", "kind"]
        labels = {"sentence": "Sentence (optional)", "kind": "Its links are"}
        help_texts = {"sentence": "The reason that people see. Without one they see: Also in “the list's name”."}

    def clean_name(self) -> str:
        if name := tidy(self.cleaned_data["name"]):
            return name
        raise forms.ValidationError("Give the list a name.")

    def clean_sentence(self) -> str:
        return tidy(self.cleaned_data["sentence"])

    def clean_films(self) -> list[int]:
        lines = list(dict.fromkeys(filter(None, map(tidy, self.cleaned_data["films"].splitlines()))))
        if len(lines) > MOST_FILMS:
            raise forms.ValidationError(f"A list can have {MOST_FILMS} films, and this one has {len(lines):,}.")
        films, problems = [], []
        for line in lines:
            try:
                films.append(_film_on_line(line))
            except NoSuchFilm as error:
                problems.append(str(error))
        if problems:
            raise forms.ValidationError(problems)
        if len(set(films)) < 2:
            raise forms.ValidationError("A list needs at least two films.")
        return list(dict.fromkeys(films))


def _film_on_line(line: str) -> int:
    if given_id := _ID_LAST.search(line):
        return find_film(given_id[1])
    return find_film(line[:MAX_QUERY_LENGTH])


@only(is_editor)
def themed_lists(request: HttpRequest) -> HttpResponse:
    lists = ThemedList.objects.annotate(film_count=Count("films")).order_by("name", "pk")
    return _edit(request, ThemedList(), "curation/themed_lists.html", {"lists": lists})


@only(is_editor)
def themed_list(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(ThemedList, pk=pk)
    if "delete" in request.POST:
        delete_list(found)
        messages.success(request, f"“{found}” is deleted, and its links are taken back.")
        return redirect("themed-lists")
    return _edit(request, found, "curation/themed_list.html", {"name": found.name, "reason": found.reason})


def _edit(request: HttpRequest, edited: ThemedList, template: str, context: dict[str, Any]) -> HttpResponse:
    cards, version = film_cards(films_of(edited)), version_of(edited)
    lines = "\n".join(f"{card.label} [{card.id}]" for card in cards)
    form = ThemedListForm(request.POST or None, instance=edited, initial={"films": lines})
    if form.is_valid():
        films = form.cleaned_data["films"]
        try:
            save_list(request.user, edited, films, form.cleaned_data["seen"])
        except Refused as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, f"The {len(films)} films of “{edited}” are linked to each other.")
            return redirect(edited)
    return render(request, template, context | {"form": form, "films": cards, "version": version})
