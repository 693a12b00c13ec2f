"""Diamond's flow model: from the lines so far, the next line's syllable count and rhyme.

He scaled both to numbers between 0 and 1. Rhymes have no order, so here each is a class and the model gives chances.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple, Self

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from models.arrays import Floats
from models.int8 import dequantised, quantised
from models.language import Language
from models.manifest import PACKS, PackError
from models.tokens import MOST_SYLLABLES

Form = Literal["dense", "lstm"]
FLOW_FILE = "flow.safetensors"
LINES_READ = {"dense": 2, "lstm": 8}
WIDTH = 64


class Cadence(NamedTuple):
    """All that the model knows of a line."""

    syllables: int
    rhyme: str  # the last stressed vowel, or a Mandarin rhyme class


class Forecast(NamedTuple):
    """Log-chances for the next line."""

    syllables: Floats  # by count
    rhymes: Floats  # by `Flow.number`


def cadence_of(words: Sequence[str], language: Language) -> Cadence:
    said = [syllable for word in words for syllable in language.pronounce(word)[0]]
    stressed = [syllable for syllable in said if syllable.stressed] or said
    return Cadence(min(len(said), MOST_SYLLABLES), stressed[-1].vowel if stressed else "")


class Flow(nn.Module):
    def __init__(self, form: Form, rhymes: Sequence[str]) -> None:
        super().__init__()
        self.form, self.rhymes = form, ["", *rhymes]  # the first is any other sound, and no line at all
        self.syllables_read = nn.Embedding(MOST_SYLLABLES + 1, WIDTH // 2)
        self.rhyme_read = nn.Embedding(len(self.rhymes), WIDTH // 2)
        if form == "lstm":
            self.cell = nn.LSTMCell(WIDTH, WIDTH)
        else:
            self.dense = nn.Linear(LINES_READ[form] * WIDTH, WIDTH)
        self.output = nn.Linear(WIDTH, MOST_SYLLABLES + 1 + len(self.rhymes))

    def forward(self, lines: Tensor) -> tuple[Tensor, Tensor]:
        """Log-chances of each count and of each rhyme, after [rows, lines read, 2]."""
        read = torch.cat([self.syllables_read(lines[..., 0]), self.rhyme_read(lines[..., 1])], -1)
        if self.form == "lstm":
            state = (torch.zeros(len(lines), WIDTH),) * 2
            for line in read.unbind(1):
                state = self.cell(line, state)
            hidden = state[0]
        else:
            hidden = self.dense(read.flatten(1)).relu()
        syllables, rhymes = self.output(hidden).split([MOST_SYLLABLES + 1, len(self.rhymes)], 1)
        return syllables.log_softmax(1), rhymes.log_softmax(1)

    def number(self, rhyme: str) -> int:
        return self.rhymes.index(rhyme) if rhyme in self.rhymes else 0

    def windows(self, lines: Sequence[Cadence]) -> Tensor:
        """[lines + 1, lines read, 2]: what comes before each line, and before the one to follow."""
        rows = [(0, 0)] * LINES_READ[self.form] + [(line.syllables, self.number(line.rhyme)) for line in lines]
        return torch.tensor(rows).unfold(0, LINES_READ[self.form], 1).mT

    @torch.inference_mode()
    def forecast(self, lines: Sequence[Cadence]) -> Forecast:
        return Forecast(*(chances[0].numpy() for chances in self(self.windows(lines)[-1:])))

    def save(self, path: Path) -> None:
        save_file(quantised(self.state_dict()), path, {"rhymes": " ".join(self.rhymes[1:])})

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with safe_open(path, "pt") as stored:
                rhymes = stored.metadata()["rhymes"].split()
            weights = dequantised(load_file(path))
        except (OSError, SafetensorError) as error:
            raise PackError(f"The flow writer and the free scheme need {path}, which is missing or damaged.") from error
        flow = cls("dense" if "dense.weight" in weights else "lstm", rhymes)
        flow.load_state_dict(weights)
        return flow


@cache
def load_flow(language_code: str) -> Flow:
    """The model knows no words, so one serves a language's pack and all its styles."""
    return Flow.load(PACKS / language_code / FLOW_FILE)
