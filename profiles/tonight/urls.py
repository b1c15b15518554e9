from django.urls import path

from profiles.tonight import first_steps, views

urlpatterns = [
    path("tonight/choices", views.choose, name="tonight-choices"),
    path("tonight/films", views.press, name="tonight-films"),
    path("tonight/checklist", first_steps.dismiss_checklist, name="dismiss-checklist"),
    path("tonight/history", first_steps.upload_history, name="first-history"),
    path("tonight/likes", first_steps.like_seen_films, name="first-likes"),
    path("tonight/history/<int:pk>", first_steps.await_history, name="await-history"),
]
