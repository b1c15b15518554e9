from similarity import modules


class ReadersConfig(modules.ModuleConfig):
    name = "similarity.readers"
    module_class = "Readers"
