"""The one-time link that creates the first admin."""

from django.db import transaction

from recex.accounts.codes import digest, new_code
from recex.accounts.models import Role, SetupCode, User


def admin_exists() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def issue_code() -> str | None:
    """A new code, or None once there is an admin. Codes printed earlier stay valid until one is used."""
    if admin_exists():
        SetupCode.objects.all().delete()
        return None
    code = new_code()
    SetupCode.objects.create(digest=digest(code))
    return code


def is_valid(code: str) -> bool:
    return not admin_exists() and SetupCode.objects.filter(digest=digest(code)).exists()


@transaction.atomic
def create_admin(code: str, user: User) -> bool:
    """Save `user` as the admin and void every code. Of two people who race, one succeeds."""
    digests = list(SetupCode.objects.select_for_update().order_by("pk").values_list("digest", flat=True))
    if digest(code) not in digests or admin_exists():
        return False
    SetupCode.objects.all().delete()
    user.role = Role.ADMIN
    user.save()
    return True
