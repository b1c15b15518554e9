"""The parts of a film's score, in words."""

from collections.abc import Sequence

from similarity.engine.signal import listed
from similarity.ranking.recommendations import Bar

# Shares of the largest part. From the first a part is a main one, and below the second it is not worth a word.
MAIN_SHARE, SMALLEST_SHARE = 0.6, 0.15
MOST_NAMED = 3
# For the sliders whose labels do not fit into a sentence.
NOUNS = {
    "Links and overall likeness": "overall likeness",
    "Genre and origin": "genre",
    "Well rated": "rating",
    "Actors": "cast",
    "Directors": "direction",
}


def score_in_words(bars: Sequence[Bar]) -> str:
    """Such as "It scores most on direction, and also on plot and cast. It loses on release date."

    `bars` has the largest part first.
    """
    if not bars or bars[0].value <= 0:
        return ""
    shares = [(NOUNS.get(bar.label, bar.label.lower()), bar.value / bars[0].value) for bar in bars]
    main = [noun for noun, share in shares if share >= MAIN_SHARE][:MOST_NAMED]
    lesser = [noun for noun, share in shares[len(main) :] if share >= SMALLEST_SHARE][:MOST_NAMED]
    against = [noun for noun, share in reversed(shares) if share <= -SMALLEST_SHARE][:MOST_NAMED]
    words = f"It scores most on {listed(main)}"
    words += f", and also on {listed(lesser)}." if lesser else "."
    return f"{words} It loses on {listed(against)}." if against else words
