from importlib import import_module

from django.apps import AppConfig


class HistoryConfig(AppConfig):
    name = "profiles.history"

    def ready(self) -> None:
        import_module("profiles.history.hooks")
