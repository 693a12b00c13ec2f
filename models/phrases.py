"""Which runs of three and four words the house has written. A line made of such runs is far more often sound."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from models.arrays import Floats, Ints
from models.tokens import LINE_END

LONGEST = 4
_BITS = 16_777_213  # a prime; about one unknown run in fifteen passes as known
_BASE = 40_009
_SHARES = {3: 0.3, 4: 0.7}  # of a word's familiarity, by the run's length


class Phrases:
    """One bit for each hash. A line's edges count as words."""

    def __init__(self, bits: NDArray[np.uint8]) -> None:
        self._bits = bits

    def familiarity(self, tokens: Ints, following: Sequence[Ints | int]) -> Floats:
        """From 0 to 1, of the runs that each token begins. `following` is the next three tokens, the nearest first."""
        found = np.zeros(tokens.shape, np.float32)
        for length, share in _SHARES.items():
            places = _place(tokens, following[: length - 1])
            found += np.float32(share) * (self._bits[places >> 3] >> (places & 7).astype(np.uint8) & 1)
        return found

    @classmethod
    def build(cls, lines: Iterable[Sequence[int]]) -> Self:
        edge = [LINE_END] * (LONGEST - 1)
        tokens = np.array([token for line in lines for token in (*edge, *line)] + edge)
        first, *following = np.lib.stride_tricks.sliding_window_view(tokens, LONGEST).T
        known = np.zeros(_BITS, bool)
        for length in _SHARES:
            known[_place(first, following[: length - 1])] = True
        return cls(np.packbits(known, bitorder="little"))

    def save(self, path: Path) -> None:
        np.savez_compressed(path, bits=self._bits)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            return cls(stored["bits"])


def _place(first: Ints, following: Sequence[Ints | int]) -> Ints:
    rest: Ints | int = len(following)
    for tokens in following:
        rest = (rest * _BASE + tokens) % _BITS
    return np.asarray((rest * _BASE + first) % _BITS, np.int64)
