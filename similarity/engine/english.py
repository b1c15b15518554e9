"""The little that matching and showing words needs to know of English."""

from functools import cache

from babel import Locale

# Words that agree in this many letters are taken for one: "dystopia" and "dystopian", but not "Christmas" and "Christ".
STEM_LENGTH = 7
_PLURALS_IN_IE = ("movies", "zombies", "hippies", "indies", "oldies", "cookies", "rookies", "junkies", "aussies")
_IRREGULAR = {"wolves": "wolf", "werewolves": "werewolf", "thieves": "thief", "women": "woman", "wives": "wife"}
_ENDINGS = (("ing", "er"), ("er", "ing"), ("hood", ""))
_NOT_PLURALS = frozenset({"news", "mars", "series", "species", "kids", "childrens", "subs", "texas", "james", "aids"})
# Catalogues write keywords in lower case. These are the common ones that are names, besides those of countries.
_NAMES = (
    "Alaska, Amsterdam, Bangkok, Barcelona, Beijing, Berlin, Boston, Brooklyn, California, Chicago, Christmas, CIA, "
    "Cold War, Detroit, Dublin, England, FBI, Florida, Halloween, Hawaii, Hollywood, Holocaust, Hong Kong, Istanbul, "
    "Korean War, Las Vegas, London, Los Angeles, Madrid, Manhattan, Mexico City, Miami, Middle Ages, Moscow, Mumbai, "
    "NASA, Nazi, New Orleans, New York, New York City, Paris, Prague, Rio de Janeiro, Rome, San Francisco, Scotland, "
    "Seattle, Seoul, Shanghai, Sicily, Soviet Union, Sydney, Texas, Thanksgiving, Tokyo, Venice, Vienna, Vietnam War, "
    "Wales, Wall Street, World War I, World War II"
)


def with_capitals(keyword: str) -> str:
    """Return "New York" for "new york", and any keyword that is no known name as it is."""
    return _names().get(keyword, keyword)


@cache
def _names() -> dict[str, str]:
    countries = [name for code, name in Locale("en").territories.items() if code.isalpha()]
    return {name.lower(): name for name in [*countries, *_NAMES.split(", ")]}


def singular(word: str) -> str:
    """Both sides of a comparison go through this, so a wrong guess, such as "christma", does no harm."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) < 4 or word[-1] != "s" or word in _NOT_PLURALS or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies") and len(word) > 4 and word not in _PLURALS_IN_IE:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("ches", "shes", "sses", "xes", "roes")) else word[:-1]


def other_forms(word: str) -> list[str]:
    """Return "surfer" for "surfing", and "surfing" for "surfers", and "mother" for "motherhood"."""
    word = singular(word)
    endings = [(own, other) for own, other in _ENDINGS if word.endswith(own)]
    return [word.removesuffix(own) + other for own, other in endings if len(word) >= len(own) + 3]


def stem(word: str) -> str:
    return singular(word)[:STEM_LENGTH]
