"""/modlog, and the lines for its channel. A line is stored with the action that it tells of, and posted afterwards."""

from typing import Any

import discord
from discord.utils import utcnow
from sqlalchemy import Integer, String, delete, select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from bot.catalogue import Locale, locale_of, say
from bot.client import Sixteen
from bot.dispatcher import set_timer
from bot.errors import require_permissions
from bot.feature import Feature
from bot.rejections import AUTOMOD_BLOCKED, lasting_code
from bot.replies import whisper
from bot.store.table import Table
from bot.text import pour
from bot.tree import AdminGroup

_POST = "modlog.post"
_NEEDED = ("view_channel", "send_messages", "embed_links")


class LogChannel(Table):
    __tablename__ = "log_channels"

    guild_id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    channel_id: Mapped[int]
    locale: Mapped[Locale] = mapped_column(String)


class LogLine(Table):
    """A row lasts only until it is posted."""

    __tablename__ = "log_lines"
    # The id is the post's nonce, so SQLite must never hand one out again.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(Integer, primary_key=True)
    guild_id: Mapped[int] = mapped_column(index=True)
    channel_id: Mapped[int]
    text: Mapped[str]


async def record(session: AsyncSession, interaction: discord.Interaction[Any], action: str, **values: object) -> bool:
    """Log what this member did, in the words of `log.ACTION`. Whether the server has a log."""
    return await notify(session, interaction.guild_id, action, who=interaction.user.id, **values)


async def notify(session: AsyncSession, guild_id: int | None, event: str, **values: object) -> bool:
    if (channel := await session.get(LogChannel, guild_id)) is None:
        return False
    text = say(channel.locale, f"log.{event}", **values)
    session.add(LogLine(guild_id=guild_id, channel_id=channel.channel_id, text=text))
    await set_timer(session, _POST, guild_id, utcnow())
    return True


class ModLog(Feature):
    modlog = AdminGroup(name="modlog")

    async def cog_load(self) -> None:
        self.bot.dispatcher.on(_POST, self._post)

    @modlog.command(name="set")
    async def choose(self, interaction: discord.Interaction[Sixteen], channel: discord.TextChannel) -> None:
        locale, granted = locale_of(interaction), channel.permissions_for(channel.guild.me)
        require_permissions(interaction, granted, _NEEDED, "daily.missing_permissions", channel=channel.id)
        async with self.bot.store.begin() as session:
            await session.merge(LogChannel(guild_id=interaction.guild_id, channel_id=channel.id, locale=locale))
            await record(session, interaction, "opened")
        is_public = channel.permissions_for(channel.guild.default_role).view_channel
        await whisper(interaction, say(locale, "mod.log_public" if is_public else "mod.log_on", channel=channel.id))

    @modlog.command()
    async def off(self, interaction: discord.Interaction[Sixteen]) -> None:
        async with self.bot.store.begin() as session:
            await record(session, interaction, "closed")
            await session.execute(delete(LogChannel).filter_by(guild_id=interaction.guild_id))
        await whisper(interaction, say(locale_of(interaction), "mod.log_off"))

    async def _post(self, guild_id: str) -> None:
        async with self.bot.store.begin() as session:
            lines = (
                await session.scalars(select(LogLine).filter_by(guild_id=int(guild_id)).order_by(LogLine.id))
            ).all()
        for line in lines:
            refusal = await self._send(line, line.text)
            if refusal in AUTOMOD_BLOCKED:
                # A report's first line links to the verse that the rest quotes.
                refusal = await self._send(line, line.text.partition("\n")[0])
            async with self.bot.store.begin() as session:
                await session.execute(delete(LogLine).filter_by(id=line.id))
                if refusal is not None and refusal not in AUTOMOD_BLOCKED:
                    # From now on, members who report are told that nobody would see it.
                    await session.execute(delete(LogChannel).filter_by(channel_id=line.channel_id))

    async def _send(self, line: LogLine, text: str) -> int | None:
        """The code of a lasting refusal, if there is one."""
        try:
            await self.bot.get_partial_messageable(line.channel_id).send(**pour(text), nonce=f"log {line.id}")
        except discord.HTTPException as error:
            return lasting_code(error, f"log channel {line.channel_id}")
        return None

    @Feature.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        async with self.bot.store.begin() as session:
            await session.execute(delete(LogChannel).filter_by(channel_id=channel.id))

    async def forget_server(self, session: AsyncSession, guild_id: int) -> None:
        for table in (LogChannel, LogLine):
            await session.execute(delete(table).filter_by(guild_id=guild_id))
