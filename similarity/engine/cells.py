"""An index for nearest neighbours: vectors in cells of near ones, of which a search opens only the most promising.

It holds the members' numbers and not their vectors, so it is small, and it stays useful while the vectors drift.
Each vector has a *standing*, such as a film's fame. A cell holds vectors of similar standing, so a search can weigh it.

Shapes: n vectors, k dimensions, c cells.
"""

import math
from collections.abc import Iterator, Mapping

import numpy as np
from scipy.sparse import csr_array

from similarity.engine.arrays import Array, Arrays
from similarity.engine.linear import F32, ranges, unit

# The vectors are first split by standing, at these shares from the top. Searches want the first most often, so each
# tier gets the same number of cells, and the first gets the finest.
TIERS = (0.04, 0.2)
# A tier has this many cells times the root of n, and its cells have this many members at least, on average.
CELLS_PER_ROOT, SMALLEST_CELL = 2.0, 12
# k-means takes this many steps, on this many vectors for each centre.
STEPS, VECTORS_PER_CENTRE = 5, 40
ROWS_AT_ONCE = 4096
GOLDEN_RATIO = (1 + math.sqrt(5)) / 2


def build_cells(vectors: Array, standing: Array) -> Arrays:
    by_standing = np.argsort(-standing, kind="stable")
    tiers = np.split(by_standing, [int(share * len(vectors)) for share in TIERS])
    most = CELLS_PER_ROOT * math.sqrt(len(vectors))
    cells = [cell for tier in tiers for cell in _cells(vectors, np.sort(tier), min(most, len(tier) / SMALLEST_CELL))]
    members, sizes = np.concatenate([by_standing[:0], *cells]), np.array([len(cell) for cell in cells], int)
    starts = np.concatenate([[0], sizes.cumsum()])
    means = csr_array((np.repeat(1 / sizes, sizes).astype(F32), members, starts), (len(cells), len(vectors)))
    return {
        "members": members.astype(np.int32),
        "starts": starts.astype(np.int32),
        "centres": means @ vectors,
        "standings": (means @ standing).astype(F32),
    }


def _cells(vectors: Array, members: Array, count: float) -> Iterator[Array]:
    """Split in two rounds, since comparing each vector with every centre would take ten times as long."""
    for group in _split(vectors, members, round(math.sqrt(count))):
        yield from _split(vectors, group, round(count * len(group) / len(members)))


def _split(vectors: Array, members: Array, count: int) -> list[Array]:
    """At most `count` groups of the members, by spherical k-means. None is empty."""
    if count < 2:
        return [members] if len(members) else []
    drawn = np.random.default_rng(0).permutation(len(members))[: count * VECTORS_PER_CENTRE]
    sample = vectors[members[drawn]]
    centres = unit(sample[:count])
    for _ in range(STEPS):
        nearest = (sample @ centres.T).argmax(axis=1)
        centres = unit((nearest == np.arange(len(centres))[:, None]).astype(F32) @ sample)
    batches = np.split(members, range(ROWS_AT_ONCE, len(members), ROWS_AT_ONCE))
    labels = np.concatenate([(vectors.take(batch, axis=0) @ centres.T).argmax(axis=1) for batch in batches])
    groups = np.split(members[np.argsort(labels, kind="stable")], np.bincount(labels).cumsum()[:-1])
    return [group for group in groups if len(group)]


class Cells:
    """Reads what `build_cells` wrote."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        # (c, k) and (c,): the mean vector and the mean standing of each cell's members.
        self.centres, self.standings = arrays["centres"], arrays["standings"]
        self._members, self._starts = arrays["members"], arrays["starts"]
        self._sizes = np.diff(self._starts)

    def __len__(self) -> int:
        """How many vectors it was built from."""
        return len(self._members)

    def sample(self, count: int) -> Array:
        """Members from all over the cells. Any first few are evenly spread too, so they err less than random ones."""
        shares = np.arange(count) * GOLDEN_RATIO % 1
        return self._members[(shares * len(self)).astype(np.intp)].astype(np.intp)

    def promise(self, centre: Array, pull: float) -> Array:
        """(c,) each cell's product with a (k,) centre, plus `pull` times its standing."""
        return self.centres @ centre + F32(pull) * self.standings

    def members(self, promise: Array, count: int, allowed: Array | None = None) -> Array:
        """About `count` members that the mask allows, or all there are, from the cells of the highest (c,) promise."""
        order = np.argsort(-promise)
        reached = self._sizes[order].cumsum()
        found, opened, missing, reading = [self._members[:0]], 0, count, count
        # Stopping a little short saves a second round where only the liked films themselves were not allowed.
        while missing > count // 8 and opened < len(order):
            stop = int(reached.searchsorted(reading)) + 1
            cells = order[opened:stop]
            members = self._members[ranges(self._starts[cells], self._sizes[cells])]
            found.append(members if allowed is None else members[allowed[members]])
            opened, missing, reading = max(stop, opened), missing - len(found[-1]), 2 * reading
        return np.concatenate(found)[: 2 * count]
