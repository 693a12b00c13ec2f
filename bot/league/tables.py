"""What is stored about tournaments."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from discord.utils import utcnow
from sqlalchemy import ForeignKey, Integer
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from bot.battle.ledger import TOURNAMENT_TIMER
from bot.battle.rules import Foul
from bot.dispatcher import set_timer
from bot.league.bracket import Tournament
from bot.store.table import Table


class TournamentRow(Table):
    __tablename__ = "tournaments"
    # Old buttons hold ids, so SQLite must never hand one out again.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(Integer, primary_key=True)
    guild_id: Mapped[int] = mapped_column(index=True)
    state: Mapped[dict[str, Any]]
    """A `bracket.Tournament`."""
    live: Mapped[bool] = mapped_column(default=True)
    role_id: Mapped[int | None]
    crowned_id: Mapped[int | None]
    """The champion who has been announced and given the role."""

    channel_id: Mapped[int]
    wants_threads: Mapped[bool]
    status_id: Mapped[int | None]
    revision: Mapped[int] = mapped_column(default=1)
    revision_shown: Mapped[int] = mapped_column(default=0)
    drawing: Mapped[str | None]
    """A digest of the last picture that was ordered."""
    picture: Mapped[str | None]
    """That `Picture`, from its arrival until it is shown."""


class Entrant(Table):
    """Finds a member's tournaments, for bans and /forget."""

    __tablename__ = "tournament_entrants"

    tournament_id: Mapped[int] = mapped_column(
        Integer, ForeignKey("tournaments.id", ondelete="CASCADE"), primary_key=True
    )
    user_id: Mapped[int] = mapped_column(primary_key=True, index=True)


@asynccontextmanager
async def changing(
    session: AsyncSession, number: int, guild_id: int | None = None, *, wake: bool = True
) -> AsyncIterator[tuple[TournamentRow, Tournament]]:
    """An id that a member gave must come with their server's."""
    row = await session.get(TournamentRow, number, with_for_update=True)
    if row is None or guild_id not in (None, row.guild_id):
        raise Foul("no_tournament")
    tournament = Tournament.model_validate(row.state)
    yield row, tournament
    if (state := tournament.model_dump(mode="json")) != row.state:
        row.state, row.live, row.revision = state, tournament.phase != "over", row.revision + 1
    if wake:
        await set_timer(session, TOURNAMENT_TIMER, number, utcnow())
