"""What a word gains or loses by going in front of a part-written line, besides its chance under the models."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from engine.writing.beam import NEVER, Beam, Slot, padded
from engine.writing.leanings import Leanings
from engine.writing.palette import LOOK_AHEAD, REACH, TAIL, Palette
from engine.writing.taste import Taste
from models.arrays import Flags, Floats, Ints
from models.pack import Pack
from models.phrases import LONGEST
from models.tokens import LINE_END, MARKERS, PAUSE

SMALL_REPEAT_COST = 0.7
USUAL_FAMILIARITY = 0.6  # taken off, so that a line gains nothing by having more words
_PLACES = np.arange(REACH)


class Gains:
    """`words` is always [rows of the beam, words tried]."""

    def __init__(self, palette: Palette, taste: Taste, leanings: Leanings, pack: Pack, slots: list[Slot]) -> None:
        self._palette, self._taste, self._leanings, self._pack = palette, taste, leanings, pack
        self._before = padded([(*slot.before, -1) for slot in slots])
        own = (
            leanings.anywhere[: palette.size]
            + np.stack([leanings.as_ending, 0 * leanings.as_ending])[:, : palette.size]
        )
        # By whether the line has a word yet, then by whether it still lacks one near the theme.
        self._steers = torch.from_numpy(np.stack([own, own + leanings.relevance[: palette.size]], 1))
        targets = [slot.rhyme for slot in slots if slot.rhyme]
        if not targets:
            return
        self._vowels, self._units, self._echo, self._needed, self._stress_needed, self._closeness = (
            np.array(column) for column in zip(*targets, strict=True)
        )
        depths = np.arange(TAIL) - self._echo[:, None]
        by_depth = np.pad(np.array(taste.depth_rewards, np.float32), (0, TAIL))[depths]
        # Syllables that any rhyme with this ending has to match are less of a feat.
        feat = np.where(np.arange(TAIL) < self._needed[:, None], taste.needed_share, 1)
        self._rewards = (by_depth * feat * palette.vowel_weights[self._vowels.clip(min=0)]).astype(np.float32)

    def steering(self, beam: Beam, room: Ints) -> Tensor:
        """[rows, all words] a rough form of the gains, so that the words tried are the ones that could be kept."""
        wants_theme = torch.from_numpy((beam.relevance < self._taste.theme_reward / 2).astype(np.int64))
        steering = self._steers[min(1, beam.words.shape[1])].index_select(0, wants_theme)
        # Rows of the palette's table of misses: first by the room left, then by each vowel wanted.
        picks, costs = room.clip(max=REACH)[:, None], np.full((len(room), 1), -NEVER, np.float32)
        if beam.rhyming.any():
            slot, places = beam.slot[:, None], beam.said[:, None] + _PLACES[:LOOK_AHEAD]
            wanted = self._vowels[slot, places]
            lost = np.where(places < self._needed[slot], NEVER, self._rewards[slot, places])
            picks = np.hstack([picks, REACH + 1 + wanted.clip(min=0) * LOOK_AHEAD + _PLACES[:LOOK_AHEAD]])
            costs = np.hstack([costs, -lost * (beam.rhyming[:, None] & (wanted >= 0))], dtype=np.float32)
        elif room.min() >= REACH - 1:
            return steering
        rows, weights = torch.from_numpy(picks), torch.from_numpy(costs)
        return steering.add_(
            functional.embedding_bag(rows, self._palette.misses, per_sample_weights=weights, mode="sum")
        )

    def for_place(self, beam: Beam, words: Ints, opens: Flags, is_cue: Flags) -> Floats:
        """For the word itself, where it stands in the line, and what it repeats."""
        palette, taste, leanings = self._palette, self._taste, self._leanings
        gain: Floats = taste.word_reward * (words >= len(MARKERS)) + opens * leanings.as_opener[words]
        gain += leanings.anywhere[words] * ~is_cue
        is_content = palette.is_content[words] & ~is_cue
        gain -= taste.repeat_cost * is_content * (words[..., None] == self._before[beam.slot][:, None]).any(2)
        gain -= taste.cue_ending_cost * is_cue * ((beam.words.shape[1] < 2) & (beam.cue_said == 0))[:, None]
        if not beam.words.shape[1]:
            gain += leanings.as_ending[words]
            return gain
        gain += self._for_phrases(beam, palette.tokens[words], opens)
        gain += leanings.of_pairs(words, beam.words[:, -1:])
        same = palette.stems[words][..., None] == palette.stems[beam.words][:, None]
        once_only = is_content | (words == PAUSE) | (same[..., -1] & ~is_cue)
        gain -= same.sum(2) ** 2 * np.where(once_only, NEVER, SMALL_REPEAT_COST * ~is_cue)
        gain += taste.inner_reward * self._inner_rhymes(beam, words)
        return gain

    def _for_phrases(self, beam: Beam, tokens: Ints, opens: Flags) -> Floats:
        """For runs of words that the house has written, less the cost of those that are worn out or just heard."""
        said = self._palette.tokens[beam.words[:, :-LONGEST:-1]]
        following = [*said.T[..., None], LINE_END, LINE_END]
        gain = -self._taste.habit_share * self._pack.habits.of_phrases(tokens, *following[:2])
        rows, tried = opens.nonzero()
        opening = [tokens[rows, tried], *(np.broadcast_to(after, tokens.shape)[rows, tried] for after in following[:2])]
        for phrases, reward, usual in (
            (self._pack.phrases, self._taste.phrase_reward, USUAL_FAMILIARITY),
            (self._leanings.heard, -self._taste.heard_cost, 0.0),
        ):
            if phrases:
                familiarity = phrases.familiarity(tokens, following) - usual
                familiarity[rows, tried] += phrases.familiarity(np.full_like(rows, LINE_END), opening)
                gain += reward * familiarity
        return gain

    def _inner_rhymes(self, beam: Beam, words: Ints) -> Flags:
        """Whether each word chimes with another of this line or the last: a long vowel, or two of any kind."""
        chimes = self._palette.chimes
        heard = np.hstack([beam.words, self._before[beam.slot]])
        others = np.where(heard >= 0, chimes[heard], -1)
        found = ((chimes[words][..., None] == others[:, None]) & (words[..., None] != heard[:, None])).any(2)
        chiming: Flags = found & (chimes[words] >= 0)
        return chiming

    def for_rhyme(self, beam: Beam, words: Ints) -> tuple[Floats | float, Flags]:
        """The reward, and whether the rhyme can go deeper still."""
        if not beam.rhyming.any():
            return 0.0, np.zeros(words.shape, bool)
        palette, slot = self._palette, beam.slot[:, None]
        places = beam.said[:, None] + _PLACES
        vowels = palette.vowels[words]  # [rows, tried, REACH]
        spoken = vowels >= 0
        repeated = palette.units[words] == self._units[slot, places][:, None]
        echoed = (self._echo[slot] & (places == 0))[:, None]
        agrees = (vowels == self._vowels[slot, places][:, None]) & (repeated == echoed) & beam.rhyming[:, None, None]
        agrees = np.logical_and.accumulate(agrees, 2)
        anchor = self._needed[slot] - 1
        unstressed = ((places == anchor) & self._stress_needed[slot])[:, None] & (palette.stresses[words] != 1)
        fails = (spoken & (places <= anchor)[:, None] & (~agrees | unstressed)).any(2)
        gain = (agrees * self._rewards[slot, places][:, None]).sum(2) - NEVER * fails
        if not beam.words.shape[1]:
            gain += self._taste.consonant_reward * self._closeness[slot, palette.codas[words]]
        return gain, beam.rhyming[:, None] & (agrees == spoken).all(2)
