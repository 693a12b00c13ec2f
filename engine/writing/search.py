"""One beam search that grows lines from their last word to their first, for many slots at once."""

import numpy as np
import torch
from torch import Tensor

from engine.writing.beam import NEVER, Bar, Beam, Slot, padded
from engine.writing.effort import ALIKE, Shares
from engine.writing.gains import Gains
from engine.writing.leanings import Leanings
from engine.writing.palette import Palette
from engine.writing.taste import Taste
from engine.writing.writers import Writer
from models.arrays import Floats, Ints
from models.reader import State
from models.tokens import LINE_END, PAUSE

PROPOSALS = 6  # words tried before each row
AT_ONCE = 128  # rows; larger arrays of every word's chance, in ever new sizes, leave the heap full of holes


class Search:
    def __init__(
        self, writer: Writer, palette: Palette, taste: Taste, leanings: Leanings, slots: list[Slot], shares: Shares
    ) -> None:
        self._writer, self._palette, self._taste, self._leanings, self._slots = writer, palette, taste, leanings, slots
        self._shares, self._effort = shares, shares.effort
        self._ends_on_cue = np.array([slot.ends_on_cue for slot in slots])
        self._gains = Gains(palette, taste, leanings, writer.pack, slots)
        self._plans = torch.stack([slot.plans for slot in slots])
        self._cues = padded([(*slot.cue, -1) for slot in slots])
        self._cue_syllables = (palette.syllables[self._cues] * (self._cues >= 0))[:, ::-1].cumsum(1)[:, ::-1]

    def worth(self, beam: Beam) -> Floats:
        # The cue's syllables come cheap to every row in the end, so saying them early is no lead.
        syllables = beam.said + self._cue_syllables[beam.slot, beam.cue_said]
        credit = self._taste.syllable_credit * syllables + self._taste.cue_credit * (beam.cue_said > 0)
        worth: Floats = beam.merit + beam.promise + credit
        return worth

    def endings(self) -> Beam:
        """The last few words of lines."""
        slots, count = self._slots, len(self._slots)
        none, nothing = np.zeros(count, np.int64), np.zeros(count, np.float32)
        beam = Beam(
            slot=np.arange(count),
            words=np.zeros((count, 0), np.int64),
            said=none,
            length=np.array([slot.syllables for slot in slots]),
            cue_said=none,
            rhyming=np.array([slot.rhyme is not None for slot in slots]),
            relevance=nothing,
            merit=nothing,
            promise=np.array([slot.head_start for slot in slots], np.float32),
            state=State.joined([slot.state for slot in slots]),
        )
        for _ in range(self._taste.ending_words):
            beam = self._advance(beam, self._effort.endings, ALIKE)
        return beam

    def finish(self, beam: Beam) -> list[Bar]:
        """Whole lines, the best first. Each may come out a syllable shorter or longer than planned."""
        found: list[tuple[float, Bar]] = []
        effort, lanes = self._effort, self._shares.lane
        stretch = np.tile([-1, 0, 1], len(beam.slot))
        beam = beam.rows(np.arange(len(beam.slot)).repeat(3))
        beam = beam._replace(length=beam.length + stretch)
        beam = beam.rows(np.flatnonzero(beam.said + self._cue_syllables[beam.slot, beam.cue_said] <= beam.length))
        best_found = np.full(lanes.max() + 1, -NEVER)
        while len(beam.slot):
            done, worth = beam.said == beam.length, self.worth(beam)
            merit = beam.merit + self._taste.syllable_credit * beam.said
            for row in np.flatnonzero(done).tolist():
                bar = Bar(
                    beam.slot[row], tuple(beam.words[row].tolist()), merit[row], beam.promise[row], beam.state[[row]]
                )
                found.append((worth[row], bar))
            lane = lanes[beam.slot]
            np.maximum.at(best_found, lane[done], worth[done])
            best = best_found.copy()
            np.maximum.at(best, lane, worth)
            hopeful = ~done & (worth > best[lane] - effort.hopeless)
            beam = self._advance(beam.rows(np.flatnonzero(hopeful)), effort.beam, effort.alike)
        return [bar for _, bar in sorted(found, key=lambda entry: -entry[0])]

    def _advance(self, beam: Beam, width: int, each: int) -> Beam:
        """Put one more word in front of each row, and keep the best `width` results."""
        palette = self._palette
        rows, steps = beam.words.shape
        if not rows:
            return beam
        left = beam.length - beam.said
        cue = self._cues[beam.slot, beam.cue_said]
        room = left - self._cue_syllables[beam.slot, beam.cue_said]
        count = min(max(PROPOSALS, 2 * width * self._shares.total // rows), palette.size)
        parts = np.split(np.arange(rows), range(AT_ONCE, rows, AT_ONCE))
        memories, *columns = zip(*(self._tried(beam.rows(p), cue[p], room[p], count) for p in parts), strict=True)
        memory, (words, chances, praise) = torch.cat(memories, 1), map(np.concatenate, columns)
        tokens, syllables = palette.tokens[words], palette.syllables[words]
        is_cue = np.arange(count + 1) == count
        mid_cue = (beam.cue_said > 0) & (cue >= 0)
        unfit = (words == cue[:, None]) | mid_cue[:, None] | (syllables > room[:, None]) | (words < PAUSE)
        if not steps:
            unfit |= self._ends_on_cue[beam.slot, None]
        relevance = np.maximum(self._leanings.relevance[words], beam.relevance[:, None])
        gain, rhyming = self._gains.for_rhyme(beam, words)
        gain += chances + relevance
        gain += self._gains.for_place(beam, words, syllables == left[:, None], is_cue)
        gain -= NEVER * np.where(is_cue, (cue < 0)[:, None], unfit)

        parent = np.arange(rows).repeat(count + 1)
        grown = Beam(
            slot=beam.slot[parent],
            words=words.reshape(-1, 1),
            said=(beam.said[:, None] + syllables).ravel(),
            length=beam.length[parent],
            cue_said=(beam.cue_said[:, None] + (is_cue & (cue >= 0)[:, None])).ravel(),
            rhyming=rhyming.ravel(),
            relevance=relevance.ravel(),
            merit=((beam.merit - beam.relevance + self._taste.critic_share * praise)[:, None] + gain).ravel(),
            promise=beam.promise[parent],
            state=State(memory, parent, tokens.ravel()),
        )
        family = grown.slot * len(palette.words) + (beam.words[parent, 0] if steps else words.ravel())
        kept = self._shares.best(self.worth(grown), grown.slot, family, width, each)
        grown = grown.rows(kept)
        return grown._replace(words=np.hstack([beam.words[parent[kept]], grown.words]))

    def _tried(self, beam: Beam, cue: Ints, room: Ints, count: int) -> tuple[Tensor, Ints, Floats, Floats]:
        """For each row: its memory, `count` words to try and then its cue, their log-chances, and its praise."""
        tokens, (rows, steps) = self._palette.tokens, beam.words.shape
        earlier = tokens[beam.words[:, -2]] if steps > 1 else np.full(rows, LINE_END)
        plans = self._plans[torch.from_numpy(beam.slot), torch.from_numpy(beam.cue_said)]
        memory, chances, praise = self._writer.next_word(beam.state, earlier, plans, beam.length - beam.said)
        best = self._gains.steering(beam, room).add_(chances).topk(count, sorted=False).indices.numpy()
        words = np.column_stack([best, cue.clip(min=0)])
        return memory, words, np.take_along_axis(chances.numpy(), tokens[words], 1), praise
