"""Which move each couplet makes. Choosing it beforehand ties the two lines together, and varies the verse."""

from collections.abc import Collection, Sequence

import numpy as np

from engine.writing.scheme import Place
from models.tokens import Move

RESTED = 6  # lines before a move may come again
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
    Move.NEED: (0.7, 0.8, 0.6),
    Move.DARE: (0.1, 0.15, 0.7),
}


def opens_couplet(places: list[Place], bar: int) -> bool:
    return 0 <= bar < len(places) - 1 and places[bar].partner is None and places[bar + 1].partner == bar


def offered_moves(
    made: Sequence[Move], fitting: Collection[Move], bars: int, count: int, chance: np.random.Generator
) -> list[Move]:
    """A few for the next couplet to choose among, given the move of each line so far."""
    stage = 0 if not made else 2 if len(made) == bars - 2 else 1
    odds = np.array([row[stage] * (move in fitting and move not in made[-RESTED:]) for move, row in _ODDS.items()])
    return [Move(move) for move in chance.choice(list(_ODDS), count, replace=False, p=odds / odds.sum())]
