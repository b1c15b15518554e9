"""The principal components of the sentence vectors. Shapes: n films, d numbers in a sentence vector, c components.

The vectors are read a few rows at a time, since a million of them in float32 would take 1.5 GB.
"""

from collections.abc import Mapping

import numpy as np

from similarity.engine.arrays import Array, Arrays
from similarity.engine.cores import in_parallel, spans
from similarity.engine.linear import F32, unit
from similarity.engine.settings import PlotSettings


def principal_components(sentences: Array, settings: PlotSettings, earlier: Mapping[str, Array]) -> Arrays:
    """`meanings` is (n, c) unit rows: the vectors less their `mean`, times `axes`, which partly whitens them.

    A row of zeros stays so. If `earlier` has a mean and axes, they are kept, so that only a changed text's row changes.
    """
    if not sentences.size or not any(sentences[span].any() for span in spans(len(sentences), 64)):
        return {"meanings": np.zeros((len(sentences), 0), F32), "mean": np.zeros(0, F32), "axes": np.zeros((0, 0), F32)}
    can_keep = len(earlier.get("mean", ())) == sentences.shape[1]
    mean, axes = (earlier["mean"], earlier["axes"]) if can_keep else _mean_and_axes(sentences, settings)
    meanings = np.empty((len(sentences), axes.shape[1]), F32)

    def project(span: slice) -> None:
        rows, known = _rows(sentences, span)
        meanings[span] = unit((rows @ axes - mean @ axes) * known[:, None])

    in_parallel(project, spans(len(sentences)))
    return {"meanings": meanings, "mean": mean, "axes": axes}


def _mean_and_axes(sentences: Array, settings: PlotSettings) -> tuple[Array, Array]:
    def moments(span: slice) -> tuple[Array, Array, Array]:
        rows, known = _rows(sentences, span)
        return known.sum(), known.astype(F32) @ rows, rows.T @ rows

    parts = in_parallel(moments, spans(len(sentences), max(len(sentences) // 64, 4096)))
    count, total, squares = (np.sum(part, axis=0, dtype=np.float64) for part in zip(*parts, strict=True))
    mean = total / (count + 1)
    scatter = squares - np.outer(mean, total) - np.outer(total, mean) + count * np.outer(mean, mean)
    variances, axes = np.linalg.eigh(scatter)
    variances, axes = variances[::-1][: settings.components], axes[:, ::-1][:, : settings.components]
    spreads = np.sqrt(np.maximum(variances, variances[0] * 1e-4))
    return np.asarray(mean, F32), (axes * spreads**-settings.whitening).astype(F32)


def _rows(sentences: Array, span: slice) -> tuple[Array, Array]:
    """Return some rows in float32, and which of them are not zero."""
    rows = sentences[span].astype(F32, copy=False)
    return rows, np.einsum("ij,ij->i", rows, rows) > 0
