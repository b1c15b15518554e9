"""How typical each film is of some countries. Shapes: n films.

A catalogue lists every country that put money into a film, in no order. Whoever asks for a German thriller does not
mean an American one that a German fund paid for.
"""

from collections.abc import Sequence

import numpy as np

from similarity.engine.arrays import Array, unpack_sparse
from similarity.engine.linear import F32, column_counts, row, row_counts
from similarity.ranking.derived import derived
from similarity.ranking.wish_labels import labels
from similarity.space.space import KEPT, Space


class _Origins:
    def __init__(self, space: Space) -> None:
        films_by_country = unpack_sparse(f"{KEPT}tags.countries", space.arrays)
        self.films_by_country = films_by_country
        self.country_counts = np.maximum(column_counts(films_by_country), 1)
        # The films of the country that made most.
        self.of_commonest_country = np.zeros(len(space), bool)
        if films_by_country.nnz:
            self.of_commonest_country[row(films_by_country, int(row_counts(films_by_country).argmax()))[0]] = True
        # Each film's language as a number, which is -1 where neither the catalogue nor the starter knows it.
        self.languages = np.full(len(space), -1)
        for number, code in enumerate(space.tags["language"].names):
            self.languages[[*labels(space).films_with(code, "language")]] = number
        languages, films = unpack_sparse(f"{KEPT}tags.language", space.arrays).nonzero()
        self.languages[films] = languages
        self.commonest_language = np.bincount(languages, minlength=1).argmax()


def typical_of_countries(space: Space, names: Sequence[str], having: Array) -> Array:
    """(n,) from 0 to 1, for the films `having` one of these countries. It is 0 for a distant co-production."""
    origins, known = derived(space, _Origins), labels(space)
    native, is_distinctive = _by_language(space, origins, having)
    is_known = origins.languages >= 0
    share = 1 / origins.country_counts.astype(F32)
    typical = np.where(is_known, native * (1 + share) / 2, share)
    # The starter names a film's main country first.
    places = known.places(names, "countries")
    is_main = places == 0
    typical = np.where(is_main & is_known, native, typical)
    typical *= np.where(places > 0, space.settings.wishes.later_country, 1) * ~known.denies(names, "countries")
    if (origins.of_commonest_country & ~having).any():
        # What is made with the country that makes most films is mostly its own, unless the language says otherwise.
        typical *= ~origins.of_commonest_country | is_main | is_distinctive
    return np.asarray(typical, F32)


def chances_of_languages(space: Space, having: Array) -> Array:
    """(n,) from 0 to 1, given the films `having` one of some languages. Where a film's is unknown, its countries tell.

    The least likely of them counts, since a co-production with an English-speaking country is mostly in English.
    """
    origins = derived(space, _Origins)
    is_known, by_country = origins.languages >= 0, origins.films_by_country
    shares = (by_country @ having.astype(F32) + 1) / (by_country @ is_known.astype(F32) + 2)
    by_origin = np.ones(len(space), F32)
    np.minimum.at(by_origin, by_country.indices, np.repeat(shares, row_counts(by_country)).astype(F32))
    by_origin *= column_counts(by_country) > 0
    return np.where(is_known, np.isin(origins.languages, origins.languages[having]), by_origin).astype(F32)


def _by_language(space: Space, origins: _Origins, having: Array) -> tuple[Array, Array]:
    """(n,) how far a film's language is these countries' own, and whether it also sets them apart from most."""
    own = space.settings.wishes
    is_known, is_alone = origins.languages >= 0, origins.country_counts == 1
    uses = np.bincount(origins.languages[having & is_known & is_alone], minlength=origins.languages.max(initial=0) + 1)
    is_native = is_known & (uses >= own.native_language * uses.sum())[origins.languages]
    is_distinctive = is_native & (origins.languages != origins.commonest_language)
    if uses.any() and uses.argmax() != origins.commonest_language:
        # India makes films in English, but its co-productions in English are mostly other countries' films.
        return np.where(is_distinctive, 1, (is_native & is_alone) * own.second_language), is_distinctive
    return is_native, is_distinctive
