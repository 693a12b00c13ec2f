"""Train both reading directions on prepared passages. Needs only torch, numpy and safetensors."""

import argparse
import json
import math
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from models.tokens import PASSAGE_LINES, Voice
from models.training.pair import DIRECTIONS, Pair, held_out_figures
from models.training.passages import COUPLET, Passages
from models.training.recipe import Recipe, read_recipe

CHECKPOINTS = 6
WARM_UP, COOL_DOWN = 0.02, 0.6  # shares of the run
RESUMED_RATE = 0.4  # of the recipe's, so that further training does not undo the first
CRITIC_WEIGHT = 6.0  # a graded line's squared error counts as this many tokens


class Diet:
    """Draws batches. Plentiful voices come by their share; scarce verses are counted, and come mostly late."""

    def __init__(self, recipe: Recipe, passages: Passages) -> None:
        self._size = recipe.passages
        mix = {Voice[name.upper()]: share for name, share in recipe.mix.items()}
        if Voice.TAUGHT in mix:
            # Without a teacher there are only the stories, which the teacher's share would have learned by heart.
            mix[Voice.TAUGHT] = min(mix[Voice.TAUGHT], 2 * float((passages.voice == Voice.TAUGHT).float().mean()))
        pools = [(passages.first_lines(voice, False), share) for voice, share in mix.items()]
        self._pools = [pool for pool, _ in pools if len(pool)]
        self._shares = np.array([share for pool, share in pools if len(pool)])
        self._scarce = []
        for graded, epochs in ((False, recipe.house_epochs), (True, recipe.graded_epochs)):
            pool = passages.first_lines(Voice.HOUSE, False, graded)
            self._scarce.append(torch.cat([pool[torch.randperm(len(pool))] for _ in range(epochs)] or [pool[:0]]))
        self._progress = 0.0

    def draw(self, progress: float) -> Tensor:
        due = [order[int(len(order) * self._progress**2) : int(len(order) * progress**2)] for order in self._scarce]
        scarce, self._progress = torch.cat(due)[: self._size], progress
        # The batch keeps one size, so that the device plans its kernels once.
        counts = np.random.multinomial(self._size - len(scarce), self._shares / self._shares.sum())
        drawn = [pool[torch.randint(len(pool), (count,))] for pool, count in zip(self._pools, counts, strict=True)]
        return torch.cat([scarce, *drawn])


def optimisers(pair: Pair, recipe: Recipe) -> list[torch.optim.Optimizer]:
    """Muon for the LSTMs' matrices and AdamW for the rest."""
    named = dict(pair.named_parameters())
    matrices = [named.pop(name) for name in list(named) if ".weight_" in name]
    groups: list[dict[str, Any]] = [
        {"params": [value for value in named.values() if value.dim() == 1] + [pair.map], "weight_decay": 0.0},
        {"params": [value for value in named.values() if value.dim() > 1 and value is not pair.map]},
    ]
    return [
        torch.optim.Muon(matrices, recipe.learning_rate, recipe.weight_decay, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(groups, recipe.learning_rate / 2, (0.9, 0.98), weight_decay=recipe.weight_decay),
    ]


def fit(
    recipe: Recipe,
    prepared: Path,
    out: Path,
    minutes: float = math.inf,
    steps: float = math.inf,
    resume: Path | None = None,
    tell: Callable[[float], None] = lambda done: None,
) -> None:
    """The schedule is laid over the minutes or the steps, whichever run out first."""
    torch.manual_seed(0)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    passages = Passages(prepared / "passages.npz", device)
    if resume:
        pair = Pair.loaded(recipe, resume)
        recipe = replace(recipe, learning_rate=RESUMED_RATE * recipe.learning_rate)
    else:
        start = torch.from_numpy(np.load(prepared / "start.npz")["embedding"]).float()
        pair = Pair(recipe, start / start.norm(dim=1).mean())
    pair.to(device)
    steppers = optimisers(pair, recipe)
    scaler = torch.GradScaler(device.type, 1024.0, enabled=device.type == "cuda")
    diet = Diet(recipe, passages)
    began, step = time.monotonic(), 0
    curve: list[dict[str, float]] = []
    while len(curve) < CHECKPOINTS:
        progress = min(1.0, max((time.monotonic() - began) / (60 * minutes), step / steps))
        tell(progress)
        first_lines, span = diet.draw(progress), PASSAGE_LINES
        if step % 2:  # the search writes couplets side by side, each with nothing before it
            first_lines, span = passages.couplets(first_lines), COUPLET
        for direction in DIRECTIONS:
            nats, praise, deserved = pair.read(direction, passages, first_lines, span)
            loss = (nats.sum() + CRITIC_WEIGHT * (praise - deserved).square().sum()) / (len(nats) + len(praise))
            torch.autograd.backward(scaler.scale(loss))
        for stepper in steppers:
            scaler.unscale_(stepper)
        nn.utils.clip_grad_norm_(pair.parameters(), 1.0)
        for stepper in steppers:
            for group in stepper.param_groups:
                group["lr"] = stepper.defaults["lr"] * min(1.0, progress / WARM_UP, (1.01 - progress) / COOL_DOWN)
            scaler.step(stepper)
        scaler.update()
        pair.zero_grad()
        step += 1
        if progress >= (len(curve) + 1) / CHECKPOINTS:
            curve.append({"step": step, "loss": round(loss.item(), 3), **held_out_figures(pair, passages)})
            print(recipe.language, json.dumps(curve[-1]), flush=True)
            pair.save(out)
            (out / "curve.json").write_text(json.dumps(curve))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipe", type=Path)
    parser.add_argument("prepared", type=Path, help="the folder that models.training.prepare wrote")
    parser.add_argument("out", type=Path, help="a folder for the weights")
    parser.add_argument("--minutes", type=float, required=True)
    parser.add_argument("--steps", type=int, default=math.inf)
    parser.add_argument("--resume", type=Path, help="a pack, or an earlier `out`, with the same vocabulary")
    options = parser.parse_args()
    fit(read_recipe(options.recipe), options.prepared, options.out, options.minutes, options.steps, options.resume)
