"""Posting each schedule's verse exactly once a day.

An attempt is recorded before it is sent. If its answer never comes, a prompt second try carries the same nonce, which
Discord answers with the first message. Later than that, the channel's history shows whether the first one arrived.
"""

import asyncio
import hashlib
from datetime import timedelta
from typing import get_args

import discord
from discord.utils import utcnow
from sqlalchemy.ext.asyncio import AsyncSession

from bot.catalogue import Locale
from bot.client import Sixteen
from bot.daily.drafting import ask_for_drafts, drop_stale_draft, heading
from bot.daily.schedule import POST_TIMER, Pause, Schedule
from bot.dispatcher import set_timer
from bot.moderation.reports import report_view
from bot.rejections import AUTOMOD_BLOCKED, lasting_code
from bot.text import pour

# Discord allows 50 requests a second, and remembers a nonce for "a few minutes".
_BETWEEN_POSTS = timedelta(seconds=1 / 40)
_NONCE_WINDOW = timedelta(minutes=1)
_CLOCK_SKEW = timedelta(minutes=1)
_MESSAGES_SEARCHED = 500
_MAX_REJECTED_DRAFTS = 4
_PAUSES: dict[int, Pause] = {
    10003: "channel_gone",
    10004: "channel_gone",
    50001: "no_permission",
    50013: "no_permission",
}


class Poster:
    def __init__(self, bot: Sixteen) -> None:
        self._bot = bot
        self._next_turn = utcnow()
        bot.dispatcher.on(POST_TIMER, self._post)

    async def _post(self, channel_id: str) -> None:
        async with self._bot.store.begin() as session:
            schedule = await session.get(Schedule, int(channel_id), with_for_update=True)
            if schedule is None or schedule.pause:
                return
            first_try = schedule.attempt_at is None
            in_doubt = schedule.attempt_at is not None and utcnow() - schedule.attempt_at > _NONCE_WINDOW
            if not in_doubt and not await _begin_attempt(session, schedule):
                return
        await self._wait_for_turn()
        try:
            if in_doubt:
                arrived = await self._find_in_history(schedule)
            else:
                await self._send(schedule)
                arrived = True
        except discord.HTTPException as error:
            code = lasting_code(error, f"the daily verse in channel {channel_id}")
            await self._take_refusal(schedule.channel_id, code, first_try)
        else:
            async with self._bot.store.begin() as session:
                latest = await session.get(Schedule, schedule.channel_id, with_for_update=True)
                if latest is not None and latest.posts == schedule.posts:
                    await _end_attempt(session, latest, arrived)

    async def _wait_for_turn(self) -> None:
        now = utcnow()
        turn = max(now, self._next_turn)
        self._next_turn = turn + _BETWEEN_POSTS
        # The cap is for a system clock that has been set back.
        await asyncio.sleep(min((turn - now).total_seconds(), 1))

    async def _send(self, schedule: Schedule) -> None:
        roles = [discord.Object(schedule.role_id)] if schedule.role_id else []
        await self._bot.get_partial_messageable(schedule.channel_id).send(
            **pour("".join(f"<@&{role.id}> " for role in roles) + f"{schedule.draft}"),
            view=report_view(schedule.locale),
            allowed_mentions=discord.AllowedMentions(everyone=False, users=False, roles=roles, replied_user=False),
            nonce=hashlib.sha256(f"daily {schedule.channel_id} {schedule.posts}".encode()).hexdigest()[:25],
        )

    async def _find_in_history(self, schedule: Schedule) -> bool:
        assert schedule.attempt_at is not None
        channel = self._bot.get_partial_messageable(schedule.channel_id)
        async for message in channel.history(after=schedule.attempt_at - _CLOCK_SKEW, limit=_MESSAGES_SEARCHED):
            if message.author == self._bot.user and any(heading(one) in message.content for one in get_args(Locale)):
                return True
        return False

    async def _take_refusal(self, channel_id: int, code: int, first_try: bool) -> None:
        async with self._bot.store.begin() as session:
            schedule = await session.get(Schedule, channel_id, with_for_update=True)
            if schedule is None or schedule.pause:
                return
            if first_try:
                schedule.attempt_at = schedule.attempt_slot = None
            if code in AUTOMOD_BLOCKED and schedule.rejected_drafts < _MAX_REJECTED_DRAFTS:
                schedule.draft = None
                schedule.rejected_drafts += 1
                await ask_for_drafts(session)
            else:
                schedule.pause = _PAUSES.get(code, "refused")


async def _begin_attempt(session: AsyncSession, schedule: Schedule) -> bool:
    """Whether to post now. If not, the timer is set again here or by the draft's arrival."""
    now = utcnow()
    if schedule.due_at <= now:
        schedule.due_at = schedule.timetable.next_slot(now, schedule.last_slot, catch_up=True)
    if schedule.due_at > now:
        await set_timer(session, POST_TIMER, schedule.channel_id, schedule.due_at)
        return False
    await drop_stale_draft(session, schedule)
    if schedule.draft is None:
        return False
    schedule.attempt_at = schedule.attempt_at or now
    schedule.attempt_slot = schedule.due_at
    return True


async def _end_attempt(session: AsyncSession, schedule: Schedule, arrived: bool) -> None:
    if arrived:
        schedule.last_slot = schedule.attempt_slot
        schedule.posts += 1
        schedule.themes = schedule.themes[1:] + schedule.themes[:1]
        schedule.draft, schedule.rejected_drafts = None, 0
        schedule.due_at = schedule.timetable.next_slot(utcnow(), schedule.last_slot, catch_up=True)
        await ask_for_drafts(session)
    schedule.attempt_at = schedule.attempt_slot = None
    await set_timer(session, POST_TIMER, schedule.channel_id, schedule.due_at)
