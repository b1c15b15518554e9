from django.urls import path

from similarity.packs import views

urlpatterns = [
    path("packs/start", views.start, name="start-from-packs"),
    path("staff/packs", views.manage, name="packs"),
]
