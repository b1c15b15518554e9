from recex import extensions


class ClustersConfig(extensions.HookedConfig):
    name = "similarity.clusters"
