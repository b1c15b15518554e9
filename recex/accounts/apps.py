from recex import extensions


class AccountsConfig(extensions.HookedConfig):
    name = "recex.accounts"
