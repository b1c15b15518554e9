"""The TF-IDF cosine of keywords."""

from collections.abc import Iterator, Mapping

import numpy as np
from scipy.sparse import csr_array

from similarity.engine.arrays import Array, Arrays, Strings, best_first, pack_sparse, pack_strings, unpack_sparse
from similarity.engine.english import with_capitals
from similarity.engine.linear import (
    F32,
    TINY,
    Rows,
    dense_products,
    has_row,
    levelled,
    paired_products,
    rarity,
    row,
    row_counts,
    row_sizes,
    scaled,
    squares,
    unit,
)
from similarity.engine.links import LinkGraph
from similarity.engine.settings import ModelSettings
from similarity.engine.signal import STORY, Angle, Evidence, Seeds, Signal, listed
from similarity.engine.snapshot import Snapshot
from similarity.engine.sparse_vectors import SparseVector, sum_rows
from similarity.engine.terms import TermMatches

# Keywords that crowds give to films, but that say how a film was made or sold rather than what it is like.
PRODUCTION_NOTES = frozenset(
    (
        *("3d", "aftercreditsstinger", "duringcreditsstinger", "imax", "woman director", "independent film"),
        *("sequel", "prequel", "remake", "reboot", "spin off", "based on novel", "based on novel or book"),
        *("based on book", "in netflix queue", "imdb top 250", "criterion", "dvd", "nudity", "female nudity"),
        "male nudity",
    )
)
MOST_IN_A_REASON = 3
# A keyword with fewer films cannot fill a row.
FEWEST_FOR_AN_ANGLE = 8


class Themes(Signal):
    name, label, aspect, reason_priority = "themes", "Themes", STORY, 4.0
    has_rough_scores = True

    @classmethod
    def features(cls, snapshot: Snapshot, settings: ModelSettings) -> Arrays:
        keywords, names = snapshot.tags["keywords"]
        is_theme = np.array([name.casefold() not in PRODUCTION_NOTES for name in names], bool)
        weighted = scaled(keywords, columns=rarity(keywords) * is_theme).copy()
        weighted.eliminate_zeros()
        lengths = squares(weighted, axis=1)
        padding = settings.themes.short * lengths.sum() / max(np.count_nonzero(lengths), 1)
        weighted = scaled(weighted, rows=(lengths + padding + TINY) ** -0.5)
        by_keyword = weighted.T.tocsr()
        return pack_sparse("keywords", weighted) | pack_sparse("films", by_keyword) | pack_strings("names", names)

    @classmethod
    def agreement(cls, features: Arrays, films: Array, others: Array, settings: ModelSettings) -> Array:
        return settings.themes.agreement * paired_products(unpack_sparse("keywords", features), films, others)

    @classmethod
    def blocks(cls, features: Arrays, graph: LinkGraph, settings: ModelSettings) -> Iterator[csr_array]:
        yield levelled(unpack_sparse("keywords", features), settings.themes.block, settings.themes.spread)

    @classmethod
    def build(cls, features: Arrays, graph: LinkGraph, vectors: Array, settings: ModelSettings) -> Arrays:
        """For each of a film's keywords, `fit` is the film's mean cosine with the other films that have it.

        That tells a theme from a passing detail: Fargo is like other films about a kidnapping, but not like other
        films with a car. The mean is drawn towards 0 for a keyword of few films.
        """
        keywords, films = unpack_sparse("keywords", features), unpack_sparse("films", features)
        sums, others = films.sign() @ vectors, row_counts(films) - 1
        film = np.repeat(np.arange(len(vectors)), row_counts(keywords))
        fit = dense_products(vectors, film, sums, keywords.indices) - 1
        return {"fit": fit / (others[keywords.indices] + settings.themes.few_films).astype(F32)}

    def __init__(self, arrays: Mapping[str, Array], vectors: Array, titles: Strings, settings: ModelSettings) -> None:
        super().__init__(arrays, vectors, titles, settings)
        self.keywords, self.films = unpack_sparse("keywords", arrays), unpack_sparse("films", arrays)
        self.names, self.known = Strings("names", arrays), has_row(self.keywords)
        self.fits = csr_array((arrays["fit"], self.keywords.indices, self.keywords.indptr), self.keywords.shape)
        self._fit_rows = Rows(self.fits)

    def leads(self, seeds: Seeds) -> SparseVector:
        return seeds.once(self._cosines).leads

    def score(self, seeds: Seeds) -> Array:
        cosines = seeds.once(self._cosines).of(seeds.pool)
        if not self.known[seeds.films].any():
            return cosines
        return self.centred(np.sqrt(cosines + F32(self.settings.themes.softness)), seeds)

    def _cosines(self, seeds: Seeds) -> TermMatches:
        wanted = sum_rows(self.keywords, seeds.films, seeds.weights)
        budget = 1000 * self.settings.shortlist.keywords_read_thousands
        return TermMatches(self.keywords, self.films, wanted.having(unit(wanted.values)), budget)

    def in_common(self, seed: int, film: int) -> Evidence | None:
        shared = set(self._fit_rows.columns(seed)).intersection(self._fit_rows.columns(film))
        if not shared:
            return None
        theirs, own = self._fits(seed), self._fits(film)
        worths = {keyword: (theirs[keyword] + own[keyword]) / 2 for keyword in shared}
        worths = {keyword: worth for keyword, worth in worths.items() if worth >= self.settings.themes.topical}
        names: list[str] = []
        for keyword in sorted(worths, key=lambda keyword: (-worths[keyword], keyword)):
            if len(names) == MOST_IN_A_REASON:
                break
            name = self.names[keyword]
            # "alien" adds nothing beside "alien contact".
            if not any(name in other or other in name for other in names):
                names.append(name)
        if not names:
            return None
        return Evidence(seed, listed([with_capitals(name) for name in names]), min(sum(worths.values()), 1.0))

    def angles(self, seeds: Seeds) -> Iterator[Angle]:
        keywords, shares, _ = sum_rows(self.fits, seeds.films, seeds.weights)
        usable = (shares > 0) & (row_sizes(self.films, keywords) >= FEWEST_FOR_AN_ANGLE)
        for keyword in keywords[best_first(np.where(usable, shares, -np.inf), 4)].tolist():
            name = self.names[keyword]
            yield Angle(f"Theme: {with_capitals(name)}", row(self.films, keyword)[0], 1.3, (("keyword", name),))

    def _fits(self, film: int) -> dict[int, float]:
        return dict(zip(self._fit_rows.columns(film), self._fit_rows.values(film), strict=True))
