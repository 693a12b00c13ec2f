"""A second-order Markov chain over lines read last word first, kept as arrays so that a whole beam is scored at once.

With absolute discounting, log P(word | two before) is the word's own log-frequency, plus a lift where the pair was
seen, plus a lift where the triple was, less a constant. So the chain adds to a row of logits in two sparse steps.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from models.arrays import Floats, Ints
from models.tokens import LINE_END

DISCOUNT = 0.75
LEAST_SONGS = 2  # so that the chain cannot recite any one song
STEPS_A_NAT = 16


class Markov:
    def __init__(self, arrays: dict[str, NDArray[Any]]) -> None:
        self.arrays = arrays
        self.frequency: Floats = arrays["frequency"]
        # A state is `earlier * size + later`; the first-order ones have `size` for their earlier word.
        self._size = len(self.frequency)
        self._states = arrays["states"].astype(np.int64)
        self._offsets = np.concatenate([[0], arrays["fan_out"].astype(np.int64).cumsum()])
        self._words = arrays["words"]
        self._lifts = arrays["lifts"].astype(np.float32) / STEPS_A_NAT

    @cached_property
    def opening_lifts(self) -> Floats:
        """For each word, the lift of the line's start right before it."""
        states = np.repeat(self._states, np.diff(self._offsets))
        opens = (states >= self._size**2) & (self._words == LINE_END)
        lifts = np.zeros(self._size, np.float32)
        lifts[states[opens] - self._size**2] = self._lifts[opens]
        return lifts

    def add_lifts(self, logits: Floats, earlier: Ints, later: Ints, weight: float, orders: int = 2) -> None:
        """Add to [rows, the first tokens] in place, given each row's last two tokens. One order is triples alone."""
        for states in (earlier * self._size + later, self._size**2 + later)[:orders]:
            entries, sizes = self._transitions(states)
            words = self._words[entries]
            kept = words < logits.shape[1]
            places = np.repeat(np.arange(len(states)) * logits.shape[1], sizes) + words
            logits.reshape(-1)[places[kept]] += weight * self._lifts[entries[kept]]

    def draw(self, earlier: Ints, later: Ints, favour: Floats, chance: np.random.Generator) -> tuple[Ints, Floats]:
        """For each row, a token that has really come next, with its lift; -1 where none has.

        `favour` multiplies each token's chance. A row falls back on its last token when its last two lead nowhere.
        """
        drawn, lifts = np.full(len(later), -1), np.zeros(len(later), np.float32)
        for states in (earlier * self._size + later, self._size**2 + later):
            rows = np.flatnonzero(drawn < 0)
            states, own = np.unique(states[rows], return_inverse=True)
            entries, sizes = self._transitions(states)
            words, lift = self._words[entries], self._whole_lifts[entries]
            # All the states' chances laid end to end, so that one search draws for every row.
            edges = np.concatenate([[0], (np.exp(self.frequency[words] + lift) * favour[words]).cumsum(dtype=float)])
            start, end = edges[sizes.cumsum() - sizes][own], edges[sizes.cumsum()][own]
            live = end > start
            points = np.minimum(chance.uniform(start[live], end[live]), np.nextafter(end[live], 0))
            picked = edges.searchsorted(points, "right") - 1
            drawn[rows[live]], lifts[rows[live]] = words[picked], lift[picked]
        return drawn, lifts

    def _transitions(self, states: Ints) -> tuple[Ints, Ints]:
        """The entries of all these states in a row, and how many each has."""
        found = self._states.searchsorted(states).clip(max=len(self._states) - 1)
        sizes = (self._offsets[found + 1] - self._offsets[found]) * (self._states[found] == states)
        return np.arange(sizes.sum()) + np.repeat(self._offsets[found] - sizes.cumsum() + sizes, sizes), sizes

    @cached_property
    def _whole_lifts(self) -> NDArray[np.float16]:
        """Each entry's lift, with that of the pair inside it if it is a triple. A kept triple's pair is kept too."""
        later = np.repeat((self._states % self._size).astype(np.uint32), np.diff(self._offsets))
        pairs, triples = later * self._size + self._words, self._offsets[self._states.searchsorted(self._size**2)]
        lifts = self._lifts.astype(np.float16)
        lifts[:triples] += lifts[triples:][pairs[triples:].searchsorted(pairs[:triples])]
        return lifts

    def save(self, path: Path) -> None:
        np.savez_compressed(path, allow_pickle=False, **self.arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            return cls(dict(stored))

    @classmethod
    def train(cls, songs: Iterable[list[list[int]]], size: int) -> Self:
        """Each transition counts once a song."""
        import markovify  # only training needs it, and it slows a cold start

        counts: defaultdict[tuple[int, int], Counter[int]] = defaultdict(Counter)
        marks = {markovify.chain.BEGIN: LINE_END, markovify.chain.END: LINE_END}
        for lines in songs:
            seen = set()
            for (earlier, later), following in markovify.Chain([line[::-1] for line in lines], 2).model.items():
                earlier, later = marks.get(earlier, earlier), marks.get(later, later)
                for word in following:
                    seen.update([(earlier, later, marks.get(word, word)), (size, later, marks.get(word, word))])
            for earlier, later, word in seen:
                counts[earlier, later][word] += 1

        frequency = np.ones(size)
        for later in range(size):
            frequency[list(counts[size, later])] += list(counts[size, later].values())
        frequency /= frequency.sum()

        def smoothed(state: tuple[int, int]) -> tuple[dict[int, float], float]:
            """The chance that each kept transition has of its own, and what is left for the lower order."""
            total = counts[state].total()
            own = {word: (count - DISCOUNT) / total for word, count in counts[state].items() if count >= LEAST_SONGS}
            return own, 1 - sum(own.values())

        pairs = [smoothed((size, later)) for later in range(size)]
        states, fan_out, words, lifts = [], [], [], []
        for earlier, later in sorted(counts):
            own, rest = smoothed((earlier, later))
            pair_own, pair_rest = ({}, 1.0) if earlier == size else pairs[later]
            if own:
                states.append(earlier * size + later)
                fan_out.append(len(own))
            for word in sorted(own):
                words.append(word)
                lifts.append(math.log1p(own[word] / rest / (pair_own.get(word, 0) + pair_rest * frequency[word])))
        return cls.packed(frequency, states, fan_out, words, lifts)

    @classmethod
    def packed(
        cls, frequency: ArrayLike, states: ArrayLike, fan_out: ArrayLike, words: ArrayLike, lifts: ArrayLike
    ) -> Self:
        return cls({
            "frequency": np.log(frequency).astype(np.float32),
            "states": np.array(states, np.int32),
            "fan_out": np.array(fan_out, np.uint16),
            "words": np.array(words, np.uint16),
            "lifts": (np.array(lifts) * STEPS_A_NAT).round().clip(max=255).astype(np.uint8),
        })  # fmt: skip
