"""Which factors bear on precision: the paper's Formulas 3 and 4, fitted to a report's seeds."""

from evaluation.inference import Figures
from evaluation.regression import bootstrap_r2, regress

# The paper explains its own SVD. The default method stands beside it.
EXPLAINED = ("explorer", "paper")


def fitted_seeds(seeds: list[Figures]) -> list[Figures]:
    """A query with no known seed has no degree and scores 0, which together would pass for an effect of the degree."""
    return [seed for seed in seeds if seed["in"] is not None]


def explain_precision(seeds: list[Figures], methods: list[str], random_seed: int) -> dict[str, list[Figures]]:
    """For each formula and outcome, a fit for each method. Formula 4 has none where the key has no reviewers."""
    seeds = fitted_seeds(seeds)
    chosen = [method for method in methods if method in EXPLAINED] or methods[:1]
    degrees = {name: [seed[name] for seed in seeds] for name in ("in", "out")}
    formulas = {"3": degrees | {"out/in": [seed["out"] / (seed["in"] or 1) for seed in seeds]}}
    if all("reviewers" in seed for seed in seeds):
        formulas["4"] = {name: [seed[name] for seed in seeds] for name in ("reviewers", "total", "unique")}
    models: dict[str, list[Figures]] = {"3": [], "4": []}
    for number, predictors in formulas.items():
        for outcome in ("Average precision", "Precision at 25% recall"):
            fits = {}
            for method in chosen:
                rows = [seed["methods"][method] for seed in seeds]
                y = [row["ap5"] if outcome == "Average precision" else row["precision"]["25"] for row in rows]
                fits[method] = fit = regress(predictors, y)
                if number == "4" and "refusal" not in fit:
                    fit["bootstrap"] = bootstrap_r2(predictors, y, random_seed)
            models[number].append({"outcome": outcome, "fits": fits})
    return models
