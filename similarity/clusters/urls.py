from django.urls import path

from similarity.clusters import views

urlpatterns = [
    path("staff/clusters", views.studies, name="cluster-studies"),
    path("staff/clusters/catalogue", views.study, name="cluster-catalogue"),
    path("staff/clusters/<int:pk>", views.study, name="cluster-study"),
    path("staff/clusters/<int:pk>/delete", views.delete, name="delete-cluster-study"),
]
