"""Finding pairs of primary keys, such as a link's two films, among millions. The key of a new row is negative."""

from typing import TypeVar

import numpy as np

Keys = TypeVar("Keys", int, np.ndarray)


def pair_code(first: Keys, second: Keys) -> Keys:
    """One number for two keys."""
    return first * 2**32 + second


class PairIndex:
    def __init__(self, first: np.ndarray, second: np.ndarray) -> None:
        codes = pair_code(first, second)
        self._order = codes.argsort()
        self._codes = codes[self._order]

    def find(self, codes: np.ndarray) -> np.ndarray:
        """The position that each of these pairs has in `first` and `second`, or -1."""
        if not len(self._codes):
            return np.full(len(codes), -1)
        at = self._codes.searchsorted(codes).clip(max=len(self._codes) - 1)
        return np.where(self._codes[at] == codes, self._order[at], -1)
