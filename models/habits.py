"""What the search says too often. A search for the likeliest line finds the same phrases for every theme."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np

from models.arrays import Floats, Ints
from models.tokens import LINE_END

PLACES = 1_048_573  # a prime; phrases are hashed to this many costs
NOTHING = -1
_BASE = 40_009


class Habits:
    """A cost in nats for each word, pair and triple. A line's end counts as a word, so endings have costs too."""

    def __init__(self, costs: Floats | None = None) -> None:
        self.costs = np.zeros(PLACES, np.float32) if costs is None else costs

    def of_words(self, tokens: Ints, ending: bool = False) -> Floats:
        return self.costs[_place(tokens, LINE_END if ending else NOTHING, NOTHING)]

    def of_phrases(self, tokens: Ints, next_one: Ints | int, next_two: Ints | int) -> Floats:
        """Of the pair and the triple that each token begins."""
        cost: Floats = self.costs[_place(tokens, next_one, NOTHING)] + self.costs[_place(tokens, next_one, next_two)]
        return cost

    def favour(self, tokens: Ints, nats: Floats) -> None:
        self.costs[_place(tokens, NOTHING, NOTHING)] -= nats

    def save(self, path: Path) -> None:
        np.savez_compressed(path, costs=self.costs.astype(np.float16))

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            return cls(stored["costs"].astype(np.float32))


def phrase_places(line: Sequence[int]) -> Ints:
    """Where the costs of a line's pairs and triples are. A cost on a lone word would only favour rare ones."""
    tokens = np.array([*line, LINE_END])
    return np.concatenate([_place(tokens[:-1], tokens[1:], NOTHING), _place(tokens[:-2], tokens[1:-1], tokens[2:])])


def _place(first: Ints, second: Ints | int, third: Ints | int) -> Ints:
    return np.asarray(((first * _BASE + second) * _BASE + third) % PLACES, np.int64)
