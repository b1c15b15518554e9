"""The stage that arranges: the best-scoring films are put in an order that serves a person better.

A short list is always the start of a long one.
"""

from bisect import bisect_right
from collections import ChainMap, Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

import numpy as np

from similarity.engine.arrays import Array, best_first, best_places
from similarity.engine.settings import OrderSettings
from similarity.ranking.blending import Blend
from similarity.ranking.tastes import Taste


def arrange(blend: Blend, n: int) -> tuple[list[int], Array]:
    """Return the first n films in their final order, and scores for them that never rise."""
    space, settings = blend.space, blend.space.settings.order
    # The margin lets the scores of moved films, too, be the same whatever n is.
    order = blend.pool.films_at(best_first(blend.scores, n + settings.window)).tolist()
    if not order:
        return [], np.zeros(0)
    served, order, fully = serve_each_taste(blend, order), [], blend.fits_fully
    # The films that fit a request fully and those that fit in part are arranged apart, so that they never mix.
    for allowed in [blend.allowed] if fully is None else [blend.allowed & fully, blend.allowed & ~fully]:
        if films := [film for film, is_among in zip(served, allowed[served].tolist(), strict=True) if is_among]:
            films = spread_groups(films, _groupings(blend), settings)
            order += start_at_the_beginning(films, space.stories, _instalments(blend), allowed)
    return order[:n], falling_scores(blend.scores[blend.pool.places(np.array(order))].astype(float))[:n]


def tastes_to_serve(blend: Blend) -> list[Taste]:
    """A person's tastes, if they have several. Somebody who has moved a slider up has asked for one thing above all."""
    if len(blend.people) != 1 or blend.people[0].raised:
        return []
    tastes = blend.people[0].asker.tastes
    return tastes if len(tastes) > 1 else []


def serve_each_taste(blend: Blend, order: list[int]) -> list[int]:
    """Give each taste its share of the first page. When a whole film is owed, the taste furthest behind gets a place.

    A sum over the likes follows the majority. That is right for ranking, but would hide a second taste altogether.
    """
    space, settings = blend.space, blend.space.settings.order
    tastes = tastes_to_serve(blend) if len(order) > settings.page else []
    if not tastes:
        return order
    centres = np.array([taste.centre for taste in tastes])
    shares = settings.fair_share * np.array([taste.share for taste in tastes])
    served = np.zeros(len(tastes))
    page: list[int] = []
    by_score = iter(order)
    by_taste: dict[int, Iterator[int]] = {}
    for place in range(1, settings.page + 1):
        lags = shares * place - served
        behind, is_owed = int(lags.argmax()), lags[lags > 0].sum() >= 1
        if is_owed and behind not in by_taste:
            by_taste[behind] = iter(_best_for_taste(blend, centres, behind))
        offered = chain(by_taste[behind], by_score) if is_owed else by_score
        film = next(film for film in offered if film not in page)
        page.append(film)
        served[(centres @ space.vectors[film]).argmax()] += 1
    return page + [film for film in order if film not in page]


def nearest_to_taste(blend: Blend, centre: Array) -> tuple[Array, Array]:
    """Return the places of the films among which those for a taste are sought, and their cosines with it."""
    space = blend.space
    # A place is not worth a film that is poorly rated, or more famous than the person wants.
    priors = sum(part for name, part in blend.parts.items() if space.signals[name].is_prior)
    nearness = np.where((blend.scores > -np.inf) & (priors >= 0), blend.pool.rows(space.vectors) @ centre, -np.inf)
    near = best_places(nearness, space.settings.order.taste_pool)
    return near, nearness[near]


def _best_for_taste(blend: Blend, centres: Array, number: int) -> list[int]:
    """The best-scoring of the films that are nearest to one taste, and nearer to it than to any other."""
    space, settings = blend.space, blend.space.settings.order
    near, cosines = nearest_to_taste(blend, centres[number])
    films = blend.pool.films_at(near)
    is_own = (space.vectors[films] @ centres.T).argmax(axis=1) == number
    worth = np.where(is_own, blend.scores[near] + settings.taste_pull * cosines, -np.inf)
    return films[best_first(worth, settings.page)].tolist()


def spread_groups(order: list[int], groupings: Sequence[Array], settings: OrderSettings) -> list[int]:
    """Keep one director or series from filling the first page.

    The page is filled a screenful at a time. With the default settings, twelve places take at most three films of one
    group, and the films that are held back come first in the next twelve.
    """
    waiting = order[: settings.window]
    page: list[int] = []
    numbers = [groups[waiting].tolist() for groups in groupings]
    groups_of = {
        film: [(kind, own[at]) for kind, own in enumerate(numbers) if own[at] >= 0] for at, film in enumerate(waiting)
    }
    for _ in range(settings.page // settings.screen):
        shown: Counter[tuple[int, int]] = Counter()
        screen: list[int] = []
        held = []
        for film in waiting:
            if len(screen) < settings.screen and all(shown[one] < settings.most_on_a_screen for one in groups_of[film]):
                shown.update(groups_of[film])
                screen.append(film)
            else:
                held.append(film)
        page, waiting = page + screen, held
    return page + waiting + order[settings.window :]


def start_at_the_beginning(
    order: list[int], stories: Array, instalments: Mapping[int, list[int]], allowed: Array
) -> list[int]:
    """Put the films of each story in the order of release, in the places that they hold between them.

    If only The Godfather: Part II is in the list, The Godfather takes its place, unless that film is not allowed.
    """
    queues = {}
    order = list(order)
    for place, number in enumerate(stories[order].tolist()):
        if number >= 0:
            if number not in queues:
                queues[number] = (film for film in instalments[number] if allowed[film])
            order[place] = next(queues[number])
    return order


def falling_scores(own: Array) -> Array:
    """Return scores that never rise down an arranged list. A film that was moved takes one between its neighbours'.

    The films that keep their own scores are the longest sequence of them that already falls.
    """
    if not (own[1:] > own[:-1]).any():
        return own
    tails: list[float] = []
    lengths = []
    for value in (-own).tolist():
        length = bisect_right(tails, value)
        lengths.append(length)
        tails[length : length + 1] = [value]
    kept, wanted = [], len(tails) - 1
    for place in reversed(range(len(own))):
        if lengths[place] == wanted:
            kept.append(place)
            wanted -= 1
    kept.reverse()
    return np.interp(np.arange(len(own)), kept, own[kept])


def _groupings(blend: Blend) -> list[Array]:
    """Return each film's director, series and so on, for `spread_groups`. A raised slider's groups are not spread."""
    raised, signals = {name for person in blend.people for name in person.raised}, blend.space.signals
    groupings = [signal.groups for name, signal in signals.items() if name not in raised and signal.groups is not None]
    return groupings if any(signals[name].favours_series for name in raised) else [*groupings, blend.space.series]


def _instalments(blend: Blend) -> Mapping[int, list[int]]:
    """Once a part of a story is disliked, only the first is still owed a viewing before the others."""
    space, by_score = blend.space, {}
    for person in blend.people:
        for number in set(space.stories[person.disliked.films].tolist()) - {-1}:
            first, *rest = space.instalments[number]
            by_score[number] = [first, *sorted(rest, key=blend.score_of, reverse=True)]
    return ChainMap(by_score, space.instalments)
