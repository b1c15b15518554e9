from django.urls import path

from similarity.web.curation import list_views, review_views, views

urlpatterns = [
    path("films/<str:public_id>/links", views.links, name="film-links"),
    path("films/<str:public_id>/merge", views.merge, name="film-merge"),
    path("films/<str:public_id>/delete", views.delete, name="film-delete"),
    path("staff/review", review_views.review, name="review-links"),
    path("staff/lists", list_views.themed_lists, name="themed-lists"),
    path("staff/lists/<int:pk>", list_views.themed_list, name="themed-list"),
    path("staff/unlinked", views.unlinked, name="unlinked"),
    path("staff/duplicates", views.duplicates, name="duplicates"),
]
