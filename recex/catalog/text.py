"""Tidying and folding of titles and names."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import count

from anyascii import anyascii

ID_LENGTH = 200

_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff]")
_LINE_BREAK = re.compile(r"[^\S\r\n]*(?:\r\n?|\n)")
_WORD = re.compile(r"[^\W_]+")
_ARTICLES = "the|a|an|le|la|les|l|el|los|las|il|der|die|das"
_ARTICLE_LAST = re.compile(rf"(.+), ({_ARTICLES})'?", re.IGNORECASE)
_TITLE_AND_YEAR = re.compile(r"(.+?) ?\((\d{4})\)")

ARTICLES = frozenset(_ARTICLES.split("|"))


class _Folds(dict[int, str]):
    """Latin letters and symbols become ASCII. Other scripts stay, since different names there can sound the same."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if category[0] in "LM" and not unicodedata.name(character, "").startswith(("LATIN", "COMBINING", "MODIFIER")):
            folded = character
        else:
            folded = f" {anyascii(character)} " if category == "No" else anyascii(character)  # "8½", "Alien³"
        self[code] = folded
        return folded


_FOLDS = _Folds()


def tidy(text: str) -> str:
    """One line with single spaces and composed accents."""
    if text.isascii() and text.isprintable() and "  " not in text:
        return text.strip()
    return " ".join(unicodedata.normalize("NFC", _CONTROLS.sub("", text)).split())


def tidy_lines(text: str) -> str:
    """Like `tidy`, but line breaks stay."""
    if "\n" not in text and "\r" not in text:
        return tidy(text)
    return "\n".join(tidy(line) for line in _LINE_BREAK.split(text)).strip()


def fold(text: str) -> str:
    """Lower-case words without accents or punctuation: "Amélie's Café" becomes "amelies cafe"."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", unicodedata.normalize("NFC", text).translate(_FOLDS))
    return " ".join(_WORD.findall(text.casefold().replace("'", "").replace("&", " and ")))


def fold_title(title: str) -> str:
    """Like `fold`, and "Matrix, The" becomes "the matrix". A title of symbols alone stays as it is."""
    if "," in title and (match := _ARTICLE_LAST.fullmatch(title.strip())):
        title = f"{match[2]}{'' if match[2].lower() == 'l' else ' '}{match[1]}"
    return fold(title) or title.strip()


def split_year(text: str) -> tuple[str, int | None]:
    """Read "Fargo (1996)" as a title and a year."""
    match = _TITLE_AND_YEAR.fullmatch(text)
    return (match[1], int(match[2])) if match else (text, None)


def label(title: str, year: int | None) -> str:
    return f"{title} ({year})" if year else title


def made_id(name: str, year: int | None = None) -> str:
    """The public id of a film or person that was given none, such as `fargo-1996`."""
    slug = fold(name).replace(" ", "-")[: ID_LENGTH - 20] or "untitled"
    return f"{slug}-{year}" if year else slug


def made_ids(name: str, year: int | None = None) -> Iterator[str]:
    """`made_id`, then the ids to try when that is taken."""
    yield (first := made_id(name, year))
    yield from (f"{first}-{number}" for number in count(2))
