"""What the form above the picks shows: who, how long, the mood and where."""

from typing import Any, NamedTuple

from django.utils.text import get_text_list

from profiles.tonight.evening import Evening
from profiles.tonight.forms import MOOD_LABELS
from profiles.tonight.models import LENGTHS
from recex.catalog.attributes import SHELF
from recex.catalog.shelves.models import ANY_SHELF
from recex.catalog.shelves.viewers import current_viewer
from similarity.ranking.filters import Filters
from similarity.ranking.parameters import MAX_REQUEST_LENGTH

ANYWHERE = "Anywhere"


class Option(NamedTuple):
    value: object
    label: str
    is_chosen: bool
    detail: str = ""


def controls(evening: Evening) -> dict[str, Any]:
    choices = evening.choices
    return {
        "who": get_text_list([one.name for one in evening.profiles], "and"),
        "profiles": _profile_options(evening),
        "lengths": [Option(value, label, value == choices.minutes) for value, label in LENGTHS.items()],
        "moods": [Option(value, label, value == choices.mood) for value, label in MOOD_LABELS.items()],
        "request": choices.request,
        "request_length": MAX_REQUEST_LENGTH,
    } | _where(evening)


def _profile_options(evening: Evening) -> list[Option]:
    options = []
    for profile in evening.available:
        details = []
        if profile.owner_id != evening.member.pk:
            details.append(f"from {profile.owner.username}")
        if profile.age_limit is not None:
            details.append(f"age limit {profile.age_limit}")
        options.append(Option(profile.pk, profile.name, profile in evening.profiles, ", ".join(details)))
    return options


def _where(evening: Evening) -> dict[str, Any]:
    """With no shelf ticked, the profiles' own shelves count, or else the site's default. The label says which."""
    viewer, chosen = current_viewer(), evening.shelves
    own = [one for one in evening.profiles if one.owner_id == evening.member.pk]
    usual = [shelf for one in own for shelf in Filters.from_stored(one.filters).value_of(SHELF)]
    usual = usual or [shelf.public_id for shelf in viewer.defaults]
    shelves = dict.fromkeys([*viewer.choices, *viewer.with_ids(chosen)])
    options = [Option(shelf.public_id, shelf.name, shelf.public_id in chosen) for shelf in shelves]
    if usual or ANY_SHELF in chosen:
        options.append(Option(ANY_SHELF, ANYWHERE, ANY_SHELF in chosen, "on a shelf or not"))
    in_force = dict.fromkeys(chosen or usual)
    names = [] if ANY_SHELF in in_force else [shelf.name for shelf in viewer.with_ids(in_force)]
    return {"where": get_text_list(names, "or") or ANYWHERE, "shelves": options, "has_shelves_chosen": bool(chosen)}
