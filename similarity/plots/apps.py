from similarity import modules


class PlotsConfig(modules.ModuleConfig):
    name = "similarity.plots"
    module_class = "Plots"
