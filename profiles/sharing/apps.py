from importlib import import_module

from django.apps import AppConfig


class SharingConfig(AppConfig):
    name = "profiles.sharing"

    def ready(self) -> None:
        import_module(f"{self.name}.hooks")
