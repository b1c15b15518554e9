from django.urls import path

from similarity import browsing, views

urlpatterns = [
    path("films", browsing.browse, name="browse"),
    path("people/<str:public_id>", browsing.person, name="person"),
    path("films/<str:public_id>", views.film, name="film"),
    path("staff/status", views.status, name="status"),
]
