"""Finding which of many fixed phrases means most nearly what some words do. Shapes: p phrases, d dimensions.

Encoding thousands of phrases would delay a process's first request by seconds, so their vectors ship in a file.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from similarity.engine.arrays import Array
from similarity.engine.linear import F32, unit
from similarity.sentences.encoder import Encoder


class PhraseVectors:
    def __init__(self, path: Path) -> None:
        with np.load(path, allow_pickle=False) as stored:
            # The name of the model that made them. They tell nothing of another model's vectors.
            self.model = str(stored["model"])
            self.phrases: list[str] = stored["phrases"].tolist()
            # (p, d) unit rows.
            self._vectors = unit(stored["vectors"].astype(F32))

    def cosines(self, vector: Array) -> Array:
        """(p,)"""
        return np.asarray(self._vectors @ vector)


def write_phrase_vectors(path: Path, model: str, phrases: Sequence[str]) -> None:
    """Each is encoded alone, as a request is: a quantised model's vectors depend a little on their batch."""
    encoder = Encoder(model)
    vectors = np.concatenate([encoder.encode([phrase]) for phrase in phrases])
    in_bytes = np.round(vectors / np.abs(vectors).max(axis=1, keepdims=True) * np.iinfo(np.int8).max).astype(np.int8)
    np.savez_compressed(path, model=model, phrases=np.array(phrases), vectors=in_bytes)
