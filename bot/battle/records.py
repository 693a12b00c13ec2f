"""A season's table: worked out for the present season, and kept for closed ones."""

from collections import Counter
from collections.abc import Collection
from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from bot.battle.ratings import points
from bot.battle.tables import BattleRow, Rating, Seat
from bot.errors import Objection
from bot.store.table import Table

Records = Counter[tuple[int, bool, str | None]]


class ClosedSeason(Table):
    __tablename__ = "seasons"

    guild_id: Mapped[int] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    closed_at: Mapped[datetime]


class Standing(Table):
    __tablename__ = "season_standings"

    guild_id: Mapped[int] = mapped_column(primary_key=True)
    season: Mapped[int] = mapped_column(primary_key=True)
    rank: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(index=True)
    """0 for a member who asked to be forgotten."""
    points: Mapped[int]
    wins: Mapped[int]
    losses: Mapped[int]
    draws: Mapped[int]


async def present_season(session: AsyncSession, guild_id: int | None) -> int:
    return 1 + (await session.scalar(select(func.max(ClosedSeason.number)).filter_by(guild_id=guild_id)) or 0)


async def read_ranking(session: AsyncSession, guild_id: int | None) -> list[Rating]:
    best_first = (Rating.mu - Rating.sigma).desc()
    return list(await session.scalars(select(Rating).filter_by(guild_id=guild_id).order_by(best_first, Rating.user_id)))


async def read_records(session: AsyncSession, guild_id: int | None, members: Collection[int] = ()) -> Records:
    """This season's, for these members or else for everyone."""
    kind = (Seat.user_id, Seat.against_bot, Seat.outcome)
    seats = select(*kind, func.count()).join(BattleRow).filter_by(guild_id=guild_id, season=None).group_by(*kind)
    counts = await session.execute(seats.where(Seat.user_id.in_(members)) if members else seats)
    return Counter({(member, against_bot, outcome): count for member, against_bot, outcome, count in counts})


async def season_table(session: AsyncSession, guild_id: int | None, season: int | None) -> tuple[int, list[Standing]]:
    """A season's number and table. None means the present season."""
    present = await present_season(session, guild_id)
    if season and season > present:
        raise Objection("season.unknown", present=present)
    if season and season < present:
        kept = select(Standing).filter_by(guild_id=guild_id, season=season).order_by(Standing.rank)
        return season, list(await session.scalars(kept))
    records = await read_records(session, guild_id)
    return present, [
        Standing(
            guild_id=guild_id,
            season=present,
            rank=rank,
            user_id=rating.user_id,
            points=points(rating),
            wins=records[rating.user_id, False, "win"],
            losses=records[rating.user_id, False, "loss"],
            draws=records[rating.user_id, False, "draw"],
        )
        for rank, rating in enumerate(await read_ranking(session, guild_id), 1)
    ]
