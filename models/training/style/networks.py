"""A base pack's two networks, turned towards a corpus.

The LSTMs and the critics stay as they are: in two minutes, training them gains nothing. What is learned is each
word's bias, the projection in front of the output, and the new words' vectors. They are learned in the voice of rap
at large, so they hold what sets this corpus apart, and carry over to the voice that the bot writes in.
"""

from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from models.int8 import dequantised, quantised
from models.lstm import Network, Shape
from models.pack import Pack
from models.tokens import MARKERS, PAUSE, THING, Voice
from models.training.pair import DIRECTIONS
from models.training.passages import Passages
from models.training.style.words import NEW, Words
from models.vocabulary import pieces

PROJECTION_RATE, NEW_WORD_RATE = 2e-4, 2e-3
PRIOR_USES = 3.0  # in the corpus, lent to both sides of a word's ratio so that one or two uses prove little
LEAST_PRIOR = 2.0  # uses in what has been read so far
NEW_WORD_PRIOR = 0.05  # of those; the base has no opinion of a new word
# How much of an old word's ratio is believed, by the corpus's tokens. Words come in bursts, so few songs overstate it.
TRUST_AT, TRUST = (2000, 60_000), (0.55, 0.9)
LOOKALIKES = 6
RAP_SHARE = 0.6  # how far the bot's voice moves from the house's towards rap's


