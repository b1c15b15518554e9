from django.urls import path

from recex.catalog import views

urlpatterns = [
    path("search", views.search, name="search"),
    path("staff/starter", views.starter, name="starter"),
]
