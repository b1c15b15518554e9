"""Answer keys, and the paper's measure on them."""

import csv
import math
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from similarity.query import Query
from similarity.ranking import rank
from similarity.space import Space

RECALL_PERCENT = (10, 25, 40, 50, 75)
DEPTH = 1000


def score(space: Space, key: Path, method: str = "explorer", skip_linked: bool = False) -> tuple[float, float]:
    """AP5, and the variety: distinct films in all top tens over the places in them."""
    relevant = defaultdict(set)
    with key.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            relevant[row["seeds"]].add(row["film"])
    places = {public_id: at for at, public_id in enumerate(space.ids)}
    neighbours = (space.links + space.links.T).tolil().rows if skip_linked else None
    precisions, shown = [], set()
    for name, wanted in relevant.items():
        seeds = [places[seed] for seed in name.split("+")]
        skipped = {space.ids[film] for seed in seeds for film in neighbours[seed]} if neighbours is not None else set()
        results = rank(space, Query(tuple(space.keys[seeds].tolist()), method=method), DEPTH, explain=False)
        ranking = [result.public_id for result in results if result.public_id not in skipped]
        hits = [place for place, film in enumerate(ranking, 1) if film in wanted]
        needed = [math.ceil(percent * len(wanted) / 100) for percent in RECALL_PERCENT]
        precisions.append(fmean(count / hits[count - 1] if count <= len(hits) else 0 for count in needed))
        shown.update(ranking[:10])
    return fmean(precisions), len(shown) / (10 * len(relevant))
