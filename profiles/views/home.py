from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from profiles import queries
from profiles.tonight.views import tonight
from recex.extensions import home_panels

WELL_KNOWN_FILMS = 12


def home(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return tonight(request)
    panels = [panel(request) for panel in home_panels]
    return render(
        request, "profiles/home.html", {"films": queries.well_known_films(WELL_KNOWN_FILMS), "panels": panels}
    )
