from importlib import import_module

from django.apps import AppConfig


class CurationConfig(AppConfig):
    name = "similarity.curation"

    def ready(self) -> None:
        import_module("similarity.curation.hooks")
