"""The benchmarks' catalogues by name, as files to import and as data folders that are ready to use.

| Name | Catalogue |
|---|---|
| `real` | The real films, with their facts, links and grades |
| `enlarged-N` | N times as much. `tenfold` is `enlarged-10`, and `million` is `enlarged-78` |
| `generated-N` | N made-up films, with 4 links and 38 grades for each, up to 5 million grades |
| `ratings`, `ratings-N` | MovieLens 32M's size and shape, or N percent of it |

What is made is kept in the folder BENCH_CACHE, if that is set, and used again. Empty it when these writers change.
`python -m benchmarks._catalogues DATA NAME...` makes data folders ahead of a run.
"""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from benchmarks._enlarged import write_enlarged
from benchmarks._generated import write_catalogue
from benchmarks._installation import Installation, installation
from benchmarks._ratings import write_ratings

OTHER_NAMES = {"tenfold": "enlarged-10", "million": "enlarged-78", "ratings": "ratings-100"}


def files(name: str, data: Path) -> list[Path]:
    """What to give `recex import`, one path after the other."""
    if name == "real":
        return [data / "films", data / "facts"]
    kind, size = _kind_and_size(name)
    path = _cache_folder() / "files" / (f"{name}.zip" if kind == "ratings" else name)
    writers: dict[str, Callable[[], None]] = {
        "enlarged": partial(write_enlarged, path, data, size),
        "generated": partial(write_catalogue, path, size, size * 4, min(size * 38, 5_000_000)),
        "ratings": partial(write_ratings, path, size / 100),
    }

    def write() -> None:
        # In a process of its own, or its memory would count as that of every command that is started later.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            pool.submit(writers[kind]).result()

    return [_made_once(path, write)]


def data_folder(name: str, data: Path) -> Path:
    """A RECEX_HOME with the catalogue on SQLite and its space. It is shared, so change only a copy."""
    home = _cache_folder() / name

    def build() -> None:
        shutil.rmtree(home, ignore_errors=True)
        with TemporaryDirectory() as folder:
            _fill(Installation(Path(folder), {"RECEX_HOME": str(home)} | variables(name)), name, data)

    return _made_once(home, build)


@contextmanager
def site_with(name: str, data: Path, stack: str = "embedded") -> Iterator[Installation]:
    """A throwaway installation that has the catalogue, its sentence vectors if any, and its space."""
    with installation(stack, variables(name)) as site:
        if stack == "embedded":
            shutil.copytree(data_folder(name, data), site.home)
        else:
            _fill(site, name, data)
        yield site


def variables(name: str) -> dict[str, str]:
    """The settings that go with the catalogue. Made-up words mean nothing to a sentence model."""
    return {} if _copies(name) else {"RECEX_SENTENCE_MODEL": "none"}


def _fill(site: Installation, name: str, data: Path) -> None:
    for path in files(name, data):
        done = site.run("import", path)
        print(
            f"Imported {name}: {done.seconds:.0f} s, {done.cpu_seconds:.0f} s of CPU, {done.megabytes:.0f} MB",
            flush=True,
        )
    if not _copies(name) or os.environ.get("RECEX_SENTENCE_MODEL") == "none":
        return
    if site.home != _cache_folder() / "real":
        real, vectors = data_folder("real", data), site.folder / "vectors.npz"
        _call(Installation(site.folder, {"RECEX_HOME": str(real)}), "save_vectors", str(vectors))
        _call(site, "store_blended_vectors", str(vectors), str(data), _copies(name))
        if (real / "models").is_dir():
            shutil.copytree(real / "models", site.home / "models", dirs_exist_ok=True)
    done = site.run("rebuild")
    print(f"Built {name}: {done.seconds:.0f} s, {done.cpu_seconds:.0f} s of CPU, {done.megabytes:.0f} MB", flush=True)


def _call(site: Installation, function: str, *arguments: object) -> None:
    site.run("shell", "-v", 0, "-c", f"from benchmarks._vectors import {function}; {function}(*{arguments!r})")


def _kind_and_size(name: str) -> tuple[str, int]:
    kind, _, size = OTHER_NAMES.get(name, name).partition("-")
    if kind not in ("enlarged", "generated", "ratings") or not size.isdecimal():
        raise ValueError(f"There is no catalogue called {name}.")
    return kind, int(size)


def _copies(name: str) -> int:
    """How many copies of the real films the catalogue has."""
    kind, size = ("enlarged", 1) if name == "real" else _kind_and_size(name)
    return size if kind == "enlarged" else 0


def _made_once(path: Path, make: Callable[[], None]) -> Path:
    """A file beside the path marks it as whole, so what an interrupted run left is made again."""
    path.parent.mkdir(parents=True, exist_ok=True)
    ready = path.with_name(f"{path.name}.ready")
    with FileLock(path.with_name(f".{path.name}.lock")):
        if not ready.exists():
            make()
            ready.touch()
    return path


def _cache_folder() -> Path:
    return Path(os.environ.get("BENCH_CACHE") or _temporary_folder().name).resolve()


@cache
def _temporary_folder() -> TemporaryDirectory[str]:
    return TemporaryDirectory()


if __name__ == "__main__":
    if not os.environ.get("BENCH_CACHE") or len(sys.argv) < 3:
        sys.exit("Usage: BENCH_CACHE=FOLDER python -m benchmarks._catalogues DATA NAME...")
    for variable in [one for one in os.environ if one.startswith("RECEX_") and "MODEL" not in one]:
        del os.environ[variable]
    for wanted in sys.argv[2:]:
        print(data_folder(wanted, Path(sys.argv[1]).resolve()))
