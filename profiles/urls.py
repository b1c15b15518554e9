from django.urls import path

from profiles import views

urlpatterns = [
    path("", views.home, name="home"),
    path("explore", views.explore, name="explore"),
    path("profiles", views.profiles, name="profiles"),
    path("profiles/<int:pk>", views.profile, name="profile"),
    path("profiles/<int:pk>/films", views.change_film, name="profile-films"),
    path("profiles/<int:pk>/settings", views.settings, name="profile-settings"),
]
