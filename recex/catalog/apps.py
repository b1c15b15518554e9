from importlib import import_module

from django.apps import AppConfig


class CatalogConfig(AppConfig):
    name = "recex.catalog"
    verbose_name = "Catalogue"

    def ready(self) -> None:
        import_module("recex.catalog.hooks")
