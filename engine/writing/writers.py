"""The three writers. They differ only in the chance that they give the next word."""

from typing import NamedTuple

import torch
from torch import Tensor

from models.arrays import Floats, Ints
from models.pack import Pack
from models.reader import State
from models.tokens import LINE_END

# The chain knows which words have really stood together, which steadies the LSTM's grammar.
_CHAIN_SHARES = {"lstm": 0.0, "hybrid": 0.2, "markov": 1.0}


class Writer(NamedTuple):
    pack: Pack
    name: str
    words: int  # how many of the pack's tokens it chooses among

    @property
    def is_neural(self) -> bool:
        return self.name != "markov"

    @property
    def knows_moves(self) -> bool:
        return self.is_neural and self.pack.manifest.format_version > 1

    def openers(self) -> Floats:
        """What each token gains by opening a line. The LSTM counts syllables and needs no telling."""
        return _CHAIN_SHARES[self.name] * self.pack.markov.opening_lifts

    def next_word(self, state: State, earlier: Ints, plans: Tensor, left: Ints) -> tuple[Tensor, Tensor, Floats]:
        """After each row's word: the memory, [rows, words] log-chances for the next, and the critic's praise of it."""
        if self.is_neural:
            memory, features = self.pack.backward.step(state, plans, left)
            logits, praise = self.pack.backward.logits(features, self.words), self.pack.backward.praise(features)
        else:
            memory, praise = state.memory[:, :1].expand(-1, len(earlier), -1), torch.zeros(len(earlier))
            logits = torch.from_numpy(self.pack.markov.frequency[: self.words]).repeat(len(earlier), 1)
        if share := _CHAIN_SHARES[self.name]:
            # Pairs are most of the chain's work, and add nothing to what the LSTM knows.
            orders = 1 if self.is_neural else 2
            self.pack.markov.add_lifts(logits.numpy(), earlier, state.word.clip(min=LINE_END), share, orders)
        return memory, torch.log_softmax(logits, 1, out=logits), praise.numpy()
