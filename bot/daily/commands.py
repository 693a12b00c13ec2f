"""/daily set, show, preview and off."""

from typing import get_args

import discord
from discord import app_commands
from discord.utils import format_dt, utcnow
from sqlalchemy import delete, select, update
from sqlalchemy.ext.asyncio import AsyncSession

from bot.catalogue import Locale, locale_of, say
from bot.client import POSTING_PERMISSIONS, Sixteen
from bot.daily.drafting import Drafter, draft_text, drop_stale_draft, offer_draft
from bot.daily.posting import Poster
from bot.daily.reading import EVERY_DAY, read_time, read_weekdays, read_zone, suggest_zones
from bot.daily.schedule import POST_TIMER, Schedule, next_job
from bot.dispatcher import set_timer
from bot.errors import Objection, require_permissions
from bot.feature import Feature
from bot.orders import Order
from bot.replies import Answer, Reply, order_reply, reply_with, whisper
from bot.rules import Rules, read_settings, rules_in
from bot.styles import StyleName, complete_style
from bot.text import plain, split_list
from bot.tree import AdminGroup, choices
from engine.jobs import Verse, VerseJob
from engine.request import MAX_THEME, style_language
from models.language import LanguageCode
from models.screen import has_slur
from models.styles import style_name

_PREVIEW = "daily.preview"
_THEMES_SHOWN = 5
_MAX_SUGGESTIONS = 25

Short = app_commands.Range[str, 1, 100]


async def complete_zone(_: discord.Interaction[Sixteen], typed: str) -> list[app_commands.Choice[str]]:
    return [app_commands.Choice(name=zone, value=zone) for zone in suggest_zones(typed)[:_MAX_SUGGESTIONS]]


class Daily(Feature):
    daily = AdminGroup(name="daily")

    async def cog_load(self) -> None:
        Drafter(self.bot)
        Poster(self.bot)
        reply_with(self.bot, _PREVIEW, self._present_preview)

    @daily.command(name="set")
    @app_commands.choices(language=choices("language", *get_args(LanguageCode)))
    @app_commands.autocomplete(timezone=complete_zone, style=complete_style)
    async def set_schedule(
        self,
        interaction: discord.Interaction[Sixteen],
        channel: discord.TextChannel,
        time: Short,
        timezone: Short,
        language: str | None = None,
        days: Short | None = None,
        themes: app_commands.Range[str, 1, 4000] | None = None,
        role: discord.Role | None = None,
        style: StyleName | None = None,
    ) -> None:
        now, locale = utcnow(), locale_of(interaction)
        chosen = {
            "at": read_time(time),
            "zone": read_zone(timezone),
            "weekdays": sorted(read_weekdays(days) if days else EVERY_DAY),
            "language": style_language(self.bot.styles, style, language) if style else language,
            "style": style and style_name(style),
            "locale": locale,
            "role_id": role and role.id,
        }
        _check_permissions(interaction, channel, role)
        async with self.bot.store.begin() as session:
            rules = rules_in(await read_settings(session, channel.guild.id), channel.id)
            chosen["themes"] = _read_themes(themes or "", rules)
            schedule = await session.get(Schedule, channel.id, with_for_update=True) or Schedule(
                channel_id=channel.id, guild_id=channel.guild.id, pause="off", posts=0
            )
            for column, value in chosen.items():
                setattr(schedule, column, value)
            timetable = schedule.timetable
            # Moving today's post to an hour that has passed must not cost the day its verse.
            owed = not schedule.pause and timetable.day_of(schedule.due_at) <= timetable.day_of(now)
            schedule.due_at = timetable.next_slot(now, schedule.last_slot, catch_up=owed)
            schedule.pause, schedule.rejected_drafts, schedule.write_after = None, 0, now
            session.add(schedule)
            await set_timer(session, POST_TIMER, channel.id, schedule.due_at)
            await drop_stale_draft(session, schedule)
        await whisper(interaction, f"{say(locale, 'daily.saved')}\n{_describe(locale, schedule)}")

    @daily.command()
    async def show(self, interaction: discord.Interaction[Sixteen]) -> None:
        locale = locale_of(interaction)
        async with self.bot.store.begin() as session:
            schedules = await _schedules_on(session, interaction.guild_id)
        described = [_describe(locale, schedule) for schedule in schedules]
        await whisper(interaction, "\n\n".join(described) or say(locale, "daily.none"))

    @daily.command()
    async def preview(
        self, interaction: discord.Interaction[Sixteen], channel: discord.TextChannel | None = None
    ) -> None:
        async with self.bot.store.begin() as session:
            schedule = await _meant_schedule(session, interaction, channel)
            await drop_stale_draft(session, schedule)
            job = await next_job(session, schedule)
        if schedule.draft:
            await whisper(interaction, schedule.draft)
        else:
            await order_reply(interaction, _PREVIEW, job, private=True, note=str(schedule.channel_id))

    async def _present_preview(self, order: Order, reply: Reply, verse: Verse) -> Answer:
        job = order.job
        assert isinstance(job, VerseJob)
        async with self.bot.store.begin() as session:
            schedule = await session.get(Schedule, int(reply.note), with_for_update=True)
            if schedule is not None:
                await offer_draft(session, schedule, job, verse)
        return Answer((schedule and schedule.draft) or draft_text(job, verse))

    @daily.command()
    async def off(self, interaction: discord.Interaction[Sixteen], channel: discord.TextChannel | None = None) -> None:
        async with self.bot.store.begin() as session:
            schedule = await _meant_schedule(session, interaction, channel)
            schedule.pause, schedule.draft, schedule.themes, schedule.heard = "off", None, [], None
        await whisper(interaction, say(locale_of(interaction), "daily.stopped", channel=schedule.channel_id))

    @Feature.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        async with self.bot.store.begin() as session:
            await session.execute(
                update(Schedule)
                .where(Schedule.channel_id == channel.id, Schedule.pause.is_distinct_from("off"))
                .values(pause="channel_gone")
            )

    async def forget_server(self, session: AsyncSession, guild_id: int) -> None:
        await session.execute(delete(Schedule).where(Schedule.guild_id == guild_id))


