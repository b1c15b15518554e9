"""Sentence vectors for an enlarged catalogue, blended from the real ones, since making them would take hours."""

from pathlib import Path

import numpy as np
from django.conf import settings

from benchmarks._enlarged import RealFilms, copy_id
from similarity.sentences.encoder import model_key
from similarity.sentences.models import SentenceVector
from similarity.sentences.store import STORED_TYPE, with_sentences
from similarity.sentences.texts import digest, film_texts
from similarity.space.snapshot import read_snapshot

# What a copy's vector takes from its partner's and from chance, where its own film's counts 1.
PARTNERS_PART, RANDOM_PART = 0.5, 0.4


def save_vectors(path: str) -> None:
    """Run it on the real catalogue."""
    snapshot = with_sentences(read_snapshot())
    assert snapshot.sentences
    np.savez(path, films=list(snapshot.public_ids), vectors=snapshot.sentences.vectors)


def store_blended_vectors(path: str, data: str, copies: int) -> None:
    """Run it on the enlarged catalogue."""
    real, saved, rng = RealFilms(Path(data)), np.load(path), np.random.default_rng(0)
    names, vectors = saved["films"].tolist(), saved["vectors"]
    places = {name: place for place, name in enumerate(names)}
    snapshot = read_snapshot()
    digests = {film: digest(text) for film, text in zip(snapshot.public_ids, film_texts(snapshot), strict=True) if text}
    model, stored = model_key(settings.SENTENCE_MODEL), set()
    for copy in range(copies):
        blends = vectors
        if copy:
            partners = real.partners(copy)
            noise = rng.standard_normal(vectors.shape, np.float32) / np.sqrt(vectors.shape[1])
            blends = vectors + PARTNERS_PART * vectors[[places[partners[name]] for name in names]] + RANDOM_PART * noise
            blends /= np.linalg.norm(blends, axis=1, keepdims=True)
        rows = []
        for name, vector in zip(names, blends.astype(STORED_TYPE), strict=True):
            if (one := digests.get(copy_id(name, copy))) and one not in stored:
                stored.add(one)
                rows.append(SentenceVector(model=model, digest=one, vector=vector.tobytes()))
        SentenceVector.objects.bulk_create(rows, batch_size=5000)
