"""Each command and task on the real catalogue and on one ten times as large, with the ratio of their times.

A command's time includes the rebuild that ends it, but not the start of its process, which would flatter the ratio.
BENCH_GROWTH may name two other catalogues, as in "generated-13000,generated-130000".
"""

import json
import os
from pathlib import Path
from typing import NamedTuple

from benchmarks._catalogues import files
from benchmarks._installation import STACKS, Installation, installation

CATALOGUES = os.environ.get("BENCH_GROWTH", "enlarged-1,tenfold").split(",")
# Making the sentence vectors is another job, whose time is in step with the number of films.
SETTINGS = {"RECEX_SENTENCE_MODEL": "none"}


class Cost(NamedTuple):
    seconds: float
    megabytes: float | None = None


def run(data: Path) -> None:
    for stack in STACKS:
        small, large = (_costs(stack, files(name, data)) for name in CATALOGUES)
        print(f"\n{stack:36}{CATALOGUES[0]:>22}{CATALOGUES[1]:>22}{'ratio':>8}")
        for task, cost in small.items():
            ratio = large[task].seconds / cost.seconds
            print(f"{task:36}{_shown(cost):>22}{_shown(large[task]):>22}{ratio:7.1f}×", flush=True)


def _costs(stack: str, paths: list[Path]) -> dict[str, Cost]:
    with installation(stack, SETTINGS) as site, installation(stack, SETTINGS) as second:
        for one in (site, second):
            one.run("migrate")
        start = min(site.run("shell", "-v", 0, "-c", "pass").seconds for _ in range(3))

        def command(on: Installation, *arguments: object) -> Cost:
            done = on.run(*arguments)
            return Cost(done.seconds - start, done.megabytes)

        backup = site.folder / "site.zip"
        costs = {
            "import": command(site, "import", *paths),
            "the same import again": command(site, "import", *paths),
            "export": command(site, "export", site.folder / "export"),
            "backup": command(site, "backup", backup),
            "restore": command(second, "restore", backup),
            "undo-import": command(site, "undo-import"),
        }
        tasks = second.run("shell", "-v", 0, "-c", "from benchmarks._site.tasks import main; main()")
        return costs | {task: Cost(seconds) for task, seconds in json.loads(tasks.output).items()}


def _shown(cost: Cost) -> str:
    time = f"{cost.seconds:.1f} s" if cost.seconds >= 1 else f"{cost.seconds * 1000:.1f} ms"
    return f"{time}, {cost.megabytes:,.0f} MB" if cost.megabytes else time
