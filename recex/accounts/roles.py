"""What each role may do. An admin may do everything."""

from functools import cache
from typing import Any

from django.apps import apps
from django.contrib.auth import get_permission_codename
from django.contrib.auth.backends import BaseBackend

from recex.accounts.models import Role
from recex.guards import RUN_STUDIES

ADMINS_MODELS = {"import", "journalentry", "revision"}


@cache
def permissions_of(role: Role) -> frozenset[str]:
    if role == Role.EDITOR:
        return frozenset(
            f"catalog.{get_permission_codename(action, model._meta)}"
            for model in apps.get_app_config("catalog").get_models()
            if model._meta.model_name not in ADMINS_MODELS
            for action in model._meta.default_permissions
        )
    return frozenset({RUN_STUDIES} if role == Role.STAFF else ())


class RoleBackend(BaseBackend):
    """Grants permissions by role, so that there are no groups to keep in step with the models."""

    def get_group_permissions(self, user_obj: Any, obj: Any = None) -> set[str]:
        return set(permissions_of(user_obj.role)) if user_obj.is_active and obj is None else set()

    def has_module_perms(self, user_obj: Any, app_label: str) -> bool:
        return any(name.startswith(f"{app_label}.") for name in self.get_all_permissions(user_obj))
