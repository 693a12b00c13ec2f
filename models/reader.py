"""A trained network run a token at a time over a batch of rows, in int8."""

import warnings
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from models.int8 import SCALE, dequantised
from models.lstm import Conditioner, Plan, Shape, embedded
from models.tokens import LINE_END, MOST_SYLLABLES, VERSE_END

# Without VNNI, 8-bit inputs can overflow the CPU's 16-bit partial sums.
_SEVEN_BITS = not torch.cpu.get_capabilities().get("avx512_vnni", False)


class Int8Linear:
    def __init__(self, weight: Tensor, scale: Tensor, bias: Tensor | None = None) -> None:
        with warnings.catch_warnings(action="ignore"):  # deprecated, yet the only fast int8 on every CPU
            matrix = torch._make_per_channel_quantized_tensor(weight, scale.double(), torch.zeros(len(scale)).long(), 0)
        self._packed = torch.ops.quantized.linear_prepack(matrix, bias)

    def __call__(self, rows: Tensor) -> Tensor:
        product: Tensor = torch.ops.quantized.linear_dynamic(rows, self._packed, _SEVEN_BITS)
        return product


class State(NamedTuple):
    """What each row has read so far."""

    memory: Tensor  # [2 * layers, rows, hidden]: each layer's output, then its cell
    word: Tensor  # [rows], the token to be read next

    def rows(self, index: Tensor) -> Self:
        return type(self)(self.memory.index_select(1, index), self.word[index])

    def row(self, index: int) -> Self:
        return type(self)(self.memory[:, index : index + 1], self.word[index : index + 1])

    @classmethod
    def joined(cls, states: Sequence[Self]) -> Self:
        return cls(torch.cat([state.memory for state in states], 1), torch.cat([state.word for state in states]))


class Script(NamedTuple):
    """A finished line, in reading order, for the network to go through."""

    tokens: Sequence[int]
    syllables: Sequence[int]
    plan: Tensor  # [embedding]


class Reading(NamedTuple):
    nats: Tensor  # [lines, longest + 1]: each token's surprise, then the line end's, then zeros
    outputs: Tensor  # [lines, longest + 1, hidden]: the top layer before each of them
    state: State


class Reader:
    def __init__(self, stored: Mapping[str, Tensor], embedding: Mapping[str, Tensor], shape: Shape, clean: int) -> None:
        def linear(name: str, bias: str) -> Int8Linear:
            return Int8Linear(stored[name], stored[name + SCALE], stored[bias].clone())

        self.shape = shape
        self._conditioner = Conditioner(shape).requires_grad_(False)
        self._conditioner.load_state_dict(dequantised(
            {name.removeprefix("conditioner."): value for name, value in stored.items() if "conditioner." in name}
        ))  # fmt: skip
        self._layers = [
            [linear(f"layers.{depth}.weight_{side}_l0", f"layers.{depth}.bias_{side}_l0") for side in ("ih", "hh")]
            for depth in range(shape.layers)
        ]
        self._project = linear("project.weight", "project.bias")
        self._embedding = embedding["floats"]
        parts = embedding["embedding"], embedding["embedding" + SCALE], stored["word_bias"]
        self._outputs = {size: Int8Linear(*(part[:size].clone() for part in parts)) for size in (clean, len(parts[0]))}

    def start(self, rows: int = 1) -> State:
        return State(torch.zeros(2 * self.shape.layers, rows, self.shape.hidden), torch.full((rows,), VERSE_END))

    def planned(self, plan: Plan) -> Tensor:
        return self._conditioner.forward(plan, self._embedding)

    def step(self, state: State, plans: Tensor, syllables_left: Tensor) -> tuple[Tensor, Tensor]:
        """Read each row's `word`. Gives the new memory and [rows, hidden + embedding] for `logits`."""
        plans = plans + self._conditioner.syllables_left.weight[syllables_left]
        flow = torch.cat([embedded(state.word, self._embedding), plans], 1)
        memory = torch.empty_like(state.memory)
        for depth, (from_below, from_before) in enumerate(self._layers):
            gates = from_below(flow).add_(from_before(state.memory[2 * depth]))
            fresh = gates.chunk(4, 1)[2].tanh()
            write, keep, _, show = gates.sigmoid_().chunk(4, 1)
            cell = torch.addcmul(fresh.mul_(write), keep, state.memory[2 * depth + 1], out=memory[2 * depth + 1])
            output = torch.mul(cell.tanh(), show, out=memory[2 * depth])
            flow = flow + output if depth else output
        return memory, torch.cat([flow, plans], 1)

    def logits(self, features: Tensor, words: int) -> Tensor:
        """[rows, words], over the clean tokens or over all of them."""
        return self._outputs[words](self._project(features))

    def read(self, state: State, lines: Sequence[Script], words: int | None) -> Reading:
        """Go through one line a row. With `words` None the surprise, which costs most, is left at zero."""
        tokens = pad_sequence([torch.tensor([*line.tokens, LINE_END]) for line in lines], True, -1)
        syllables = pad_sequence([torch.tensor([*line.syllables, 0]) for line in lines], True)
        left = syllables.flip(1).cumsum(1).flip(1).clamp(max=MOST_SYLLABLES)
        plans = torch.stack([line.plan for line in lines])
        present = tokens >= 0
        features = torch.zeros(*tokens.shape, self.shape.hidden + self.shape.embedding)
        memory, word = state.memory.clone(), state.word.clone()
        for place in range(tokens.shape[1]):
            rows = present[:, place].nonzero()[:, 0]
            stepped = self.step(State(memory, word).rows(rows), plans[rows], left[rows, place])
            memory[:, rows], features[rows, place], word[rows] = *stepped, tokens[rows, place]
        nats = torch.zeros(tokens.shape)
        if words is not None:
            logits = self.logits(features[present], words)
            logits[:, LINE_END] = logits[:, [VERSE_END, LINE_END]].logsumexp(1)
            logits[:, VERSE_END] = -torch.inf
            nats[present] = torch.nn.functional.cross_entropy(logits, tokens[present], reduction="none")
        return Reading(nats, features[..., : self.shape.hidden], State(memory, word))
