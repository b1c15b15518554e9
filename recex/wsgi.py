"""The WSGI application."""

from django.core.handlers.wsgi import WSGIHandler
from django.urls import get_resolver

from recex.cli import configure

configure()
application = WSGIHandler()
# Load every view now, so that the first visitor does not wait for it.
get_resolver().check()
