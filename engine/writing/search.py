"""One beam search that grows lines from their last word to their first, for many slots at once."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from engine.writing.palette import LOOK_AHEAD, REACH, TAIL, Flags, Floats, Ints, Palette, Target
from engine.writing.taste import Taste
from engine.writing.writers import Writer
from models.reader import State
from models.tokens import LINE_END, MARKERS, PAUSE

NEVER = 1e4  # a cost that rules a word out
PROPOSALS = 10  # words tried after each row
HOPELESS = 12.0  # nats behind the best row
CUE_CREDIT = 3.0  # about what saying the cue costs, lent to the rows that have paid it
SMALL_REPEAT_COST = 0.7
_PLACES = np.arange(REACH)


class Slot(NamedTuple):
    """A line to be written after one draft."""

    state: State
    plans: Tensor  # [len(cue) + 1, embedding], by how much of the cue has been said
    cue: tuple[int, ...]  # words that the line must hold, last first
    rhyme: Target | None
    before: Sequence[int]  # the draft's latest line
    syllables: int
    head_start: float  # the draft's own score


class Leanings(NamedTuple):
    """A verse's costs and rewards for each word of its palette."""

    anywhere: Floats
    as_ending: Floats
    as_opener: Floats
    relevance: Floats


class Beam(NamedTuple):
    """Part-written lines, a row each."""

    slot: Ints
    words: Ints  # [rows, steps], last word first
    said: Ints  # syllables
    length: Ints  # syllables when finished
    cue_said: Ints
    depth: Ints
    rhyming: Flags  # every syllable so far has matched
    relevance: Floats  # of the word nearest to the theme
    nats: Floats
    merit: Floats  # rewards less costs
    promise: Floats  # what the slot's draft has, and what an answer to this ending should bring
    state: State

    def rows(self, index: Ints) -> Self:
        return self._make([*(column[index] for column in self[:-1]), self.state.rows(torch.from_numpy(index))])  # type: ignore[index]


class Bar(NamedTuple):
    """A finished line."""

    slot: int
    words: list[int]  # last first
    depth: int
    nats: float
    merit: float
    promise: float
    state: State  # with the line's first word still to be read


