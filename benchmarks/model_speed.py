"""Ranking, with reasons. `rebuilding` times the builds."""

from itertools import cycle
from pathlib import Path

import numpy as np

from benchmarks._shared import load_with_facts, race
from similarity.ranking.query import Query
from similarity.ranking.rank import rank
from similarity.space.rebuild import rebuild
from similarity.space.store import current_space


def run(data: Path) -> None:
    snapshot, rng = load_with_facts(data), np.random.default_rng(0)
    rebuild()
    space, graded = current_space(), snapshot.keys[np.unique(snapshot.grades.film)]
    for count in (1, 10, 2000):
        queries = cycle([Query(tuple(rng.choice(graded, count, replace=False).tolist())) for _ in range(100)])
        seconds = race({"rank": lambda queries=queries: rank(space, next(queries), 24)}, rounds=100)["rank"]
        print(f"Ranking {count:,} seeds with reasons: {1000 * seconds:.1f} ms")
