"""Makes drafts one line longer: sets the search its slots, and has the picker choose among what it finds."""

from itertools import product
from typing import NamedTuple

import numpy as np

from engine.writing.beam import NEVER, Beam, Slot
from engine.writing.effort import Effort, Shares
from engine.writing.leanings import Leanings
from engine.writing.palette import Palette
from engine.writing.picker import Picker
from engine.writing.prompts import Draft, Prompts
from engine.writing.scheme import Place
from engine.writing.search import Search
from engine.writing.taste import Taste
from engine.writing.writers import Writer

ROOM_BESIDE_A_CUE = 5  # syllables


class Drafter(NamedTuple):
    """`line` counts from the start of the drafts' tasks."""

    writer: Writer
    palette: Palette
    taste: Taste
    places: list[Place]
    prompts: Prompts
    picker: Picker

    def longer(self, drafts: list[Draft], leanings: Leanings, line: int) -> list[Draft]:
        """Drafts that are one line longer, or none if the verse's next task has come to nothing."""
        place, task = self.places[len(drafts[0].lines)], min((draft.task for draft in drafts), key=lambda t: t.bars)
        effort = self.taste.effort if place.partner is None else self.taste.effort.answering()
        longer: list[Draft] = []
        for relaxed, trying in product((False, True), (effort, effort.spread_out())):
            longer += self._grown(drafts, leanings, line, relaxed, trying)
            if any(draft.task == task for draft in longer):
                return longer
            drafts = [draft for draft in drafts if draft.task == task]
        return []

    def _grown(self, drafts: list[Draft], leanings: Leanings, line: int, relaxed: bool, effort: Effort) -> list[Draft]:
        place, shares = self.places[len(drafts[0].lines)], Shares(effort, drafts)
        search = self._search(drafts, leanings, line, relaxed, shares)
        endings = search.endings()
        if place.sets_up and not relaxed:
            endings = self._answerable(search, endings, drafts, leanings, shares)
        bars = self.picker.shortlist(drafts, search.finish(endings), place, relaxed, shares)
        is_last = line == len(drafts[0].task.cues) - 1
        return self.picker.best(drafts, bars, None if is_last else shares) if bars else []

    def _search(
        self, drafts: list[Draft], leanings: Leanings, line: int | None, relaxed: bool, shares: Shares
    ) -> Search:
        """For that line of the drafts' tasks, or for one without a cue."""
        palette, place = self.palette, self.places[len(drafts[0].lines)]
        partner, syllables = place.partner, place.syllables or self.taste.syllables
        cues = [() if line is None else draft.task.cues[line] for draft in drafts]
        plans = self.prompts.plans(self.writer.pack.backward, drafts, cues)
        leanings = leanings.setting_up() if partner is None else leanings.answering(self.taste)
        slots = [
            Slot(
                state=draft.backward,
                plans=plan,
                cue=cue,
                ends_on_cue=bool(cue) and line == draft.task.flip,
                rhyme=None if partner is None else palette.target(draft.lines[partner], relaxed),
                before=draft.lines[-1] if draft.lines else (),
                syllables=max(syllables, palette.syllables[list(cue)].sum() + ROOM_BESIDE_A_CUE),
                head_start=draft.score,
            )
            for draft, cue, plan in zip(drafts, cues, plans, strict=True)
        ]
        return Search(self.writer, palette, self.taste, leanings, slots, shares)

    def _answerable(
        self, search: Search, endings: Beam, drafts: list[Draft], leanings: Leanings, shares: Shares
    ) -> Beam:
        """Choose endings in pairs: try an answer to each before its line is written, and keep those that have one."""
        bar, effort = len(drafts[0].lines), shares.effort
        wait = next(later for later, place in enumerate(self.places) if place.partner == bar) - bar
        endings = endings.rows(
            shares.best_endings(search.worth(endings), endings.slot, endings.words[:, 0], effort.pairs)
        )
        if not len(endings.slot):
            return endings
        worths = search.worth(endings)
        sketches = [
            drafts[slot]._replace(lines=[*drafts[slot].lines, *[tuple(words)] * wait], score=worth)
            for slot, words, worth in zip(endings.slot, endings.words.tolist(), worths, strict=True)
        ]
        trial = self._search(sketches, leanings, None, False, Shares(effort.answering(), sketches))
        answers = trial.endings()
        both = np.full(len(sketches), -NEVER, np.float32)
        np.maximum.at(both, answers.slot, trial.worth(answers))
        endings = endings._replace(promise=endings.promise + both - worths)
        return endings.rows(shares.best_endings(both, endings.slot, endings.words[:, 0], effort.answerable))
