from importlib import import_module

from django.apps import AppConfig


class ClustersConfig(AppConfig):
    name = "similarity.clusters"

    def ready(self) -> None:
        import_module(f"{self.name}.hooks")
