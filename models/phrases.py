"""Which runs of three and four words some lines hold. A line made of the house's runs is far more often sound."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from models.arrays import Floats, Ints
from models.tokens import LINE_END

LONGEST = 4
_BITS = 16_777_213  # a prime; about one unknown run in twelve passes as known
_BASE = 40_009
_SHARES = {3: 0.3, 4: 0.7}  # of a word's familiarity, by the run's length


class Phrases:
    """One bit for each hash. A line's edges count as words."""

    def __init__(self, bits: NDArray[np.uint8], size: int = _BITS) -> None:
        self._bits, self._size = bits, size

    def familiarity(self, tokens: Ints, following: Sequence[Ints | int]) -> Floats:
        """From 0 to 1, of the runs that each token begins. `following` is the next three tokens, the nearest first."""
        found = np.zeros(tokens.shape, np.float32)
        for length, share in _SHARES.items():
            places = _place(tokens, following[: length - 1], self._size)
            found += np.float32(share) * (self._bits[places >> 3] >> (places & 7).astype(np.uint8) & 1)
        return found

    @classmethod
    def build(cls, lines: Iterable[Sequence[int]], size: int = _BITS) -> Self:
        edge = [LINE_END] * (LONGEST - 1)
        tokens = np.array([token for line in lines for token in (*edge, *line)] + edge)
        first, *following = np.lib.stride_tricks.sliding_window_view(tokens, LONGEST).T
        known = np.zeros(size, bool)
        for length in _SHARES:
            known[_place(first, following[: length - 1], size)] = True
        return cls(np.packbits(known, bitorder="little"), size)

    def save(self, path: Path) -> None:
        np.savez_compressed(path, bits=self._bits)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            return cls(stored["bits"])


def _place(first: Ints, following: Sequence[Ints | int], size: int) -> Ints:
    rest: Ints | int = len(following)
    for tokens in following:
        rest = (rest * _BASE + tokens) % size
    return np.asarray((rest * _BASE + first) % size, np.int64)
