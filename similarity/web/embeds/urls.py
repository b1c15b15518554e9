from django.urls import path

from similarity.web.embeds import frame, views

urlpatterns = [
    path("embed/<slug:code>", frame.frame, name="embed-frame"),
    path("staff/embeds", views.embeds, name="embeds"),
    path("staff/embeds/access", views.access, name="embed-access"),
    path("staff/embeds/<int:pk>", views.embed, name="embed"),
]
