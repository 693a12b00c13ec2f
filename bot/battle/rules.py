"""The rules of a battle, as a state machine that knows no Discord, database or clock.

    challenged → writing → (answering) → judging → revealing → voting → over
                    ↑─────────── next round ───────────┘

A member's move raises `Foul` and changes nothing if it is not allowed. A report from the worker, the announcer or the
clock is ignored if it no longer applies, so it is safe to repeat.
"""

import random
import secrets
from collections import Counter
from datetime import datetime, timedelta
from statistics import fmean
from typing import Literal, Self

from pydantic import BaseModel, Field

from models.language import LanguageCode
from models.script import Script

Format = Literal["duel", "bot", "open"]
Phase = Literal["challenged", "writing", "answering", "judging", "revealing", "voting", "over"]
Verdict = Literal["crowd", "tiebreak", "judge", "draw", "no_show", "forfeit", "disqualified", "overruled"]
CallOff = Literal[
    "declined", "withdrawn", "unanswered", "nobody_wrote", "too_few", "bot_silent", "blocked",
    "deleted", "locked_out", "cancelled", "voided",
]  # fmt: skip

THE_BOT = 0
MAX_ROUNDS = 3
MAX_ENTRANTS = 25
MIN_VOTERS_TO_RATE = 3
_LEAST_TIME_TO_ACCEPT, _MOST_TIME_TO_ACCEPT = timedelta(minutes=10), timedelta(days=1)


def new_alias() -> int:
    """A stand-in for the id of a member who asked to be forgotten. No Discord id is negative."""
    return -1 - secrets.randbits(62)


class Foul(Exception):
    """A move that the rules do not allow. The catalogues explain each `code` under `battle.foul`."""

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.code = code


class Terms(BaseModel, frozen=True):
    format: Format
    rounds: int
    bars: int
    theme: str | None
    language: LanguageCode
    script: Script
    time_to_write: timedelta
    time_to_vote: timedelta
    explicit: bool = False
    blocked_words: tuple[str, ...] = ()
    judges: int | None = None
    """The role that votes in place of the crowd."""

    @property
    def voters_to_rate(self) -> int:
        return 1 if self.judges else MIN_VOTERS_TO_RATE


class Contender(BaseModel):
    """A contender's seat is their index, and never changes."""

    member: int
    """A Discord id, `THE_BOT`, or a negative alias for a member who asked to be forgotten."""
    name: str
    rounds_written: int = 0
    scores: list[float | None] = []
    """One for each judged round. None where the judge could not be reached."""
    out: bool = False

    @property
    def score(self) -> float | None:
        known = [score for score in self.scores if score is not None]
        return round(fmean(known), 1) if known and len(known) == len(self.scores) else None


class Cue(BaseModel, frozen=True):
    """Something to be said in public, once."""

    kind: Literal["turn", "verse", "vote", "ending"]
    round: int = 0
    seat: int = 0


class Result(BaseModel, frozen=True):
    verdict: Verdict
    places: dict[int, int]
    """By seat, counting from 1. Equals share a place."""
    votes: dict[int, int]
    rated: bool

    @property
    def winners(self) -> list[int]:
        return [seat for seat, place in self.places.items() if place == 1]


