from recex import extensions


class ProfilesConfig(extensions.HookedConfig):
    name = "profiles"
