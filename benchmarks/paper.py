"""The paper's SVD against SciPy's default solver: time, and agreement of every placed film's top ten."""

from pathlib import Path

import numpy as np
from scipy.sparse import eye_array
from scipy.sparse.linalg import svds

from benchmarks._shared import load_catalogue, race
from similarity.engine.arrays import Array, best_first
from similarity.engine.paper import PaperConfig, cosines, film_vectors, unit_vectors


def run(data: Path) -> None:
    snapshot, config = load_catalogue(data / "films"), PaperConfig()
    films = len(snapshot.keys)
    matrix = snapshot.links.matrix(films, config.close, config.creative) + config.diagonal * eye_array(films)

    def ours() -> Array:
        return unit_vectors(film_vectors(snapshot.links, films, config))

    seconds = race({"ours": ours, "svds": lambda: svds(matrix, config.k)}, rounds=11)
    print(f"RecEx, links to unit vectors: {seconds['ours']:.3f} s")
    print(f"svds alone, with its defaults: {seconds['svds']:.3f} s ({seconds['svds'] / seconds['ours']:.1f}x)")
    left, values, _ = svds(matrix, config.k)
    mine, theirs = ours(), unit_vectors(left * values)
    placed = np.flatnonzero(theirs.any(axis=1))
    same = sum(len(ten & other) for ten, other in zip(top_tens(mine, placed), top_tens(theirs, placed), strict=True))
    print(f"Films without a place: {1 - len(placed) / films:.1%}. Same top tens: {same / (10 * len(placed)):.2%}")


def top_tens(units: Array, seeds: Array) -> list[set[int]]:
    placed, tens = np.asarray(units.any(axis=1)), []
    for seed in seeds:
        scores = cosines(units, placed, np.array([seed]))
        scores[seed] = -np.inf
        tens.append(set(best_first(scores, 10).tolist()))
    return tens
