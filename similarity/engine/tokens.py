"""Splitting many texts into words with arrays, since a Python object for each word takes three times as long."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from similarity.engine.arrays import Array

SPACE = ord(" ")
# Words of up to this many bytes are compared as two numbers. Longer ones are too few to matter.
LONGEST_COMPARED = 16
# By a word's length, the bits of a number that its bytes fill.
MASKS = np.array([(1 << 8 * length) - 1 for length in range(9)], np.uint64)
# Odd numbers with bits all over, which spread words evenly over the high bits of their products.
MIXERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)


class Tokens(NamedTuple):
    # The words in the order of their first use. Now and then one is listed twice.
    words: list[bytes]
    # Parallel arrays, with an element for each word of each text: its place in `words`, and the number of its text.
    word: Array
    text: Array


def tokenise(texts: Sequence[bytes]) -> Tokens:
    """Words are parted by spaces and control characters."""
    joined = b" ".join([b"", *texts, bytes(LONGEST_COMPARED)])
    in_word = np.frombuffer(joined, np.uint8) > SPACE
    starts, ends = (np.flatnonzero(in_word[1:] != in_word[:-1]) + 1).reshape(-1, 2).T
    lengths, places = ends - starts, np.arange(len(starts))
    eight_bytes_from = np.ndarray(len(joined) - 7, "<u8", joined, strides=(1,))
    head = eight_bytes_from[starts] & MASKS[np.minimum(lengths, 8)]
    tail = eight_bytes_from[starts + 8] & MASKS[np.clip(lengths - 8, 0, 8)]
    order = stable_order((head * MIXERS[0] + tail * MIXERS[1]) >> np.uint64(len(starts).bit_length() + 1))
    head, tail, is_long = head[order], tail[order], lengths[order] > LONGEST_COMPARED
    is_first = np.ones(len(order), bool)
    is_first[1:] = (head[1:] != head[:-1]) | (tail[1:] != tail[:-1]) | is_long[1:] | is_long[:-1]
    firsts = order[is_first]
    by_use = np.argsort(firsts)
    numbers, word = np.empty_like(firsts), np.empty_like(places)
    numbers[by_use] = places[: len(firsts)]
    word[order] = numbers[is_first.cumsum() - 1]
    spans = zip(starts[firsts[by_use]].tolist(), ends[firsts[by_use]].tolist(), strict=True)
    text_ends = np.cumsum([len(text) + 1 for text in texts])
    text = np.repeat(np.arange(len(texts)), np.diff(np.searchsorted(starts, text_ends), prepend=0))
    return Tokens([joined[start:end] for start, end in spans], word, text)


def stable_order(keys: Array) -> Array:
    """A stable `argsort`, several times as fast, for keys from 0 that leave room in 63 bits for their own index."""
    bits = len(keys).bit_length()
    return np.sort(keys.astype(np.int64) << bits | np.arange(len(keys))) & ((1 << bits) - 1)
