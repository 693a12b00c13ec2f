"""Members whom a server has banned from its battles, or from the whole bot."""

from typing import Any, Literal

import discord
from sqlalchemy import String, select
from sqlalchemy.orm import Mapped, mapped_column

from bot.errors import Objection
from bot.store.database import Store
from bot.store.table import Table

Scope = Literal["battles", "bot"]


class Ban(Table):
    __tablename__ = "bans"

    guild_id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(primary_key=True)
    scope: Mapped[Scope] = mapped_column(String)


class Bans:
    """Answers from memory, as the rulebook does."""

    def __init__(self) -> None:
        self._servers: dict[int | None, dict[int, Scope]] = {}

    async def load(self, store: Store) -> None:
        async with store.begin() as session:
            for ban in await session.scalars(select(Ban)):
                self.on(ban.guild_id)[ban.user_id] = ban.scope

    def on(self, guild_id: int | None) -> dict[int, Scope]:
        """A server's bans, to be changed after the same change is committed."""
        return self._servers.setdefault(guild_id, {})

    def covers(self, guild_id: int | None, user_id: int, scope: Scope) -> bool:
        return self._servers.get(guild_id, {}).get(user_id) in (scope, "bot")

    def check(self, interaction: discord.Interaction[Any], scope: Scope) -> None:
        if self.covers(interaction.guild_id, interaction.user.id, scope):
            raise Objection(f"mod.banned.{scope}")
