"""What is stored about battles."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import ForeignKey, Integer, String, false
from sqlalchemy.orm import Mapped, mapped_column

from bot.store.table import Table

Outcome = Literal["win", "loss", "draw"]


def _battle_id() -> Mapped[int]:
    return mapped_column(Integer, ForeignKey("battles.id", ondelete="CASCADE"), primary_key=True)


class BattleRow(Table):
    __tablename__ = "battles"
    # Old buttons hold ids, so SQLite must never hand one out again.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(Integer, primary_key=True)
    guild_id: Mapped[int] = mapped_column(index=True)
    host_id: Mapped[int] = mapped_column(index=True)
    state: Mapped[dict[str, Any]]
    """A `rules.Battle`."""
    began_at: Mapped[datetime | None]
    ended_at: Mapped[datetime | None]
    season: Mapped[int | None]
    """The closed season in which it ended. None in the present one."""
    tournament_id: Mapped[int | None]

    channel_id: Mapped[int]
    status_id: Mapped[int | None]
    wants_thread: Mapped[bool]
    thread_id: Mapped[int | None]
    prompt_id: Mapped[int | None]
    """The last cue's message, if it has buttons that the next cue must take away."""
    cards_id: Mapped[int | None]
    """The message that shows the verses' cards."""
    revision: Mapped[int]
    revision_shown: Mapped[int]
    cues_posted: Mapped[int]


class Seat(Table):
    """A contender's part in a battle, copied from its state so that records and ratings can be queried."""

    __tablename__ = "battle_seats"

    battle_id: Mapped[int] = _battle_id()
    seat: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(index=True)
    against_bot: Mapped[bool]
    outcome: Mapped[Outcome | None] = mapped_column(String)
    rated_place: Mapped[int | None]
    rating_change: Mapped[int | None]


class Entry(Table):
    """One verse."""

    __tablename__ = "battle_entries"

    battle_id: Mapped[int] = _battle_id()
    seat: Mapped[int] = mapped_column(primary_key=True)
    round: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(index=True)
    lines: Mapped[list[str]]
    recycled: Mapped[list[int]]
    """Line numbers, from 1."""
    shown: Mapped[bool]
    message_id: Mapped[int | None] = mapped_column(index=True)
    score: Mapped[float | None]
    judgement: Mapped[str | None]
    """The judge's `Scored`, card and all. It is kept only until the result has been posted."""


class Ballot(Table):
    __tablename__ = "battle_ballots"

    battle_id: Mapped[int] = _battle_id()
    voter_id: Mapped[int] = mapped_column(primary_key=True, index=True)
    seat: Mapped[int]
    struck: Mapped[bool] = mapped_column(server_default=false())


class Rating(Table):
    __tablename__ = "battle_ratings"

    guild_id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(primary_key=True)
    mu: Mapped[float]
    sigma: Mapped[float]


class OptOut(Table):
    """A member who takes no challenges on a server."""

    __tablename__ = "battle_opt_outs"

    guild_id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(primary_key=True)
