from recex import extensions


class TmdbConfig(extensions.HookedConfig):
    name = "recex.catalog.tmdb"
