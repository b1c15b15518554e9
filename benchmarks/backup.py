"""`recex backup` and `recex restore` with 5 million grades, on each stack."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks._generated import write_catalogue
from benchmarks._installation import STACKS, installation


def run(data: Path) -> None:
    with TemporaryDirectory() as folder, installation("embedded") as first:
        write_catalogue(catalogue := Path(folder, "catalogue"), 130_000, 500_000, 5_000_000)
        first.run("import", catalogue)
        first.run("backup", backup := Path(folder, "site.zip"))
        print(f"the file: {backup.stat().st_size / 1e6:.0f} MB")
        for stack in STACKS:
            with installation(stack) as site:
                commands: dict[str, list[object]] = {
                    "restore, with its rebuild": ["restore", backup],
                    "rebuild alone": ["rebuild"],
                    "backup": ["backup", site.folder],
                }
                for name, arguments in commands.items():
                    seconds, megabytes, *_ = site.run(*arguments)
                    print(f"{stack}, {name}: {seconds:.1f} s, {megabytes:.0f} MB of memory", flush=True)
