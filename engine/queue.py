"""The job queue: two lanes from the bot to the workers and one back. The only module that knows pydocket."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import timedelta
from uuid import uuid4
from zlib import crc32

from docket import Docket, Worker
from redis.exceptions import RedisError

from engine.jobs import JOB, OUTCOME, Job, Lane, Outcome, Refused
from engine.request import Refusal
from engine.settings import Settings, SetupError

log = logging.getLogger(__name__)

Performer = Callable[[Job], Awaitable[Outcome | Job]]
"""It gives an outcome, or what is left of the job, which goes to the back of the queue."""

MAX_STARTS = 3
_DELIVERIES_AT_ONCE = 20
_REDIS_TIMEOUT_SECONDS = 5


class QueueUnavailable(Exception):
    """Redis did not answer."""


async def _runs_elsewhere(*_: object) -> None:
    """pydocket needs a function under a task's name even in a process that only sends it."""


@asynccontextmanager
async def _asking_redis() -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(_REDIS_TIMEOUT_SECONDS):
            yield
    except (RedisError, OSError) as error:
        raise QueueUnavailable(str(error) or "timed out") from error


class Queue:
    def __init__(self, dockets: dict[str, Docket], lease: timedelta) -> None:
        self._dockets = dockets
        self._lease = lease

    async def submit(self, job_id: str, job: Job, patience: timedelta) -> None:
        """Queue a job, unless one with this id is waiting or running. Once `patience` is over, workers skip it."""
        await self._send(job.lane, job_id, job.model_dump_json(), time.time() + patience.total_seconds())

    async def count_workers(self, lane: Lane) -> int:
        async with _asking_redis():
            return len(await self._dockets[lane].workers())

    async def count_jobs(self, lane: Lane) -> int:
        async with _asking_redis(), self._dockets[lane].redis() as redis:
            return await redis.xlen(self._dockets[lane].stream_key)

    async def work(self, lane: Lane, perform: Performer) -> None:
        """Do a lane's jobs one at a time. Cancelling this lets the job in hand finish."""

        async def task(job_id: str, payload: str, expires_at: float) -> None:
            if time.time() >= expires_at:
                return
            result = await self._attempt(lane, job_id, payload, perform)
            if isinstance(result, Job):
                # The job's own key is taken until this task returns.
                key = f"{job_id}-{crc32(payload.encode())}"
                await self._send(result.lane, job_id, result.model_dump_json(), expires_at, key=key)
            else:
                await self._send("deliveries", job_id, result.model_dump_json())

        await self._consume(lane, task, concurrency=1)

    async def receive(self, deliver: Callable[[str, Outcome], Awaitable[None]], *, forever: bool = True) -> None:
        """Hand each outcome to `deliver` with its job's id. An outcome can come twice."""

        async def task(job_id: str, payload: str) -> None:
            await deliver(job_id, OUTCOME.validate_json(payload))

        await self._consume("deliveries", task, concurrency=_DELIVERIES_AT_ONCE, forever=forever)

    async def _attempt(self, lane: Lane, job_id: str, payload: str, perform: Performer) -> Outcome | Job:
        # pydocket would hand a job that kills its worker to every worker in turn, for ever.
        docket = self._dockets[lane]
        starts = docket.key("starts")
        async with docket.redis() as redis:
            try:
                if await redis.hincrby(starts, job_id, 1) > MAX_STARTS:
                    log.error("Job %s stopped %d workers and is given up", job_id, MAX_STARTS)
                    return Refused(code="failed")
                return await perform(JOB.validate_json(payload))
            except Refusal as refusal:
                return Refused(code=refusal.code)
            except Exception:
                log.exception("Job %s failed", job_id)
                return Refused(code="failed")
            finally:
                await redis.hdel(starts, job_id)

    async def _send(self, lane: str, job_id: str, *arguments: object, key: str | None = None) -> None:
        async with _asking_redis():
            await self._dockets[lane].add(lane, key=key or job_id)(job_id, *arguments)

    async def _consume(
        self, lane: str, task: Callable[..., Awaitable[None]], *, concurrency: int, forever: bool = True
    ) -> None:
        self._dockets[lane].register(task, names=[lane])
        async with Worker(
            self._dockets[lane],
            # The default name, host and process id, repeats when a container restarts.
            name=uuid4().hex,
            concurrency=concurrency,
            redelivery_timeout=self._lease,
            reconnection_delay=timedelta(seconds=1),
            schedule_automatic_tasks=False,
        ) as worker:
            await (worker.run_forever() if forever else worker.run_until_finished())


@asynccontextmanager
async def open_queue(settings: Settings) -> AsyncIterator[Queue]:
    """The queue in Redis, or with no `REDIS_URL` one in this process."""
    url = settings.redis_url.get_secret_value() if settings.redis_url else f"memory://{uuid4().hex}"
    async with AsyncExitStack() as stack:
        dockets = {}
        try:
            for lane in ("verses", "short", "deliveries"):
                docket = Docket(f"sixteen-{lane}", url, execution_ttl=timedelta(0))
                docket.register(_runs_elsewhere, names=[lane])
                dockets[lane] = await stack.enter_async_context(docket)
            queue = Queue(dockets, settings.lease)
            await queue.count_workers("verses")
        except (QueueUnavailable, ValueError) as error:
            raise SetupError(f"Cannot reach Redis at REDIS_URL: {str(error).rstrip('.')}.") from None
        yield queue
