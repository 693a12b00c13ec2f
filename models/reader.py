"""A trained network run a token at a time over a batch of rows, in int8."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from models.arrays import Ints
from models.int8 import SCALE, dequantised
from models.lstm import Conditioner, Plan, Shape, weighed
from models.tokens import LINE_END, MOST_SYLLABLES, VERSE_END, Role, Voice

# Without VNNI, 8-bit inputs can overflow the CPU's 16-bit partial sums.
_SEVEN_BITS = not torch.cpu.get_capabilities().get("avx512_vnni", False)
_multiply = torch.ops.quantized.linear_dynamic.op  # without the checks that only torch.compile needs
_AT_ONCE = 256  # tokens whose chances are held together; all of a shortlist's would take hundreds of megabytes


class Int8Linear(torch.nn.Module):
    def __init__(self, weight: Tensor, scale: Tensor, bias: Tensor | None = None) -> None:
        super().__init__()
        with warnings.catch_warnings(action="ignore"):  # deprecated, yet the only fast int8 on every CPU
            matrix = torch._make_per_channel_quantized_tensor(weight, scale.double(), torch.zeros(len(scale)).long(), 0)
        self._packed = torch.ops.quantized.linear_prepack(matrix, bias)

    def __call__(self, rows: Tensor) -> Tensor:
        if rows.dim() == 1:
            return self(rows[None])[0]
        product: Tensor = _multiply(rows, self._packed, _SEVEN_BITS)
        return product


@dataclass(frozen=True)
class State:
    """What each row has read so far. Rows that differ only in their next token share one memory."""

    memory: Tensor  # [2 * layers, memories, hidden]: each layer's output, then its cell
    source: Ints  # [rows] whose memory each row has
    word: Ints  # [rows] the token to be read next

    def __getitem__(self, rows: Ints | list[int]) -> Self:
        return type(self)(self.memory, self.source[rows], self.word[rows])

    @classmethod
    def joined(cls, rows: Sequence[Self]) -> Self:
        """From states of one row each."""
        keys = [(id(row.memory), int(row.source[0])) for row in rows]
        memories = {key: row.memory[:, key[1]] for key, row in zip(keys, rows, strict=True)}
        source = np.array([list(memories).index(key) for key in keys])
        return cls(torch.stack(list(memories.values()), 1), source, np.concatenate([row.word for row in rows]))


class Script(NamedTuple):
    """A finished line, in reading order, for the network to go through."""

    tokens: Sequence[int]
    syllables: Sequence[int]
    plan: Tensor  # [embedding]


class Reading(NamedTuple):
    nats: Tensor  # [lines, longest + 1]: each token's surprise, then the line end's, then zeros
    praise: Tensor  # [lines]
    state: State


class Reader:
    def __init__(self, stored: Mapping[str, Tensor], embedding: Mapping[str, Tensor], shape: Shape) -> None:
        def linear(name: str, bias: str) -> Int8Linear:
            return Int8Linear(stored[name], stored[name + SCALE], stored[bias].clone())

        self.shape = shape
        self._conditioner = Conditioner(shape).requires_grad_(False)
        own = {name.removeprefix("conditioner."): value for name, value in stored.items() if "conditioner." in name}
        self._conditioner.load_state_dict(dequantised(own))
        self._conditioner.add_module("mix", Int8Linear(own["mix.weight"], own["mix.weight" + SCALE]))
        self._notice, self._weigh = linear("critic.notice.weight", "critic.notice.bias"), stored["critic.weigh"].clone()
        self._layers = [
            [linear(f"layers.{depth}.weight_{side}_l0", f"layers.{depth}.bias_{side}_l0") for side in ("ih", "hh")]
            for depth in range(shape.layers)
        ]
        self._project = linear("project.weight", "project.bias")
        self._rows, scales = embedding["embedding"], embedding["embedding" + SCALE]
        self._row_scales = scales[:, None] * shape.embedding**0.5
        parts = self._rows, scales, stored["word_bias"].clone()
        self._output = cache(lambda words: Int8Linear(*(part[:words].clone() for part in parts)))

    def start(self, rows: int = 1) -> State:
        memory = torch.zeros(2 * self.shape.layers, 1, self.shape.hidden)
        return State(memory, np.zeros(rows, np.int64), np.full(rows, VERSE_END))

    def planned(self, plan: Plan) -> Tensor:
        return self._conditioner.forward(plan, self._embedded)

    def _embedded(self, tokens: Tensor) -> Tensor:
        return torch.embedding(self._rows, tokens) * torch.embedding(self._row_scales, tokens)

    def planned_as_rap(self) -> Tensor:
        """The plan for measuring anybody's lines: clean rap, with no theme, cue or rhyme to meet."""
        nothing, no_meaning = torch.tensor(0), torch.zeros(self.shape.meaning)
        voice, role = torch.tensor(Voice.RAP), torch.tensor(Role.LOOSE)
        return self.planned(Plan(voice, nothing, role, nothing, nothing, nothing, no_meaning, no_meaning))

    def step(self, state: State, plans: Tensor, syllables_left: Ints) -> tuple[Tensor, Tensor]:
        """Read each row's `word`. Gives a memory for each row, and [rows, hidden + embedding] for `logits`."""
        plans = plans + self._conditioner.syllables_left.weight.index_select(0, torch.from_numpy(syllables_left))
        flow = torch.cat([self._embedded(torch.from_numpy(state.word)), plans], 1)
        shared, source = (torch.from_numpy(part) for part in np.unique(state.source, return_inverse=True))
        before = state.memory.index_select(1, shared)
        memory = torch.empty(len(before), len(source), self.shape.hidden)
        for depth, (from_below, from_before) in enumerate(self._layers):
            gates = from_below(flow).add_(from_before(before[2 * depth]).index_select(0, source))
            # tanh(x) is 2 sigmoid(2x) - 1, and torch's sigmoid is several times faster.
            gates.chunk(4, 1)[2].mul_(2)
            write, keep, fresh, show = gates.sigmoid_().chunk(4, 1)
            cell = torch.index_select(before[2 * depth + 1], 0, source, out=memory[2 * depth + 1])
            cell.mul_(keep).addcmul_(write, fresh, value=2).sub_(write)
            output = torch.addcmul(-show, show, (2 * cell).sigmoid_(), value=2, out=memory[2 * depth])
            flow = flow + output if depth else output
        return memory, torch.cat([flow, plans], 1)

    def logits(self, features: Tensor, words: int) -> Tensor:
        """[rows, words], over the first so many tokens."""
        return self._output(words)(self._project(features))

    def praise(self, features: Tensor) -> Tensor:
        """The critic's, for the word that each row has just read."""
        return weighed(self._notice(features), self._weigh)

    def read(self, state: State, lines: Sequence[Script], words: int | None) -> Reading:
        """Go through one line a row. With `words` None the surprise, which costs most, is left at zero."""
        tokens = pad_sequence([torch.tensor([*line.tokens, LINE_END]) for line in lines], True, -1)
        syllables = pad_sequence([torch.tensor([*line.syllables, 0]) for line in lines], True)
        left = syllables.flip(1).cumsum(1).flip(1).clamp(max=MOST_SYLLABLES).numpy()
        plans = torch.stack([line.plan for line in lines])
        present = tokens >= 0
        features = torch.zeros(*tokens.shape, self.shape.hidden + self.shape.embedding)
        final = torch.empty(len(state.memory), len(lines), self.shape.hidden)
        rows = np.arange(len(lines))
        for place, column in enumerate(tokens.T.numpy()):
            memory, features[rows, place] = self.step(state, plans[rows], left[rows, place])
            going = np.flatnonzero(column[rows] != LINE_END)
            if len(going) < len(rows):
                final[:, rows] = memory
            rows = rows[going]
            state = State(memory, going, column[rows])
        nats, read = torch.zeros(tokens.shape), features[present]
        if words is not None:
            parts = zip(torch.split(read, _AT_ONCE), torch.split(tokens[present], _AT_ONCE), strict=True)
            nats[present] = torch.cat([self._surprise(*part, words) for part in parts])
        return Reading(
            nats,
            torch.zeros(tokens.shape).masked_scatter(present, self.praise(read)).sum(1),
            State(final, np.arange(len(lines)), np.full(len(lines), LINE_END)),
        )

    def _surprise(self, features: Tensor, tokens: Tensor, words: int) -> Tensor:
        logits = self.logits(features, words)
        logits[:, LINE_END] = logits[:, [VERSE_END, LINE_END]].logsumexp(1)
        logits[:, VERSE_END] = -torch.inf
        return torch.nn.functional.cross_entropy(logits, tokens, reduction="none")
