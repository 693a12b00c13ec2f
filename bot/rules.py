"""House rules: what a server's admins have set, for the whole server or one channel, and the cooldowns."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

import discord
from cachetools import TTLCache
from discord.app_commands import Cooldown
from discord.utils import format_dt, utcnow
from sqlalchemy import String, select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from bot.catalogue import Locale
from bot.errors import Objection
from bot.store.database import Store
from bot.store.table import Table
from engine.blocklist import holds_blocked_word
from engine.request import VerseRequest, implied_language, implied_script
from models.language import LanguageCode
from models.screen import Rating, rate
from models.script import Script

WHOLE_SERVER = 0
MEMBER_REQUESTS, MEMBER_SECONDS = 6, 30
MAX_COOLDOWN_SECONDS = 3600

OVERRIDABLE = ("language", "script", "explicit", "cooldown", "per_minute")


class Setting(Table):
    """The settings of a channel, or of the `WHOLE_SERVER`. None inherits."""

    __tablename__ = "settings"

    guild_id: Mapped[int] = mapped_column(primary_key=True)
    channel_id: Mapped[int] = mapped_column(primary_key=True)
    language: Mapped[LanguageCode | None] = mapped_column(String)
    script: Mapped[Script | None] = mapped_column(String)
    explicit: Mapped[bool | None]
    cooldown: Mapped[int | None]
    per_minute: Mapped[int | None]
    blocked_words: Mapped[list[str]]


@dataclass(frozen=True)
class Rules:
    """What holds in one place. The defaults are those of a DM."""

    language: LanguageCode | None = None
    script: Script | None = None
    explicit: bool = False
    cooldown: int | None = None
    per_minute: int = 120
    blocked_words: tuple[str, ...] = ()

    def overridden_by(self, setting: Setting) -> "Rules":
        changes = {name: value for name in OVERRIDABLE if (value := getattr(setting, name)) is not None}
        return replace(self, **changes, blocked_words=(*self.blocked_words, *setting.blocked_words))

    def language_for(self, locale: Locale) -> LanguageCode:
        return self.language or ("en" if locale == "en" else "zh")

    def script_for(self, locale: Locale) -> Script:
        return self.script or ("traditional" if locale == "zh-TW" else "simplified")

    def allows(self, text: str) -> bool:
        """Whether the bot may repeat a member's words here."""
        limit = Rating.PROFANE if self.explicit else Rating.EDGY
        return rate(text) <= limit and not holds_blocked_word(text, self.blocked_words)

    def verse_request(self, locale: Locale, **options: Any) -> VerseRequest:
        """A member's options, completed from their own words, then these rules, then their locale."""
        theme, opening = options.get("theme"), options.get("opening")
        language = options.get("language") or implied_language(theme, opening) or self.language_for(locale)
        script = self.script or implied_script(theme, opening) or self.script_for(locale)
        request = VerseRequest(**options | {"language": language, "script": script, "explicit": self.explicit})
        if any(holds_blocked_word(text or "", self.blocked_words) for text in (request.theme, request.opening)):
            raise Objection("error.blocked_word")
        return request


def server_of(interaction: discord.Interaction[Any]) -> int | None:
    """The server whose rules apply: none in a DM, or where only the member has installed the bot."""
    visiting = interaction.is_user_integration() and not interaction.is_guild_integration()
    return None if visiting else interaction.guild_id


async def read_settings(session: AsyncSession, guild_id: int) -> dict[int, Setting]:
    return {row.channel_id: row for row in await session.scalars(select(Setting).where(Setting.guild_id == guild_id))}


def rules_in(settings: dict[int, Setting], channel_id: int | None) -> Rules:
    rules = Rules()
    for scope in dict.fromkeys((WHOLE_SERVER, channel_id)):
        if scope in settings:
            rules = rules.overridden_by(settings[scope])
    return rules


class Rulebook:
    """Answers from memory, so that a burst of commands is acknowledged without waiting for the database.

    A server's commands all reach one process, which therefore sees every change to its settings.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._rules: dict[int, dict[int, Rules]] = {}
        self._cooldowns: TTLCache[tuple[object, ...], Cooldown] = TTLCache(maxsize=100_000, ttl=MAX_COOLDOWN_SECONDS)

    async def load(self) -> None:
        servers: dict[int, dict[int, Setting]] = defaultdict(dict)
        async with self._store.begin() as session:
            for setting in await session.scalars(select(Setting)):
                servers[setting.guild_id][setting.channel_id] = setting
        for guild_id, settings in servers.items():
            self.remember(guild_id, settings)

    def remember(self, guild_id: int, settings: dict[int, Setting]) -> None:
        """Call after committing a change to a server's settings."""
        self._rules[guild_id] = {scope: rules_in(settings, scope) for scope in settings}

    def rules(self, interaction: discord.Interaction[Any]) -> Rules:
        """The rules where the interaction took place. A thread follows its channel."""
        scopes, channel = self._rules.get(server_of(interaction) or 0, {}), interaction.channel
        channel_id = channel.parent_id if isinstance(channel, discord.Thread) else interaction.channel_id
        return scopes.get(channel_id or WHOLE_SERVER) or scopes.get(WHOLE_SERVER) or Rules()

    def take_turn(self, interaction: discord.Interaction[Any], rules: Rules) -> None:
        """Count one request against the member's and the server's cooldown, or object with the time to try again."""
        guild_id, now = server_of(interaction), utcnow()
        allowance = (MEMBER_REQUESTS, MEMBER_SECONDS) if rules.cooldown is None else (1, rules.cooldown)
        limits = {"error.member_cooldown": ((guild_id, interaction.user.id), allowance)} if allowance[1] else {}
        if guild_id is not None:
            limits["error.server_cooldown"] = ((guild_id, 0), (rules.per_minute, 60))
        cooldowns = {}
        for message, (who, allowance) in limits.items():
            cooldown = cooldowns[who, allowance] = self._cooldowns.get((who, allowance)) or Cooldown(*allowance)
            if wait := cooldown.get_retry_after(now.timestamp()):
                raise Objection(message, when=format_dt(now + timedelta(seconds=wait + 1), "R"))
        for key, cooldown in cooldowns.items():
            cooldown.update_rate_limit(now.timestamp())
            self._cooldowns[key] = cooldown
