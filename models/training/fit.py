"""Train both reading directions on prepared passages. Needs only torch, numpy and safetensors."""

import argparse
import json
import math
import time
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from models.int8 import dequantised, quantised
from models.lstm import Network
from models.tokens import Voice
from models.training.passages import Batch, Passages
from models.training.recipe import Recipe, read_recipe

DIRECTIONS = ("backward", "forward")
CHECKPOINTS = 6
WARM_UP, COOL_DOWN = 0.02, 0.6  # shares of the run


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

    def loss(self, direction: str, batch: Batch) -> Tensor:
        device = self.own.device.type
        # cuDNN's fast LSTM takes float16; CPUs are fast in bfloat16.
        with torch.autocast(device, torch.float16 if device == "cuda" else torch.bfloat16):
            logits = self.networks[f"{direction}_lstm"](batch.given, self.embedding(), batch.wanted)
            return functional.cross_entropy(logits, batch.targets)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        parts = {name: network.state_dict() for name, network in self.networks.items()}
        for name, tensors in (parts | {"embedding": {"embedding": self.embedding()}}).items():
            save_file(quantised(tensors), folder / f"{name}.part")
            (folder / f"{name}.part").replace(folder / f"{name}.safetensors")

    def load(self, folder: Path) -> None:
        for name, network in self.networks.items():
            network.load_state_dict(dequantised(load_file(folder / f"{name}.safetensors")))
        self.start.copy_(dequantised(load_file(folder / "embedding.safetensors"))["embedding"])


@torch.no_grad()
def perplexities(pair: Pair, passages: Passages) -> dict[str, float]:
    """Held-out perplexity a token, line ends included, given each line's syllable count and rhyme partner."""
    pair.eval()
    figures = {}
    for voice in Voice:
        if not len(first_lines := passages.first_lines(voice, held_out=True)):
            continue
        for direction in DIRECTIONS:
            nats = count = 0.0
            for chunk in first_lines.split(256):
                batch = passages.batch(chunk, direction == "backward", training=False)
                nats += float(pair.loss(direction, batch)) * len(batch.targets)
                count += len(batch.targets)
            figures[f"{voice.name.lower()}_{direction}"] = round(math.exp(nats / count), 2)
    pair.train()
    return figures


def optimisers(pair: Pair, recipe: Recipe) -> list[torch.optim.Optimizer]:
    """Muon for the LSTMs' matrices and AdamW for the rest."""
    named = dict(pair.named_parameters())
    matrices = [named.pop(name) for name in list(named) if ".weight_" in name]
    groups = [
        {"params": [value for value in named.values() if value.dim() == 1] + [pair.map], "weight_decay": 0.0},
        {"params": [value for value in named.values() if value.dim() > 1 and value is not pair.map]},
    ]
    return [
        torch.optim.Muon(matrices, recipe.learning_rate, recipe.weight_decay, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(groups, recipe.learning_rate / 2, (0.9, 0.98), weight_decay=recipe.weight_decay),
    ]


def fit(recipe: Recipe, prepared: Path, out: Path, minutes: float, resume: Path | None = None) -> None:
    torch.manual_seed(0)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    passages = Passages(prepared / "passages.npz", device)
    start = torch.from_numpy(np.load(prepared / "start.npz")["embedding"]).float()
    pair = Pair(recipe, start / start.norm(dim=1).mean()).to(device)
    if resume:
        pair.load(resume)
    steppers = optimisers(pair, recipe)
    scaler = torch.GradScaler(device.type, 1024.0, enabled=device.type == "cuda")
    pools = {name: passages.first_lines(Voice[name.upper()], held_out=False) for name in [*recipe.mix, "house"]}
    pools = {name: pool for name, pool in pools.items() if len(pool)}
    shares = np.array([recipe.mix.get(name, 0.0) for name in pools])
    house = pools["house"]
    house_order = torch.cat([house[torch.randperm(len(house))] for _ in range(math.ceil(recipe.house_epochs))])
    house_read = 0

    def draw(progress: float) -> Tensor:
        nonlocal house_read
        due = min(int(recipe.house_epochs * len(house) * progress**2), house_read + recipe.passages)
        own, house_read = house_order[house_read:due], due
        # The batch keeps one size, so that the device plans its kernels once.
        counts = np.random.multinomial(recipe.passages - len(own), shares / shares.sum())
        drawn = [pool[torch.randint(len(pool), (count,))] for pool, count in zip(pools.values(), counts, strict=True)]
        return torch.cat([own, *drawn])

    began, step = time.monotonic(), 0
    curve: list[dict[str, float]] = []
    while len(curve) < CHECKPOINTS:
        progress = min(1.0, (time.monotonic() - began) / (60 * minutes))
        first_lines = draw(progress)
        for direction in DIRECTIONS:
            loss = pair.loss(direction, passages.batch(first_lines, direction == "backward", training=True))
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
            curve.append({"step": step, "loss": round(loss.item(), 3), **perplexities(pair, passages)})
            print(recipe.language, json.dumps(curve[-1]), flush=True)
            pair.save(out)
            (out / "curve.json").write_text(json.dumps(curve))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipe", type=Path)
    parser.add_argument("prepared", type=Path, help="the folder that models.training.prepare wrote")
    parser.add_argument("out", type=Path, help="a folder for the weights")
    parser.add_argument("--minutes", type=float, required=True)
    parser.add_argument("--resume", type=Path, help="a pack, or an earlier `out`, with the same vocabulary")
    options = parser.parse_args()
    fit(read_recipe(options.recipe), options.prepared, options.out, options.minutes, options.resume)
