"""Accounts are absent from Django's admin: the members page is the one way to a role, and it guards the last admin."""

from django.contrib import admin
from django.contrib.auth.admin import GroupAdmin  # noqa: F401 (importing it registers groups)
from django.contrib.auth.models import Group

admin.site.unregister(Group)
