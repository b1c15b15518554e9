from importlib import import_module

from django.apps import AppConfig


class TmdbConfig(AppConfig):
    name = "recex.catalog.tmdb"

    def ready(self) -> None:
        import_module("recex.catalog.tmdb.hooks")
