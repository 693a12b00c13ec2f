"""The `style` option of a command."""

import asyncio

import discord
from discord import app_commands

from bot.catalogue import locale_of, say
from bot.client import Sixteen
from models.styles import MAX_STYLE_NAME, folded_name

_MOST_CHOICES = 25

StyleName = app_commands.Range[str, 1, MAX_STYLE_NAME]


async def complete_style(interaction: discord.Interaction[Sixteen], typed: str) -> list[app_commands.Choice[str]]:
    """Read from the folder each time, so that a new style needs no restart."""
    locale, wanted = locale_of(interaction), folded_name(typed)
    usable = await asyncio.to_thread(interaction.client.styles.usable)
    names = sorted((name for name in usable if wanted in name), key=lambda name: not name.startswith(wanted))
    return [
        app_commands.Choice(name=f"{name} · {say(locale, f'choice.language.{usable[name].language}')}", value=name)
        for name in names[:_MOST_CHOICES]
    ]
