"""What a request costs as the catalogue grows, what its shortlist loses, and ranking against implicit's `recommend`.

BENCH_SIZES names the catalogues, as in `_catalogues`, and BENCH_CACHE keeps them between runs. The first is the one
that the others are compared with. BENCH_PARTS may leave out some of `costs`, `peer` and `losses`.
"""

import json
import os
from pathlib import Path
from typing import Any

from benchmarks._catalogues import site_with

SIZES = os.environ.get("BENCH_SIZES", "real,tenfold,generated-130000,ratings,million").split(",")
PARTS = os.environ.get("BENCH_PARTS", "costs,peer,losses").split(",")


def run(data: Path) -> None:
    first: dict[str, float] = {}
    for size in SIZES:
        with site_with(size, data) as site:
            site.run("migrate")
            command = f"from benchmarks._site.shortlist import main; main({str(data)!r}, {PARTS!r})"
            figures = json.loads(site.run("shell", "-v", 0, "-c", command).output)
        first = first or figures.get("costs", {})
        print(f"\n{size}: {figures['films']:,} films")
        _show(figures, first)


def _show(figures: dict[str, Any], first: dict[str, float]) -> None:
    for name, cost in figures.get("costs", {}).items():
        print(f"  {name:48}{cost:8.1f} ms of CPU {cost / first[name]:5.2f}x that on {SIZES[0]}")
    for name, (own, peer) in figures.get("peer", {}).items():
        print(f"  {name:48}{own:8.1f} ms, implicit {peer:.1f} ms: {peer / own:.2f}x as fast")
    for name, loss in figures.get("losses", {}).items():
        precision = "; AP5 {:.4f}, exact {:.4f}".format(*loss["ap5"]) if "ap5" in loss else ""
        print(f"  {name:48}{loss['kept']:8.1%} of the exact first 24{precision}")
    print(end="", flush=True)
