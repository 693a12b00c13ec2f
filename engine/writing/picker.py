"""Chooses among the search's lines: screens them, hears their rhyme, and reads them a second time, forwards."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import pairwise

import numpy as np

from engine.writing.beam import Bar, best_varied
from engine.writing.leanings import MEMORY
from engine.writing.palette import Palette
from engine.writing.prompts import Draft, Line, Lines, Prompts
from engine.writing.scheme import Place
from engine.writing.taste import Taste
from engine.writing.writers import Writer
from models.reader import State
from models.rhyme import Rhyme, best_rhyme
from models.rhyme_beats import endings_of
from models.tokens import LINE_END

HEARD_WORDS = 3  # of each ending
SAME_ENDING = 3  # bars on the shortlist


class Picker:
    def __init__(
        self, writer: Writer, palette: Palette, taste: Taste, prompts: Prompts, is_unfit: Callable[[str], bool]
    ) -> None:
        self._writer, self._palette, self._taste, self._prompts = writer, palette, taste, prompts
        self._is_unfit = is_unfit
        self._endings = cache(lambda line: endings_of(palette.said(line), writer.pack.language))
        self._rhymes: dict[tuple[Line, Line], Rhyme] = {}

    def shortlist(self, drafts: list[Draft], bars: list[Bar], place: Place, relaxed: bool, count: int) -> list[Bar]:
        """The best bars that are fit to post, new, and rhyme to the rhyme model's ear."""
        kept: list[Bar] = []
        alike: Counter[tuple[int, int]] = Counter()
        said = [_pairs(draft.lines[-MEMORY:]) for draft in drafts]
        for bar in bars:
            lines = drafts[bar.slot].lines
            if alike[bar.slot, bar.words[0]] == SAME_ENDING or bar.words in lines:
                continue
            merit = bar.merit - self._taste.opener_cost * len(_pairs([bar.words]) & said[bar.slot])
            if place.partner is not None:
                rhyme = self._rhyme(bar.words, lines[place.partner])
                if not rhyme.depth and not relaxed:
                    continue
                merit += self._taste.strength_reward * rhyme.strength
            text = self._palette.text(bar.words)
            if self._writer.pack.fingerprints.repeats(text) or self._is_unfit(text):
                continue
            kept.append(bar._replace(merit=merit))
            alike[bar.slot, bar.words[0]] += 1
            if len(kept) == count:
                break
        return kept

    def best(self, drafts: list[Draft], bars: list[Bar], count: int) -> list[Draft]:
        """The best bars, each carried on as a draft one line longer."""
        taste, pack, parents = self._taste, self._writer.pack, [drafts[bar.slot] for bar in bars]
        scores = np.array([parent.score + bar.merit for bar, parent in zip(bars, parents, strict=True)])
        promises = np.array([bar.promise - parent.score for bar, parent in zip(bars, parents, strict=True)])
        forward, backward = State.joined([p.forward for p in parents]), State.joined([bar.state for bar in bars])
        if self._writer.is_neural:
            scripts = self._prompts.scripts(pack.forward, parents, [bar.words[::-1] for bar in bars])
            nats, praise, forward = pack.forward.read(forward, scripts, self._palette.size)
            plans = self._prompts.plans(pack.backward, parents)[:, 0]
            memory, features = pack.backward.step(backward, plans, np.zeros(len(bars), np.int64))
            backward = State(memory, np.arange(len(bars)), backward.word)
            credit = taste.syllable_credit * np.array([sum(script.syllables) for script in scripts])
            scores += taste.second_opinion * (credit - nats.sum(1).numpy())
            scores += taste.critic_share * (praise + pack.backward.praise(features)).numpy()
        backward.word.fill(LINE_END)
        kept = best_varied(scores + promises, np.array([bar.words[0] for bar in bars]), count, 2)
        return [
            parents[row]._replace(
                lines=[*parents[row].lines, bars[row].words],
                backward=backward[[row]],
                forward=forward[[row]],
                score=scores[row] - scores.max(),
            )
            for row in kept.tolist()
        ]

    def _rhyme(self, line: Line, partner: Line) -> Rhyme:
        pair = line[:HEARD_WORDS], partner[:HEARD_WORDS]
        if pair not in self._rhymes:
            self._rhymes[pair] = best_rhyme(*map(self._endings, pair))
        return self._rhymes[pair]


def _pairs(lines: Lines) -> set[tuple[int, int]]:
    return {pair for line in lines for pair in pairwise(line)}
