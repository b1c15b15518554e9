from recex import extensions


class PacksConfig(extensions.HookedConfig):
    name = "similarity.packs"
