"""Finding the texts that are spelt nearly alike, without comparing each with every other.

If at most two letters must be added or dropped to turn one text into another, cut the first into three pieces: one of
them is untouched, and stands at about the same place in the second. So only texts that share a piece are compared.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import pairwise

from rapidfuzz import fuzz, process

# Close texts are at least this alike, out of 100: at most one in ten of all their letters is added or dropped.
CLOSE = 90

# A text's length, and where the piece starts in it.
PieceKind = tuple[int, int]


def close_spellings(texts: Iterable[str]) -> dict[str, list[str]]:
    """For each text that has any, the other texts that are close to it."""
    close: dict[str, list[str]] = defaultdict(list)
    by_piece: dict[tuple[PieceKind, str], list[str]] = defaultdict(list)
    for text in sorted(set(texts), key=len):
        places = _places_of_pieces(len(text))
        earlier = {other for kind, start, end in places for other in by_piece.get((kind, text[start:end]), ())}
        for other, _, _ in process.extract(text, list(earlier), scorer=fuzz.ratio, score_cutoff=CLOSE, limit=None):
            close[text].append(other)
            close[other].append(text)
        for start, end in _pieces(len(text)):
            by_piece[(len(text), start), text[start:end]].append(text)
    return dict(close)


def _most_changes(length: int, other_length: int) -> int:
    return (length + other_length) * (100 - CLOSE) // 100


@cache
def _pieces(length: int) -> list[tuple[int, int]]:
    """Where each piece starts and ends. There is one more than the changes that the longest close text may need."""
    longest = length * (200 - CLOSE) // CLOSE
    count = _most_changes(length, longest) + 1
    return list(pairwise(length * piece // count for piece in range(count + 1)))


@cache
def _places_of_pieces(length: int) -> list[tuple[PieceKind, int, int]]:
    """Where in a text of this length to look for each piece of a close text that is no longer."""
    places = []
    for shorter in range(length + 1):
        changes, added = _most_changes(shorter, length), length - shorter
        # Some untouched piece has no more changes before it than pieces, and the other changes come after it.
        for number, (start, end) in enumerate(_pieces(shorter)[: changes + 1]):
            for shift in range(-number, number + 1):
                if abs(added - shift) <= changes - number and start + shift >= 0 and end + shift <= length:
                    places.append(((shorter, start), start + shift, end + shift))
    return places
