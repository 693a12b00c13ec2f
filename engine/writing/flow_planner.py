"""The flow writer, after Diamond: draw a pool of Markov lines, and pick those that fit the flow model's forecasts."""

from collections.abc import Callable
from functools import cache

import numpy as np

from engine.request import VerseRequest
from engine.writing.beam import NEVER, Bar, Line, Task, best_varied
from engine.writing.brief import Brief
from engine.writing.effort import Effort, Shares
from engine.writing.leanings import Leanings
from engine.writing.palette import ECHOES, REACH
from engine.writing.planner import Planner
from engine.writing.pool import Pool
from engine.writing.prompts import Draft
from engine.writing.stretches import task_for
from engine.writing.taste import Taste
from models.arrays import Floats, Ints
from models.flow import Cadence, cadence_of, load_flow
from models.pack import Pack

WALKS = 4000  # for eight bars at the usual effort
CANDIDATES = 30
FLUENCY_WEIGHT = 8.0
CONSONANT_WEIGHT = 3.0  # times the search's; a line this rough needs a plain rhyme
LENGTH_WEIGHT = 3.0
SAME_SOUND_COST, RECENT_LINES = 8.0, 3  # for a new rhyme on a sound just heard


class FlowPlanner(Planner):
    """No pool holds a line with the theme's own words, or a rhyme for every ending. The chain's search writes those."""

    def __init__(
        self, request: VerseRequest, brief: Brief, pack: Pack, taste: Taste, is_unfit: Callable[[str], bool]
    ) -> None:
        super().__init__(request.model_copy(update={"writer": "markov"}), brief, pack, taste, is_unfit)
        self._flow = flow = load_flow(request.language)
        words = self._palette.words
        self._walks = int(WALKS * (request.bars / 8) ** 0.5 * taste.effort.beam / Effort.beam)
        self._depth_rewards = np.pad(np.array(taste.depth_rewards, np.float32), (0, REACH))[:REACH]
        self._pool: Pool | None = None
        self._rhyme_number = cache(lambda word: flow.number(cadence_of([words[word]], pack.language).rhyme))
        # An echo is answered by itself, as in "know me, show me", and that would repeat an end word.
        self._is_echo = np.array([word in ECHOES for word in words])

    def write(self, deadline: float) -> list[str] | None:
        self._pool = None
        return super().write(deadline)

    def _tasks(self, start: int, cues: dict[int, Line], flip: int | None) -> list[Task]:
        """A line at a time, as each forecast goes by the lines before it."""
        return [task_for(range(start, start + 1), cues, flip)._replace(bars=(start,))]

    def _next(self, drafts: list[Draft], leanings: Leanings, line: int) -> list[Draft]:
        (draft,) = drafts
        if draft.task.flip is None:
            leanings = leanings._replace(as_ending=leanings.as_ending - NEVER * self._spent_endings(draft))
        if not draft.task.cues[line] and (picked := self._picked(draft, leanings)):
            return [draft._replace(lines=[*draft.lines, picked])]
        return super()._next(drafts, leanings, line)

    def _spent_endings(self, draft: Draft) -> Floats:
        """1 for the words that may not end a line: any form of an end word, or in Mandarin its last character."""
        last_units = self._palette.units[:, 0]
        ends = [line[0] for line in draft.lines] + ([self._rhyme_word] if self._rhyme_word else [])
        spent: Floats = (np.isin(last_units, last_units[ends]) | self._is_echo).astype(np.float32)
        return spent

    def _picked(self, draft: Draft, leanings: Leanings) -> Line | None:
        pool = self._pool = self._pool or Pool(self._pack.markov, self._palette, leanings, self._walks, self._chance)
        place, heard = self._places[len(draft.lines)], [self._cadence(line) for line in draft.lines]
        forecast = self._flow.forecast(heard)
        merit = FLUENCY_WEIGHT * pool.fluency + LENGTH_WEIGHT * forecast.syllables[pool.syllables]
        merit += pool.over_words(leanings.anywhere).sum(1) + pool.over_words(leanings.relevance).max(1, initial=0)
        merit += leanings.as_ending[pool.endings] + leanings.as_opener[pool.openers]

        if place.partner is not None:
            rows, worths = self._answers(pool, draft.lines[place.partner], merit)
        else:
            fit = forecast.rhymes.copy()
            fit[[self._flow.number(line.rhyme) for line in heard[-RECENT_LINES:]]] -= SAME_SOUND_COST
            endings, own = np.unique(pool.endings, return_inverse=True)
            worths = merit + fit[[self._rhyme_number(word) for word in endings.tolist()]][own]
            rows = best_varied(worths, pool.endings, CANDIDATES, 1)
            worths = worths[rows]
            if place.family > 1:
                worths += [self._prospects(pool, pool.line(row), merit, place.family - 1) for row in rows]
        bars = [
            Bar(0, pool.line(rows[at]), worths[at], 0.0, draft.backward)
            for at in best_varied(worths, pool.endings[rows], CANDIDATES, 3).tolist()
        ]
        kept = self._picker.shortlist([draft], bars, place, False, Shares(self._taste.effort, [draft]))
        return max(kept, key=lambda bar: bar.merit).words if kept else None

    def _answers(self, pool: Pool, line: Line, merit: Floats) -> tuple[Ints, Floats]:
        palette = self._palette
        target = palette.target(line)
        rows, rewards = pool.rhymes(target, self._depth_rewards)
        closeness = target.closeness[palette.codas[pool.endings[rows]]]
        rewards += CONSONANT_WEIGHT * self._taste.consonant_reward * closeness
        return rows, merit[rows] + rewards

    def _prospects(self, pool: Pool, line: Line, merit: Floats, wanted: int) -> float:
        """The worth of the worst answer that the line would have to take, each having its own end word."""
        rows, worths = self._answers(pool, line, merit)
        best = best_varied(worths, self._palette.units[pool.endings[rows], 0], wanted, 1)
        return float(worths[best[-1]]) if len(best) == wanted else -NEVER / 4 * (1 - len(best) / wanted)

    def _cadence(self, line: Line) -> Cadence:
        return cadence_of(self._palette.said(line), self._pack.language)