class Ear(nn.Module):
    """One direction's network, and how often it has expected each word."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network.eval().requires_grad_(False)
        self.network.project.requires_grad_(True)
        self.first_bias = nn.Buffer(network.word_bias.data.clone(), persistent=False)
        self.expected = nn.Buffer(torch.zeros_like(network.word_bias))  # under `first_bias`

    def rebalance(self, chances: Tensor, counts: Tensor, priors: Tensor, trust: Tensor) -> None:
        """Bias each word by its uses in the whole corpus over its expected ones, though only a sample is read."""
        self.expected.addcmul_(chances, (self.first_bias - self.network.word_bias).exp())
        read = self.expected[PAUSE:].sum() / counts[PAUSE:].sum()
        prior = priors * (PRIOR_USES * read).clamp(min=LEAST_PRIOR)
        tilt = trust * ((counts * read + prior) / (self.expected + prior)).log()
        self.network.word_bias[PAUSE:] = (self.first_bias + tilt)[PAUSE:]


class Adaptation(nn.Module):
    def __init__(self, base: Pack, words: Words, passages: Passages) -> None:
        super().__init__()
        self._passages, device = passages, passages.words.device
        learned = (passages.held_out == 0)[:, None] & (passages.slots < passages.length[:, None])
        self._counts = passages.token(passages.words[learned]).bincount(minlength=len(words.origin)).float()
        origin = torch.from_numpy(words.origin)
        is_new, counts = origin == NEW, self._counts.cpu()
        self._new = is_new.nonzero()[:, 0].to(device)
        self._priors = torch.where(is_new, NEW_WORD_PRIOR, 1.0).to(device)
        self._trust = torch.where(is_new, 1.0, float(np.interp(float(counts.sum()), TRUST_AT, TRUST))).to(device)

        # A new word starts halfway between the words that it resembles and the token for any unknown word.
        alike = _lookalikes(words)

        def grown(rows: Tensor) -> Tensor:
            rows = rows[origin]
            rows[is_new] = (rows[alike].mean(1) + rows[THING]) / 2
            return rows

        embedding = grown(dequantised(load_file(base.folder / "embedding.safetensors"))["embedding"])
        self.embedding = nn.Buffer(embedding, persistent=False)
        self.new_words = nn.Parameter(embedding[is_new])
        self.ears = nn.ModuleList()
        for direction in DIRECTIONS:
            weights = dequantised(load_file(base.folder / f"{direction}_lstm.safetensors"))
            weights["word_bias"] = grown(weights["word_bias"])
            weights["word_bias"][is_new] += (counts[is_new].clamp(min=1) / (counts[is_new].sum() + 1)).log() / 2
            network = Network(Shape(**base.manifest.recipe[direction]), len(origin))
            network.load_state_dict(weights)
            self.ears.append(Ear(network))
        self.to(device)
        projections = [value for value in self.ears.parameters() if value.requires_grad]
        self._adam = torch.optim.Adam([{"params": projections}, {"params": [self.new_words]}])
        # Without the processor's own bfloat16, it is far slower than float32.
        self._in_bfloat16 = device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))

    def learn(self, first_lines: Tensor, pace: float) -> None:
        """One step on these passages, at that share of the full rates."""
        self.new_words.grad = torch.zeros_like(self.new_words)
        for direction, ear in self._ears():
            batch = self._passages.batch(first_lines, direction == "backward", training=False)
            with torch.autocast(self.embedding.device.type, torch.bfloat16, self._in_bfloat16):
                projected = ear.network.project(ear.network(batch.given, self.embedding, batch.wanted))
            # The loss's gradient is written out: autograd would work it out for all 12,000 fixed words too.
            with torch.no_grad():
                embedding, bias = (part.to(projected.dtype) for part in (self.embedding, ear.network.word_bias))
                errors = functional.linear(projected, embedding, bias).softmax(1)
                ear.rebalance(errors.sum(0).float(), self._counts, self._priors, self._trust)
                errors[torch.arange(len(errors)), batch.targets] -= 1
                self.new_words.grad += (errors[:, self._new].T @ projected).float() / len(errors)
            projected.backward(errors @ embedding / len(errors))
        for group, rate in zip(self._adam.param_groups, (PROJECTION_RATE, NEW_WORD_RATE), strict=True):
            group["lr"] = rate * pace
        self._adam.step()
        self._adam.zero_grad()
        self.embedding[self._new] = self.new_words.detach()

    def learned(self) -> dict[str, Tensor]:
        """All that differs from the start."""
        changing = ("new_words", "project.weight", "project.bias", "word_bias", "expected")
        return {name: value.cpu() for name, value in self.state_dict().items() if name.endswith(changing)}

    def restore(self, learned: dict[str, Tensor]) -> None:
        self.load_state_dict(self.state_dict() | learned)
        self.embedding[self._new] = self.new_words.detach()

    def save(self, pack: Path) -> None:
        save_file(quantised({"embedding": self.embedding}), pack / "embedding.safetensors")
        for direction, ear in self._ears():
            weights = ear.network.state_dict()
            voices = weights["conditioner.voice.weight"] = weights["conditioner.voice.weight"].clone()
            voices[Voice.HOUSE].lerp_(voices[Voice.RAP], RAP_SHARE)
            save_file(quantised(weights), pack / f"{direction}_lstm.safetensors")

    def _ears(self) -> list[tuple[str, Ear]]:
        return [(direction, ear) for direction, ear in zip(DIRECTIONS, self.ears, strict=True) if isinstance(ear, Ear)]


def _lookalikes(words: Words) -> Tensor:
    """[new words, LOOKALIKES] old tokens: the word's own parts if it has any, and else the nearest in meaning."""
    vocabulary, meanings = words.vocabulary, torch.from_numpy(words.themes.meanings[: len(words.origin)])
    is_new = words.origin == NEW
    nearness = meanings[is_new] @ meanings.T
    nearness[:, is_new] = nearness[:, : len(MARKERS)] = -torch.inf
    alike = nearness.topk(LOOKALIKES).indices
    old = {word for word, new in zip(vocabulary.words, is_new, strict=True) if not new}
    for row, token in zip(alike, np.flatnonzero(is_new), strict=True):
        parts = [vocabulary.ids[part] for part in pieces(vocabulary.words[token], old) if part in old][
            : LOOKALIKES // 2
        ]
        row[LOOKALIKES - len(parts) :] = torch.tensor(parts)
    return alike
