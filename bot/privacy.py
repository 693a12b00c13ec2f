"""Deleting data: a member's with /forget, and a server's 30 days after the bot has left it."""

import re
from collections.abc import Collection
from datetime import timedelta
from typing import Any, Self

import discord
from discord import app_commands
from discord.utils import utcnow
from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from bot.catalogue import locale_of, say
from bot.client import Sixteen
from bot.dispatcher import cancel_timer, set_timer
from bot.errors import answering_errors
from bot.feature import Feature
from bot.orders import Order
from bot.store.table import Table, insert
from bot.tree import usable_anywhere
from engine.jobs import Refused

KEPT_AFTER_REMOVAL = timedelta(days=30)

_PURGE = "server.purge"


class Server(Table):
    """A server that the bot has been in, which shows when it was removed while offline."""

    __tablename__ = "servers"

    guild_id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    removed: Mapped[bool]


class ForgetButton(discord.ui.DynamicItem[discord.ui.Button[discord.ui.View]], template="forget:(?P<answer>yes|no)"):
    """It acts for whoever presses it, so its id needs to name nobody."""

    def __init__(self, answer: str, interaction: discord.Interaction[Any]) -> None:
        self.confirms = answer == "yes"
        style = discord.ButtonStyle.danger if self.confirms else discord.ButtonStyle.secondary
        label = say(locale_of(interaction), f"forget.{answer}")
        super().__init__(discord.ui.Button(label=label, style=style, custom_id=f"forget:{answer}"))

    @classmethod
    async def from_custom_id(
        cls, interaction: discord.Interaction[Any], item: discord.ui.Item[Any], match: re.Match[str], /
    ) -> Self:
        return cls(match["answer"], interaction)

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        async with answering_errors(interaction):
            await interaction.response.defer()
            if self.confirms:
                await _forget_member(interaction.client, interaction.user.id)
            outcome = say(locale_of(interaction), "forget.done" if self.confirms else "forget.kept")
            await interaction.edit_original_response(content=outcome, view=None)


async def _forget_member(bot: Sixteen, user_id: int) -> None:
    async with bot.store.begin() as session:
        waiting = list(await session.scalars(select(Order.id).where(Order.user_id == user_id)))
    for order_id in waiting:
        await bot.orders.deliver(order_id, Refused(code="withdrawn"))
    async with bot.store.begin() as session:
        for feature in bot.features:
            await feature.forget_member(session, user_id)


class Privacy(Feature):
    async def cog_load(self) -> None:
        self.bot.add_dynamic_items(ForgetButton)
        self.bot.dispatcher.on(_PURGE, self._purge)

    @usable_anywhere
    @app_commands.command()
    async def forget(self, interaction: discord.Interaction[Sixteen]) -> None:
        view = discord.ui.View(timeout=None)
        for answer in ("yes", "no"):
            view.add_item(ForgetButton(answer, interaction))
        await interaction.response.send_message(say(locale_of(interaction), "forget.ask"), view=view, ephemeral=True)

    @Feature.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        async with self.bot.store.begin() as session:
            await _record(session, [guild.id], removed=False)

    @Feature.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        async with self.bot.store.begin() as session:
            await _record(session, [guild.id], removed=True)

    @Feature.listener()
    async def on_shard_ready(self, shard_id: int) -> None:
        """Catch up with the servers that added or removed the bot while this shard was away."""
        shards = self.bot.shard_count or 1
        async with self.bot.store.begin() as session:
            recorded = await session.scalars(select(Server.guild_id).where(~Server.removed))
            before = {guild_id for guild_id in recorded if (guild_id >> 22) % shards == shard_id}
            now = {guild.id for guild in self.bot.guilds if guild.shard_id == shard_id}
            await _record(session, now - before, removed=False)
            await _record(session, before - now, removed=True)

    async def _purge(self, subject: str) -> None:
        guild_id = int(subject)
        async with self.bot.store.begin() as session:
            if await session.scalar(
                delete(Server).filter_by(guild_id=guild_id, removed=True).returning(Server.guild_id)
            ):
                for feature in self.bot.features:
                    await feature.forget_server(session, guild_id)


async def _record(session: AsyncSession, guild_ids: Collection[int], *, removed: bool) -> None:
    for guild_id in guild_ids:
        await session.execute(
            insert(session, Server)
            .values(guild_id=guild_id, removed=removed)
            .on_conflict_do_update(index_elements=["guild_id"], set_={"removed": removed})
        )
        if removed:
            await set_timer(session, _PURGE, guild_id, utcnow() + KEPT_AFTER_REMOVAL)
        else:
            await cancel_timer(session, _PURGE, guild_id)
