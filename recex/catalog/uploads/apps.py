from importlib import import_module

from django.apps import AppConfig


class UploadsConfig(AppConfig):
    name = "recex.catalog.uploads"

    def ready(self) -> None:
        import_module("recex.catalog.uploads.hooks")
