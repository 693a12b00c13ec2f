"""Prepared lines, and random batches of passages made from them on the training device."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.lstm import Inputs, Plan
from models.tokens import LINE_END, MARKERS, NAME, PASSAGE_LINES, THING, UNGRADED, VERSE_END, Voice

COUPLET = 2  # lines
LONGEST_LINE = 20  # tokens
PASSAGE_STEPS = 96
CUED_LINES = 0.15
MOVES_HIDDEN = 0.06  # verses shown without their moves, as a scheme without couplets is written
THEME_NOISE = 0.35


class Batch(NamedTuple):
    given: Inputs
    wanted: Tensor  # flat positions that are not padding
    targets: Tensor
    lines: Tensor  # the line that each target belongs to


class Passages:
    """Words are lexicon ids: those below `vocabulary` are also tokens, and the rest are read as THING."""

    def __init__(self, path: Path, device: torch.device) -> None:
        stored = {name: torch.from_numpy(array.astype(np.float32 if array.dtype.kind == "f" else np.int64)).to(device)
                  for name, array in np.load(path).items()}  # fmt: skip
        self.vocabulary = int(stored["vocabulary"])
        self.meanings = functional.normalize(stored["meanings"].float(), dim=1)
        self.weights = stored["weights"]
        self.length, self.voice, self.rating, self.role, self.closes, self.held_out = (
            stored[name] for name in ("length", "voice", "rating", "role", "closes", "held_out")
        )
        self.grade, self.move = stored["grade"], stored["move"]
        self.subject = stored["subject"]  # [lines, 3] the theme that a house verse was written on
        self.slots = torch.arange(LONGEST_LINE + 1, device=device)
        filled = self.slots < self.length[:, None]
        self.words, self.syllables = (
            torch.zeros_like(filled, dtype=torch.long).masked_scatter(filled, stored[name])
            for name in ("words", "syllables")
        )
        line = torch.arange(len(self.length), device=device)
        last_word = self.words[line, self.length - 1]
        self.partner = self.token(last_word[line - stored["answers"]]) * (stored["answers"] > 0)
        self.song = stored["opens_song"].cumsum(0)
        # A verse with a subject is always read from its first line; any other song from every fourth.
        self.starts = (stored["opens_song"] > 0) | ((self.voice < Voice.HOUSE) & (line % 4 == 0))

    def token(self, words: Tensor) -> Tensor:
        return words.where(words < self.vocabulary, THING)

    def first_lines(self, voice: Voice, held_out: bool, graded: bool = False) -> Tensor:
        chosen = (self.voice == voice) & (self.held_out == held_out) & ((self.grade != UNGRADED) == graded)
        return (self.starts & chosen).nonzero()[:, 0]

    def couplets(self, first_lines: Tensor) -> Tensor:
        """The first line of each couplet in these passages. A short passage fills its share with its first again."""
        first = first_lines[:, None]
        lines = (first + self.slots[:PASSAGE_LINES:COUPLET]).clamp(max=len(self.length) - 1)
        return lines.where(self.song[lines] == self.song[first], first).flatten()

    def batch(self, first_lines: Tensor, backward: bool, training: bool, span: int = PASSAGE_LINES) -> Batch:
        """Without `training` there are no cues and no theme drawn from the text, which would give words away."""
        lines = (first_lines[:, None] + self.slots[:span]).clamp(max=len(self.length) - 1)
        length = self.length[lines][..., None]
        present = (self.song[lines] == self.song[first_lines, None])[..., None] & (self.slots <= length)
        order = torch.where((self.slots < length) & backward, length - 1 - self.slots, self.slots)
        words = self.words[lines].gather(2, order) * present  # [passages, lines, slots]
        syllables = self.syllables[lines].gather(2, order)
        tokens = self.token(words)

        subject = self.subject[first_lines]
        theme = self._meaning_of(subject)
        cue_slot = torch.full_like(length, -1)
        if training:
            theme = self._training_theme(words.flatten(1), theme, self.voice[first_lines] >= Voice.HOUSE)
            cue_slot = self._cue_slots(words, subject, self.voice[first_lines] == Voice.HOUSE)
            if not backward:  # the forward network judges whether a key sits well, so it is never told of one
                cue_slot.fill_(-1)
        cue, cue_word = (
            source.gather(2, cue_slot.clamp(min=0)) * (self.slots <= cue_slot) for source in (tokens, words)
        )
        tokens = tokens.where(self.slots < length, torch.where(self.closes[lines][..., None] > 0, VERSE_END, LINE_END))

        # Close the gaps between lines: the present slots first, in order.
        present = present.flatten(1)
        # A GPU plans its kernels afresh for each length, so only a CPU gains by leaving out the padding.
        length_read = PASSAGE_STEPS if present.is_cuda else min(PASSAGE_STEPS, int(present.sum(1).max()))
        steps = (~present).byte().argsort(dim=1, stable=True)[:, :length_read]

        def packed(values: Tensor) -> Tensor:
            return values.expand_as(words).flatten(1).gather(1, steps)

        targets = packed(tokens)
        voice, rating, role, move, partner = (
            packed(column[lines][..., None]) for column in (self.voice, self.rating, self.role, self.move, self.partner)
        )
        if training:
            move = move * (self._chance(first_lines[:, None]) >= MOVES_HIDDEN)
        theme = theme[:, None].expand(-1, steps.shape[1], -1)
        given = Inputs(
            word=functional.pad(targets, (1, -1), value=VERSE_END),
            syllables_left=packed(syllables.flip(2).cumsum(2).flip(2)),
            plan=Plan(voice, rating, role, move, partner, packed(cue), self.meanings[packed(cue_word)], theme),
        )
        wanted = present.gather(1, steps).flatten().nonzero()[:, 0]
        return Batch(given, wanted, targets.flatten()[wanted], packed(lines[..., None]).flatten()[wanted])

    @staticmethod
    def _chance(like: Tensor) -> Tensor:
        return torch.rand(like.shape, device=like.device)

    def _meaning_of(self, words: Tensor) -> Tensor:
        return functional.normalize((self.meanings[words] * self.weights[words, None]).sum(1), dim=1)

    def _training_theme(self, words: Tensor, stated: Tensor, has_stated: Tensor) -> Tensor:
        """The stated theme, or one or two words central to the passage, or now and then none."""
        centrality = (self.meanings[words] @ self._meaning_of(words)[..., None])[..., 0]
        odds = self.weights[words] ** 2 * (10 * centrality).exp() + 1e-9
        drawn = words.gather(1, torch.multinomial(odds, 2))
        drawn[:, 1] *= self._chance(has_stated) < 0.4
        chance = self._chance(has_stated)[:, None]
        theme = torch.where(has_stated[:, None] & (chance < 0.8), stated, self._meaning_of(drawn))
        noise = torch.randn_like(theme) * THEME_NOISE / theme.shape[1] ** 0.5
        unthemed = ~has_stated[:, None] & (chance < 0.2) | (theme == 0).all(1, keepdim=True)
        return functional.normalize(theme + noise, dim=1).masked_fill(unthemed, 0)

    def _cue_slots(self, words: Tensor, subject: Tensor, is_house: Tensor) -> Tensor:
        """[passages, lines, 1] each line's cue, or -1. Names, blanks and the subject's words nearly always cue."""
        is_subject = (words[..., None] == subject[:, None, None]).any(-1) & (words >= len(MARKERS))
        keys = is_subject | (words == NAME) | (words == THING) & is_house[:, None, None]
        odds = self.weights[words].masked_fill(words == THING, 1) * self._chance(words) + 2 * keys
        best, slot = odds.max(2, keepdim=True)
        cued = self._chance(slot) < torch.where(keys.any(2, keepdim=True), 0.85, CUED_LINES)
        return slot.where(cued & (best > 0), -1)
