from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from recex.catalog.cards import film_cards
from recex.catalog.kept_columns import public_details
from recex.catalog.models import Detail, Film
from recex.catalog.shelves.search import search_public_films
from recex.guards import is_staff

RESULTS = 36


def search(request: HttpRequest) -> HttpResponse:
    text = request.GET.get("q", "").strip()
    return render(
        request, "catalog/search.html", {"text": text, "films": film_cards(search_public_films(text, RESULTS))}
    )


def details_panel(request: HttpRequest, film: Film) -> str:
    shown = Detail.objects.all() if is_staff(request.user) else public_details()
    details = list(shown.filter(film=film).order_by("pk"))
    return render_to_string("catalog/_details.html", {"details": details}) if details else ""
