"""/settings: the house rules of a server, and of single channels."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, get_args

import discord
from discord import app_commands
from sqlalchemy import delete
from sqlalchemy.ext.asyncio import AsyncSession

from bot.catalogue import Locale, locale_of, say
from bot.client import Sixteen
from bot.errors import Objection
from bot.feature import Feature
from bot.replies import whisper
from bot.rules import (
    MAX_COOLDOWN_SECONDS,
    MEMBER_REQUESTS,
    MEMBER_SECONDS,
    OVERRIDABLE,
    WHOLE_SERVER,
    Setting,
    read_settings,
    rules_in,
)
from bot.text import plain, split_list
from bot.tree import AdminGroup, choices
from engine.blocklist import can_block
from models.language import LanguageCode
from models.script import Script

MAX_BLOCKED_WORDS = 100
MAX_BLOCKED_LENGTH = 40


class _AnyChannelWithText(app_commands.Transformer[Sixteen]):
    """discord.py's own forum option also lists media channels, a type that Discord's schema lacks."""

    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.channel

    @property
    def channel_types(self) -> list[discord.ChannelType]:
        return [discord.ChannelType[name] for name in ("text", "news", "forum", "voice")]

    async def transform(self, interaction: discord.Interaction[Sixteen], value: Any, /) -> Any:
        return value


Channel = app_commands.Transform[app_commands.AppCommandChannel, _AnyChannelWithText]
Words = app_commands.Range[str, 1, 4000]


class ServerSettings(Feature):
    settings = AdminGroup(name="settings")

    @settings.command()
    async def show(self, interaction: discord.Interaction[Sixteen], channel: Channel | None = None) -> None:
        assert interaction.guild_id is not None
        async with self.bot.store.begin() as session:
            settings = await read_settings(session, interaction.guild_id)
        await whisper(interaction, _describe(locale_of(interaction), settings, channel))

    @settings.command(name="set")
    @app_commands.choices(
        language=choices("language", "auto", *get_args(LanguageCode)),
        script=choices("script", "auto", *get_args(Script)),
    )
    async def change(
        self,
        interaction: discord.Interaction[Sixteen],
        language: str | None = None,
        explicit: bool | None = None,
        script: str | None = None,
        cooldown: app_commands.Range[int, 0, MAX_COOLDOWN_SECONDS] | None = None,
        per_minute: app_commands.Range[int, 1, 1000] | None = None,
        channel: Channel | None = None,
    ) -> None:
        changes = dict(zip(OVERRIDABLE, (language, script, explicit, cooldown, per_minute), strict=True))
        if all(value is None for value in changes.values()):
            raise Objection("settings.nothing_chosen")
        async with self._editing(interaction, channel) as setting:
            for name, value in changes.items():
                if value is not None:
                    setattr(setting, name, None if value == "auto" else value)

    @settings.command()
    async def block(
        self, interaction: discord.Interaction[Sixteen], words: Words, channel: Channel | None = None
    ) -> None:
        async with self._editing(interaction, channel) as setting:
            added = split_list(words.lower())
            if not added or not all(can_block(word) and len(word) <= MAX_BLOCKED_LENGTH for word in added):
                raise Objection("settings.not_a_word", limit=MAX_BLOCKED_LENGTH, typed=words)
            setting.blocked_words = list(dict.fromkeys(setting.blocked_words + added))
            if len(setting.blocked_words) > MAX_BLOCKED_WORDS:
                raise Objection("settings.too_many_words", limit=MAX_BLOCKED_WORDS, typed=words)

    @settings.command()
    async def unblock(
        self, interaction: discord.Interaction[Sixteen], words: Words, channel: Channel | None = None
    ) -> None:
        async with self._editing(interaction, channel) as setting:
            kept = [word for word in setting.blocked_words if word not in split_list(words.lower())]
            if kept == setting.blocked_words:
                raise Objection("settings.not_blocked")
            setting.blocked_words = kept

    @settings.command()
    async def reset(self, interaction: discord.Interaction[Sixteen], channel: Channel | None = None) -> None:
        async with self._editing(interaction, channel) as setting:
            for name in OVERRIDABLE:
                setattr(setting, name, None)

    @asynccontextmanager
    async def _editing(
        self, interaction: discord.Interaction[Sixteen], channel: Channel | None
    ) -> AsyncIterator[Setting]:
        """Hand out a row to change, then save it and show the admin what now holds."""
        guild_id, scope = interaction.guild_id, channel.id if channel else WHOLE_SERVER
        assert guild_id is not None
        async with self.bot.store.begin() as session:
            setting = await session.get(Setting, (guild_id, scope), with_for_update=True)
            if setting is None:
                session.add(setting := Setting(guild_id=guild_id, channel_id=scope, blocked_words=[]))
            yield setting
            await session.flush()
            if not setting.blocked_words and all(getattr(setting, name) is None for name in OVERRIDABLE):
                await session.delete(setting)
            settings = await read_settings(session, guild_id)
        self.bot.rulebook.remember(guild_id, settings)
        locale = locale_of(interaction)
        await whisper(interaction, f"{say(locale, 'settings.saved')}\n{_describe(locale, settings, channel)}")

    @Feature.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        """While the bot was out of the server, any of its processes may have deleted the settings."""
        async with self.bot.store.begin() as session:
            self.bot.rulebook.remember(guild.id, await read_settings(session, guild.id))

    async def forget_server(self, session: AsyncSession, guild_id: int) -> None:
        self.bot.rulebook.remember(guild_id, {})
        await session.execute(delete(Setting).where(Setting.guild_id == guild_id))


def _describe(locale: Locale, settings: dict[int, Setting], channel: Channel | None) -> str:
    rules, separator = rules_in(settings, channel.id if channel else WHOLE_SERVER), say(locale, "list_separator")
    if rules.cooldown is None:
        cooldown = say(locale, "settings.allowance", requests=MEMBER_REQUESTS, seconds=MEMBER_SECONDS)
    else:
        cooldown = say(locale, "settings.interval" if rules.cooldown else "settings.none", seconds=rules.cooldown)
    lines = [say(locale, "settings.of_channel", channel=channel.id) if channel else say(locale, "settings.of_server")]
    if channel is None and (overridden := [f"<#{scope}>" for scope in settings if scope != WHOLE_SERVER]):
        lines.append(say(locale, "settings.overridden", channels=separator.join(overridden)))
    summary = say(
        locale,
        "settings.summary",
        language=say(locale, f"choice.language.{rules.language or 'auto'}"),
        rating=say(locale, "settings.explicit" if rules.explicit else "settings.clean"),
        script=say(locale, f"choice.script.{rules.script or 'auto'}"),
        cooldown=cooldown,
        per_minute=rules.per_minute,
        words=separator.join(map(plain, rules.blocked_words)) or say(locale, "settings.none"),
    )
    return "\n".join([*lines, summary])
