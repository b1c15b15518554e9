from django.contrib import admin
from django.contrib.auth.admin import UserAdmin

from recex.accounts.models import User
from recex.db.admin import CountedDeletion


@admin.register(User)
class AccountAdmin(CountedDeletion, UserAdmin):
    pass
