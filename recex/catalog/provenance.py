"""Where a film's values came from. Each source's row keeps a digest of every value that it has given."""

import json
import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from django.db.models import FloatField

from recex.catalog.attributes import ATTRIBUTES, NAME_LISTS, SINGLE_VALUED
from recex.catalog.attributes.kinds import Attribute
from recex.catalog.models import Film, Role
from recex.catalog.text import fold_title

# The source under which the starter catalogue is imported.
STARTER = "the-starter-catalogue"
# The source whose values are removed when they grow too old.
TMDB_SOURCE = "tmdb"

_NAME_LISTS = frozenset(names.name for names in NAME_LISTS)
_FRACTIONS = frozenset(one.name for one in SINGLE_VALUED if isinstance(one.field, FloatField))
_fold_name = lru_cache(maxsize=1 << 17)(fold_title)


def digest(attribute: str, value: Any) -> int:
    """A checksum that is stored, and so must never change.

    Lists count as equal however their names are spelt and, except for credits, in any order.
    """
    if isinstance(value, list):
        names = dict.fromkeys(_fold_name(item if isinstance(item, str) else item[0]) for item in value)
        value = "|".join(sorted(names) if attribute in _NAME_LISTS else names)
    elif attribute in _FRACTIONS:
        value = float(value)
    return zlib.crc32(str(value).encode())


def model_written(film: Film, among: Sequence[Attribute] = ()) -> list[str]:
    """The film's fields, such as "plot" or "actors", whose values rest on the starter catalogue alone.

    With `among`, only those attributes are looked at, which spares reading the credits and the lists of names.
    """
    rows = [(source, json.loads(said)) for source, said in film.source_ids.values_list("source", "said")]
    if not film.starter and all(source != STARTER for source, _ in rows):
        return []

    def is_the_starters(name: str, value: Any) -> bool:
        current = digest(name, value)
        return film.starter or {source for source, said in rows if said.get(name) == current} == {STARTER}

    if among:
        return [one.name for one in among if (value := one.value_of(film)) and is_the_starters(one.name, value)]
    credits = list(film.credits.order_by("billing", "pk").values_list("role", "person__name"))
    people = {role: [name for own_role, name in credits if own_role == role] for role in Role.values}
    values = {"plot": film.plot, **people, **{one.name: one.value_of(film) for one in ATTRIBUTES}}
    written = [name for name, value in values.items() if value and is_the_starters(name, value)]
    return [f"{name}s" if name in people else name for name in written]
