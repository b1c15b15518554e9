from django.contrib import admin
from django.urls import include, path

from recex.server.api import api
from recex.server.health import healthz

admin.site.site_header = admin.site.site_title = "RecEx admin"

urlpatterns = [
    path("api/v1/", api.urls),
    path("", include("profiles.urls")),
    path("", include("profiles.deck.urls")),
    path("", include("profiles.sharing.urls")),
    path("", include("profiles.connections.urls")),
    path("", include("profiles.letterboxd.urls")),
    path("", include("profiles.radarr.urls")),
    path("", include("profiles.tonight.urls")),
    path("", include("evaluation.urls")),
    path("", include("profiles.history.urls")),
    path("", include("similarity.web.urls")),
    path("", include("similarity.web.curation.urls")),
    path("", include("similarity.web.embeds.urls")),
    path("", include("similarity.packs.urls")),
    path("", include("similarity.clusters.urls")),
    path("", include("recex.catalog.urls")),
    path("", include("recex.imports.urls")),
    path("", include("recex.accounts.urls")),
    path("", include("recex.submissions.urls")),
    path("healthz", healthz, name="healthz"),
    path("admin/", admin.site.urls),
]
handler400 = "recex.server.errors.bad_request"
handler404 = "recex.server.errors.not_found"
handler500 = "recex.server.errors.server_error"
