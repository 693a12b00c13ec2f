"""Who may moderate what. The permissions are those that Discord sent with the interaction."""

from typing import Any

import discord

from bot.battle.tables import BattleRow
from bot.errors import Objection


def moderates_server(granted: discord.Permissions) -> bool:
    """None of these can be granted for one channel alone."""
    return granted.administrator or granted.manage_guild or granted.ban_members or granted.moderate_members


def check_server_moderator(interaction: discord.Interaction[Any]) -> None:
    if not moderates_server(interaction.permissions):
        raise Objection("mod.not_server_moderator")


def check_moderator(interaction: discord.Interaction[Any], *places: int | None) -> None:
    """Manage Messages can be granted for one channel, so it counts only where the battle is."""
    granted = interaction.permissions
    if not (moderates_server(granted) or (granted.manage_messages and interaction.channel_id in places)):
        raise Objection("battle.not_moderator")


def check_season(row: BattleRow) -> None:
    if row.season is not None:
        raise Objection("season.is_closed", number=row.season)
