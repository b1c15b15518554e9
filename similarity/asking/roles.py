"""Which part of somebody's work a request asks for: as a director or as an actor, early or late."""

import numpy as np

from similarity.asking.lexicon import career, lexicon
from similarity.asking.text import Finding, Range, RequestText
from similarity.ranking.wish_credits import ACTOR, DIRECTOR, parts_by_role
from similarity.space.space import Space

ROLE_FILTERS = {DIRECTOR: "directed_by", ACTOR: "with_actor"}
# A bare name means the films that somebody directed if their parts as an actor add up to less than this share of those.
MOST_ACTING = 0.5
# The same for the films that they acted in, if those that they only directed are less than this share of them.
MOST_DIRECTING = 0.25
# The share of a person's films that are early, and that are late.
PART_OF_A_CAREER = 0.4
_CUES = {DIRECTOR: {"by", "director"}, ACTOR: {"starring", "stars", "featuring", "with"}}


def role_meant(space: Space, text: RequestText, people: Finding) -> str | None:
    """Of somebody who both directs and acts, "directed by" and "starring" ask for one half of their work.

    So does the bare name of a director who only makes appearances, or of an actor who seldom directs.
    """
    if not any(person in lexicon(space).in_several_roles for person in people.value):
        return None
    before = text.before(people.start, 2).split()
    if role := next((role for role, cues in _CUES.items() if cues & set(before)), None):
        return role
    careers = [parts_by_role(space, person) for person in people.value]
    if all(one[ACTOR].sum() < MOST_ACTING * one[DIRECTOR].sum() for one in careers):
        return DIRECTOR
    only_directed = [one[DIRECTOR][one[ACTOR] == 0].sum() / one[ACTOR].sum() for one in careers if one[ACTOR].any()]
    return ACTOR if len(only_directed) == len(careers) and 0 < max(only_directed) < MOST_DIRECTING else None


def years_of_career(space: Space, person: str, word: str) -> Range | None:
    """What "early" or "late" means before somebody's name. None for any other word."""
    years = space.years[career(space, person)]
    if word not in ("early", "late", "later") or not years.any():
        return None
    shares = (0, PART_OF_A_CAREER) if word == "early" else (1 - PART_OF_A_CAREER, 1)
    return Range(*np.quantile(years[years > 0], shares, method="nearest").astype(int).tolist())
