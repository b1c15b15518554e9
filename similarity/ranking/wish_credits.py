"""How much each film is a person's own. Shapes: n films.

A catalogue credits a star and a passer-by alike, and counts a director who is interviewed as an actor.
"""

import numpy as np

from recex.catalog.text import fold
from similarity.engine.arrays import Array
from similarity.engine.linear import F32, row
from similarity.ranking.wish_labels import labels
from similarity.ranking.wishes import Wish
from similarity.signals.people import PeopleSignal
from similarity.space.space import Space

ACTOR, DIRECTOR = "actor", "director"


def credited(space: Space, wish: Wish) -> Array:
    """(n,) from 0 to 1. Where no role is named, a person's usual one counts in full."""
    fit = np.zeros(len(space), F32)
    for person in wish.names:
        by_role = parts_by_role(space, person)
        usual = max(by_role, key=lambda role: by_role[role].sum())
        for role, parts in by_role.items():
            if wish.subject in ("person", role):
                is_meant = role in (usual, wish.subject)
                np.maximum(fit, parts * F32(1 if is_meant else space.settings.wishes.other_role), out=fit)
    return fit


def parts_by_role(space: Space, person: str) -> dict[str, Array]:
    """For each role, (n,) from 0 to 1: how large a part the person has in each film."""
    return {one.role: _parts(space, one, person) for one in space.signals.values() if isinstance(one, PeopleSignal)}


def _parts(space: Space, signal: PeopleSignal, public_id: str) -> Array:
    """An actor leads a film if the starter names them for it. Otherwise their place in the bill tells."""
    parts, known = np.zeros(len(space), F32), labels(space)
    for person in signal.ids.find(public_id).tolist():
        name = fold(signal.names[person])
        for film in row(signal.work, person)[0].tolist():
            if signal.role != ACTOR or name in map(fold, known.leads_of(film)):
                parts[film] = 1
            else:
                cast, billing = row(signal.credits, film)
                by_billing = billing[cast == person].max() / billing.max()
                parts[film] = by_billing * (space.settings.wishes.supporting_part if known.leads_of(film) else 1)
    return parts
