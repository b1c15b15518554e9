from similarity import modules


class ActorsConfig(modules.ModuleConfig):
    name = "similarity.actors"
    module_class = "Actors"
