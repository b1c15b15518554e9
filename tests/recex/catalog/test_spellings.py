from itertools import permutations
from random import Random

from rapidfuzz import fuzz

from recex.catalog.spellings import CLOSE, close_spellings


def test_a_misspelling_is_close_and_a_sequel_is_not():
    assert close_spellings(["godfather", "godfater", "godfatherpartii", "heat", "beat", ""]) == {
        "godfather": ["godfater"],
        "godfater": ["godfather"],
    }


def test_it_finds_what_comparing_every_pair_finds():
    rng, texts = Random(0), set()
    for length in range(1, 60):
        letters = rng.choices("abcdef", k=length)
        for _ in range(12):
            changed = list(letters)
            for _ in range(rng.randrange(length // 5 + 2)):
                at = rng.randrange(len(changed) + 1)
                changed[at : at + rng.randrange(2)] = rng.choices("abcdef", k=rng.randrange(2))
            texts.add("".join(changed))
    expected = {pair for pair in permutations(texts, 2) if fuzz.ratio(*pair) >= CLOSE}
    assert len(expected) > 1000
    assert {(text, other) for text, others in close_spellings(texts).items() for other in others} == expected
