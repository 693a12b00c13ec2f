"""Every deadline is a row with a due time, and one dispatcher claims the rows that are due."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from datetime import datetime, timedelta
from uuid import uuid4

from discord.utils import utcnow
from sqlalchemy import ColumnElement, delete, select, tuple_, update
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from bot.store.database import Store
from bot.store.table import Table, insert

log = logging.getLogger(__name__)

TimerHandler = Callable[[str], Awaitable[None]]

_POLL_SECONDS = 0.25
_AT_ONCE = 32
_MAX_RETRY_SECONDS = 300


class Timer(Table):
    __tablename__ = "timers"

    kind: Mapped[str] = mapped_column(primary_key=True)
    subject: Mapped[str] = mapped_column(primary_key=True)
    due_at: Mapped[datetime] = mapped_column(index=True)
    claim: Mapped[str | None]
    attempts: Mapped[int]


async def set_timer(session: AsyncSession, kind: str, subject: object, due_at: datetime) -> None:
    """Set or move the one timer of this kind for `subject`, as part of the caller's transaction."""
    fresh = {"due_at": due_at, "claim": None, "attempts": 0}
    await session.execute(
        insert(session, Timer)
        .values(kind=kind, subject=str(subject), **fresh)
        .on_conflict_do_update(index_elements=["kind", "subject"], set_=fresh)
    )


async def cancel_timer(session: AsyncSession, kind: str, subject: object) -> None:
    await session.execute(delete(Timer).where(Timer.kind == kind, Timer.subject == str(subject)))


class Dispatcher:
    """Fires each timer at least once. A row goes only after its handler has returned, so a crash loses nothing.

    A handler gets the subject and reads the present state for itself. It may set its own timer again. If it raises,
    it is tried again after a growing delay.
    """

    def __init__(self, store: Store, lease: timedelta) -> None:
        self._store = store
        self._lease = lease
        self._handlers: dict[str, TimerHandler] = {}
        self._firing: dict[asyncio.Task[None], Timer] = {}

    def on(self, kind: str, handler: TimerHandler) -> None:
        self._handlers[kind] = handler

    async def fire_due(self) -> None:
        """Fire timers until none is due."""
        while timers := await self._claim(_AT_ONCE):
            await asyncio.gather(*map(self._fire, timers))

    async def run(self) -> None:
        """Fire timers as they come due, until cancelled. Handlers that are running are finished first."""
        renewed_at = utcnow()
        try:
            while True:
                try:
                    if utcnow() - renewed_at > self._lease / 4:
                        renewed_at = utcnow()
                        await self._renew_claims()
                    await self._start_due()
                except (SQLAlchemyError, OSError):
                    log.exception("The dispatcher cannot reach the database")
                    await asyncio.sleep(5)
                await asyncio.sleep(_POLL_SECONDS)
        finally:
            await asyncio.gather(*self._firing)

    async def _start_due(self) -> None:
        if free := _AT_ONCE - len(self._firing):
            for timer in await self._claim(free):
                task = asyncio.create_task(self._fire(timer))
                self._firing[task] = timer
                task.add_done_callback(self._firing.pop)

    async def _claim(self, limit: int) -> list[Timer]:
        # A claim moves the due time on by one lease, which is when another process takes over from a dead one.
        now = utcnow()
        due = (
            select(Timer.kind, Timer.subject)
            .where(Timer.due_at <= now, Timer.kind.in_(self._handlers))
            .order_by(Timer.due_at)
            .limit(limit)
            .with_for_update(skip_locked=True)
        )
        async with self._store.begin() as session:
            claimed = await session.scalars(
                update(Timer)
                .where(tuple_(Timer.kind, Timer.subject).in_(due))
                .values(due_at=now + self._lease, claim=uuid4().hex, attempts=Timer.attempts + 1)
                .returning(Timer)
                .execution_options(synchronize_session=False)
            )
            return list(claimed)

    async def _renew_claims(self) -> None:
        if timers := list(self._firing.values()):
            async with self._store.begin() as session:
                for timer in timers:
                    await session.execute(update(Timer).where(_untouched(timer)).values(due_at=utcnow() + self._lease))

    async def _fire(self, timer: Timer) -> None:
        try:
            await self._handlers[timer.kind](timer.subject)
            retry_at = None
        except Exception:
            log.exception("Timer %s %s failed on attempt %d", timer.kind, timer.subject, timer.attempts)
            retry_at = utcnow() + timedelta(seconds=min(2**timer.attempts, _MAX_RETRY_SECONDS))
        try:
            async with self._store.begin() as session:
                if retry_at is None:
                    await session.execute(delete(Timer).where(_untouched(timer)))
                else:
                    await session.execute(update(Timer).where(_untouched(timer)).values(due_at=retry_at, claim=None))
        except (SQLAlchemyError, OSError):
            log.exception("Timer %s %s will fire again when its lease ends", timer.kind, timer.subject)


def _untouched(timer: Timer) -> ColumnElement[bool]:
    """Matches the timer's row unless it was set again since the claim."""
    return (Timer.kind == timer.kind) & (Timer.subject == timer.subject) & (Timer.claim == timer.claim)
