"""The three writers. They differ only in the chance that they give the next word."""

from typing import NamedTuple

import torch
from torch import Tensor

from engine.writing.palette import Floats, Ints
from models.pack import Pack
from models.reader import State
from models.tokens import LINE_END

# The chain knows which words have really stood together, which steadies the LSTM's grammar.
_CHAIN_SHARES = {"lstm": 0.0, "hybrid": 0.15, "markov": 1.0}


class Writer(NamedTuple):
    pack: Pack
    name: str
    words: int  # how many of the pack's tokens it chooses among

    @property
    def is_neural(self) -> bool:
        return self.name != "markov"

    def openers(self) -> Floats:
        """What each token gains by opening a line. The LSTM counts syllables and needs no telling."""
        return _CHAIN_SHARES[self.name] * self.pack.markov.opening_lifts

    def next_word(self, state: State, earlier: Ints, plans: Tensor, syllables_left: Ints) -> tuple[Tensor, Tensor]:
        """The memory after each row's word, and [rows, words] log-chances for the word that stands before it."""
        if self.is_neural:
            memory, features = self.pack.backward.step(state, plans, torch.from_numpy(syllables_left))
            logits = self.pack.backward.logits(features, self.words)
        else:
            memory = state.memory
            logits = torch.from_numpy(self.pack.markov.frequency[: self.words]).repeat(len(earlier), 1)
        if share := _CHAIN_SHARES[self.name]:
            self.pack.markov.add_lifts(logits.numpy(), earlier, state.word.numpy().clip(min=LINE_END), share)
        return memory, logits.log_softmax(1)
