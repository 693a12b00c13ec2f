"""What the networks are told about the line to come."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from engine.writing.beam import Line, Lines, Task, padded
from engine.writing.palette import Palette
from engine.writing.scheme import Place
from models.arrays import Floats
from models.lstm import Plan
from models.reader import Reader, Script, State
from models.screen import Rating
from models.themes import Themes
from models.tokens import NAME, Move, Voice


class Draft(NamedTuple):
    """A verse so far, and what the two networks remember of it."""

    lines: Lines
    moves: Sequence[Move]  # of each line, and of the next once it is planned
    backward: State
    forward: State
    score: float
    task: Task = Task()

    def planning(self, move: Move) -> Self:
        return self._replace(moves=[*self.moves, move])


class Prompts:
    def __init__(self, palette: Palette, themes: Themes, places: list[Place], meaning: Floats, explicit: bool) -> None:
        self._palette, self._themes, self._places = palette, themes, places
        self._meaning = torch.from_numpy(meaning)
        self._rating = torch.tensor(Rating.PROFANE if explicit else Rating.CLEAN)

    def plans(self, reader: Reader, drafts: Sequence[Draft], cues: Sequence[Line] = ()) -> Tensor:
        """[drafts, longest cue + 1, embedding] for each one's next line, by how much of its cue is said."""
        palette, place = self._palette, self._places[len(drafts[0].lines)]
        partners = [0 if place.partner is None else palette.tokens[draft.lines[place.partner][0]] for draft in drafts]
        cued = padded([(*cue, -1) for cue in cues or [()] * len(drafts)]).clip(min=0)
        distinct, own = np.unique(cued, return_inverse=True)
        is_told = palette.tokens[distinct] > NAME
        meanings = [
            self._themes.vector([palette.words[word]] * told)
            for word, told in zip(distinct, is_told.tolist(), strict=True)
        ]
        plan = Plan(
            voice=torch.tensor(Voice.HOUSE),
            rating=self._rating,
            role=torch.tensor(place.role),
            move=torch.tensor([draft.moves[-1] for draft in drafts])[:, None],
            partner=torch.tensor(partners)[:, None].expand(cued.shape),
            cue=torch.from_numpy(palette.tokens[cued]),
            cue_meaning=torch.from_numpy(np.stack(meanings)[own]),
            theme=self._meaning.expand(*cued.shape, -1),
        )
        return reader.planned(plan)

    def scripts(self, reader: Reader, drafts: Sequence[Draft], lines: Sequence[Sequence[int]]) -> list[Script]:
        """Each line, in the reader's order, as the next of its draft."""
        tokens, syllables = self._palette.tokens, self._palette.syllables
        return [
            Script(tokens[list(line)].tolist(), syllables[list(line)].tolist(), plan[0])
            for line, plan in zip(lines, self.plans(reader, drafts), strict=True)
        ]
