from recex import extensions


class HistoryConfig(extensions.HookedConfig):
    name = "profiles.history"
