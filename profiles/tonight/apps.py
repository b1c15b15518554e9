from recex import extensions


class TonightConfig(extensions.HookedConfig):
    name = "profiles.tonight"
