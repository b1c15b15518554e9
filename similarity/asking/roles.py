"""Whether a request asks for somebody as a director or as an actor."""

from similarity.asking.lexicon import lexicon
from similarity.asking.text import Finding, RequestText
from similarity.ranking.wish_credits import ACTOR, DIRECTOR, parts_by_role
from similarity.space.space import Space

ROLE_FILTERS = {DIRECTOR: "directed_by", ACTOR: "with_actor"}
# A bare name means the films that somebody directed if their parts as an actor add up to less than this share of those.
MOST_ACTING = 0.5
_CUES = {DIRECTOR: {"by", "director"}, ACTOR: {"starring", "stars", "featuring", "with"}}


def role_meant(space: Space, text: RequestText, people: Finding) -> str | None:
    """Of somebody who both directs and acts, "directed by" and "starring" ask for one half of their work.

    So does the bare name of a director who only makes appearances.
    """
    if not any(person in lexicon(space).in_several_roles for person in people.value):
        return None
    before = text.before(people.start, 2).split()
    if role := next((role for role, cues in _CUES.items() if cues & set(before)), None):
        return role
    careers = [parts_by_role(space, person) for person in people.value]
    return DIRECTOR if all(one[ACTOR].sum() < MOST_ACTING * one[DIRECTOR].sum() for one in careers) else None
