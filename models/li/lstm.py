"""Li's LSTM: an embedding, one LSTM layer and a dense layer, which predict the word after a window of words."""

import math
import time
from collections.abc import Iterator
from statistics import fmean

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.li.recipe import LiRecipe
from models.li.windows import MEASURED_WINDOWS, figures_of, windows_of


class WindowLstm(nn.Module):
    def __init__(self, recipe: LiRecipe, words: int) -> None:
        super().__init__()
        self.window = recipe.window
        self.embedding = nn.Embedding(words, recipe.embedding)
        self.lstm = nn.LSTM(recipe.embedding, recipe.hidden, batch_first=True)
        self.output = nn.Linear(recipe.hidden, words)

    def forward(self, windows: Tensor) -> Tensor:
        """Logits [rows, words] for the word after each of [rows, window]."""
        with torch.autocast("cpu", torch.bfloat16):
            logits: Tensor = self.output(self.lstm(self.embedding(windows))[0][:, -1])
        return logits.float()


def train(
    network: WindowLstm, recipe: LiRecipe, tokens: list[int], held_out: list[int], deadline: float = math.inf
) -> Iterator[dict[str, float]]:
    """Yields the figures of each epoch as it ends, or as the deadline cuts it short."""
    windows = windows_of(tokens, recipe.window)
    order = torch.randperm(len(windows))
    cut = math.ceil(recipe.test_share * len(order))
    tested, learned = order[:cut], order[cut:]
    measured = {
        "training": windows[learned[:MEASURED_WINDOWS]],
        "test_windows": windows[tested[:MEASURED_WINDOWS]],
        "held_out": windows_of(held_out, recipe.window),
    }
    adam = torch.optim.Adam(network.parameters(), recipe.learning_rate, fused=True)
    for epoch in range(1, recipe.epochs + 1):
        losses = []
        for rows in torch.split(learned[torch.randperm(len(learned))], recipe.batch):
            batch = windows[rows]
            loss = functional.cross_entropy(network(batch[:, :-1]), batch[:, -1])
            adam.zero_grad()
            torch.autograd.backward(loss)
            adam.step()
            losses.append(loss.item())
            if late := time.monotonic() > deadline:
                break
        yield {"epoch": epoch, "running": round(math.exp(fmean(losses)), 1)} | figures_of(network, measured)
        if late:
            return
