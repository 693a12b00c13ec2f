"""A single-elimination tournament, with no Discord, database or clock.

The bracket follows from its duels: `settle` reads them all again, so a repeat changes nothing, and a result that a
moderator has changed sends the right member on.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from bot.battle.rules import Battle, Foul, Terms

MIN_PLAYERS, MAX_PLAYERS = 3, 64

Ending = Literal["too_few", "cancelled", "locked_out"]


class Player(BaseModel):
    member: int
    name: str
    out: bool = False
    """Banned or forgotten."""


class Match(BaseModel):
    sides: tuple[int | None, int | None] = (None, None)
    """Indices of players, so the lower is the higher seed. None is a bye, or a place that is not filled yet."""
    ready: bool = False
    """Whether the matches that lead to it are settled."""
    battle: int | None = None
    replayed: bool = False
    settled: bool = False
    winner: int | None = None

    @property
    def players(self) -> list[int]:
        return [side for side in self.sides if side is not None]


def seed_order(size: int) -> list[int]:
    """The seeds from top to bottom of a bracket, from 0, such that the best meet as late as they can."""
    return [0] if size == 1 else [seed for high in seed_order(size // 2) for seed in (high, size - 1 - high)]


class Tournament(BaseModel):
    terms: Terms
    closes_at: datetime
    players: list[Player] = []
    """In the order of signing up, and from the draw on in the order of seeding."""
    rounds: list[list[Match]] = []
    called_off: Ending | None = None

    @property
    def phase(self) -> Literal["signup", "playing", "over"]:
        if self.called_off or (self.rounds and self.rounds[-1][0].settled):
            return "over"
        return "playing" if self.rounds else "signup"

    @property
    def champion(self) -> Player | None:
        winner = self.rounds[-1][0].winner if self.rounds and not self.called_off else None
        return None if winner is None else self.players[winner]

    @property
    def matches(self) -> list[Match]:
        return [match for round in self.rounds for match in round]

    @property
    def round(self) -> int:
        """The index of the first round that is not settled, while the tournament is being played."""
        return next(index for index, round in enumerate(self.rounds) if not all(match.settled for match in round))

    @property
    def due(self) -> list[Match]:
        """The matches that need a duel now."""
        waiting = self.rounds[self.round] if self.phase == "playing" else []
        return [match for match in waiting if not match.settled and match.battle is None]

    def player(self, member: int) -> Player | None:
        return next((player for player in self.players if player.member == member), None)

    def join(self, member: int, name: str, now: datetime) -> None:
        self._require_signup(now)
        if self.player(member):
            raise Foul("signed_up")
        if len(self.players) >= MAX_PLAYERS:
            raise Foul("bracket_full")
        self.players.append(Player(member=member, name=name))

    def leave(self, member: int, now: datetime) -> None:
        self._require_signup(now)
        if not self.player(member):
            raise Foul("not_signed_up")
        self.expel(member)

    def expel(self, member: int) -> None:
        if (player := self.player(member)) and self.rounds:
            player.out = True
        elif player:
            self.players.remove(player)

    def call_off(self, reason: Ending) -> None:
        if self.phase != "over":
            self.called_off = reason

    def draw(self, ratings: Mapping[int, float], unrated: float) -> None:
        """Seed by rating, and equals by who signed up first. The byes go to the highest seeds."""
        count = len(self.players)
        if count < MIN_PLAYERS:
            self.call_off("too_few")
            return
        self.players.sort(key=lambda player: -ratings.get(player.member, unrated))
        depth = (count - 1).bit_length()
        slots = [seed if seed < count else None for seed in seed_order(2**depth)]
        self.rounds = [[Match(sides=pair, ready=True) for pair in zip(slots[::2], slots[1::2], strict=True)]]
        self.rounds += [[Match() for _ in range(2**left)] for left in reversed(range(depth - 1))]

    def settle(self, battles: Mapping[int, Battle]) -> None:
        """Bring every match in line with its duel, and with the matches that lead to it."""
        if self.called_off:
            return
        for depth, round in enumerate(self.rounds):
            for index in range(len(round)):
                if depth:
                    one, other = self.rounds[depth - 1][2 * index : 2 * index + 2]
                    sides, ready = (one.winner, other.winner), one.settled and other.settled
                    if (sides, ready) != (round[index].sides, round[index].ready):
                        round[index] = Match(sides=sides, ready=ready)
                if round[index].ready and not self._is_history(depth, index):
                    self._settle(round[index], battles)

    def _is_history(self, depth: int, index: int) -> bool:
        """Whether a later duel on its path has been fought to the end."""
        path = (round[index >> steps] for steps, round in enumerate(self.rounds[depth + 1 :], 1))
        return any(match.settled and match.battle for match in path)

    def _settle(self, match: Match, battles: Mapping[int, Battle]) -> None:
        if match.battle is not None:
            battle = battles[match.battle]
            if battle.phase != "over":
                return
            if battle.result or battle.called_off in ("nobody_wrote", "blocked") or match.replayed:
                seats: Sequence[int] = battle.result.winners if battle.result else battle.standing
                match.settled, match.winner = True, min(match.players[seat] for seat in seats)
                return
            match.battle, match.replayed, match.settled, match.winner = None, True, False, None
        present = [player for player in match.players if not self.players[player].out]
        if len(present) < 2 and not match.settled:
            match.settled, match.winner = True, min(present, default=None)

    def _require_signup(self, now: datetime) -> None:
        if self.phase != "signup" or now >= self.closes_at:
            raise Foul("signup_closed")
