"""A film's genres, smoothed with those of the films around it, since a label alone says little of tone.

Its country and language count too: a British comedy is not just any comedy.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, hstack

from recex.catalog.attributes.languages import language_name
from similarity.engine.arrays import Array, Arrays, Strings, best_first, pack_sparse, pack_strings, unpack_sparse
from similarity.engine.habits import Habits
from similarity.engine.linear import (
    F32,
    DistinctRows,
    Rows,
    column_counts,
    has_row,
    levelled,
    mix_rows,
    paired_products,
    row,
    row_counts,
    scaled,
    tf_idf,
    unit,
)
from similarity.engine.links import LinkGraph
from similarity.engine.pool import Shortlist
from similarity.engine.settings import ModelSettings
from similarity.engine.signal import STYLE, Angle, Evidence, Seeds, Signal, listed
from similarity.engine.snapshot import Snapshot

# In the joint space, a genre or a language counts as no more than this many films' worth.
SPREAD = 10
# A country is an angle if it has this share of the seeds, and a reason if it is at least this uncommon.
COUNTRY_SHARE, FOREIGN = 0.4, 0.9
# In a tiny catalogue every genre has a large share, so none with this few films is too broad.
NEVER_BROAD = 20


def _uncommonness(tags: csr_array) -> Array:
    """For each column: 0 for the commonest, and nearly 1 for a rare one."""
    counts = column_counts(tags)
    return 1 - counts / max(counts.max(initial=0), 1)


class Genres(Signal):
    name, label, aspect, reason_priority = "genre", "Genre and origin", STYLE, 0.25

    @classmethod
    def features(cls, snapshot: Snapshot, settings: ModelSettings) -> Arrays:
        genres, names = snapshot.genres
        kept = np.sort(best_first(column_counts(genres).astype(float), settings.genre.most))
        return {
            **pack_sparse("genres", tf_idf(genres[:, kept])),
            **pack_strings("names", (names[at] for at in kept)),
            **pack_sparse("countries", snapshot.countries.films),
            **pack_strings("country_names", snapshot.countries.names),
            **pack_sparse("languages", snapshot.tags["language"].films),
            **pack_strings("language_names", map(language_name, snapshot.tags["language"].names)),
        }

    @classmethod
    def agreement(cls, features: Arrays, films: Array, others: Array, settings: ModelSettings) -> Array:
        return settings.genre.agreement * paired_products(unpack_sparse("genres", features).toarray(), films, others)

    @classmethod
    def blocks(cls, features: Arrays, graph: LinkGraph, settings: ModelSettings) -> Iterator[csr_array]:
        yield levelled(unpack_sparse("genres", features), settings.genre.block, SPREAD)
        yield levelled(unpack_sparse("languages", features), settings.genre.language_block, SPREAD)

    @classmethod
    def build(cls, features: Arrays, graph: LinkGraph, vectors: Array, settings: ModelSettings) -> Arrays:
        genres, own = unpack_sparse("genres", features).toarray(), settings.genre.own
        with_linked = (own * genres + graph.every @ genres) / (own + graph.every.sum(axis=1))[:, None]
        ridge = np.linalg.solve(vectors.T @ vectors + np.eye(vectors.shape[1], dtype=F32), vectors.T @ genres)
        return {"smoothed": unit(with_linked + settings.genre.predicted * (vectors @ ridge))}

    def __init__(self, arrays: Mapping[str, Array], vectors: Array, titles: Strings, settings: ModelSettings) -> None:
        super().__init__(arrays, vectors, titles, settings)
        self.genres, self.names = unpack_sparse("genres", arrays), Strings("names", arrays)
        self.smoothed, self.known = arrays["smoothed"], has_row(self.genres)
        self.countries, self.country_names = unpack_sparse("countries", arrays), Strings("country_names", arrays)
        self.films_by_genre, self.films_by_country = self.genres.T.tocsr(), self.countries.T.tocsr()
        self.is_broad = row_counts(self.films_by_genre) > max(settings.genre.broad * len(self.known), NEVER_BROAD)
        self.foreignness = _uncommonness(self.countries)
        self.languages, self.language_names = unpack_sparse("languages", arrays), Strings("language_names", arrays)
        self.language_foreignness = _uncommonness(self.languages)
        # A film's countries share one vote. The dot product of two rows is what their origins add.
        by_country = scaled(self.countries, np.maximum(row_counts(self.countries), 1) ** -0.5, self.foreignness)
        by_language = scaled(self.languages, columns=self.language_foreignness)
        blocks = [by_country * settings.genre.country**0.5, by_language * settings.genre.language**0.5]
        self.origins = csr_array(hstack(blocks, format="csr", dtype=F32))
        self.distinct_origins = DistinctRows(self.origins)
        self._genre_rows, self._country_rows = Rows(self.genres), Rows(self.countries)
        self._language_rows = Rows(self.languages)
        self.habits = [Habits(kinds, settings.query) for kinds in (self.genres, self.countries)]

    def score(self, seeds: Seeds) -> Array:
        return self.centred(self._likeness(seeds), seeds, None if seeds.pool.is_whole else seeds.once(self._total))

    def _likeness(self, seeds: Seeds) -> Array:
        genre = seeds.pool.rows(self.smoothed) @ seeds.once(self._mean_genres)
        origin = seeds.once(self._by_origin).take(seeds.pool.of(self.distinct_origins.which))
        habit = sum(habits.score(seeds) for habits in self.habits)
        return genre + origin + self.settings.genre.habit * habit

    def _total(self, seeds: Seeds) -> float:
        """The sum of `_likeness` over the other known films, without scoring each. A sample would misplace the rest."""
        smoothed, by_origin, by_habit = self._known_sums
        total = smoothed @ seeds.once(self._mean_genres) + by_origin @ seeds.once(self._by_origin)
        habit = sum(habits.total(seeds, counts) for habits, counts in zip(self.habits, by_habit, strict=True))
        own = self._likeness(seeds._replace(pool=Shortlist(seeds.films, seeds.films[:0]))) @ self.known[seeds.films]
        return float(total + self.settings.genre.habit * habit - own)

    @cached_property
    def _known_sums(self) -> tuple[Array, Array, list[Array]]:
        """The known films' smoothed genres added up, and their numbers by origin and by each habit's combinations."""
        by_origin = np.bincount(self.distinct_origins.which, self.known)
        return self.known @ self.smoothed, by_origin, [habits.count(self.known) for habits in self.habits]

    def _mean_genres(self, seeds: Seeds) -> Array:
        return unit(seeds.weights @ self.smoothed[seeds.films])

    def _by_origin(self, seeds: Seeds) -> Array:
        return self.distinct_origins.rows @ mix_rows(self.origins, seeds.films, seeds.weights)

    def in_common(self, seed: int, film: int) -> Evidence | None:
        """The rarest two shared genres, and an uncommon origin. A broad genre, such as drama, says nothing alone."""
        theirs = self._genre_rows.columns(seed)
        shared = [genre for genre in self._genre_rows.largest_first(film) if genre in theirs][:2]
        origin = self._shared_origin(seed, film)
        if not shared or (len(shared) == 1 and self.is_broad[shared[0]] and not origin):
            return None
        kind = listed([self.names[genre].lower() for genre in shared])
        return Evidence(seed, f"{kind} {origin}".strip(), 1.0 if origin or len(shared) > 1 else 0.4)

    def angles(self, seeds: Seeds) -> Iterator[Angle]:
        shares = mix_rows(self.genres, seeds.films, seeds.weights)
        for genre in best_first(np.where((shares > 0) & ~self.is_broad, shares, -np.inf), 4).tolist():
            name = self.names[genre]
            yield Angle(name, row(self.films_by_genre, genre)[0], 1.2, (("with_genre", name),))
        shares = mix_rows(self.countries, seeds.films, seeds.weights) * self.foreignness
        for country in best_first(np.where(shares > COUNTRY_SHARE, shares, -np.inf), 1).tolist():
            name = self.country_names[country]
            yield Angle(f"From {name}", row(self.films_by_country, country)[0], 0.7, (("country", name),))

    def _shared_origin(self, seed: int, film: int) -> str:
        """Return words such as "from Japan" or "in Korean". A co-production is seldom "from" one of its backers."""
        for word, tags, foreignness, names in (
            ("from", self._country_rows, self.foreignness, self.country_names),
            ("in", self._language_rows, self.language_foreignness, self.language_names),
        ):
            own, theirs = tags.columns(film), tags.columns(seed)
            if own == theirs and len(own) == 1 and foreignness[own[0]] >= FOREIGN:
                return f"{word} {names[own[0]]}"
        return ""
