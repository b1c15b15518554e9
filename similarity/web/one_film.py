"""Reasons in a list that is all about one film."""


def without_title(reason: str, title: str) -> str:
    """Under Fargo, "Like Fargo – with Steve Buscemi" becomes "With Steve Buscemi". Any other reason stays as it is."""
    rest = reason.removeprefix(f"Like {title} – ")
    return reason if rest == reason else rest[:1].upper() + rest[1:]