class Battle(BaseModel):
    terms: Terms
    host: int
    phase: Phase
    deadline: datetime | None = None
    round: int = 1
    contenders: list[Contender] = []
    lineup: list[int] = []
    """The seats in the order in which their verses are shown. Ballots name a position in it, which hides the seat."""
    cues: list[Cue] = []
    result: Result | None = None
    called_off: CallOff | None = None
    ballots: dict[int, int] = Field(default={}, exclude=True)
    """The seat that each voter chose. They are stored apart, a row each."""

    @classmethod
    def duel(cls, terms: Terms, challenger: Contender, opponent: Contender, now: datetime) -> Self:
        if challenger.member == opponent.member:
            raise Foul("own_challenge")
        deadline = now + min(max(terms.time_to_write, _LEAST_TIME_TO_ACCEPT), _MOST_TIME_TO_ACCEPT)
        rivals = [challenger, opponent]
        return cls(terms=terms, host=challenger.member, phase="challenged", deadline=deadline, contenders=rivals)

    @classmethod
    def against_bot(cls, terms: Terms, member: Contender, bot_name: str, now: datetime) -> Self:
        rivals = [member, Contender(member=THE_BOT, name=bot_name)]
        return cls(
            terms=terms, host=member.member, phase="writing", deadline=now + terms.time_to_write, contenders=rivals
        )

    @classmethod
    def open_round(cls, terms: Terms, host: int, now: datetime) -> Self:
        return cls(terms=terms, host=host, phase="writing", deadline=now + terms.time_to_write)

    @property
    def is_open_round(self) -> bool:
        return self.terms.format == "open"

    @property
    def standing(self) -> list[int]:
        """The seats that are still in."""
        return [seat for seat, contender in enumerate(self.contenders) if not contender.out]

    @property
    def awaited(self) -> list[int]:
        """The members whose turn it is."""
        if self.phase == "challenged":
            return [self.contenders[1].member]
        if self.phase != "writing" or self.is_open_round:
            return []
        return [one.member for one in self.contenders if one.member != THE_BOT and one.rounds_written < self.round]

    def seat_of(self, member: int) -> int | None:
        return next((seat for seat, one in enumerate(self.contenders) if one.member == member), None)

    # Members' moves

    def accept(self, member: int, now: datetime) -> None:
        self._require("challenged", now, "challenge_closed")
        if self.seat_of(member) != 1:
            raise Foul("not_challenged")
        self._begin_writing(now)

    def decline(self, member: int, now: datetime) -> None:
        """The opponent declines, or the challenger takes the challenge back."""
        self._require("challenged", now, "challenge_closed")
        if self.seat_of(member) is None:
            raise Foul("not_challenged")
        self.call_off("withdrawn" if member == self.host else "declined")

    def check_writer(self, member: int, round: int, now: datetime) -> None:
        seat = self.seat_of(member)
        if seat is None and not self.is_open_round:
            raise Foul("not_contender")
        self._require("writing", now, "writing_closed")
        if round != self.round:
            raise Foul("writing_closed")
        if seat not in self.standing and len(self.standing) >= MAX_ENTRANTS:
            raise Foul("full")

    def hand_in(self, member: int, name: str, round: int, now: datetime) -> int:
        """Take a verse, or a new version of one that is still sealed, and give its seat."""
        self.check_writer(member, round, now)
        seat = self.seat_of(member)
        if seat is None:
            seat = len(self.contenders)
            self.contenders.append(Contender(member=member, name=name))
        self.contenders[seat].rounds_written, self.contenders[seat].out = round, False
        if self.terms.format == "bot":
            self._enter("answering")
        elif self.terms.format == "duel" and not self.awaited:
            self._enter("judging")
        return seat

    def vote(self, voter: int, position: int, now: datetime) -> int:
        """Cast or change a ballot, and give the seat that it is for."""
        self._require("voting", now, "vote_closed")
        own_seat = self.seat_of(voter)
        if own_seat is not None and not self.is_open_round:
            raise Foul("own_duel")
        if not 0 <= position < len(self.lineup) or self.lineup[position] not in self.standing:
            raise Foul("entry_gone")
        if self.lineup[position] == own_seat:
            raise Foul("own_entry")
        self.ballots[voter] = self.lineup[position]
        return self.lineup[position]

    def check_quitter(self, member: int) -> int:
        if self.phase == "over":
            raise Foul("over")
        seat = self.seat_of(member)
        if seat is None or seat not in self.standing:
            raise Foul("not_contender")
        return seat

    def forfeit(self, member: int) -> None:
        seat = self.check_quitter(member)
        if self.phase == "challenged":
            self.call_off("withdrawn" if member == self.host else "declined")
        elif self.is_open_round:
            self._drop_entry(seat)
        else:
            self._walk_over(seat, "forfeit")

    def forget(self, member: int, alias: int) -> None:
        """An alias takes the place of a member who is out or finished, so that the others' results stand."""
        if (seat := self.seat_of(member)) is not None:
            self.contenders[seat].member, self.contenders[seat].name = alias, ""
        if self.host == member:
            self.host = alias

    # Moderators' moves

    def cancel(self) -> None:
        if self.phase == "over":
            raise Foul("over")
        self.call_off("cancelled")

    def void(self) -> None:
        if self.result is None:
            raise Foul("no_result")
        self.result, self.called_off = None, "voided"
        self.cues.append(Cue(kind="ending"))

    def overrule(self, member: int) -> None:
        """Put a contender first. The others keep their order."""
        if self.result is None:
            raise Foul("no_result")
        winner, before = self.seat_of(member), self.result.places
        if winner is None or winner not in before:
            raise Foul("not_placed")
        if self.result.winners == [winner]:
            raise Foul("won_already")
        others = {seat: place for seat, place in before.items() if seat != winner}
        places = {seat: 2 + sum(other < place for other in others.values()) for seat, place in others.items()}
        self.result = self.result.model_copy(update={"verdict": "overruled", "places": {winner: 1} | places})
        self.cues.append(Cue(kind="ending"))

    def strike(self, seat: int) -> None:
        """Take one ballot out of a counted result. A result that the ballots did not decide keeps its places."""
        if (before := self.result) is None or not before.votes.get(seat):
            return
        votes = before.votes | {seat: before.votes[seat] - 1}
        stands = before.verdict in ("no_show", "forfeit", "disqualified", "overruled")
        verdict, places = (before.verdict, before.places) if stands else self._rank(votes)
        self.result = Result(verdict=verdict, places=places, votes=votes, rated=self._is_rated(votes))
        if (self.result.winners, self.result.rated) != (before.winners, before.rated):
            self.cues.append(Cue(kind="ending"))

    def seat_of_entry(self, number: int) -> int:
        """Entries count from 1: as shown in an open round, and as named in a duel's title."""
        if not 1 <= number <= len(self.lineup):
            raise Foul("no_such_entry")
        return self.lineup[number - 1]

    def disqualify(self, seat: int) -> None:
        """A result that has been counted stands."""
        if self.phase == "over" or seat not in self.standing:
            return
        if self.phase == "challenged":
            self.call_off("cancelled")
        elif self.is_open_round:
            self._drop_entry(seat)
        else:
            self._walk_over(seat, "disqualified")

    # Reports

    def bot_answered(self, round: int) -> bool:
        """Whether the answer was still wanted."""
        if (self.phase, self.round) != ("answering", round):
            return False
        self.contenders[1].rounds_written = round
        self._enter("judging")
        return True

    def judged(self, seat: int, round: int, score: float | None) -> bool:
        """Whether the score was still wanted."""
        if (self.phase, self.round) != ("judging", round) or len(self.contenders[seat].scores) >= round:
            return False
        self.contenders[seat].scores.append(score)
        self._reveal_when_judged()
        return True

    def verse_blocked(self, seat: int) -> None:
        if self.phase == "revealing" and self.is_open_round:
            self._drop_entry(seat)
        elif self.phase == "revealing":
            self.contenders[seat].out = True
            self.call_off("blocked")

    def revealed(self, now: datetime) -> None:
        """The verses are in view. Only now does the next clock start, so an outage cannot use up the vote."""
        if self.phase != "revealing":
            return
        if self.round < self.terms.rounds:
            self.round += 1
            self._begin_writing(now)
        else:
            self._enter("voting", now + self.terms.time_to_vote)
            self.cues.append(Cue(kind="vote"))

    def tick(self, now: datetime) -> None:
        if self.deadline is None or now < self.deadline:
            return
        if self.phase == "challenged":
            self.call_off("unanswered")
        elif self.phase == "voting":
            self._decide(*self._rank(self._tally()))
        elif self.is_open_round and len(self.standing) < 2:
            self.call_off("too_few")
        elif self.is_open_round:
            self._enter("judging")
        elif len(self.awaited) == 1 and self.terms.format == "duel":
            self._walk_over(self.check_quitter(self.awaited[0]), "no_show")
        else:
            self.call_off("nobody_wrote")

    def call_off(self, reason: CallOff) -> None:
        """End with no result, unless it has ended already."""
        if self.phase != "over":
            self.called_off = reason
            self._end()

    def _require(self, phase: Phase, now: datetime, foul: str) -> None:
        if self.phase == "over":
            raise Foul("over")
        if self.phase != phase or self.deadline is None or now >= self.deadline:
            raise Foul(foul)

    def _enter(self, phase: Phase, deadline: datetime | None = None) -> None:
        self.phase, self.deadline = phase, deadline

    def _begin_writing(self, now: datetime) -> None:
        self._enter("writing", now + self.terms.time_to_write)
        self.cues.append(Cue(kind="turn", round=self.round))

    def _reveal_when_judged(self) -> None:
        if all(len(self.contenders[seat].scores) == self.round for seat in self.standing):
            self.lineup = self.standing
            if self.is_open_round:
                # The order of entry would tell who wrote what.
                random.shuffle(self.lineup)
            self._enter("revealing")
            self.cues += [Cue(kind="verse", round=self.round, seat=seat) for seat in self.lineup]

    def _drop_entry(self, seat: int) -> None:
        self.contenders[seat].out = True
        if self.phase != "writing" and len(self.standing) < 2:
            self.call_off("too_few")
        elif self.phase == "judging":
            self._reveal_when_judged()

    def _tally(self) -> dict[int, int]:
        votes = Counter(self.ballots.values())
        return {seat: votes[seat] for seat in self.standing}

    def _walk_over(self, loser: int, verdict: Verdict) -> None:
        # Ballots already cast make it a rated loss, or a forfeit would be a way to keep one's rating.
        self._decide(verdict, {1 - loser: 1, loser: 2})

    def _rank(self, votes: dict[int, int]) -> tuple[Verdict, dict[int, int]]:
        scores = {seat: self.contenders[seat].score for seat in votes}

        def beats(one: int, other: int) -> bool:
            if votes[one] != votes[other]:
                return votes[one] > votes[other]
            # The judge parts equals only when it has heard them all.
            heard = all(scores[seat] is not None for seat in votes if votes[seat] == votes[one])
            return heard and (scores[one] or 0) > (scores[other] or 0)

        places = {seat: 1 + sum(beats(other, seat) for other in votes) for seat in votes}
        most, next_most, *_ = sorted(votes.values(), reverse=True)
        if list(places.values()).count(1) > 1:
            return "draw", places
        return "crowd" if most > next_most else "tiebreak" if most else "judge", places

    def _is_rated(self, votes: dict[int, int]) -> bool:
        return self.terms.format != "bot" and sum(votes.values()) >= self.terms.voters_to_rate

    def _decide(self, verdict: Verdict, places: dict[int, int]) -> None:
        votes = self._tally()
        self.result = Result(verdict=verdict, places=places, votes=votes, rated=self._is_rated(votes))
        self._end()

    def _end(self) -> None:
        # A challenge that came to nothing needs no message beyond its status.
        if self.phase != "challenged":
            self.cues.append(Cue(kind="ending"))
        self._enter("over")
