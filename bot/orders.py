"""An order is a job with a row behind it: the job is sent until an outcome has reached its handler, once."""

import logging
from collections.abc import Awaitable, Callable
from datetime import datetime, timedelta
from uuid import uuid4

from discord.utils import utcnow
from sqlalchemy import delete, func, or_, select, update
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from bot.dispatcher import Dispatcher, cancel_timer, set_timer
from bot.store.database import Store
from bot.store.table import Table
from engine.jobs import JOB, Job, Outcome, Refused
from engine.metrics import ORDER_SECONDS, OUTCOMES
from engine.queue import Queue, QueueUnavailable
from engine.settings import Settings

log = logging.getLogger(__name__)

_CHASE = "order.chase"
_LEASES_WITHOUT_WORKER = 4


class Order(Table):
    """A row lasts only until its outcome is delivered."""

    __tablename__ = "orders"

    id: Mapped[str] = mapped_column(primary_key=True)
    handler: Mapped[str]
    subject: Mapped[str]
    """Whatever the handler needs to find its own state."""
    payload: Mapped[str]
    guild_id: Mapped[int | None]
    user_id: Mapped[int | None]
    """The member who is waiting, if any."""
    placed_at: Mapped[datetime]
    claimed_until: Mapped[datetime | None]

    @property
    def job(self) -> Job:
        return JOB.validate_json(self.payload)


OutcomeHandler = Callable[[Order, Outcome], Awaitable[None]]


class Orders:
    """Every order ends in a call of its handler, with a result or a `Refused`, even when Redis or a worker is lost.

    The handler runs outside any transaction. If it raises or the process dies in it, it is called again.
    """

    def __init__(self, store: Store, queue: Queue, dispatcher: Dispatcher, settings: Settings) -> None:
        self._store = store
        self._queue = queue
        self._settings = settings
        self._timeout = timedelta(seconds=settings.job_timeout_seconds)
        self._handlers: dict[str, OutcomeHandler] = {}
        dispatcher.on(_CHASE, self._chase)

    def on(self, name: str, handler: OutcomeHandler) -> None:
        self._handlers[name] = handler

    async def place(
        self,
        session: AsyncSession,
        handler: str,
        subject: object,
        job: Job,
        *,
        guild_id: int | None,
        user_id: int | None = None,
    ) -> Order:
        """Write the order in the caller's transaction. `send` it after the commit, or it waits for one lease."""
        order = Order(
            id=uuid4().hex,
            handler=handler,
            subject=str(subject),
            payload=job.model_dump_json(),
            guild_id=guild_id,
            user_id=user_id,
            placed_at=utcnow(),
        )
        session.add(order)
        await set_timer(session, _CHASE, order.id, order.placed_at + self._settings.lease)
        return order

    async def send(self, order: Order) -> None:
        try:
            await self._queue.submit(order.id, order.job, order.placed_at + self._timeout - utcnow())
        except QueueUnavailable as error:
            log.warning("Order %s waits for Redis: %s", order.id, error)

    async def count_waiting(self, session: AsyncSession, guild_id: int | None = None) -> tuple[int, int]:
        """How many orders members are waiting for: in all, and on one server."""
        counts = select(func.count(), func.count().filter(Order.guild_id == guild_id)).where(Order.user_id.is_not(None))
        everywhere, here = (await session.execute(counts)).one()
        return everywhere, here if guild_id else 0

    async def has_room(self, session: AsyncSession, guild_id: int | None) -> bool:
        everywhere, here = await self.count_waiting(session, guild_id)
        return everywhere < self._settings.queue_limit and here < self._settings.server_queue_limit

    async def deliver(self, order_id: str, outcome: Outcome) -> None:
        now = utcnow()
        async with self._store.begin() as session:
            order = await session.scalar(
                update(Order)
                .where(Order.id == order_id, or_(Order.claimed_until.is_(None), Order.claimed_until <= now))
                .values(claimed_until=now + self._settings.lease)
                .returning(Order)
            )
        if order is None:
            return
        await self._handlers[order.handler](order, outcome)
        async with self._store.begin() as session:
            await session.execute(delete(Order).where(Order.id == order_id))
            await cancel_timer(session, _CHASE, order_id)
        ORDER_SECONDS.labels(order.handler).observe((utcnow() - order.placed_at).total_seconds())
        OUTCOMES.labels(order.handler, outcome.code if isinstance(outcome, Refused) else "done").inc()

    async def _chase(self, order_id: str) -> None:
        """Send the job again in case the queue lost it, or give up and tell the handler why."""
        async with self._store.begin() as session:
            order = await session.get(Order, order_id)
            if order is None:
                return
            await set_timer(session, _CHASE, order_id, utcnow() + self._settings.lease)
        waited = utcnow() - order.placed_at
        if waited >= self._timeout:
            await self.deliver(order_id, Refused(code="late"))
        elif waited >= _LEASES_WITHOUT_WORKER * self._settings.lease and not await self._has_worker(order.job):
            await self.deliver(order_id, Refused(code="no_worker"))
        else:
            await self.send(order)

    async def _has_worker(self, job: Job) -> bool:
        try:
            return await self._queue.count_workers(job.lane) > 0
        except QueueUnavailable:
            return False
