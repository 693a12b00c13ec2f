"""Serves the metrics and a health check on the operator's port."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import get_args

from aiohttp import web
from prometheus_client import generate_latest

from engine.jobs import Lane
from engine.metrics import QUEUE_DEPTH, WORKERS
from engine.queue import Queue, QueueUnavailable
from engine.settings import Settings, SetupError


@asynccontextmanager
async def monitoring(settings: Settings, queue: Queue) -> AsyncIterator[None]:
    async def read_queue() -> bool:
        try:
            for lane in get_args(Lane):
                QUEUE_DEPTH.labels(lane).set(await queue.count_jobs(lane))
                WORKERS.labels(lane).set(await queue.count_workers(lane))
        except QueueUnavailable:
            return False
        return True

    async def health(_: web.Request) -> web.Response:
        return web.Response(text="ok") if await read_queue() else web.Response(status=503, text="Redis does not answer")

    async def metrics(_: web.Request) -> web.Response:
        await read_queue()
        return web.Response(body=generate_latest(), content_type="text/plain")

    app = web.Application()
    app.add_routes([web.get("/health", health), web.get("/metrics", metrics)])
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, settings.monitor_host, settings.monitor_port).start()
        except OSError as error:
            raise SetupError(f"Cannot listen on SIXTEEN_MONITOR_PORT: {error.strerror}.") from None
        yield
    finally:
        await runner.cleanup()
