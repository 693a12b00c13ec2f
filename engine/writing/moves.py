"""Which move each couplet makes. Choosing it beforehand ties the two lines together, and varies the verse."""

from collections.abc import Collection, Sequence

import numpy as np

from engine.writing.scheme import Place
from models.tokens import Move

RESTED, JUST_MADE = 4, 1e-4  # for so many lines, a move that was made has this share of its odds
# The odds of each move in a verse's first couplet, in a middle one, and in its last.
# They favour the moves whose couplets are most often read as one thought.
_ODDS = {
    Move.LIKE: (3, 0.2, 0.2),
    Move.YOU: (1, 4, 1.5),
    Move.THEN: (2, 3, 1.5),
    Move.DOUBT: (0.7, 2.5, 2),
    Move.STILL: (0.5, 2, 1.5),
    Move.WHEN: (1.5, 0.5, 1),
    Move.SO: (1, 0.15, 0.15),
    Move.IF: (1, 0.3, 2.5),
    Move.GIFT: (1, 1.2, 0),
    Move.NEED: (0.1, 0.1, 0.1),
    Move.DARE: (0.1, 0.15, 0.7),
}


def opens_couplet(places: list[Place], bar: int) -> bool:
    return 0 <= bar < len(places) - 1 and places[bar].partner is None and places[bar + 1].partner == bar


def lateness(move: Move) -> float:
    """How well it suits the end of a verse, against its start."""
    first, middle, last = _ODDS.get(move, (1, 1, 1))
    return last / (first + middle)


def offered_moves(
    made: Sequence[Move],
    fitting: Collection[Move],
    starts: Sequence[int],
    bars: int,
    spare: int,
    chance: np.random.Generator,
) -> list[Move]:
    """One for each couplet at `starts` and some to spare, given the move of each line so far."""
    stages = [0 if start == 0 else 2 if start == bars - 2 else 1 for start in starts]
    odds = np.array(list(_ODDS.values()))[:, stages].sum(1) * [move in fitting for move in _ODDS]
    odds *= [JUST_MADE if move in made[-RESTED:] else 1 for move in _ODDS]
    drawn = np.argsort(-odds / chance.exponential(size=len(odds)))[: min(len(starts) + spare, np.count_nonzero(odds))]
    return [list(_ODDS)[at] for at in drawn]
