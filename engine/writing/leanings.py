"""A verse's own costs and rewards for each word of its palette: its theme, its seed, and what it has said so far."""

from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from engine.writing.beam import NEVER, Line, Lines
from engine.writing.heard import Heard
from engine.writing.palette import Palette
from engine.writing.taste import Taste
from engine.writing.writers import Writer
from models.arrays import Floats, Ints
from models.phrases import Phrases
from models.tokens import PAUSE

MEMORY = 8  # lines in which a repeat is noticed
LUCKY_PAIRS = 16_381  # a prime
UNRELATED, RELATED = 0.15, 0.4  # a word's cosine with the theme


class Leanings(NamedTuple):
    anywhere: Floats
    as_ending: Floats
    as_set_up: Floats  # for ending a line that has no rhyme to meet
    as_opener: Floats
    relevance: Floats
    luck: Floats  # the seed's liking for each pair of words, hashed
    heard: Phrases | None

    @classmethod
    def fresh(
        cls,
        writer: Writer,
        palette: Palette,
        taste: Taste,
        meaning: Floats,
        keys: list[Line],
        heard: Heard,
        chance: np.random.Generator,
    ) -> Self:
        habits, tokens = writer.pack.habits, palette.tokens
        anywhere = taste.whim * chance.standard_normal(len(tokens), np.float32)
        costs = habits.of_words(tokens)
        # A cost below 0 marks a style's favourite. Each verse takes up half of them, or all would say the same few.
        anywhere -= taste.habit_share * costs.clip(min=0) + costs.clip(max=0) * (anywhere > 0)
        anywhere[:PAUSE] = -NEVER
        # A key is said only where it is cued.
        anywhere[np.isin(palette.stems, [palette.stems[key[0]] for key in keys])] = -NEVER
        as_ending = taste.ending_whim * chance.gumbel(size=len(tokens)).astype(np.float32)
        # A rhyme sound is the last vowel, with the stressed one before it or else with its consonants.
        rest = np.where(palette.stresses[:, 1] == 1, -2 - palette.vowels[:, 1], palette.codas)
        _, sounds = np.unique(palette.vowels[:, 0] * len(tokens) + rest, return_inverse=True)
        as_set_up = taste.sound_whim * chance.gumbel(size=len(tokens)).astype(np.float32)[sounds]
        as_ending -= taste.ending_habit_share * habits.of_words(tokens, ending=True) + NEVER * ~palette.can_end
        as_ending -= taste.heard_ending_cost * np.isin(tokens, heard.endings)
        nearness = writer.pack.themes.nearness(meaning, palette.size)[tokens]
        relevance = np.interp(nearness, (UNRELATED, RELATED), (0, taste.theme_reward)) * palette.is_content
        luck = taste.pair_whim * chance.standard_normal(LUCKY_PAIRS, np.float32)
        return cls(
            anywhere, as_ending, as_set_up, writer.openers()[tokens], relevance.astype(np.float32), luck, heard.phrases
        )

    def of_pairs(self, words: Ints, following: Ints) -> Floats:
        return self.luck[(words * len(self.anywhere) + following) % LUCKY_PAIRS]

    def after(self, lines: Lines, palette: Palette, taste: Taste) -> Self:
        """Once these lines are down."""
        worn = self._replace(
            anywhere=self.anywhere.copy(), as_ending=self.as_ending.copy(), as_opener=self.as_opener.copy()
        )
        used = np.isin(palette.stems, palette.stems[[word for line in lines[-MEMORY:] for word in line]])
        worn.anywhere[used & palette.is_content] -= taste.repeat_cost
        worn.as_ending[[line[0] for line in lines]] -= 3 * taste.repeat_cost
        np.subtract.at(worn.as_opener, [line[-1] for line in lines[-MEMORY:]], taste.opener_cost)
        return worn

    def setting_up(self) -> Self:
        return self._replace(as_ending=self.as_ending + self.as_set_up)

    def answering(self, taste: Taste) -> Self:
        """The rhyme leaves few words to choose from, and a plain boast serves better than a forced picture."""
        return self._replace(relevance=taste.answer_theme * self.relevance)


def repeated_pairs(lines: Lines, earlier: Lines) -> int:
    """How many of their pairs of neighbouring words the earlier lines have too."""
    own, said = ({pair for line in some for pair in pairwise(line)} for some in (lines, earlier))
    return len(own & said)
