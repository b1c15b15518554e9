from django.urls import path

from similarity.web import status, views

urlpatterns = [
    path("films", views.browse, name="browse"),
    path("people/<str:public_id>", views.person, name="person"),
    path("films/<str:public_id>", views.film, name="film"),
    path("staff/status", status.status, name="status"),
]
