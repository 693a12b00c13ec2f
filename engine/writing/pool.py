"""A pool of whole lines drawn from the Markov chain, as arrays that can all be weighed at once."""

import numpy as np

from engine.writing.beam import Line
from engine.writing.leanings import Leanings
from engine.writing.palette import REACH, Palette, Target
from models.arrays import Flags, Floats, Ints
from models.markov import Markov
from models.tokens import LINE_END, PAUSE

SHORTEST, LONGEST = 8, 13  # syllables
EAGERNESS_TO_END = 12.0  # once a line is long enough
THEME_PULL = 1.2  # on the log-chance of a word, for each nat of its relevance
PAUSE_SHARE = 0.05  # the chain forgets its sentence at a comma
MOST_LIFT = 4.5  # nats; beyond this a word is only part of a stock phrase


class Pool:
    def __init__(
        self, markov: Markov, palette: Palette, leanings: Leanings, size: int, chance: np.random.Generator
    ) -> None:
        words, lifts = _walks(markov, palette, leanings, size, chance)
        said = words >= PAUSE
        self._palette, self._words = palette, words
        self.syllables: Ints = (palette.syllables[words] * said).sum(1)
        self.endings: Ints = words[:, 0]
        self.openers: Ints = words[np.arange(len(words)), said.sum(1) - 1]
        # How much better the chain likes the words in this order than in any: its only sense of grammar.
        self.fluency: Floats = lifts.clip(max=MOST_LIFT).sum(1) / (said.sum(1) + 1).astype(np.float32)
        spoken = said.repeat(REACH, 1)
        spoken &= (palette.vowels[words] >= 0).reshape(spoken.shape)
        last = spoken & (spoken.cumsum(1) <= REACH)
        # [lines, REACH], from the last syllable back
        self._vowels, self._stresses, self._units = (
            column[words].reshape(spoken.shape)[last].reshape(-1, REACH)
            for column in (palette.vowels, palette.stresses, palette.units)
        )

    def line(self, row: int) -> Line:
        return tuple(word for word in self._words[row].tolist() if word >= PAUSE)

    def over_words(self, worth: Floats) -> Floats:
        """[lines, steps] the worth of each line's words, then zeros."""
        return np.where(self._words >= PAUSE, worth[self._words], 0)

    def rhymes(self, target: Target, depth_rewards: Floats) -> tuple[Ints, Floats]:
        """The lines whose vowels agree with the target's as far back as they must, and the reward for each."""
        rows = np.flatnonzero(self._vowels[:, 0] == target.vowels[0])
        agrees = (self._vowels[rows] == target.vowels[:REACH]) & (self._units[rows] != target.units[:REACH])
        agrees = np.logical_and.accumulate(agrees, 1)
        anchor = target.needed - 1
        fits = agrees[:, anchor] & ((self._stresses[rows, anchor] == 1) | (not target.stress_needed))
        weights = self._palette.vowel_weights[target.vowels[:REACH].clip(min=0)]
        return rows[fits], agrees[fits] @ (depth_rewards * weights)


def _walks(
    markov: Markov, palette: Palette, leanings: Leanings, size: int, chance: np.random.Generator
) -> tuple[Ints, Floats]:
    """[lines, steps] words, last first and padded with LINE_END, and their lifts. Failed walks are left out."""
    going_on, ending = np.zeros((2, len(markov.frequency)), np.float32)
    going_on[: palette.size] = np.exp(leanings.anywhere + THEME_PULL * leanings.relevance)[: palette.size]
    ending[: palette.size] = going_on[: palette.size] * np.exp(leanings.as_ending[: palette.size])
    going_on[PAUSE] *= PAUSE_SHARE
    closing = going_on.copy()
    closing[LINE_END] = EAGERNESS_TO_END

    # Two steps of padding in front are the state that every walk starts from.
    words, lifts = np.full((size, 2 + LONGEST + 2), LINE_END), np.zeros((size, 2 + LONGEST + 2), np.float32)
    syllables, whole, rows = np.zeros(size, np.int64), np.zeros(size, bool), np.arange(size)
    for step in range(2, words.shape[1]):
        long_enough = syllables[rows] >= SHORTEST
        for part, favour in ((rows[~long_enough], going_on if step > 2 else ending), (rows[long_enough], closing)):
            earlier, later = words[part, step - 2 : step].T
            words[part, step], lifts[part, step] = markov.draw(earlier, later, favour, chance)
        whole[rows] = words[rows, step] == LINE_END
        rows = rows[words[rows, step] >= PAUSE]
        syllables[rows] += palette.syllables[words[rows, step]]
        rows = rows[syllables[rows] <= LONGEST]
    kept = np.flatnonzero(whole)
    kept = kept[~_stutters(words[kept, 2:], palette)]
    return words[kept, 2:], lifts[kept, 2:]


def _stutters(words: Ints, palette: Palette) -> Flags:
    """Whether each line has a content word twice, or any word twice running."""
    said = words >= PAUSE
    content = np.sort(np.where(said & palette.is_content[words], palette.stems[words], -1), 1)
    twice = (content[:, 1:] == content[:, :-1]) & (content[:, 1:] >= 0)
    found: Flags = (twice | (said[:, 1:] & (words[:, 1:] == words[:, :-1]))).any(1)
    return found
