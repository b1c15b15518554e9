from typing import Any

from recex.imports.management.base import CatalogueCommand


class Command(CatalogueCommand):
    help = "Bring the similarity space up to date with the catalogue. A large import ends by running this."

    def handle(self, *args: Any, **options: Any) -> None:
        self.update_space_after_import()
