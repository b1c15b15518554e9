import pytest
import pytrec_eval
from hypothesis import given
from hypothesis import strategies as st

from evaluation import metrics
from evaluation.keys import read_run, write_run

pytestmark = pytest.mark.no_database

FILMS = st.integers(0, 40).map("f{}".format)
NAMES = {"map": "map", "ndcg10": "ndcg_cut_10", "p10": "P_10", "recall10": "recall_10"}


@given(st.dictionaries(FILMS, st.integers(0, 9), min_size=1), st.sets(FILMS, min_size=1))
def test_standard_metrics_and_the_order_of_ties_agree_with_trec_eval(scores, relevant):
    evaluator = pytrec_eval.RelevanceEvaluator({"q": dict.fromkeys(relevant, 1)}, {"map", "ndcg_cut", "P", "recall"})
    expected = evaluator.evaluate({"q": {film: float(score) for film, score in scores.items()}})["q"]
    text = "".join(f"q Q0 {film} 1 {score} x\n" for film, score in scores.items())
    hits = metrics.find_hits(read_run("run", text.encode())["q"], relevant)
    for ours, theirs in NAMES.items():
        assert metrics.MEASURES[ours](hits, len(relevant)) == pytest.approx(expected[theirs])


@given(st.lists(FILMS, unique=True, min_size=1))
def test_a_written_run_reads_back_in_its_order(films):
    assert read_run("run", "".join(write_run("x", {"q": films})).encode()) == {"q": films}


@pytest.mark.parametrize(
    ("hits", "size", "expected"),
    [
        ([], 4, 0),
        ([1, 2, 3, 4], 4, 1),
        ([2, 5], 4, (1 / 2 + 1 / 2 + 2 / 5 + 2 / 5 + 0) / 5),
        # 10% of 30 is exactly 3, though 0.1 * 30 rounds up to 4.
        ([1, 2, 6], 30, 0.5 / 5),
    ],
)
def test_the_papers_measure(hits, size, expected):
    assert metrics.ap5(hits, size) == pytest.approx(expected)


def test_variety_counts_the_top_tens_only():
    assert metrics.variety([list("abcdefghijXYZ"), list("abcdeklmno")]) == 15 / 20
