"""What a request costs as the catalogue grows, what its shortlist loses, and ranking against implicit's `recommend`.

BENCH_SIZES names the catalogues, as in `_catalogues`, and BENCH_CACHE keeps them between runs. The first is the one
that the others are compared with. BENCH_PARTS may leave out some of `costs`, `peer` and `losses`.
"""

import json
import os
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks._catalogues import site_with
from benchmarks._installation import Installation
from benchmarks.interfaces import time_requests

SIZES = os.environ.get("BENCH_SIZES", "real,tenfold,generated-130000,ratings,million").split(",")
PARTS = os.environ.get("BENCH_PARTS", "costs,peer,losses").split(",")
# The first few requests of a kind load templates and make indexes.
UNCOUNTED = 5
# By name, the headers and the addresses.
Requests = dict[str, tuple[dict[str, str], list[str]]]


def run(data: Path) -> None:
    with ExitStack() as stack:
        sites, requests = [], []
        for size in SIZES:
            site = stack.enter_context(site_with(size, data))
            site.run("migrate")
            command = f"from benchmarks._site.shortlist import main; main({str(data)!r}, {PARTS!r})"
            figures = json.loads(site.run("shell", "-v", 0, "-c", command).output)
            _show(size, figures)
            sites.append(site)
            requests.append(figures.get("requests", {}))
        if "costs" in PARTS:
            for site in sites:
                stack.enter_context(site.serving())
            _show_costs(sites, requests)


def _show(size: str, figures: dict[str, Any]) -> None:
    print(f"\n{size}: {figures['films']:,} films")
    for name, (own, peer) in figures.get("peer", {}).items():
        print(f"  {name:48}{own:8.1f} ms, implicit {peer:.1f} ms: {peer / own:.2f}x as fast")
    for name, loss in figures.get("losses", {}).items():
        precision = "; AP5 {:.4f}, exact {:.4f}".format(*loss["ap5"]) if "ap5" in loss else ""
        print(f"  {name:48}{loss['kept']:8.1%} of the exact first 24{precision}")
    print(end="", flush=True)


def _show_costs(sites: list[Installation], requests: list[Requests]) -> None:
    """The sites take turns, request by request, since a machine's speed can drift by half within minutes."""
    for site in sites:
        site.wait_for_indexes()
    print(f"\nMedian milliseconds over HTTP, and times those on {SIZES[0]}")
    print(f"{'':50}{''.join(f'{size:>18}' for size in SIZES)}")
    for name, (_, addresses) in requests[0].items():
        seconds = [
            [_seconds(site, own[name][0], own[name][1][turn]) for site, own in zip(sites, requests, strict=True)]
            for turn in range(len(addresses))
        ]
        medians = [1000 * median(column) for column in zip(*seconds[UNCOUNTED:], strict=True)]
        print(f"{name:50}{''.join(f'{one:11.1f} {one / medians[0]:5.2f}x' for one in medians)}", flush=True)


def _seconds(site: Installation, headers: dict[str, str], address: str) -> float:
    (seconds,) = time_requests(site, headers, [address])
    return seconds
