from importlib import import_module

from django.apps import AppConfig


class PacksConfig(AppConfig):
    name = "similarity.packs"

    def ready(self) -> None:
        import_module(f"{self.name}.hooks")
