"""What the networks are told about the line to come."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from engine.writing.palette import Palette
from engine.writing.scheme import Place
from models.arrays import Floats
from models.lstm import Plan
from models.reader import Reader, Script, State
from models.screen import Rating
from models.themes import Themes
from models.tokens import NAME, Move, Voice

Line = tuple[int, ...]  # palette words, last first
Lines = Sequence[Line]


class Draft(NamedTuple):
    """A verse so far, and what the two networks remember of it."""

    lines: Lines
    moves: Sequence[Move]  # of each line, and of the next once it is planned
    backward: State
    forward: State
    score: float

    def planning(self, move: Move) -> Self:
        return self._replace(moves=[*self.moves, move])


class Prompts:
    def __init__(self, palette: Palette, themes: Themes, places: list[Place], meaning: Floats, explicit: bool) -> None:
        self._palette, self._themes, self._places = palette, themes, places
        self._meaning = torch.from_numpy(meaning)
        self._rating = torch.tensor(Rating.PROFANE if explicit else Rating.CLEAN)

    def plans(self, reader: Reader, drafts: Sequence[Draft], cue: Line = ()) -> Tensor:
        """[drafts, len(cue) + 1, embedding] for each one's next line, by how much of the cue is said."""
        palette, place = self._palette, self._places[len(drafts[0].lines)]
        partners = [0 if place.partner is None else palette.tokens[draft.lines[place.partner][0]] for draft in drafts]
        shape = (len(drafts), len(cue) + 1)
        cue_words = [[] if palette.tokens[word] == NAME else [palette.words[word]] for word in cue]
        cue_meanings = np.stack([self._themes.vector(words) for words in [*cue_words, []]])
        plan = Plan(
            voice=torch.tensor(Voice.HOUSE),
            rating=self._rating,
            role=torch.tensor(place.role),
            move=torch.tensor([draft.moves[-1] for draft in drafts])[:, None],
            partner=torch.tensor(partners)[:, None].expand(shape),
            cue=torch.tensor([*palette.tokens[list(cue)], 0]).expand(shape),
            cue_meaning=torch.from_numpy(cue_meanings).expand(*shape, -1),
            theme=self._meaning.expand(*shape, -1),
        )
        return reader.planned(plan)

    def scripts(self, reader: Reader, drafts: Sequence[Draft], lines: Sequence[Sequence[int]]) -> list[Script]:
        """Each line, in the reader's order, as the next of its draft."""
        tokens, syllables = self._palette.tokens, self._palette.syllables
        return [
            Script(tokens[list(line)].tolist(), syllables[list(line)].tolist(), plan[0])
            for line, plan in zip(lines, self.plans(reader, drafts), strict=True)
        ]
