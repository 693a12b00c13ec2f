"""Prometheus metrics and a health check, served only when the operator gives them a port."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import get_args

from aiohttp import web
from prometheus_client import Counter, Gauge, Histogram, generate_latest

from engine.jobs import Lane
from engine.queue import Queue, QueueUnavailable
from engine.settings import Settings, SetupError

_BUCKETS = (0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300)

JOB_SECONDS = Histogram("sixteen_job_seconds", "A worker's time for one job", ["kind"], buckets=_BUCKETS)
ORDER_SECONDS = Histogram("sixteen_order_seconds", "From order to delivery", ["handler"], buckets=_BUCKETS)
OUTCOMES = Counter("sixteen_outcomes", "Orders delivered, by `done` or the refusal's code", ["handler", "outcome"])
_QUEUE_DEPTH = Gauge("sixteen_queue_depth", "Jobs waiting or running", ["lane"])
_WORKERS = Gauge("sixteen_workers", "Live workers", ["lane"])


@asynccontextmanager
async def monitoring(settings: Settings, queue: Queue) -> AsyncIterator[None]:
    async def read_queue() -> bool:
        try:
            for lane in get_args(Lane):
                _QUEUE_DEPTH.labels(lane).set(await queue.count_jobs(lane))
                _WORKERS.labels(lane).set(await queue.count_workers(lane))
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
            if settings.monitor_port:
                await web.TCPSite(runner, settings.monitor_host, settings.monitor_port).start()
        except OSError as error:
            raise SetupError(f"Cannot listen on SIXTEEN_MONITOR_PORT: {error.strerror}.") from None
        yield
    finally:
        await runner.cleanup()
