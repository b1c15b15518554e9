from similarity import modules


class DatesConfig(modules.ModuleConfig):
    name = "similarity.dates"
    module_class = "Dates"
