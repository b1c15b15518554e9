"""The one-time link that creates the first admin."""

import hashlib
import secrets

from django.db import transaction

from recex.accounts.models import SetupCode, User


def admin_exists() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def issue_code() -> str | None:
    """A new code, or None once there is an admin. Codes printed earlier stay valid until one is used."""
    if admin_exists():
        SetupCode.objects.all().delete()
        return None
    code = secrets.token_urlsafe(18)
    SetupCode.objects.create(digest=_digest(code))
    return code


def is_valid(code: str) -> bool:
    return not admin_exists() and SetupCode.objects.filter(digest=_digest(code)).exists()


@transaction.atomic
def create_admin(code: str, user: User) -> bool:
    """Save `user` as the admin and void every code. Of two people who race, one succeeds."""
    digests = list(SetupCode.objects.select_for_update().order_by("pk").values_list("digest", flat=True))
    if _digest(code) not in digests or admin_exists():
        return False
    SetupCode.objects.all().delete()
    user.is_staff = user.is_superuser = True
    user.save()
    return True


def _digest(code: str) -> str:
    return hashlib.sha256(code.encode()).hexdigest()
