"""Which move each couplet makes. Choosing it beforehand ties the two lines together, and varies the verse."""

import numpy as np

from engine.writing.scheme import Place
from models.tokens import Move

RESTED = 4  # couplets before a move may come again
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


def choose_moves(places: list[Place], given: int, chance: np.random.Generator) -> list[Move]:
    """One for each line. The `given` lines of an opening, and lines outside a couplet, make none."""
    moves, made = [Move.NONE] * len(places), list[Move]()
    for bar in range(given, len(places) - 1):
        if places[bar].partner is None and places[bar + 1].partner == bar:
            stage = 0 if bar == 0 else 2 if bar == len(places) - 2 else 1
            odds = np.array([row[stage] * (move not in made[-RESTED:]) for move, row in _ODDS.items()])
            made.append(Move(chance.choice(list(_ODDS), p=odds / odds.sum())))
            moves[bar] = moves[bar + 1] = made[-1]
    return moves
