"""`recex import` of MovieLens 32M's size and of a million films, with the build that ends it, on each stack.

BENCH_LARGE may name other catalogues, separated by commas.
"""

import os
from pathlib import Path

from benchmarks._catalogues import files
from benchmarks._installation import STACKS, installation

CATALOGUES = os.environ.get("BENCH_LARGE", "ratings,million").split(",")


def run(data: Path) -> None:
    for name in CATALOGUES:
        paths = files(name, data)
        for stack in STACKS:
            with installation(stack, {"RECEX_SENTENCE_MODEL": "none"}) as site:
                site.run("migrate")
                done = site.run("import", *paths)
            print(f"{name}, {stack}: {done.seconds:,.0f} s, {done.megabytes:,.0f} MB of memory")
            print(*done.output.splitlines()[:3], sep="\n", flush=True)
