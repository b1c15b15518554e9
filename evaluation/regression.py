"""The linear models of the paper's Formulas 3 and 4, and the bootstrap of their R² (its section 4.4)."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import fdtrc, stdtr

from evaluation.inference import TIE, Figures
from similarity.engine.arrays import Array

RESAMPLES = 1000
BINS = 40

Predictors = Mapping[str, Sequence[float]]


def f_test(r2: float, seeds: int, predictors: int) -> float:
    """The p of "no linear relation"."""
    free = seeds - predictors - 1
    return float(fdtrc(predictors, free, r2 / predictors / ((1 - r2) / free))) if r2 < 1 else 0.0


def regress(predictors: Predictors, outcome: Sequence[float]) -> Figures:
    """Ordinary least squares with an intercept, or under "refusal" the reason why there is no fit."""
    design, y = _design(predictors), np.array(outcome)
    if refusal := _refusal(predictors, design, y):
        return {"refusal": refusal}
    betas, r2, _ = _solve(design, y)
    fitted, free = design @ betas, len(y) - len(betas)
    errors = np.linalg.norm(np.linalg.pinv(design), axis=1) * np.linalg.norm(y - fitted) / np.sqrt(free)
    ps = 2 * stdtr(free, -np.abs(betas) / np.maximum(errors, TIE))
    rows = zip(["intercept", *predictors], betas.tolist(), errors.tolist(), ps.tolist(), strict=True)
    return {
        "coefficients": [dict(zip(("name", "value", "error", "p"), row, strict=True)) for row in rows],
        "r2": r2,
        "p": f_test(r2, len(y), len(predictors)),
        "fitted": fitted.tolist(),
        "residuals": (y - fitted).tolist(),
    }


def bootstrap_r2(predictors: Predictors, outcome: Sequence[float], seed: int) -> Figures:
    """R² over resamples of the seeds, for a model that `regress` accepts.

    A resample is degenerate, and left out, if its outcome is constant, its predictors are dependent, or it has no more
    distinct seeds than coefficients: those fit perfectly whatever the data.
    """
    design, y, kept = _design(predictors), np.array(outcome), []
    for rows in np.random.default_rng(seed).integers(len(y), size=(RESAMPLES, len(y))):
        if len(np.unique(rows)) > design.shape[1] and np.ptp(y[rows]) > TIE:
            _, r2, independent = _solve(design[rows], y[rows])
            if independent:
                kept.append(r2)
    counts = {"resamples": RESAMPLES, "degenerate": RESAMPLES - len(kept)}
    if len(kept) < RESAMPLES / 2:
        return counts | {"refusal": "Most resamples are degenerate, so the rest would mislead. It takes more seeds."}
    low, high = np.percentile(kept, [2.5, 97.5]).tolist()
    heights, edges = np.histogram(kept, BINS, (0, min(1.0, np.ceil(max(kept) * 10 + TIE) / 10)))
    spread = {"mean": float(np.mean(kept)), "deviation": float(np.std(kept, ddof=1)), "low": low, "high": high}
    return counts | spread | {"heights": heights.tolist(), "edges": edges.tolist()}


def _design(predictors: Predictors) -> Array:
    columns = np.array(list(predictors.values()), float).T
    return np.column_stack([np.ones(len(columns)), columns])


def _solve(design: Array, y: Array) -> tuple[Array, float, bool]:
    betas, _, rank, _ = np.linalg.lstsq(design, y, rcond=1e-10)
    r2 = 1 - np.sum((y - design @ betas) ** 2) / np.sum((y - y.mean()) ** 2)
    return betas, max(float(r2), 0.0), bool(rank == design.shape[1])


def _refusal(predictors: Predictors, design: Array, y: Array) -> str:
    if len(y) <= design.shape[1]:
        return f"{len(predictors)} predictors need at least {design.shape[1] + 1} seeds, and this study has {len(y)}."
    for name, values in predictors.items():
        if np.ptp(values) <= TIE:
            return f'Every seed has the same "{name}", so its effect cannot be estimated.'
    if np.ptp(y) <= TIE:
        return "Every seed has the same precision, so there is nothing to explain."
    if not _solve(design, y)[2]:
        return "One predictor follows exactly from the others, so their effects cannot be told apart."
    return ""
