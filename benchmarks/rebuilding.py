"""Full builds against implicit, their memory, and how soon an edit changes an answer over HTTP.

BENCH_CATALOGUES names the catalogues, as `_catalogues` describes them. BENCH_DATABASE_URL and BENCH_REDIS_URL add
PostgreSQL. With BENCH_CACHE, the data folders for SQLite are made once.
"""

import json
import os
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

from benchmarks._catalogues import site_with
from benchmarks._installation import STACKS, Installation, wait_until

CATALOGUES = os.environ.get("BENCH_CATALOGUES", "real,tenfold").split(",")
PEERS = {"real": "BM25", "ratings": "ALS"}
# Larger catalogues are built only once, and are not edited.
SMALL = 200_000, 5_000_000


def run(data: Path) -> None:
    for stack in STACKS:
        films_and_seconds = []
        for name in CATALOGUES:
            with site_with(name, data, stack) as site:
                site.run("migrate")
                films, grades = call(site, "sizes")[0]
                print(f"{name} ({films:,} films, {grades:,} grades) on the {stack} stack", flush=True)
                is_small = films <= SMALL[0] and grades <= SMALL[1]
                rounds = 7 if name == "real" else 3 if is_small else 1
                films_and_seconds.append((films, time_builds(site, PEERS.get(name.partition("-")[0], ""), rounds)))
                if is_small:
                    time_edits(site)
                if name == "real" and stack == "embedded":
                    for state, figures in call(site, "quality_after_edits", str(data))[0].items():
                        print(f"  AP5 {state}:", *(f"{key} {value:.4f}" for key, value in figures.items()))
        sizes = [one for name, one in zip(CATALOGUES, films_and_seconds, strict=True) if "ratings" not in name]
        for (few, quick), (many, slow) in pairwise(sizes):
            print(f"{many / few:.1f}× the films take {slow / quick:.1f}× as long to build", flush=True)


def call(site: Installation, function: str, *arguments: object) -> tuple[Any, float]:
    """Call a function of `_building` in a process of the site's. Return its result and its peak in megabytes."""
    code = f"import json; from benchmarks._building import {function}; print(json.dumps({function}(*{arguments!r})))"
    done = site.run("shell", "-v", 0, "-c", code)
    return json.loads(done.output.splitlines()[-1]), done.megabytes


def time_builds(site: Installation, peer: str, rounds: int) -> float:
    """Return the seconds that a cold build takes."""
    if peer and rounds > 1:
        seconds, _ = call(site, "race_with", peer, rounds)
        _, megabytes = call(site, "race_with", "", 1)
    else:
        # The peer runs in a process of its own, so that its memory does not count as the build's.
        seconds, megabytes = call(site, "race_with", "", rounds)
        seconds |= call(site, "time_peer", peer)[0] if peer else {}
    print(f"  Cold rebuild, database to database: {seconds['RecEx']:.2f} s, {megabytes:,.0f} MB", flush=True)
    if peer:
        print(f"  implicit's {peer}: {seconds[peer]:.2f} s, so {seconds[peer] / seconds['RecEx']:.2f}×", flush=True)
    return float(seconds["RecEx"])


def time_edits(site: Installation) -> None:
    plan, _ = call(site, "plan_edits")

    def answer(film: str) -> list[str]:
        return [one["id"] for one in json.loads(site.fetch(f"/api/v1/recommendations?like={film}&n=100"))["results"]]

    def save_link(source: str, target: str) -> None:
        headers = {"Authorization": f"Bearer {plan['token']}", "Content-Type": "application/json"}
        request = Request(f"{site.url}/api/v1/links/{source}/{target}", b'{"kind": "close"}', headers, method="PUT")
        build_opener(ProxyHandler({})).open(request, timeout=60).close()

    def seconds_until(changed: Callable[[], bool], act: Callable[[], object] = str) -> float:
        started = time.perf_counter()
        act()
        wait_until(changed)
        return time.perf_counter() - started

    with site.serving():
        site.wait_for_indexes()
        waits = []
        for source in plan["films"]:
            # A film from far down the list, which the link must lift.
            target = answer(source)[-1]
            time.sleep(0.5)
            waits.append(
                seconds_until(
                    lambda source=source, target=target: target in answer(source)[:50],  # type: ignore[misc]
                    lambda source=source, target=target: save_link(source, target),  # type: ignore[misc]
                )
            )
        print(f"  From saving a link to a changed answer: {median(waits):.2f} s, at most {max(waits):.2f} s")
        print("  That hands over {:,} kB of {:,}".format(*call(site, "kilobytes_handed_over")[0]), flush=True)
        (film, saved_at), _ = call(site, "add_film", plan["films"][0])
        wait_until(lambda: bool(answer(film)))
        print(f"  From saving a new film to its recommendations: {time.time() - saved_at:.2f} s")
        print("  That hands over {:,} kB of {:,}".format(*call(site, "kilobytes_handed_over")[0]), flush=True)
