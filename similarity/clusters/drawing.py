"""A clustering as a dendrogram, which a template draws in SVG, and as heat maps for ECharts."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from similarity.engine.arrays import Array
from similarity.engine.clustering import Clustering

ROW = 20  # pixels, as in clusters.css
COLOURS = 8
LEFT, RIGHT = 4, 97  # the first merge and the last, in hundredths of the width


class Dendrogram(NamedTuple):
    leaves: list[tuple[str, int]]  # a name and a colour, from the top
    branches: list[tuple[str, int | None]]  # a path and a colour, which those above the cut lack
    cut: float
    height: int
    nearest: float
    farthest: float


def dendrogram(found: Clustering, names: Sequence[str], clusters: list[Array]) -> Dendrogram:
    """Distance grows to the right, from the first merge: the paper's distances differ too little to start at 0."""
    size, order, heights = len(found.items), found.leaves(), found.tree[:, 2]
    xs = LEFT + (RIGHT - LEFT) * (heights - heights[0]) / (np.ptp(heights) or 1)
    x, y = [0.0] * size + xs.tolist(), ((np.argsort(order) + 0.5) * ROW).tolist()
    colours = {place: number % COLOURS for number, places in enumerate(clusters) for place in places.tolist()}
    below = size - len(clusters)
    branches = []
    for step, (one, other) in enumerate(found.tree[:, :2].astype(int).tolist()):
        y.append((y[one] + y[other]) / 2)
        if step < below:
            colours[size + step] = colours[one]
        path = f"M{x[one]:.2f} {y[one]:.1f}H{x[size + step]:.2f}V{y[other]:.1f}H{x[other]:.2f}"
        branches.append((path, colours.get(size + step)))
    stops = [0, *xs.tolist(), 100]
    leaves = [(names[place], colours[place]) for place in order.tolist()]
    return Dendrogram(leaves, branches, (stops[below] + stops[below + 1]) / 2, size * ROW, heights[0], heights[-1])


def heat_map(title: str, matrix: Array, order: Array, names: Sequence[str], *, low_is_near: bool) -> dict[str, Any]:
    """The scale spans the pairs of different items, or the diagonal would take all the colour."""
    matrix, labels = matrix[np.ix_(order, order)], [names[place] for place in order.tolist()]
    pairs = matrix[~np.eye(len(matrix), dtype=bool)]
    low, high = float(pairs.min()), float(pairs.max())
    colours = ["var(--sunken)", "var(--accent)"]
    axis = {"type": "category", "data": labels, "axisTick": {"show": False}, "axisLine": {"show": False}}
    text = {"fontSize": 10, "width": 110, "overflow": "truncate"}
    cells = [[x, y, float(f"{value:.6g}")] for y, row in enumerate(matrix.tolist()) for x, value in enumerate(row)]
    return {
        "grid": {"left": 120, "right": 4, "top": 4, "bottom": 160},
        "xAxis": axis | {"axisLabel": text | {"rotate": 90}},
        "yAxis": axis | {"inverse": True, "axisLabel": text},
        "visualMap": {
            **{"min": low, "max": high if high > low else low + 1, "text": [f"{high:.3g}", f"{low:.3g}"]},
            **{"orient": "horizontal", "left": "center", "bottom": 0, "hoverLink": False},
            "inRange": {"color": colours[::-1] if low_is_near else colours},
        },
        "series": [{"type": "heatmap", "name": title, "data": cells, "progressive": 0}],
    }
