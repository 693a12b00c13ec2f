"""The two networks as one thing to train, save and measure."""

import math
from pathlib import Path
from typing import NamedTuple, Self

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from models.int8 import dequantised, quantised
from models.lstm import Network
from models.tokens import PASSAGE_LINES, UNGRADED, Voice
from models.training.passages import Batch, Passages
from models.training.recipe import Recipe

DIRECTIONS = ("backward", "forward")
MIDDLING_GRADE = 1.5


class Outcome(NamedTuple):
    nats: Tensor  # for each token of the ungraded lines; the graded ones are not to be imitated
    praise: Tensor  # for each graded line
    deserved: Tensor


class Pair(nn.Module):
    """The two networks and the embedding that they share."""

    def __init__(self, recipe: Recipe, start: Tensor) -> None:
        super().__init__()
        # A learned map of fixed vectors moves rare words along with the common ones that resemble them.
        self.start = nn.Buffer(start, persistent=False)
        self.map = nn.Parameter(torch.eye(start.shape[1]))
        self.own = nn.Parameter(torch.zeros_like(start))
        self.networks = nn.ModuleDict(
            {f"{name}_lstm": Network(getattr(recipe, name), len(start), recipe.dropout) for name in DIRECTIONS}
        )

    def embedding(self) -> Tensor:
        return self.start @ self.map + self.own

    def network(self, direction: str) -> Network:
        network = self.networks[f"{direction}_lstm"]
        assert isinstance(network, Network)
        return network

    def go_through(self, direction: str, batch: Batch, scored: Tensor) -> tuple[Tensor, Tensor]:
        """Every token's features, and the surprise of those that are `scored`."""
        network, embedding = self.network(direction), self.embedding()
        # cuDNN's fast LSTM takes float16; CPUs are fast in bfloat16.
        with torch.autocast(embedding.device.type, torch.float16 if embedding.is_cuda else torch.bfloat16):
            features = network(batch.given, embedding, batch.wanted)
            logits = network.logits(features[scored], embedding)
        # Out here it stays in 16 bits, which is three times as fast on a CPU.
        return features, functional.cross_entropy(logits, batch.targets[scored], reduction="none").float()

    def read(self, direction: str, passages: Passages, first_lines: Tensor, span: int = PASSAGE_LINES) -> Outcome:
        network = self.network(direction)
        batch = passages.batch(first_lines, direction == "backward", self.training, span)
        graded = passages.grade[batch.lines] != UNGRADED
        features, nats = self.go_through(direction, batch, ~graded)
        lines, line = torch.unique_consecutive(batch.lines[graded], return_inverse=True)
        praise = torch.zeros_like(lines).float().index_add(0, line, network.critic(features[graded].float()))
        return Outcome(nats, praise, passages.grade[lines] - MIDDLING_GRADE)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        parts = {name: network.state_dict() for name, network in self.networks.items()}
        for name, tensors in (parts | {"embedding": {"embedding": self.embedding()}}).items():
            save_file(quantised(tensors), folder / f"{name}.part")
            (folder / f"{name}.part").replace(folder / f"{name}.safetensors")

    @classmethod
    def loaded(cls, recipe: Recipe, folder: Path) -> Self:
        pair = cls(recipe, dequantised(load_file(folder / "embedding.safetensors"))["embedding"])
        for name, network in pair.networks.items():
            network.load_state_dict(dequantised(load_file(folder / f"{name}.safetensors")))
        return pair


@torch.no_grad()
def held_out_figures(pair: Pair, passages: Passages) -> dict[str, float]:
    """Perplexity a token (line ends included, syllable counts and partners given); the critics' correlation."""
    pair.eval()
    figures = {}
    groups = {voice.name.lower(): passages.first_lines(voice, held_out=True) for voice in Voice}
    groups["critic"] = passages.first_lines(Voice.HOUSE, held_out=True, graded=True)
    for name, first_lines in groups.items():
        for direction in DIRECTIONS if len(first_lines) else ():
            outcomes = [pair.read(direction, passages, chunk) for chunk in torch.split(first_lines, 256)]
            nats, praise, deserved = map(torch.cat, zip(*outcomes, strict=True))
            figure = math.exp(nats.mean()) if len(nats) else float(torch.stack([praise, deserved]).corrcoef()[0, 1])
            figures[f"{name}_{direction}"] = round(figure, 3)
    pair.train()
    return figures
