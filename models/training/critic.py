"""Train the critics afresh on the graded lines. The networks stay as they are, so it takes minutes on one core."""

import argparse
import json
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.lstm import Critic
from models.tokens import Voice
from models.training.pair import DIRECTIONS, Pair
from models.training.passages import COUPLET, Passages
from models.training.recipe import Recipe, read_recipe

MERITS = torch.tensor([0.0, 0.12, 0.8, 1.0])  # what each grade is worth
LINES = 128  # in a batch
EPOCHS = 3
RATE, WEIGHT_DECAY = 2e-3, 0.3


class Heard(NamedTuple):
    """Graded lines as one network read them, a couplet at a time; a row for each line."""

    features: list[Tensor]  # [tokens, hidden + embedding]
    nats: Tensor
    merits: Tensor


@torch.no_grad()
def hear(pair: Pair, direction: str, passages: Passages, held_out: bool) -> Heard:
    features: list[Tensor] = []
    nats, grades = [], []
    couplets = torch.unique(passages.couplets(passages.first_lines(Voice.HOUSE, held_out, graded=True)))
    for first_lines in torch.split(couplets, LINES):
        batch = passages.batch(first_lines, direction == "backward", training=False, span=COUPLET)
        read, surprise = pair.go_through(direction, batch, torch.ones_like(batch.lines, dtype=torch.bool))
        lines, lengths = torch.unique_consecutive(batch.lines, return_counts=True)
        features += torch.split(read.bfloat16(), lengths.tolist())
        nats.append(torch.segment_reduce(surprise, "sum", lengths=lengths))
        grades.append(passages.grade[lines])
    surprise = torch.cat(nats)
    return Heard(features, surprise - surprise.mean(), MERITS.to(surprise.device)[torch.cat(grades)])


class Verdict(nn.Module):
    """The log-odds that a line is good. The search counts surprise itself, so the critic learns what that misses."""

    def __init__(self, critic: Critic) -> None:
        super().__init__()
        self.critic = critic
        self.by_surprise = nn.Parameter(torch.tensor([-0.1, 0.0]))

    def forward(self, heard: Heard, rows: Tensor) -> Tensor:
        lines = [heard.features[row] for row in rows.tolist()]
        lengths = torch.tensor([len(line) for line in lines], device=rows.device)
        praise = torch.segment_reduce(self.critic(torch.cat(lines).float()), "sum", lengths=lengths)
        return praise + self.by_surprise[0] * heard.nats[rows] + self.by_surprise[1]


def trained(critic: Critic, heard: Heard) -> Verdict:
    device = heard.nats.device
    verdict = Verdict(critic).to(device)
    batches = torch.split(torch.cat([torch.randperm(len(heard.nats), device=device) for _ in range(EPOCHS)]), LINES)
    optimiser = torch.optim.AdamW(verdict.parameters(), RATE, weight_decay=WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, len(batches))
    for rows in batches:
        torch.autograd.backward(functional.binary_cross_entropy_with_logits(verdict(heard, rows), heard.merits[rows]))
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    return verdict


def train_critics(recipe: Recipe, prepared: Path, weights: Path) -> dict[str, float]:
    """Replaces the critics in `weights`. Gives how well each agrees with the grades of held-out subjects."""
    torch.manual_seed(0)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    passages = Passages(prepared / "passages.npz", device)
    pair = Pair.loaded(recipe, weights).to(device).eval()
    figures = {}
    for direction in DIRECTIONS:
        network = pair.network(direction)
        network.critic = Critic(getattr(recipe, direction))
        verdict = trained(network.critic, hear(pair, direction, passages, held_out=False))
        heard = hear(pair, direction, passages, held_out=True)
        odds = verdict(heard, torch.arange(len(heard.nats), device=device)).detach()
        figures[f"critic_{direction}"] = round(float(torch.stack([odds, heard.merits]).corrcoef()[0, 1]), 3)
    pair.save(weights)
    curve = json.loads((weights / "curve.json").read_bytes())
    (weights / "curve.json").write_text(json.dumps([*curve[:-1], curve[-1] | figures]))
    return figures


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipe", type=Path)
    parser.add_argument("prepared", type=Path, help="the folder that models.training.prepare wrote")
    parser.add_argument("weights", type=Path, help="the folder that models.training.fit wrote")
    options = parser.parse_args()
    print(json.dumps(train_critics(read_recipe(options.recipe), options.prepared, options.weights)))
