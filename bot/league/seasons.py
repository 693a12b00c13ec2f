"""/season close and export."""

import asyncio
import io

import discord
from discord.utils import utcnow
from sqlalchemy import delete, select, update
from sqlalchemy.ext.asyncio import AsyncSession

from bot.battle.hosting import Number
from bot.battle.moves import Interaction, think
from bot.battle.records import ClosedSeason, Standing, present_season, season_table
from bot.battle.tables import BattleRow, Rating
from bot.catalogue import locale_of, say
from bot.errors import Objection
from bot.feature import Feature
from bot.league.export import season_files
from bot.moderation.log import record
from bot.tree import AdminGroup


class Seasons(Feature):
    group = AdminGroup(name="season")

    @group.command()
    async def close(self, interaction: Interaction, season: Number) -> None:
        """Naming the season keeps a second press of Enter from closing the next one too."""
        guild_id = interaction.guild_id
        await think(interaction)
        async with self.bot.store.begin() as session:
            present, table = await season_table(session, guild_id, None)
            if season != present:
                raise Objection("season.not_present", present=present)
            session.add_all([ClosedSeason(guild_id=guild_id, number=season, closed_at=utcnow()), *table])
            ended = update(BattleRow).filter_by(guild_id=guild_id, season=None).where(BattleRow.ended_at.is_not(None))
            await session.execute(ended.values(season=season))
            await session.execute(delete(Rating).filter_by(guild_id=guild_id))
            await record(session, interaction, "season", number=season)
        await interaction.edit_original_response(content=say(locale_of(interaction), "season.closed", number=season))

    @group.command()
    async def export(self, interaction: Interaction, season: Number | None = None) -> None:
        guild_id = interaction.guild_id
        await think(interaction)
        async with self.bot.store.begin() as session:
            number, table = await season_table(session, guild_id, season)
            stamp = None if number == await present_season(session, guild_id) else number
            battles = select(BattleRow).filter_by(guild_id=guild_id, season=stamp).order_by(BattleRow.id)
            rows = (await session.scalars(battles)).all()
        files = await asyncio.to_thread(season_files, rows, table)
        await interaction.edit_original_response(
            content=say(locale_of(interaction), "season.exported", number=number),
            attachments=[discord.File(io.BytesIO(data), f"season-{number}-{name}.csv") for name, data in files.items()],
        )

    async def forget_member(self, session: AsyncSession, user_id: int) -> None:
        await session.execute(update(Standing).filter_by(user_id=user_id).values(user_id=0))

    async def forget_server(self, session: AsyncSession, guild_id: int) -> None:
        for table in (ClosedSeason, Standing):
            await session.execute(delete(table).filter_by(guild_id=guild_id))
