"""Reading and writing with either model, each of which gives the next word's logits from a window of words."""

import math
from typing import Protocol

import torch
from torch import Tensor
from torch.nn import functional

from models.tokens import LINE_END, THING, VERSE_END

MEASURED_WINDOWS = 20_000  # of the training songs; held-out songs are read whole
ROWS_AT_ONCE = 512
LONGEST_LINE = 20  # words


class WindowModel(Protocol):
    window: int

    def __call__(self, windows: Tensor, /) -> Tensor:
        """Logits [rows, words] for the word after each of [rows, window]."""


def windows_of(tokens: list[int], window: int) -> Tensor:
    """[tokens, window + 1]: each token after those before it."""
    return torch.tensor([VERSE_END] * window + tokens).unfold(0, window + 1, 1)


@torch.inference_mode()
def read_windows(model: WindowModel, windows: Tensor) -> tuple[Tensor, Tensor]:
    """For each of [rows, window + 1], the nats of its last word, and whether that was the likeliest."""
    nats, hits = [], []
    for rows in torch.split(windows, ROWS_AT_ONCE):
        logits = model(rows[:, :-1])
        nats.append(functional.cross_entropy(logits, rows[:, -1], reduction="none"))
        hits.append(logits.argmax(1) == rows[:, -1])
    return torch.cat(nats), torch.cat(hits)


def figures_of(model: WindowModel, measured: dict[str, Tensor]) -> dict[str, float]:
    """The perplexity and the accuracy on each set of windows."""
    figures: dict[str, float] = {}
    for name, windows in measured.items():
        nats, hits = read_windows(model, windows)
        figures |= {name: round(math.exp(nats.mean()), 1), f"{name}_accuracy": round(hits.float().mean().item(), 3)}
    return figures


@torch.inference_mode()
def sample_lines(model: WindowModel, bars: int, barred: Tensor, seed: int) -> list[list[int]]:
    """The start of a song, each word drawn by its chance. `barred` flags the words that it may not say."""
    chance, tokens = torch.Generator().manual_seed(seed), [VERSE_END] * model.window
    lines: list[list[int]] = [[]]
    while len(lines) <= bars:
        logits = model(torch.tensor([tokens[-model.window :]]))[0].masked_fill(barred, -torch.inf)
        logits[[VERSE_END, THING] if lines[-1] else [VERSE_END, THING, LINE_END]] = -torch.inf
        drawn = int(torch.multinomial(logits.softmax(0), 1, generator=chance))
        tokens.append(LINE_END if len(lines[-1]) == LONGEST_LINE else drawn)
        if tokens[-1] == LINE_END:
            lines.append([])
        else:
            lines[-1].append(drawn)
    return lines[:-1]
