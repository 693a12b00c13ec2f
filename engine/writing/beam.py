"""What the search is given, what it carries along, and what it finds."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from torch import Tensor

from engine.writing.palette import Target
from models.arrays import Flags, Floats, Ints
from models.reader import State

NEVER = 1e4  # a cost that rules a word out
Line = tuple[int, ...]  # palette words, last first
Lines = Sequence[Line]


class Task(NamedTuple):
    """A few lines to be written together."""

    cues: tuple[Line, ...] = ()  # what each must say
    flip: int | None = None  # the one that must end on its cue
    bars: tuple[int, ...] = ()  # where in the verse such lines start; each place gets its own


class Slot(NamedTuple):
    """A line to be written after one draft."""

    state: State
    plans: Tensor  # [longest cue + 1, embedding], by how much of the cue has been said
    cue: Line  # words that the line must hold
    ends_on_cue: bool
    rhyme: Target | None
    before: Sequence[int]  # the draft's latest line
    syllables: int
    head_start: float  # the draft's own score


class Beam(NamedTuple):
    """Part-written lines, a row each."""

    slot: Ints
    words: Ints  # [rows, steps], last word first
    said: Ints  # syllables
    length: Ints  # syllables when finished
    cue_said: Ints
    rhyming: Flags  # every syllable so far has matched
    relevance: Floats  # of the word nearest to the theme
    merit: Floats  # rewards, less costs and the writer's surprise
    promise: Floats  # what the slot's draft has, and what an answer to this ending should bring
    state: State

    def rows(self, index: Ints) -> Self:
        columns: Sequence[Any] = self
        return type(self)(*(column[index] for column in columns))


class Bar(NamedTuple):
    """A finished line."""

    slot: int
    words: Line
    merit: float
    promise: float
    state: State  # with the line's first word still to be read


def best_varied(worth: Floats, family: Ints, count: int, each: int) -> Ints:
    """The places of the `count` best, with at most `each` of one family and none that is ruled out."""
    order = np.argsort(-worth, kind="stable")[: (worth > -NEVER / 2).sum()]
    return order[ranks(family[order]) < each][:count]


def ranks(groups: Ints) -> Ints:
    """How many of its own group come before each entry."""
    order = groups.argsort(kind="stable")
    in_order, found = groups[order], np.empty(len(groups), np.int64)
    found[order] = np.arange(len(groups)) - in_order.searchsorted(in_order)
    return found


def padded(rows: Sequence[Sequence[int]]) -> Ints:
    width = max(map(len, rows))
    return np.array([[*row, *[-1] * (width - len(row))] for row in rows])
