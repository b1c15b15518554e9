"""The addresses to which an embed's films link, made from a template such as `https://example.org/films/{id}`.

A film's values come from imported files, so none of them is trusted. Within an address a value is percent-encoded, and
can stand only after the host. A value that is a whole address counts only if it leads to an origin that is listed.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from urllib.parse import quote

from django.core.exceptions import ValidationError

from recex.catalog.kept_columns import public_columns_of
from recex.catalog.models import Film
from recex.environment import as_origin
from recex.imports.formats.columns import KEPT

# What a template may name besides kept columns, with the film's field for each.
FIELDS = {"id": "public_id", "title": "title", "year": "year", "imdb_id": "imdb_id", "tmdb_id": "tmdb_id"}

_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
# Only what a Content-Security-Policy can name. That leaves out user names, wildcards and IPv6 addresses.
_ORIGIN = r"https?://[a-z0-9-]+(?:\.[a-z0-9-]+)*(?::[0-9]{1,5})?"
_ADDRESS = re.compile(rf"({_ORIGIN})(?:[/?#][^\x00-\x1f\x7f]*)?", re.IGNORECASE | re.ASCII)


def read_origins(text: str) -> list[str]:
    """The origins in a text, as browsers send them."""
    origins = {typed: as_origin(typed) for typed in text.replace(",", " ").split()}
    if wrong := [typed for typed, origin in origins.items() if not re.fullmatch(_ORIGIN, origin)]:
        raise ValidationError(
            [f"“{typed}” is not an origin. Give one such as https://www.example.org, with no path." for typed in wrong]
        )
    return list(dict.fromkeys(origins.values()))


def check_template(template: str, columns: Collection[str]) -> None:
    """`columns` are the names of the kept columns that it may use."""
    known = [*FIELDS, *(KEPT + name for name in columns)]
    names = _PLACEHOLDER.findall(template)
    if unknown := [name for name in names if name not in known]:
        raise ValidationError(f"{{{unknown[0]}}} is unknown. Use {', '.join(f'{{{name}}}' for name in known)}.")
    if _is_one_column(template):
        return
    if not _ADDRESS.fullmatch(template):
        raise ValidationError(
            "Begin with https:// or http:// and your site's name, as in https://www.example.org/films/{id}. "
            "Only a kept column that holds whole addresses can stand alone."
        )
    if not names or re.search("[{}]", _PLACEHOLDER.sub("", template)):
        raise ValidationError("Say in curly brackets what differs from film to film, such as {id}.")


def addresses_of(films: Sequence[int], template: str, origins: Collection[str]) -> dict[int, str]:
    """A film's address is empty if it lacks a value that the template names, or if that value is not to be trusted."""
    columns = public_columns_of(films)
    addresses = {}
    for film in Film.objects.filter(pk__in=films).values("pk", *FIELDS.values()):
        values = {name: str(film[field] or "") for name, field in FIELDS.items()}
        values |= {KEPT + name: value for name, value in columns[film["pk"]].items()}
        addresses[film["pk"]] = _filled(template, values, origins)
    return addresses


def _filled(template: str, values: Mapping[str, str], origins: Collection[str]) -> str:
    if not all(values.get(name) for name in _PLACEHOLDER.findall(template)):
        return ""
    if _is_one_column(template):
        whole = _ADDRESS.fullmatch(values[template[1:-1]])
        return whole[0] if whole and as_origin(whole[1]) in origins else ""
    if not _ADDRESS.fullmatch(template):
        return ""
    return _PLACEHOLDER.sub(lambda name: quote(values[name[1]], safe=""), template)


def _is_one_column(template: str) -> bool:
    return template.startswith("{" + KEPT) and bool(_PLACEHOLDER.fullmatch(template))
