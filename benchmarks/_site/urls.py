from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from recex.urls import urlpatterns as site

urlpatterns = [
    path("floor", login_required(lambda request: render(request, "base.html"))),
    path("bare", login_required(lambda request: HttpResponse())),
    *site,
]
