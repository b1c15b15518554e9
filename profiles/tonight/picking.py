"""Three picks from the best films: today's, unlike each other, and replaced one at a time. Films are positions."""

from collections.abc import Sequence

from similarity.engine.arrays import Array

PICKS = 3
# How far down its queue a place looks for a film that is unlike the other picks.
LOOK_AHEAD = 6
# Films are much alike from this cosine on, and a varied row has this many such films.
ALIKE_COSINE, MOST_ALIKE = 0.75, 2


def choose_picks(
    first_choices: Sequence[Sequence[int]],
    reserves: Sequence[int],
    groupings: Sequence[Array],
    skipped: Sequence[int],
    held: Sequence[Sequence[int]] = (),
) -> list[int]:
    """Fill each place from its own queue in `first_choices`, and from `reserves` once that has run out.

    Each grouping is (n,) a film's director, series or taste, or -1. The skips are replayed in the order in which they
    were made, so that each changes its own place and leaves the other two alone. A place keeps the first of its films
    in `held` that is not skipped.
    """
    picks: dict[int, int] = {}
    used: set[int] = set()

    def likeness_to_picks(film: int) -> int:
        return sum(bool(0 <= groups[film] == groups[pick]) for groups in groupings for pick in picks.values())

    def fill(place: int) -> None:
        picks.pop(place, None)
        waiting = [film for film in first_choices[place] if film not in used]
        waiting = waiting or [film for film in reserves if film not in used]
        if waiting:
            picks[place] = min(waiting[:LOOK_AHEAD], key=likeness_to_picks)
            used.add(picks[place])

    for place, films in enumerate(held):
        if standing := [film for film in films if film not in skipped and film not in used]:
            picks[place] = standing[0]
            used.add(standing[0])
    for place in range(len(first_choices)):
        if place not in picks:
            fill(place)
    while places := [place for film in skipped for place, pick in picks.items() if pick == film]:
        fill(places[0])
    return [picks[place] for place in sorted(picks)]


def varied(films: Sequence[int], vectors: Array, at_least: int) -> list[int]:
    """Drop each film that is much like two earlier ones that are kept, unless it is needed to make up `at_least`.

    This catches what has no series or director in common, such as one studio's superhero cartoons. `vectors` is (n, k),
    with rows of length 1.
    """
    kept: list[int] = []
    dropped = []
    for film in films:
        if (vectors[kept] @ vectors[film] >= ALIKE_COSINE).sum() < MOST_ALIKE:
            kept.append(film)
        else:
            dropped.append(film)
    return kept + dropped[: max(at_least - len(kept), 0)]


def first_of_each(films: Sequence[int], groups: Array) -> list[int]:
    """Keep only the first film of each group, such as a series. `groups` is (n,), and -1 for a film in none."""
    met = set()
    kept = []
    for film, group in zip(films, groups[list(films)].tolist(), strict=True):
        if group < 0 or group not in met:
            met.add(group)
            kept.append(film)
    return kept