class Search:
    def __init__(self, writer: Writer, palette: Palette, taste: Taste, leanings: Leanings, slots: list[Slot]) -> None:
        self._writer, self._palette, self._taste, self._leanings, self._slots = writer, palette, taste, leanings, slots
        self._plans = torch.nn.utils.rnn.pad_sequence([slot.plans for slot in slots], batch_first=True)
        self._cues = _padded([(*slot.cue, -1) for slot in slots])
        self._cue_syllables = (palette.syllables[self._cues] * (self._cues >= 0))[:, ::-1].cumsum(1)[:, ::-1]
        self._before = _padded([(*slot.before, -1) for slot in slots])
        self._rewards = np.zeros(TAIL + REACH, np.float32)
        self._rewards[: len(taste.depth_rewards)] = taste.depth_rewards
        targets = [slot.rhyme for slot in slots if slot.rhyme]
        self._targets = Target(*map(np.array, zip(*targets, strict=True))) if targets else None  # type: ignore[arg-type]

    def start(self) -> Beam:
        slots, count = self._slots, len(self._slots)
        none, nothing = np.zeros(count, np.int64), np.zeros(count, np.float32)
        return Beam(
            slot=np.arange(count),
            words=np.zeros((count, 0), np.int64),
            said=none,
            length=np.array([slot.syllables for slot in slots]),
            cue_said=none,
            depth=none,
            rhyming=np.full(count, self._targets is not None),
            relevance=nothing,
            nats=nothing,
            merit=nothing,
            promise=np.array([slot.head_start for slot in slots], np.float32),
            state=State.joined([slot.state for slot in slots]),
        )

    def worth(self, beam: Beam) -> Floats:
        credit = self._taste.syllable_credit * beam.said + CUE_CREDIT * (beam.cue_said > 0)
        worth: Floats = beam.merit + beam.promise - beam.nats + credit
        return worth

    def endings(self, width: int, each: int) -> Beam:
        """The last few words of lines, at most `each` rows for one slot and last word."""
        beam = self.start()
        for _ in range(self._taste.ending_syllables - 1):
            beam = self._advance(beam, width, each)
        return beam

    def finish(self, beam: Beam, each: int) -> list[Bar]:
        """Whole lines, the best first. Each may come out a syllable shorter or longer than planned."""
        found: list[tuple[float, Bar]] = []
        stretch = np.tile([-1, 0, 1], len(beam.slot))
        beam = beam.rows(np.arange(len(beam.slot)).repeat(3))
        beam = beam._replace(length=beam.length + stretch)
        owed = self._cue_syllables[beam.slot, beam.cue_said]
        beam = beam.rows(np.flatnonzero(beam.said + owed <= beam.length))
        while len(beam.slot):
            done = beam.said == beam.length
            worth = self.worth(beam)
            for row in np.flatnonzero(done).tolist():
                state = beam.state.row(row)
                merit = beam.merit[row] + self._taste.syllable_credit * beam.said[row]
                bar = Bar(
                    beam.slot[row],
                    beam.words[row].tolist(),
                    beam.depth[row],
                    beam.nats[row],
                    merit,
                    beam.promise[row],
                    state,
                )
                found.append((worth[row], bar))
            going = ~done & (worth > max(worth.max(), max((best for best, _ in found), default=-NEVER)) - HOPELESS)
            beam = self._advance(beam if going.all() else beam.rows(np.flatnonzero(going)), self._taste.beam, each)
        return [bar for _, bar in sorted(found, key=lambda entry: -entry[0])]

    def _advance(self, beam: Beam, width: int, each: int) -> Beam:
        """Put one more word in front of each row, and keep the best `width` results."""
        palette = self._palette
        rows, steps = beam.words.shape
        if not rows:
            return beam
        left = beam.length - beam.said
        earlier = palette.tokens[beam.words[:, -2]] if steps > 1 else np.full(rows, LINE_END)
        plans = self._plans[torch.from_numpy(beam.slot), torch.from_numpy(beam.cue_said)]
        memory, chances = self._writer.next_word(beam.state, earlier, plans, left)

        cue = self._cues[beam.slot, beam.cue_said]
        room = left - self._cue_syllables[beam.slot, beam.cue_said]
        count = min(max(PROPOSALS, 2 * width // rows), palette.size)
        tried = self._steering(beam, room).add_(chances).topk(count, sorted=False).indices.numpy()
        words = np.column_stack([tried, cue.clip(min=0)])  # the cue is always tried
        syllables = palette.syllables[words]
        is_cue = np.arange(count + 1) == count
        mid_cue = (beam.cue_said > 0) & (cue >= 0)
        barred = np.where(
            is_cue,
            (cue < 0)[:, None],
            (words == cue[:, None]) | mid_cue[:, None] | (syllables > room[:, None]) | (words < PAUSE),
        )
        relevance = np.maximum(self._leanings.relevance[words], beam.relevance[:, None])
        gain = relevance - beam.relevance[:, None] + self._leanings.anywhere[words] * ~is_cue - NEVER * barred
        gain += self._line_gain(beam, words, syllables == left[:, None], is_cue)
        rhyme_gain, depth, rhyming = self._rhyme_gain(beam, words)

        parent = np.arange(rows).repeat(count + 1)
        grown = Beam(
            slot=beam.slot[parent],
            words=words.ravel(),
            said=(beam.said[:, None] + syllables).ravel(),
            length=beam.length[parent],
            cue_said=(beam.cue_said[:, None] + is_cue).ravel(),
            depth=depth.ravel(),
            rhyming=rhyming.ravel(),
            relevance=relevance.ravel(),
            nats=(beam.nats[:, None] - np.take_along_axis(chances.numpy(), palette.tokens[words], 1)).ravel(),
            merit=(beam.merit[:, None] + gain + rhyme_gain).ravel(),
            promise=beam.promise[parent],
            state=beam.state,
        )
        family = grown.slot * len(palette.words) + (beam.words[parent, 0] if steps else grown.words)
        kept = best_varied(self.worth(grown), family, width, each)
        state = State(
            memory.index_select(1, torch.from_numpy(parent[kept])), torch.from_numpy(palette.tokens[grown.words[kept]])
        )
        beam_after = Beam._make([*(column[kept] for column in grown[:-1]), state])  # type: ignore[index]
        return beam_after._replace(words=np.column_stack([beam.words[parent[kept]], beam_after.words]))

    def _steering(self, beam: Beam, room: Ints) -> Tensor:
        """[rows, words] a rough form of the gains, so that the words tried are the ones that could be kept."""
        size, leanings = self._palette.size, self._leanings
        leaning = leanings.anywhere[:size] + (0 if beam.words.shape[1] else leanings.as_ending[:size])
        own = torch.from_numpy(np.stack([leaning, leaning + leanings.relevance[:size]]))
        steering = own[torch.from_numpy((beam.relevance < self._taste.theme_reward / 2).astype(np.int64))]
        # Rows of the palette's table of misses: first by the room left, then by each vowel wanted.
        picks, costs = room.clip(max=REACH)[:, None], np.full((len(room), 1), -NEVER, np.float32)
        if (targets := self._targets) and beam.rhyming.any():
            places = beam.said[:, None] + _PLACES[:LOOK_AHEAD]
            wanted = targets.vowels[beam.slot[:, None], places]
            needed = places < targets.needed[beam.slot][:, None]
            lost = np.where(needed, NEVER, self._rewards[beam.depth[:, None] + _PLACES[:LOOK_AHEAD]])
            picks = np.hstack([picks, REACH + 1 + wanted.clip(min=0) * LOOK_AHEAD + _PLACES[:LOOK_AHEAD]])
            costs = np.hstack([costs, -lost * (beam.rhyming[:, None] & (wanted >= 0))], dtype=np.float32)
        elif room.min() >= REACH:
            return steering
        misses = functional.embedding_bag(
            torch.from_numpy(picks), self._palette.misses, per_sample_weights=torch.from_numpy(costs), mode="sum"
        )
        return steering.add_(misses)

    def _line_gain(self, beam: Beam, words: Ints, opens: Flags, is_cue: Flags) -> Floats:
        """[rows, words tried] for where a word stands in the line, and for what it repeats."""
        palette, taste = self._palette, self._taste
        gain: Floats = taste.word_reward * (words >= len(MARKERS)) + opens * self._leanings.as_opener[words]
        if not beam.words.shape[1]:
            gain += self._leanings.as_ending[words]
        units = palette.stems[words][..., None]
        in_line = (units == palette.stems[beam.words][:, None]).any(2)
        in_last_line = (words[..., None] == self._before[beam.slot][:, None]).any(2)
        is_content = palette.is_content[words]
        gain -= in_line * np.where(is_content, 2 * taste.repeat_cost, SMALL_REPEAT_COST) * ~is_cue
        gain -= (in_last_line & is_content & ~is_cue) * taste.repeat_cost + (in_line & (words == PAUSE)) * NEVER
        if taste.inner_reward and beam.words.shape[1]:
            gain += taste.inner_reward * self._inner_rhymes(beam, words)
        return gain

    def _inner_rhymes(self, beam: Beam, words: Ints) -> Flags:
        """Whether a word, with the one after it, repeats the line's last two vowels."""
        vowels = self._palette.vowels
        tail = np.where(
            vowels[beam.words[:, 0], 1] >= 0, vowels[beam.words[:, 0], 1], vowels[beam.words[:, :2][:, -1], 0]
        )
        last, following = vowels[beam.words[:, 0], 0], beam.words[:, -1]
        alone = (vowels[words, 0] == last[:, None]) & (vowels[words, 1] == tail[:, None])
        leads = (self._palette.syllables[following] == 1) & (vowels[following, 0] == last) & (beam.said > 2)
        found: Flags = alone | (leads[:, None] & (vowels[words, 0] == tail[:, None]))
        return found

    def _rhyme_gain(self, beam: Beam, words: Ints) -> tuple[Floats | float, Ints, Flags]:
        """[rows, words tried] each: the reward, the rhyme's depth with the word, and whether it can go deeper."""
        depth = np.broadcast_to(beam.depth[:, None], words.shape)
        if not (targets := self._targets) or not beam.rhyming.any():
            return 0.0, depth, np.zeros(words.shape, bool)
        palette, slot = self._palette, beam.slot[:, None]
        places = beam.said[:, None] + _PLACES
        vowels = palette.vowels[words]  # [rows, tried, REACH]
        spoken = vowels >= 0
        repeated = palette.units[words] == targets.units[slot, places][:, None]
        echoed = (targets.echo[slot] & (places == 0))[:, None]
        agrees = (vowels == targets.vowels[slot, places][:, None]) & (repeated == echoed) & beam.rhyming[:, None, None]
        agrees = np.logical_and.accumulate(agrees, 2)
        needed = targets.needed[slot] - 1
        unstressed = ((places == needed) & targets.stress_needed[slot])[:, None] & (palette.stresses[words] != 1)
        fails = (spoken & (places <= needed)[:, None] & (~agrees | unstressed)).any(2)
        deeper = depth + (agrees & ~echoed).sum(2)
        earned = np.concatenate([[0], self._rewards.cumsum()])
        gain = earned[deeper] - earned[depth] - NEVER * fails
        if not beam.words.shape[1]:
            gain += self._taste.consonant_reward * targets.closeness[slot, palette.codas[words]]
        return gain, deeper, beam.rhyming[:, None] & (agrees == spoken).all(2)


def best_varied(worth: Floats, family: Ints, count: int, each: int) -> Ints:
    """The places of the `count` best, with at most `each` of one family and none that is ruled out."""
    order = np.argsort(-worth, kind="stable")[: (worth > -NEVER / 2).sum()]
    kept: list[int] = []
    taken: Counter[int] = Counter()
    for place, kin in zip(order.tolist(), family[order].tolist(), strict=True):
        if taken[kin] < each:
            taken[kin] += 1
            kept.append(place)
            if len(kept) == count:
                break
    return np.array(kept, np.int64)


def _padded(rows: Sequence[Sequence[int]]) -> Ints:
    width = max(map(len, rows))
    return np.array([[*row, *[-1] * (width - len(row))] for row in rows])
