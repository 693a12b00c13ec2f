"""Which lines of a verse rhyme with which."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from models.tokens import Role


class Place(NamedTuple):
    partner: int | None  # the earlier line to rhyme with
    family: int  # lines that share its rhyme, itself included
    role: Role
    settles: bool  # no earlier line is left waiting for its answer
    syllables: int | None = None  # None for the usual length

    @property
    def sets_up(self) -> bool:
        return self.partner is None and self.family > 1


def places(scheme: str, bars: int) -> list[Place]:
    """A scheme starts afresh when it runs out, unless no letter repeats in it: "AB" means ABAB, and "A" one rhyme."""
    afresh = len(set(scheme)) < len(scheme)
    return places_of([(bar // len(scheme) * afresh, scheme[bar % len(scheme)]) for bar in range(bars)])


def places_of(rhymes: Sequence[Hashable]) -> list[Place]:
    """From a name for each line's rhyme."""
    bars, found = len(rhymes), []
    for bar, rhyme in enumerate(rhymes):
        partner = max((earlier for earlier in range(bar) if rhymes[earlier] == rhyme), default=None)
        if partner is not None:
            role = Role.ANSWERS_LAST if bar == bars - 1 else Role.ANSWERS
        else:
            role = Role.SETS_UP_LAST if bar >= bars - 2 else Role.SETS_UP
        waiting = any(rhymes[: bar + 1].count(later) == 1 for later in rhymes[bar + 1 :])
        found.append(Place(partner, rhymes.count(rhyme), role, not waiting))
    return found
