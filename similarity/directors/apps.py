from similarity import modules


class DirectorsConfig(modules.ModuleConfig):
    name = "similarity.directors"
    module_class = "Directors"
