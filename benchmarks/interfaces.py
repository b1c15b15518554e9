"""Every page and endpoint, and `recex recommend`, on catalogues of several sizes and on both stacks.

BENCH_SIZES names the catalogues, "real,tenfold" by default. BENCH_DATABASE_URL and BENCH_REDIS_URL add the server
stack, and BENCH_PAGES keeps to the pages whose names match this regular expression.
"""

import json
import os
import re
import time
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from benchmarks._catalogues import site_with
from benchmarks._installation import STACKS, Installation

SIZES = os.environ.get("BENCH_SIZES", "real,tenfold").split(",")
PAGES = re.compile(os.environ.get("BENCH_PAGES", ""))
SECONDS_EACH = 0.5
FEWEST_REQUESTS = 3
FORM_HEADERS = {"Content-Type": "application/x-www-form-urlencoded", "HX-Request": "true"}


def run(data: Path) -> None:
    for stack in STACKS:
        columns = []
        for size in SIZES:
            with site_with(size, data, stack) as site:
                columns.append(time_site(site))
        print(f"\nMedian milliseconds, {stack}. In brackets is the first request, which may build an index.")
        print(f"{'':34}{''.join(f'{size:>20}' for size in SIZES)}  last/first")
        for name in columns[0]:
            cells = "".join(f"{f'{column[name][1]:.1f} ({column[name][0]:.0f})':>20}" for column in columns)
            print(f"{name:34}{cells}{columns[-1][name][1] / columns[0][name][1]:11.1f}x", flush=True)


def time_site(site: Installation) -> dict[str, tuple[float, float]]:
    """By name, the milliseconds of the first try and the median of the others."""
    # A kept data folder may be older than this code.
    site.run("migrate")
    site.run("rebuild")
    plan = json.loads(site.run("shell", "-v", 0, "-c", "from benchmarks._site.plan import main; main()").output)
    with site.serving():
        site.wait_for_indexes()
        times = {name: time_requests(site, *page) for name, page in plan["pages"].items() if PAGES.search(name)}
    commands = {
        "recex check": ["check"],
        "recex recommend --like": ["recommend", "--like", plan["film"]],
        "recex recommend --ask": ["recommend", "--ask", "a heist with a twist"],
    }
    for name in filter(PAGES.search, commands):
        times[name] = [site.run(*commands[name]).seconds for _ in range(FEWEST_REQUESTS)]
    return {name: (1000 * seconds[0], 1000 * median(seconds[1:])) for name, seconds in times.items()}


def time_requests(site: Installation, headers: dict[str, str], requests: list[str]) -> list[float]:
    """Seconds for each request, one at a time on one connection. A request with a tab and a form is a POST."""
    times: list[float] = []
    with closing(HTTPConnection(urlsplit(site.url).netloc, timeout=300)) as connection:
        for request in requests:
            path, _, form = request.partition("\t")
            sent = headers | FORM_HEADERS if form else headers
            started = time.perf_counter()
            connection.request("POST" if form else "GET", path, form or None, sent)
            with connection.getresponse() as reply:
                reply.read()
            times.append(time.perf_counter() - started)
            if reply.status != HTTPStatus.OK:
                raise RuntimeError(f"{path} answered {reply.status}")
            if len(times) > FEWEST_REQUESTS and sum(times[1:]) > SECONDS_EACH:
                break
    return times
