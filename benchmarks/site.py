"""Real processes against the stand-in, and how they are timed and weighed."""

import asyncio
import re
import statistics
import tempfile
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

from tests.deployment import Deployment, Process, deploy
from tests.standin import Interaction

Result = TypeVar("Result")


def on_site(scenario: Callable[[Deployment], Awaitable[Result]]) -> Result:
    async def run() -> Result:
        with tempfile.TemporaryDirectory() as folder:
            async with deploy(Path(folder)) as site:
                return await scenario(site)

    return asyncio.run(run())


async def start(site: Deployment, workers: int) -> Process:
    """The bot's process, once it can answer. With no workers of its own it is `sixteen serve`."""
    if workers:
        await site.redis()
    writers = [await site.sixteen("worker") for _ in range(workers)]
    bot = await site.sixteen("bot" if workers else "serve")
    for writer in writers or [bot]:
        await writer.says("The worker is ready")
    await site.discord.answered(await site.discord.slash("rap"))
    return bot


def megabytes(process: Process, measure: str = "VmRSS") -> float:
    status = Path(f"/proc/{process.handle.pid}/status").read_text()
    return int(re.findall(rf"{measure}:\s*(\d+)", status)[0]) / 1024


def spread(seconds: list[float]) -> str:
    percentiles = statistics.quantiles(seconds, n=100, method="inclusive")
    return f"median {1000 * percentiles[49]:.0f} ms, p99 {1000 * percentiles[98]:.0f} ms"


async def seconds_to_answer(site: Deployment, sent: Interaction) -> float:
    await site.discord.answered(sent, timeout=400)
    return next(call.at for call in reversed(site.discord.calls) if sent.token in call.path) - sent.sent_at
