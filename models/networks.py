"""A pack's two networks: loading them, and how much a text surprises them."""

from itertools import accumulate, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from safetensors.torch import load_file

from models.lstm import Shape
from models.reader import Reader, Script
from models.tokens import Passage

if TYPE_CHECKING:
    from models.pack import Pack


class Networks:
    """The two share one embedding."""

    def __init__(self, folder: Path, recipe: dict[str, Any]) -> None:
        self._folder, self._recipe = folder, recipe
        self._embedding = load_file(folder / "embedding.safetensors")

    def reader(self, direction: str) -> Reader:
        stored = load_file(self._folder / f"{direction}_lstm.safetensors")
        return Reader(stored, self._embedding, Shape(**self._recipe[direction]))


@torch.inference_mode()
def surprise(pack: "Pack", passages: list[Passage]) -> list[list[list[float]]]:
    plan = pack.forward.planned_as_rap()
    found: list[list[list[float]]] = [[] for _ in passages]
    # The longest first, so that the passages still being read are always the top rows.
    order = sorted(range(len(passages)), key=lambda index: -len(passages[index]))
    state = pack.forward.start(len(passages))
    for place in range(max(map(len, passages), default=0)):
        lines = [passages[index][place] for index in order if place < len(passages[index])]
        scripts = [Script(*pack.spell_out(words), plan) for words in lines]
        nats, _, state = pack.forward.read(state[list(range(len(lines)))], scripts, len(pack.vocabulary.words))
        for index, words, row in zip(order, lines, nats.tolist(), strict=False):
            edges = accumulate((len(pack.vocabulary.encode([word])) for word in words), initial=0)
            found[index].append([sum(row[start:end]) for start, end in pairwise(edges)])
    return found
