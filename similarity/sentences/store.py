"""The stored sentence vectors. They are keyed by the model and the text, so only a changed text is encoded again."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

import numpy as np
from django.conf import settings

from recex.console import OnProgress
from recex.db.reading import raw_rows, row_pages
from similarity.engine.snapshot import Sentences, Snapshot
from similarity.sentences.encoder import Encoder, model_key
from similarity.sentences.models import SentenceVector
from similarity.sentences.texts import digest, film_texts

STORED_TYPE = np.dtype("<f2")
# Texts that the model reads at once, texts that are stored in one transaction, and rows that are deleted in one.
BATCH, WRITE, DELETE = 16, 256, 5000


def with_sentences(snapshot: Snapshot) -> Snapshot:
    """Add the vectors that have been made so far, unless the settings name no model."""
    if not settings.SENTENCE_MODEL:
        return snapshot
    # Films with the same text share a number, and so a row of `stored`. Row 0 is for those without a text.
    numbers: dict[str, int] = defaultdict(count(1).__next__)
    text_of_film = np.array([numbers[digest(text)] if text else 0 for text in film_texts(snapshot)], np.int64)
    stored, has_vector = np.zeros((len(numbers) + 1, 0), STORED_TYPE), np.zeros(len(numbers) + 1, bool)
    model = model_key(settings.SENTENCE_MODEL)
    # The model is compared here, or the database would go by its index and sort all vectors for each page.
    for page in row_pages(SentenceVector.objects.all(), "model", "digest", "vector"):
        if found := {numbers[key]: vector for _, maker, key, vector in page if maker == model and key in numbers}:
            vectors = np.frombuffer(b"".join(found.values()), STORED_TYPE).reshape(len(found), -1)
            if not stored.size:
                stored = np.zeros((len(stored), vectors.shape[1]), STORED_TYPE)
            stored[list(found)], has_vector[list(found)] = vectors, True
    texts, ready = int(np.count_nonzero(text_of_film)), int(np.count_nonzero(has_vector[text_of_film]))
    return replace(snapshot, sentences=Sentences(stored[text_of_film], texts - ready, ready / max(texts, 1)))


def store_vectors(texts: Iterable[str], progress: OnProgress) -> None:
    """Make the store hold a vector for each of these texts and for no other. Raises `ModelUnavailable`."""
    model = model_key(settings.SENTENCE_MODEL)
    stored = dict(raw_rows(SentenceVector.objects.filter(model=model).values_list("digest", "pk")))
    # Only the texts that lack a vector are held, since all of them would take as much memory as the plots.
    wanted, lacking = set(), {}
    for text in filter(None, texts):
        wanted.add(key := digest(text))
        if key not in stored:
            lacking[key] = text
    missing = sorted(lacking.values(), key=len)
    if missing:
        progress("Loading the sentence model", 0, 1)
        encoder = Encoder(settings.SENTENCE_MODEL)
        progress("Loading the sentence model", 1, 1)
        for start in range(0, len(missing), WRITE):
            progress("Reading plots", start, len(missing))
            _encode_and_store(encoder, model, missing[start : start + WRITE])
        progress("Reading plots", len(missing), len(missing))
    SentenceVector.objects.exclude(model=model).delete()
    unused = [pk for one, pk in stored.items() if one not in wanted]
    for start in range(0, len(unused), DELETE):
        SentenceVector.objects.filter(pk__in=unused[start : start + DELETE]).delete()


def _encode_and_store(encoder: Encoder, model: str, texts: Sequence[str]) -> None:
    vectors = np.vstack([encoder.encode(texts[start : start + BATCH]) for start in range(0, len(texts), BATCH)])
    rows = (
        SentenceVector(model=model, digest=digest(text), vector=vector.astype(STORED_TYPE).tobytes())
        for text, vector in zip(texts, vectors, strict=True)
    )
    SentenceVector.objects.bulk_create(rows, ignore_conflicts=True)
