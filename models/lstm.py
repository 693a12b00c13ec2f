"""The LSTM as it is trained: lines in order, each read from one end, with the plan for the line as input."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.tokens import MOST_SYLLABLES, RATINGS, Move, Role, Voice

CRITIC_WIDTH = 64


@dataclass(frozen=True)
class Shape:
    embedding: int
    meaning: int
    hidden: int
    layers: int


class Plan(NamedTuple):
    """What is known about a line before it is written. The two vectors have one more dimension than the rest."""

    voice: Tensor
    rating: Tensor
    role: Tensor
    move: Tensor
    partner: Tensor  # the word to rhyme with, or 0
    cue: Tensor  # a word that the line has still to say, or 0
    cue_meaning: Tensor
    theme: Tensor


class Inputs(NamedTuple):
    word: Tensor  # the token just read
    syllables_left: Tensor
    plan: Plan


def _embedded(embedding: Tensor, tokens: Tensor) -> Tensor:
    """The rows are about unit length, for the tied output layer; inputs want unit variance."""
    return functional.embedding(tokens, embedding).float() * math.sqrt(embedding.shape[1])


class Conditioner(nn.Module):
    """Turns a plan into one vector, which feeds both the first layer and the output."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        width = shape.embedding
        self.syllables_left = nn.Embedding(MOST_SYLLABLES + 1, width)
        self.voice = nn.Embedding(len(Voice), width)
        self.rating = nn.Embedding(RATINGS, width)
        self.role = nn.Embedding(len(Role), width)
        self.move = nn.Embedding(2 * len(Move), width)  # for a couplet's second line, then its first
        for table in (self.syllables_left, self.voice, self.rating, self.role, self.move):
            nn.init.normal_(table.weight, std=0.3)
        self.mix = nn.Linear(2 * width + 2 * shape.meaning, width, bias=False)

    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *rest: Any) -> None:
        # A pack of format 1 knows no moves, so they change nothing.
        state_dict.setdefault(f"{prefix}move.weight", torch.zeros_like(self.move.weight))
        super()._load_from_state_dict(state_dict, prefix, *rest)

    def forward(self, plan: Plan, embed: Callable[[Tensor], Tensor]) -> Tensor:
        words = [embed(tokens) for tokens in (plan.partner, plan.cue)]
        meanings = [vector * math.sqrt(vector.shape[-1]) for vector in (plan.cue_meaning, plan.theme)]
        vector: Tensor = self.mix(torch.cat(words + meanings, -1))
        vector = vector + self.move.forward(2 * plan.move + plan.role % 2) * (plan.move != Move.NONE)[..., None]
        return vector + self.voice.forward(plan.voice) + self.rating.forward(plan.rating) + self.role.forward(plan.role)


def weighed(noticed: Tensor, weigh: Tensor) -> Tensor:
    return noticed.relu() @ weigh / math.sqrt(CRITIC_WIDTH)


class Critic(nn.Module):
    """Praise for the word just read. Over a line it sums to the grade expected, counted from a middling one."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.notice = nn.Linear(shape.hidden + shape.embedding, CRITIC_WIDTH)
        self.weigh = nn.Parameter(torch.zeros(CRITIC_WIDTH))

    def forward(self, features: Tensor) -> Tensor:
        return weighed(self.notice(features), self.weigh)


class Network(nn.Module):
    """One reading direction. The word embedding is passed in, since both directions share it."""

    def __init__(self, shape: Shape, words: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.dropout = dropout
        self.conditioner = Conditioner(shape)
        widths = [2 * shape.embedding] + [shape.hidden] * (shape.layers - 1)
        self.layers = nn.ModuleList(nn.LSTM(width, shape.hidden, batch_first=True) for width in widths)
        self.project = nn.Linear(shape.hidden + shape.embedding, shape.embedding)
        self.critic = Critic(shape)
        self.word_bias = nn.Parameter(torch.zeros(words))

    def forward(self, given: Inputs, embedding: Tensor, wanted: Tensor) -> Tensor:
        """Features [positions, hidden + embedding] at the `wanted` flat positions of a [passages, steps] batch."""
        embed = partial(_embedded, embedding)
        plan = self.conditioner(given.plan, embed) + self.conditioner.syllables_left(given.syllables_left)
        word = embed(given.word)
        flow = torch.cat([functional.dropout(word, self.dropout / 2, self.training), plan], -1)
        for depth, layer in enumerate(self.layers):
            # One mask for a whole passage regularises a recurrent layer better than a fresh one each step.
            output = functional.dropout1d(layer(flow)[0].mT, self.dropout, self.training).mT
            flow = flow + output if depth else output
        return torch.cat([flow, plan.to(flow.dtype)], -1).flatten(0, 1)[wanted]

    def logits(self, features: Tensor, embedding: Tensor) -> Tensor:
        return functional.linear(self.project(features), embedding, self.word_bias)
