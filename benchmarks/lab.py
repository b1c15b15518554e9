"""The time of a whole report and of a tuning run, and the lab's metrics against trec_eval's own test output."""

import io
from functools import partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from django.core.management import call_command

from benchmarks._shared import load_catalogue, race
from evaluation.keys import read_key, read_run
from evaluation.metrics import MEASURES, find_hits
from evaluation.models import Source
from evaluation.options import Options
from evaluation.trial import prepare
from evaluation.tuning import tune
from evaluation.verdict import tuning_verdict

TREC_NAMES = {"map": "map", "ndcg10": "ndcg_cut_10", "p10": "P_10", "recall10": "recall_10"}


def run(data: Path) -> None:
    check_against_trec(data / "trec")
    load_catalogue(data / "films")
    key = data / "keys" / "redial.csv"

    def tuning() -> None:
        figures = tune(prepare(Source.KEY, Options(), read_key(key.name, key.read_bytes())))
        print(tuning_verdict(figures["gain"]), "Variety {before:.2f} to {after:.2f}.".format(**figures["variety"]))

    with TemporaryDirectory() as out:
        report = partial(call_command, "evaluate", key, out=Path(out), stdout=io.StringIO())
        for name, seconds in race({"recex evaluate on redial": report, "Tuning on redial": tuning}, rounds=1).items():
            print(f"{name}: {seconds:.1f} s")


def check_against_trec(folder: Path) -> None:
    picks = read_key("qrels", (folder / "qrels.test").read_bytes())
    lists = read_run("run", (folder / "results.test").read_bytes())
    lines = (folder / "out.test.aq").read_text().splitlines()
    printed = {(name, query): value for name, query, value in map(str.split, lines)}
    keys = {query: {pick.film for pick in picks if pick.seeds == query} for query in lists}
    for ours, theirs in TREC_NAMES.items():
        found = {query: MEASURES[ours](find_hits(lists[query], key), len(key)) for query, key in keys.items()}
        found["all"] = fmean(found.values())
        same = sum(f"{value:.4f}" == printed[theirs, query] for query, value in found.items())
        print(f"{theirs}: {found['all']:.4f}; {same} of {len(found)} figures equal trec_eval's")
