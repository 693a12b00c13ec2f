"""Writing each schedule's next verse ahead of time, one at a time, while no member is waiting."""

from datetime import datetime, timedelta

from discord.utils import utcnow
from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncSession

from bot.catalogue import Locale, locale_for, say
from bot.client import Sixteen
from bot.daily.schedule import POST_TIMER, WRITE_TIMER, Schedule, brief, next_job
from bot.dispatcher import set_timer
from bot.orders import Order
from bot.text import plain
from engine.jobs import Outcome, Refused, Verse, VerseJob

_DRAFT = "daily.draft"
# This close to its time, a draft takes its place in the queue like a member's request.
_URGENT = timedelta(minutes=30)
_LOOK_AGAIN = timedelta(seconds=2)
_AFTER_FAILURE = timedelta(seconds=30)
_NOT_THE_THEMES_FAULT = ("late", "no_worker")
_THE_STYLES_FAULT = ("unknown_style", "damaged_style", "style_language")


def heading(locale: Locale) -> str:
    return f"**{say(locale, 'daily.heading')}**"


def draft_text(job: VerseJob, verse: Verse) -> str:
    request = job.request
    title = heading(locale_for(request.language, request.script))
    return (f"{title} · {plain(request.theme)}" if request.theme else title) + "\n" + plain("\n".join(verse.lines))


async def ask_for_drafts(session: AsyncSession, when: datetime | None = None) -> None:
    await set_timer(session, WRITE_TIMER, "", when or utcnow())


async def offer_draft(session: AsyncSession, schedule: Schedule, job: VerseJob, verse: Verse) -> None:
    """Keep the verse as the next post, unless there is one or the schedule has changed since it was ordered."""
    if schedule.draft is None and brief(job) == brief(await next_job(session, schedule)):
        schedule.draft, schedule.draft_brief = draft_text(job, verse), brief(job)
        schedule.heard = [*job.request.heard, *verse.lines]
        if schedule.due_at <= utcnow():
            await set_timer(session, POST_TIMER, schedule.channel_id, utcnow())


async def drop_stale_draft(session: AsyncSession, schedule: Schedule) -> None:
    if schedule.draft is None or schedule.draft_brief != brief(await next_job(session, schedule)):
        schedule.draft = None
        await ask_for_drafts(session)


class Drafter:
    def __init__(self, bot: Sixteen) -> None:
        self._bot = bot
        bot.dispatcher.on(WRITE_TIMER, self._order_next)
        bot.orders.on(_DRAFT, self._receive)

    async def _order_next(self, _: str) -> None:
        now, orders = utcnow(), self._bot.orders
        unwritten = (Schedule.draft.is_(None), Schedule.pause.is_(None))
        async with self._bot.store.begin() as session:
            schedule = await session.scalar(
                select(Schedule).where(*unwritten, Schedule.write_after <= now).order_by(Schedule.due_at).limit(1)
            )
            if schedule is None:
                if later := await session.scalar(select(func.min(Schedule.write_after)).where(*unwritten)):
                    await ask_for_drafts(session, later)
                return
            drafting = await session.scalar(select(Order.id).where(Order.handler == _DRAFT).limit(1))
            if drafting or (schedule.due_at > now + _URGENT and any(await orders.count_waiting(session))):
                await ask_for_drafts(session, now + _LOOK_AGAIN)
                return
            job = await next_job(session, schedule)
            order = await orders.place(session, _DRAFT, schedule.channel_id, job, guild_id=schedule.guild_id)
        await orders.send(order)

    async def _receive(self, order: Order, outcome: Outcome) -> None:
        job = order.job
        assert isinstance(job, VerseJob)
        async with self._bot.store.begin() as session:
            schedule = await session.get(Schedule, int(order.subject), with_for_update=True)
            if schedule is not None and isinstance(outcome, Verse):
                await offer_draft(session, schedule, job, outcome)
            elif schedule is not None and isinstance(outcome, Refused):
                schedule.write_after = utcnow() + _AFTER_FAILURE
                if outcome.code in _THE_STYLES_FAULT and schedule.style == job.request.style:
                    schedule.style = None  # the verse must go on without it
                else:
                    schedule.rejected_drafts += outcome.code not in _NOT_THE_THEMES_FAULT
            await ask_for_drafts(session)
