from django.urls import path

from profiles.deck import views

urlpatterns = [
    path("deck", views.deck, name="deck"),
    path("deck/keep", views.keep, name="keep-deck"),
]
