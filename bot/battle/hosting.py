"""What every command that starts battles shares: its options, the terms that they make, and the bot's permissions."""

import random
from datetime import timedelta
from typing import get_args

import discord
from discord import app_commands

from bot.battle.electorate import read_electorate
from bot.battle.moves import Interaction
from bot.battle.rules import MAX_ROUNDS, Format, Terms
from bot.catalogue import Locale, locale_for, locale_of
from bot.daily.schedule import built_in_themes
from bot.errors import Objection, require_permissions
from bot.rules import Rules
from bot.tree import choices
from engine.request import MAX_BARS, MAX_THEME, MIN_BARS
from models.language import LanguageCode

MINUTES = ("2", "5", "10", "15", "30", "60", "180", "720", "1440", "2880", "4320")

_DEFAULT_MINUTES: dict[Format, tuple[int, int]] = {"duel": (15, 10), "bot": (15, 2), "open": (60, 60)}

Theme = app_commands.Range[str, 1, MAX_THEME]
Bars = app_commands.Range[int, MIN_BARS, MAX_BARS]
Rounds = app_commands.Range[int, 1, MAX_ROUNDS]
Number = app_commands.Range[int, 1, 10**9]

offering_terms = app_commands.choices(
    language=choices("language", *get_args(LanguageCode)),
    time=choices("minutes", *MINUTES),
    vote=choices("minutes", *MINUTES),
)


async def read_terms(
    interaction: Interaction,
    format: Format,
    rounds: int,
    bars: int | None,
    theme: str | None,
    language: str | None,
    time: str | None,
    vote: str | None,
    judges: bool = False,
) -> Terms:
    house = interaction.client.rulebook.rules(interaction)
    request = house.verse_request(locale_of(interaction), theme=theme, language=language, bars=bars)
    theme = request.theme
    if theme and not house.allows(theme):
        raise Objection("battle.theme_not_allowed")
    if format == "open" and not theme:
        theme = pick_theme(house, locale_for(request.language, request.script))
    to_write, to_vote = _DEFAULT_MINUTES[format]
    return Terms(
        **request.model_dump(include={"bars", "language", "script", "explicit"}),
        format=format,
        rounds=rounds,
        theme=theme,
        time_to_write=timedelta(minutes=int(time or to_write)),
        time_to_vote=timedelta(minutes=int(vote or to_vote)),
        blocked_words=house.blocked_words,
        judges=await _judges_role(interaction) if judges else None,
    )


def pick_theme(house: Rules, locale: Locale) -> str | None:
    return random.choice([theme for theme in built_in_themes(locale) if house.allows(theme)] or [""]) or None


async def _judges_role(interaction: Interaction) -> int:
    """The admins name it. If a host could, a role of friends would be a way to farm ratings."""
    async with interaction.client.store.begin() as session:
        role_id = (await read_electorate(session, interaction.guild_id)).judges_role_id
    if role_id is None:
        raise Objection("voting.no_judges")
    return role_id


def check_permissions(interaction: Interaction, *also_needed: str) -> None:
    sending = "send_messages_in_threads" if isinstance(interaction.channel, discord.Thread) else "send_messages"
    needed = ("view_channel", sending, "embed_links", *also_needed)
    require_permissions(interaction, interaction.app_permissions, needed, "battle.cannot_post")


def may_open_thread(interaction: Interaction) -> bool:
    granted = interaction.app_permissions
    in_text_channel = isinstance(interaction.channel, discord.TextChannel)
    return in_text_channel and granted.create_public_threads and granted.send_messages_in_threads
