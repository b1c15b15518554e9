"""Where a shortlist must look when a slider, a mood or a reason draws the best films away from the liked ones.

A signal with leads offers its own best films. The others have no index: the best film of a genre or of a tone may lie
anywhere. So those of them that a person has asked for score every film. Shapes: n films.
"""

from functools import partial

from similarity.engine.arrays import Array
from similarity.engine.linear import F32
from similarity.engine.pool import LIMITED
from similarity.engine.signal import DEFAULT_POSITION, Seeds, Signal
from similarity.ranking.scoring import Asker, PersonScores, links_signal
from similarity.signals.fame.signal import Fame


def is_steered(asker: Asker) -> bool:
    """False if the cells and the leads are enough."""
    has_only_wishes = bool(asker.wishes.parts) and not asker.query.likes
    return has_only_wishes or any(_needs_every_film(asker, signal) for signal in asker.space.signals.values())


def first_impression(asker: Asker) -> Array:
    """(n,) a score by what was asked for, by the priors and by nearness."""
    return asker.liked.once(partial(_score_every_film, asker), name="first impression")


def _needs_every_film(asker: Asker, signal: Signal) -> bool:
    if asker.query.moods and not signal.needs_seeds:
        return True
    if signal.name == Fame.name:
        return asker.position(signal) != DEFAULT_POSITION
    if not (len(asker.liked.films) and asker.has_raised(signal)):
        return False
    return signal is links_signal(asker.space) or asker.leads(signal) is None


def _score_every_film(asker: Asker, liked: Seeds) -> Array:
    space, links = asker.space, links_signal(asker.space)
    asked = [one for one in space.signals.values() if one.is_prior or _needs_every_film(asker, one)]
    # A walk along all links would cost most of all, so the cosine stands in for the whole part of that signal.
    person = PersonScores(asker, LIMITED, [signal for signal in asked if signal is not links])
    weight = links.weight(space.settings) * asker.factor(links) if len(liked.films) else 0
    nearness = links.cosines(person.liked) * F32(weight)
    return sum(person.parts.values(), nearness)
