"""Which move each couplet makes. Choosing it beforehand ties the two lines together, and varies the verse."""

from collections.abc import Sequence

import numpy as np

from engine.writing.scheme import Place
from models.tokens import Move

RESTED = 6  # lines before a move may come again
# The odds of each move in a verse's first couplet, in a middle one, and in its last.
_ODDS = {
    Move.LIKE: (3, 1, 1),
    Move.YOU: (0.7, 3, 0.7),
    Move.THEN: (1.5, 2, 0),
    Move.DOUBT: (1, 2, 0.7),
    Move.STILL: (1, 2, 0.5),
    Move.WHEN: (2, 1, 2),
    Move.SO: (1.5, 1, 1.5),
    Move.IF: (1, 0.3, 1.2),
    Move.GIFT: (1.5, 1, 0),
    Move.NEED: (0.3, 1, 1),
    Move.DARE: (0.5, 0.5, 3),
}


def opens_couplet(places: list[Place], bar: int) -> bool:
    return 0 <= bar < len(places) - 1 and places[bar].partner is None and places[bar + 1].partner == bar


def offered_moves(made: Sequence[Move], bars: int, count: int, chance: np.random.Generator) -> list[Move]:
    """A few for the next couplet to choose among, given the move of each line so far."""
    stage = 0 if not made else 2 if len(made) == bars - 2 else 1
    odds = np.array([row[stage] * (move not in made[-RESTED:]) for move, row in _ODDS.items()])
    return [Move(move) for move in chance.choice(list(_ODDS), count, replace=False, p=odds / odds.sum())]
