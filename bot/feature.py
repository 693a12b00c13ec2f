"""What a feature is."""

from typing import TYPE_CHECKING

from discord.ext import commands
from sqlalchemy.ext.asyncio import AsyncSession

if TYPE_CHECKING:
    from bot.client import Sixteen


class Feature(commands.Cog):
    """A cog that also knows how to forget. List it in `bot.features`.

    In `cog_load`, a feature names its timers with `bot.dispatcher.on`, its outcomes with `bot.orders.on`, its forms
    with `bot.forms.on`, and its lasting buttons with `bot.add_dynamic_items`.
    """

    def __init__(self, bot: "Sixteen") -> None:
        self.bot = bot

    async def expel(self, session: AsyncSession, guild_id: int, user_id: int) -> None:
        """Take a member who has just been banned out of whatever is still going."""

    async def forget_member(self, session: AsyncSession, user_id: int) -> None:
        """Delete what this feature holds about a member, on every server."""

    async def forget_server(self, session: AsyncSession, guild_id: int) -> None:
        """Delete what this feature holds about a server that the bot has left."""
