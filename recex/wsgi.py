"""The WSGI application."""

import gc

from django.core.handlers.wsgi import WSGIHandler
from django.urls import get_resolver

from recex.jobs.registry import web_starters
from recex.startup import configure

configure()
application = WSGIHandler()
# Load every view now, so that the first visitor does not wait for it.
get_resolver().check()
# What is loaded by now stays for good. Without this, the collector walks all of it in the middle of some request.
gc.freeze()
for start in web_starters:
    start()
