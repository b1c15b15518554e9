"""One run against another, on the seeds and methods that they share."""

from evaluation.cases import find_twins
from evaluation.inference import Figures, corrected, estimate, paired
from evaluation.options import write_weights


def compare(report: Figures, earlier: Figures) -> Figures:
    """A seed is shared only if its key is the same too: otherwise a change would not be the method's."""
    before = {seed["id"]: seed for seed in earlier["seeds"]}
    pairs = [(seed, old) for seed in report["seeds"] if (old := before.get(seed["id"])) and old["key"] == seed["key"]]
    twins = find_twins(report["record"]["source"], {seed["id"]: seed["key"] for seed, _ in pairs})
    rows = []
    for method in report["methods"] if pairs else ():
        if earlier["methods"].get(method, {}).get("about") == report["methods"][method]["about"]:
            now, then = ([pair[side]["methods"][method]["ap5"] for pair in pairs] for side in (0, 1))
            means = {"now": estimate(now, twins=twins), "then": estimate(then, twins=twins)}
            rows.append({"method": method} | means | paired(now, then, twins))
    new, old = _settings(report), _settings(earlier)
    changes = [(name, old.get(name), value) for name, value in new.items() if old.get(name) != value]
    return {"seeds": len(pairs), "rows": corrected(rows), "changes": changes}


def _settings(report: Figures) -> Figures:
    record = report["record"]
    settings = {"revision": record["revision"], "default_weights": record["adopted_weights"]} | record["options"]
    settings |= settings.pop("paper")
    return {name.replace("_", " "): _written(value) for name, value in settings.items()}


def _written(value: object) -> str:
    if isinstance(value, dict):
        return write_weights(value) or "built in"
    if isinstance(value, list):
        return ", ".join(map(_written, value)) or "none"
    if value is None or isinstance(value, bool):
        return {None: "none", True: "yes", False: "no"}[value]
    return f"{value:g}" if isinstance(value, float) else str(value)
