from recex import extensions


class SharingConfig(extensions.HookedConfig):
    name = "profiles.sharing"
