"""How hard the search looks: how many rows it keeps at each stage, and how they are shared out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from engine.writing.beam import NEVER, ranks
from engine.writing.prompts import Draft
from models.arrays import Floats, Ints
from models.tokens import Move

ALIKE = 2  # rows that may end on one word, outside the beam
_WIDTHS = (
    "endings",
    "pairs",
    "answerable",
    "beam",
    "shortlist",
    "drafts",
    "answer_endings",
    "answer_beam",
    "answer_shortlist",
)


@dataclass(frozen=True)
class Effort:
    """The widths are for one plain couplet."""

    hopeless: float = 7.0  # nats behind its move's best at which a part-written line is dropped
    endings: int = 96
    pairs: int = 48  # of those, that an answer is tried for
    answerable: int = 28  # of those, that grow into lines
    beam: int = 64
    shortlist: int = 44  # finished lines that are read forwards
    drafts: int = 8  # first lines that get an answer
    answer_endings: int = 44
    answer_beam: int = 52
    answer_shortlist: int = 28
    alike: int = 7  # rows of the beam that may share a draft and a last word
    moves: int = 5  # on offer, beyond one for each couplet
    one_move: float = 0.5  # the most that a move may have of a couplet's rows
    for_a_key: float = 1.4  # few lines have room for a given word, so the search looks wider for one

    def times(self, factor: float) -> Self:
        widths = {name: round(factor * getattr(self, name)) for name in _WIDTHS}
        return replace(self, **widths)

    def answering(self) -> Self:
        return replace(self, endings=self.answer_endings, beam=self.answer_beam, shortlist=self.answer_shortlist)

    def spread_out(self) -> Self:
        """For a second try, when the picker has dropped every line on the few endings that the first one kept."""
        return replace(self, endings=2 * self.endings, beam=2 * self.beam, alike=ALIKE, hopeless=3 * self.hopeless)


class Shares:
    """Which rows go on. Each task has a share of its own, as a line with a key to say would lose to any without."""

    def __init__(self, effort: Effort, drafts: Sequence[Draft]) -> None:
        self.effort = effort
        tasks, moves = [draft.task for draft in drafts], [draft.moves[-1] for draft in drafts]
        distinct = list(dict.fromkeys(tasks))
        self._task = np.array([distinct.index(task) for task in tasks])
        self.lane: Ints = self._task * len(Move) + moves
        keyed = np.array([effort.for_a_key if any(task.cues) else 1.0 for task in tasks])
        self._of_task = keyed * [len(task.bars) for task in tasks]
        self.total = sum(len(task.bars) for task in distinct)
        is_alone = np.array([len(set(self.lane[self._task == task])) == 1 for task in self._task])
        self._of_lane = np.where(is_alone, self._of_task, keyed * effort.one_move)

    def best_endings(self, worth: Floats, draft: Ints, ending: Ints, width: int) -> Ints:
        """A family is a task's rows that end on one word, whatever their drafts."""
        return self.best(worth, draft, ending * len(self._task) + self._task[draft], width)

    def best(self, worth: Floats, draft: Ints, family: Ints, width: int, each: int = ALIKE) -> Ints:
        """The places of the rows to keep, the best first, with at most `each` of one family."""
        order = np.argsort(-worth)[: (worth > -NEVER / 2).sum()]
        order = order[ranks(family[order]) < each]
        for group, share in ((self.lane, self._of_lane), (self._task, self._of_task)):
            order = order[ranks(group[draft[order]]) < width * share[draft[order]]]
        return order
