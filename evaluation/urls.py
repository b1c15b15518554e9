from django.urls import path

from evaluation.views import pools, reviewing, runs, studies

urlpatterns = [
    path("staff/lab", studies.lab, name="lab"),
    path("staff/lab/weights", runs.weights, name="lab-weights"),
    path("staff/lab/studies/<int:pk>", studies.study, name="study"),
    path("staff/lab/studies/<int:pk>/panel", studies.steer_panel, name="study-panel"),
    path("staff/lab/studies/<int:study_pk>/seeds/<int:pk>", pools.pool, name="study-pool"),
    path("staff/lab/studies/<int:pk>/name", studies.rename, name="study-rename"),
    path("staff/lab/studies/<int:pk>/delete", studies.delete, name="study-delete"),
    path("staff/lab/runs/<int:pk>", runs.run, name="run"),
    path("staff/lab/runs/<int:pk>/<str:name>", runs.download, name="run-file"),
    path("review/join/<slug:token>", reviewing.join, name="review-join"),
    path("review/<slug:token>", reviewing.seeds, name="review"),
    path("review/<slug:token>/<int:pk>", reviewing.form, name="review-seed"),
]
