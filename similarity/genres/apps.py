from similarity import modules


class GenresConfig(modules.ModuleConfig):
    name = "similarity.genres"
    module_class = "Genres"
