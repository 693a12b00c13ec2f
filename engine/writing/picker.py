"""Chooses among the search's lines: screens them, hears their rhyme, and reads them a second time, forwards."""

from collections.abc import Callable
from functools import cache

import numpy as np

from engine.writing.beam import NEVER, Bar, Line, Lines
from engine.writing.effort import Shares
from engine.writing.heard import Heard
from engine.writing.leanings import MEMORY, repeated_pairs
from engine.writing.palette import Palette
from engine.writing.prompts import Draft, Prompts
from engine.writing.scheme import Place
from engine.writing.taste import Taste
from engine.writing.writers import Writer
from models.reader import State
from models.rhyme import Rhyme, best_rhyme
from models.rhyme_beats import endings_of
from models.tokens import LINE_END

RHYMING_WORDS = 3  # of each ending


class Picker:
    def __init__(
        self,
        writer: Writer,
        palette: Palette,
        taste: Taste,
        prompts: Prompts,
        is_unfit: Callable[[str], bool],
        heard: Heard,
    ) -> None:
        self._writer, self._palette, self._taste, self._prompts = writer, palette, taste, prompts
        self._is_unfit, self._heard = is_unfit, heard
        self._endings = cache(lambda line: endings_of(palette.said(line), writer.pack.language))
        self._rhymes: dict[tuple[Line, Line], Rhyme] = {}

    def shortlist(self, drafts: list[Draft], bars: list[Bar], place: Place, relaxed: bool, shares: Shares) -> list[Bar]:
        """The best bars that are fit to post, new, and rhyme to the rhyme model's ear. They come the best first."""
        slots = np.array([bar.slot for bar in bars], np.int64)
        families = slots * len(self._palette.words) + np.array([bar.words[0] for bar in bars], np.int64)
        standing = -np.linspace(0, 1, len(bars), dtype=np.float32)
        # Screening costs more than choosing, so only the chosen are screened, until all of them have passed.
        screened: dict[int, Bar | None] = {}
        while True:
            chosen = shares.best(standing, slots, families, shares.effort.shortlist).tolist()
            if screened.keys() >= set(chosen):
                return [bar for at in chosen if (bar := screened[at])]
            for at in set(chosen) - screened.keys():
                screened[at] = self._screened(bars[at], drafts[bars[at].slot].lines, place, relaxed)
                standing[at] -= NEVER * (screened[at] is None)

    def _screened(self, bar: Bar, lines: Lines, place: Place, relaxed: bool) -> Bar | None:
        merit = bar.merit - self._taste.opener_cost * repeated_pairs([bar.words], lines[-MEMORY:])
        if place.partner is not None:
            rhyme = self._rhyme(bar.words, lines[place.partner])
            if not rhyme.depth and not relaxed:
                return None
            merit += self._taste.strength_reward * rhyme.strength
        if bar.words in lines or self._heard.holds(self._palette.said(bar.words)):
            return None
        text = self._palette.text(bar.words)
        return (
            None if self._writer.pack.fingerprints.repeats(text) or self._is_unfit(text) else bar._replace(merit=merit)
        )

    def best(self, drafts: list[Draft], bars: list[Bar], shares: Shares | None) -> list[Draft]:
        """The best bars, each carried on as a draft one line longer. Without `shares`, all of them."""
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
        kept = np.arange(len(bars))
        if shares:
            slots, ends = np.array([(bar.slot, bar.words[0]) for bar in bars]).T
            kept = shares.best_endings(scores + promises, slots, ends, shares.effort.drafts)
        return [
            parents[row]._replace(
                lines=[*parents[row].lines, bars[row].words],
                backward=backward[[row]],
                forward=forward[[row]],
                score=scores[row],
            )
            for row in kept.tolist()
        ]

    def _rhyme(self, line: Line, partner: Line) -> Rhyme:
        pair = line[:RHYMING_WORDS], partner[:RHYMING_WORDS]
        if pair not in self._rhymes:
            self._rhymes[pair] = best_rhyme(*map(self._endings, pair))
        return self._rhymes[pair]
