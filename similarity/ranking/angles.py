"""A query's results in a few labelled rows, one for each way of liking its films.

The paper's fans of The English Patient split into literary romance, Ralph Fiennes and wartime. One list has to average
over that, while rows let a person say which they meant. A long profile gets a row for each of its tastes first.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from similarity.engine.arrays import Array, best_first
from similarity.engine.signal import Angle
from similarity.ranking.arranging import arrange, start_at_the_beginning
from similarity.ranking.blending import Blend
from similarity.ranking.explorer import results_for
from similarity.ranking.query import Result
from similarity.ranking.shortlist import shortlisted
from similarity.ranking.tastes import name_taste


class Row(NamedTuple):
    # The signal that offers the row. It is empty for one of the person's tastes.
    signal: str
    angle: Angle
    results: list[Result]
    # For one of the person's tastes, the keys of its liked films, the most typical first.
    likes: tuple[int, ...] = ()


class Candidate(NamedTuple):
    signal: str
    angle: Angle
    # Its best films, in order.
    films: Array


def angle_rows(blend: Blend, without: Sequence[int] = ()) -> list[Row]:
    """Rows are chosen one by one, each for the best films that no earlier row has taken, nor `without`, by key."""
    # A row's best films lie further down the list than a page's.
    blend = shortlisted(blend, level=1)
    if len(blend.people) != 1:
        return []
    space, settings = blend.space, blend.space.settings.angles
    free = blend.allowed.copy()
    free[space.positions(without)] = False
    rows, candidates = list(_taste_rows(blend, free)), list(_candidates(blend))
    while len(rows) < settings.rows:
        used = Counter(row.signal for row in rows)
        candidates = [one._replace(films=one.films[free[one.films]]) for one in candidates]
        candidates = [
            one
            for one in candidates
            if len(one.films) >= settings.shortest_row and used[one.signal] < settings.rows_from_one_signal
        ]
        if not candidates:
            break
        values = [
            angle.appeal
            * settings.repeat ** used[signal]
            * blend.scores[blend.pool.places(films[: settings.shortest_row])].mean()
            for signal, angle, films in candidates
        ]
        signal, angle, films = candidates.pop(int(np.argmax(values)))
        # An earlier part of a series may take a later one's place only if it fits the row's label too.
        fits = free if angle.films is None else _only(free, angle.films)
        shown = start_at_the_beginning(films[: settings.longest_row].tolist(), space.stories, space.instalments, fits)
        free[shown] = False
        rows.append(Row(signal, angle, results_for(blend, shown, explain=False)))
    return rows


def _only(mask: Array, films: Array) -> Array:
    chosen = np.zeros_like(mask)
    chosen[films] = mask[films]
    return chosen


def _candidates(blend: Blend) -> Iterator[Candidate]:
    (person,), settings = blend.people, blend.space.settings.angles
    for name, part in blend.parts.items():
        for angle in blend.space.signals[name].angles(person.seeds[name]):
            if angle.films is None:
                places, emphasis = np.flatnonzero(part > 0), settings.sole_emphasis
            else:
                places, emphasis = blend.pool.places(angle.films), settings.emphasis
            best = best_first(blend.scores[places] + emphasis * part[places], settings.candidates)
            yield Candidate(name, angle, blend.pool.films_at(places[best]))


def _taste_rows(blend: Blend, free: Array) -> Iterator[Row]:
    """Each row is ranked as if its taste were all that the person likes. Its films are struck from `free`."""
    (person,), space, settings = blend.people, blend.space, blend.space.settings.angles
    if len(person.liked.films) < settings.likes_for_tastes:
        return
    for taste in person.asker.tastes[: settings.taste_rows]:
        likes = tuple(space.keys[taste.seeds.films].tolist())
        own = shortlisted(Blend(space, replace(person.query, likes=likes), among=free))
        shown, _ = arrange(own, settings.longest_row)
        if len(shown) >= settings.shortest_row:
            free[shown] = False
            angle = Angle(f"Because you love {name_taste(space, taste)}")
            typical = best_first(space.vectors[taste.seeds.films] @ taste.centre, len(likes))
            yield Row("", angle, results_for(own, shown, explain=False), tuple(likes[at] for at in typical))
