"""Starting a process's roles on one queue, and stopping them in order."""

import asyncio
import signal
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import timedelta

from engine.jobs import Outcome, Verse, VerseJob
from engine.queue import Queue, open_queue
from engine.request import VerseRequest
from engine.settings import Settings, SetupError

Role = Callable[[Settings, Queue], Coroutine[None, None, None]]


@asynccontextmanager
async def _running(work: Coroutine[None, None, None]) -> AsyncIterator[asyncio.Task[None]]:
    task = asyncio.create_task(work)
    try:
        yield task
    finally:
        task.cancel()
        await asyncio.wait([task])
        if not task.cancelled():
            task.result()


def run_until_stopped(settings: Settings, *roles: Role) -> None:
    """Run until SIGTERM, Ctrl-C or a role's failure. The last role stops first, so its results are still delivered."""

    async def run() -> None:
        stop = asyncio.Event()
        loop = asyncio.get_running_loop()
        for stopping in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(stopping, stop.set)
        async with open_queue(settings) as queue, AsyncExitStack() as stack:
            if settings.monitor_port:
                from engine.monitor import monitoring  # a worker has no other use for a web server's 8 MB

                await stack.enter_async_context(monitoring(settings, queue))
            for role in roles:
                task = await stack.enter_async_context(_running(role(settings, queue)))
                task.add_done_callback(lambda _: stop.set())
            await stop.wait()

    asyncio.run(run())


def sample_verse(settings: Settings) -> list[str]:
    """A verse from a queue and a worker in this process, which leaves a running bot's Redis alone."""
    from engine.worker import run_worker

    async def run() -> Outcome:
        outcomes: asyncio.Queue[Outcome] = asyncio.Queue()
        async with (
            open_queue(settings.model_copy(update={"redis_url": None})) as queue,
            _running(run_worker(settings, queue, warm_up=False)),
            _running(queue.receive(lambda _, outcome: outcomes.put(outcome))),
        ):
            await queue.submit("sample", VerseJob(request=VerseRequest(theme="coffee")), timedelta(hours=1))
            return await outcomes.get()

    outcome = asyncio.run(run())
    if not isinstance(outcome, Verse):
        raise SetupError("The sample verse could not be written: run `sixteen doctor` to see why.")
    return outcome.lines
