"""/help. A feature adds its lines to the `help.anywhere`, `help.server` or `help.admin` table of its catalogue."""

import discord
from discord import app_commands

from bot.catalogue import catalogue, locale_of, say
from bot.client import Sixteen
from bot.feature import Feature
from bot.replies import whisper
from bot.rules import server_of
from bot.tree import usable_anywhere


class Help(Feature):
    @usable_anywhere
    @app_commands.command()
    async def help(self, interaction: discord.Interaction[Sixteen]) -> None:
        locale = locale_of(interaction)
        sections = ["intro", "anywhere"]
        if server_of(interaction):
            sections += ["server", "admin"] if interaction.permissions.manage_guild else ["server"]
        keys = [key for name in (*sections, "outro") for key in catalogue(locale) if key.startswith(f"help.{name}")]
        await whisper(interaction, "\n".join(say(locale, key) for key in keys))
