from django.contrib import admin

from recex.db.admin import ReadOnlyAdmin
from recex.jobs.models import Job


@admin.register(Job)
class JobAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "state", "attempts", "created_at", "finished_at", "error"]
    list_filter = ["state", "name"]
