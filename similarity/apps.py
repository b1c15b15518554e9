from recex import extensions


class SimilarityConfig(extensions.HookedConfig):
    name = "similarity"
