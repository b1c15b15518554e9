"""The text from which a film's sentence vector is made."""

from collections.abc import Iterator
from hashlib import blake2b

import numpy as np
from scipy.sparse import csr_array

from similarity.engine.snapshot import Snapshot, Tags

# The model reads about 200 words, and the plot must have room among them.
MOST_KEYWORDS = 25


def film_texts(snapshot: Snapshot) -> Iterator[str]:
    """For each film its genres, countries, keywords and plot. Together they tell more than the plot alone.

    A film with neither a plot nor keywords gets no text, since it would look the same as all others of its genre.
    """
    genres, countries = (_listed(tags, _alphabetical(tags)) for tags in (snapshot.genres, snapshot.countries))
    keywords = _listed(snapshot.tags["keywords"], snapshot.tag_places.get("keywords", snapshot.tags["keywords"].films))
    for sentences in zip(genres, countries, keywords, snapshot.plots, strict=True):
        yield ". ".join(filter(None, sentences)) if sentences[2] or sentences[3] else ""


def digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=16).hexdigest()


def _alphabetical(tags: Tags) -> csr_array:
    """Like `Tags.films`, with each name's place in the alphabet."""
    places = np.argsort(sorted(range(len(tags.names)), key=tags.names.__getitem__))
    return csr_array((places[tags.films.indices], tags.films.indices, tags.films.indptr), tags.films.shape)


def _listed(tags: Tags, places: csr_array) -> Iterator[str]:
    """Each film's first names, in the order of `places`, with commas between them."""
    entries = places.tocoo()
    in_order = entries.col[(entries.row * (entries.data.max(initial=0) + 1.0) + entries.data).argsort(kind="stable")]
    names = np.array(tags.names, object)[in_order].tolist()
    starts = tags.films.indptr[:-1]
    ends = np.minimum(tags.films.indptr[1:], starts + MOST_KEYWORDS)
    return (", ".join(names[start:end]) for start, end in zip(starts.tolist(), ends.tolist(), strict=True))
