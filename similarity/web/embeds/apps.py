from recex import extensions


class EmbedsConfig(extensions.HookedConfig):
    name = "similarity.web.embeds"
