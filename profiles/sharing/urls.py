from django.urls import path

from profiles.sharing import views

urlpatterns = [path("profiles/<int:pk>/sharing", views.switch, name="profile-sharing")]