def _check_permissions(
    interaction: discord.Interaction[Sixteen], channel: discord.TextChannel, role: discord.Role | None
) -> None:
    here = channel.id == interaction.channel_id
    granted = interaction.app_permissions if here else channel.permissions_for(channel.guild.me)
    require_permissions(interaction, granted, POSTING_PERMISSIONS, "daily.missing_permissions", channel=channel.id)
    if role is not None and (role.is_default() or not (role.mentionable or granted.mention_everyone)):
        raise Objection("daily.role_not_mentionable")


def _read_themes(typed: str, rules: Rules) -> list[str]:
    themes = split_list(typed)
    for position, theme in enumerate(themes, 1):
        if len(theme) > MAX_THEME or has_slur(theme) or not rules.allows(theme):
            raise Objection("daily.theme_not_allowed", position=position, limit=MAX_THEME, typed=typed)
    return themes


async def _schedules_on(session: AsyncSession, guild_id: int | None) -> list[Schedule]:
    running = select(Schedule).where(Schedule.guild_id == guild_id, Schedule.pause.is_distinct_from("off"))
    return list(await session.scalars(running.order_by(Schedule.channel_id).with_for_update()))


async def _meant_schedule(
    session: AsyncSession, interaction: discord.Interaction[Sixteen], channel: discord.TextChannel | None
) -> Schedule:
    """The named channel's. With none named: this channel's, the server's only one, or one whose channel is gone."""
    schedules = await _schedules_on(session, interaction.guild_id)
    meant = [one for one in schedules if one.channel_id == (channel.id if channel else interaction.channel_id)]
    if not meant and channel is None:
        meant = schedules if len(schedules) == 1 else [one for one in schedules if one.pause == "channel_gone"]
    if not meant:
        raise Objection("daily.none_there" if schedules else "daily.none")
    return meant[0]


def _describe(locale: Locale, schedule: Schedule) -> str:
    separator = say(locale, "list_separator")
    days = separator.join(say(locale, f"weekday.{day}") for day in schedule.weekdays)
    themes = separator.join(map(plain, schedule.themes[:_THEMES_SHOWN])) + "…" * (len(schedule.themes) > _THEMES_SHOWN)
    lines = [
        say(
            locale,
            "daily.schedule",
            channel=schedule.channel_id,
            days=say(locale, "daily.every_day") if set(schedule.weekdays) == EVERY_DAY else days,
            time=f"{schedule.at:%H:%M}",
            zone=plain(schedule.zone),
        ),
        say(locale, "daily.themes", themes=themes or say(locale, "daily.built_in")),
    ]
    if schedule.language:
        lines.append(say(locale, "daily.language", language=say(locale, f"choice.language.{schedule.language}")))
    if schedule.style:
        lines.append(say(locale, "daily.style", style=plain(schedule.style)))
    if schedule.role_id:
        lines.append(say(locale, "daily.role", role=schedule.role_id))
    if schedule.pause:
        lines.append(say(locale, f"daily.paused.{schedule.pause}"))
    else:
        lines.append(
            say(locale, "daily.next", date=format_dt(schedule.due_at, "F"), when=format_dt(schedule.due_at, "R"))
        )
    return "\n".join(lines)
