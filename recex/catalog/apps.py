from recex import extensions


class CatalogConfig(extensions.HookedConfig):
    name = "recex.catalog"
    verbose_name = "Catalogue"
