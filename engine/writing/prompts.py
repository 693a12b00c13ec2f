"""What the networks are told about the line to come."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from engine.writing.palette import Palette
from engine.writing.scheme import Place
from models.arrays import Floats
from models.lstm import Plan
from models.reader import Reader, Script
from models.screen import Rating
from models.themes import Themes
from models.tokens import NAME, Move, Voice

Line = tuple[int, ...]  # palette words, last first
Lines = Sequence[Line]


class Prompts:
    def __init__(
        self, palette: Palette, themes: Themes, places: list[Place], moves: list[Move], meaning: Floats, explicit: bool
    ) -> None:
        self._palette, self._themes, self._places, self._moves = palette, themes, places, moves
        self._meaning = torch.from_numpy(meaning)
        self._rating = torch.tensor(Rating.PROFANE if explicit else Rating.CLEAN)

    def plans(self, reader: Reader, verses: Sequence[Lines], cue: Line = ()) -> Tensor:
        """[verses, len(cue) + 1, embedding] for the line after each verse so far, by how much of the cue is said."""
        palette, place = self._palette, self._places[len(verses[0])]
        partners = [0 if place.partner is None else palette.tokens[lines[place.partner][0]] for lines in verses]
        distinct, own = np.unique(partners, return_inverse=True)
        shape = (len(distinct), len(cue) + 1)
        cue_words = [[] if palette.tokens[word] == NAME else [palette.words[word]] for word in cue]
        cue_meanings = np.stack([self._themes.vector(words) for words in [*cue_words, []]])
        plan = Plan(
            voice=torch.tensor(Voice.HOUSE),
            rating=self._rating,
            role=torch.tensor(place.role),
            move=torch.tensor(self._moves[len(verses[0])]),
            partner=torch.from_numpy(distinct)[:, None].expand(shape),
            cue=torch.tensor([*palette.tokens[list(cue)], 0]).expand(shape),
            cue_meaning=torch.from_numpy(cue_meanings).expand(*shape, -1),
            theme=self._meaning.expand(*shape, -1),
        )
        return reader.planned(plan)[own]

    def scripts(self, reader: Reader, verses: Sequence[Lines], lines: Sequence[Sequence[int]]) -> list[Script]:
        """Each line, in the reader's order, as the next of its verse."""
        tokens, syllables = self._palette.tokens, self._palette.syllables
        return [
            Script(tokens[list(line)].tolist(), syllables[list(line)].tolist(), plan[0])
            for line, plan in zip(lines, self.plans(reader, verses), strict=True)
        ]
