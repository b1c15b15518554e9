"""python -m benchmarks DATA [NAME...]: run the named benchmarks, or all, on a throwaway installation."""

import argparse
import os
import pkgutil
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from recex.db.schema import prepare_database
from recex.startup import configure

NAMES = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]) if module.name[0] != "_"]
# These variables reach the benchmarks, so that the model can be varied.
KEPT = ("RECEX_MODEL", "RECEX_SENTENCE_MODEL")


def _claim(folder: Path) -> bool:
    """The benchmarks delete films, so they must never be given a site's data folder."""
    mark = folder / "made-by-benchmarks"
    folder.mkdir(parents=True, exist_ok=True)
    if not any(folder.iterdir()):
        mark.touch()
    return mark.exists()


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks")
    parser.add_argument("data", type=Path, help="the folder that holds films/, anime/ and keys/")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
    parser.add_argument(
        "--scratch",
        type=Path,
        help="a data folder that the benchmarks overwrite and keep, so that films are imported and embedded only once",
    )
    options = parser.parse_args()
    if unknown := set(options.names) - set(NAMES):
        parser.error(f"there is no benchmark called {unknown.pop()}")
    if options.scratch and not _claim(options.scratch):
        parser.error(f"{options.scratch} is not empty, and the benchmarks did not make it")
    with TemporaryDirectory() as home:
        for name in [name for name in os.environ if name.startswith("RECEX_") and name not in KEPT]:
            del os.environ[name]
        os.environ["RECEX_HOME"] = str(options.scratch.resolve()) if options.scratch else home
        configure()
        prepare_database()
        for name in options.names or NAMES:
            print(f"\n{name}")
            import_module(f"benchmarks.{name}").run(options.data.resolve())


if __name__ == "__main__":
    main()
