"""/weekly: an open round that starts by itself every week, on the daily verse's timetable."""

from datetime import datetime, time
from typing import Any

import discord
from discord import app_commands
from discord.utils import format_dt, utcnow
from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from bot.battle import ledger
from bot.battle.hosting import Bars, Theme, check_permissions, may_open_thread, offering_terms, pick_theme, read_terms
from bot.battle.moves import Interaction
from bot.battle.posts import describe_terms
from bot.battle.rules import Battle, Terms
from bot.catalogue import Locale, locale_for, locale_of, say
from bot.daily.commands import Short, complete_zone
from bot.daily.reading import read_time, read_zone, zone_named
from bot.daily.timetable import Timetable
from bot.dispatcher import set_timer
from bot.errors import Objection
from bot.feature import Feature
from bot.moderation.log import record
from bot.replies import whisper
from bot.rules import read_settings, rules_in
from bot.store.table import Table
from bot.text import plain
from bot.tree import AdminGroup

_START = "weekly.start"
_DAYS = [
    app_commands.Choice(name=app_commands.locale_str(say("en", f"weekday.{day}"), key=f"weekday.{day}"), value=str(day))
    for day in range(7)
]


class WeeklyRound(Table):
    __tablename__ = "weekly_rounds"

    channel_id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    guild_id: Mapped[int] = mapped_column(index=True)
    weekday: Mapped[int]
    at: Mapped[time]
    zone: Mapped[str]
    terms: Mapped[dict[str, Any]]
    """With no theme, each week picks its own."""
    wants_thread: Mapped[bool]
    due_at: Mapped[datetime]
    last_slot: Mapped[datetime | None]

    @property
    def timetable(self) -> Timetable:
        return Timetable(self.at, zone_named(self.zone), frozenset({self.weekday}))


def _describe(locale: Locale, weekly: WeeklyRound) -> str:
    when = {"day": say(locale, f"weekday.{weekly.weekday}"), "time": f"{weekly.at:%H:%M}", "zone": plain(weekly.zone)}
    schedule = say(locale, "weekly.schedule", channel=weekly.channel_id, date=format_dt(weekly.due_at, "F"), **when)
    return f"{schedule}\n-# {' · '.join(describe_terms(locale, Terms.model_validate(weekly.terms)))}"


class Weekly(Feature):
    weekly = AdminGroup(name="weekly")

    async def cog_load(self) -> None:
        self.bot.dispatcher.on(_START, self._start)

    @weekly.command(name="set")
    @offering_terms
    @app_commands.choices(day=_DAYS)
    @app_commands.autocomplete(timezone=complete_zone)
    async def schedule(
        self,
        interaction: Interaction,
        day: str,
        at: Short,
        timezone: Short,
        theme: Theme | None = None,
        bars: Bars | None = None,
        language: str | None = None,
        time: str | None = None,
        vote: str | None = None,
        judges: bool = False,
    ) -> None:
        if isinstance(interaction.channel, discord.Thread):
            raise Objection("weekly.not_in_thread")
        check_permissions(interaction)
        terms = await read_terms(interaction, "open", 1, bars, theme, language, time or "1440", vote or "1440", judges)
        weekly = WeeklyRound(
            channel_id=interaction.channel_id,
            guild_id=interaction.guild_id,
            weekday=int(day),
            at=read_time(at),
            zone=read_zone(timezone),
            terms=terms.model_dump(mode="json") | ({} if theme else {"theme": None}),
            wants_thread=may_open_thread(interaction),
        )
        async with self.bot.store.begin() as session:
            before = await session.get(WeeklyRound, weekly.channel_id, with_for_update=True)
            weekly.due_at = weekly.timetable.next_slot(utcnow(), before.last_slot if before else None, catch_up=False)
            await session.merge(weekly)
            await set_timer(session, _START, weekly.channel_id, weekly.due_at)
            await record(session, interaction, "weekly_on", channel=weekly.channel_id)
        await whisper(interaction, say(locale_of(interaction), "weekly.saved", date=format_dt(weekly.due_at, "F")))

    @weekly.command()
    async def show(self, interaction: Interaction) -> None:
        here = select(WeeklyRound).filter_by(guild_id=interaction.guild_id).order_by(WeeklyRound.channel_id)
        async with self.bot.store.begin() as session:
            rounds = (await session.scalars(here)).all()
        locale = locale_of(interaction)
        described = "\n\n".join(_describe(locale, weekly) for weekly in rounds)
        await whisper(interaction, described or say(locale, "weekly.none_anywhere"))

    @weekly.command()
    async def off(self, interaction: Interaction) -> None:
        here = delete(WeeklyRound).filter_by(guild_id=interaction.guild_id, channel_id=interaction.channel_id)
        async with self.bot.store.begin() as session:
            if not await session.scalar(here.returning(WeeklyRound.channel_id)):
                raise Objection("weekly.none")
            await record(session, interaction, "weekly_off", channel=interaction.channel_id)
        await whisper(interaction, say(locale_of(interaction), "weekly.stopped"))

    async def _start(self, channel_id: str) -> None:
        """The round and the next due time are one transaction, so a week never gets two."""
        now = utcnow()
        async with self.bot.store.begin() as session:
            if (weekly := await session.get(WeeklyRound, int(channel_id), with_for_update=True)) is None:
                return
            if weekly.due_at <= now:
                weekly.due_at = weekly.timetable.next_slot(now, weekly.last_slot, catch_up=True)
            if weekly.due_at <= now:
                await self._open_round(session, weekly)
                weekly.last_slot = weekly.due_at
                weekly.due_at = weekly.timetable.next_slot(now, weekly.last_slot, catch_up=True)
            await set_timer(session, _START, channel_id, weekly.due_at)

    async def _open_round(self, session: AsyncSession, weekly: WeeklyRound) -> None:
        assert self.bot.user is not None
        house = rules_in(await read_settings(session, weekly.guild_id), weekly.channel_id)
        terms = Terms.model_validate(weekly.terms | {"explicit": house.explicit, "blocked_words": house.blocked_words})
        if not (terms.theme and house.allows(terms.theme)):
            terms = terms.model_copy(update={"theme": pick_theme(house, locale_for(terms.language, terms.script))})
        battle = Battle.open_round(terms, self.bot.user.id, utcnow())
        await ledger.create(session, battle, weekly.guild_id, weekly.channel_id, weekly.wants_thread)

    @Feature.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        async with self.bot.store.begin() as session:
            await session.execute(delete(WeeklyRound).filter_by(channel_id=channel.id))

    async def forget_server(self, session: AsyncSession, guild_id: int) -> None:
        await session.execute(delete(WeeklyRound).filter_by(guild_id=guild_id))
