"""The bot under load, as real processes against the stand-in. From the checkout: python -m benchmarks.load --help"""

import asyncio
import bisect
import re
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from pathlib import Path

import typer

from bot.daily.reading import EVERY_DAY
from bot.daily.schedule import POST_TIMER, Schedule, brief, next_job
from bot.dispatcher import set_timer
from bot.store.database import open_store
from engine.settings import Settings
from tests.blackbox import scripted_worker
from tests.deployment import Deployment, Process, deploy
from tests.standin import Interaction

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


def _run(scenario: Callable[[Deployment], Awaitable[None]]) -> None:
    async def run() -> None:
        with tempfile.TemporaryDirectory() as folder:
            async with deploy(Path(folder)) as site:
                await scenario(site)

    asyncio.run(run())


async def _start(site: Deployment, workers: int) -> Process:
    """The bot's process, once it can answer. With no workers of its own it is `sixteen serve`."""
    if workers:
        await site.redis()
    writers = [await site.sixteen("worker") for _ in range(workers)]
    bot = await site.sixteen("bot" if workers else "serve")
    for writer in writers or [bot]:
        await writer.says("The worker is ready")
    await site.discord.answered(await site.discord.slash("rap"))
    return bot


def _megabytes(process: Process) -> float:
    status = Path(f"/proc/{process.handle.pid}/status").read_text()
    return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1024


def _spread(seconds: list[float]) -> str:
    percentiles = statistics.quantiles(seconds, n=100, method="inclusive")
    return f"median {1000 * percentiles[49]:.0f} ms, p99 {1000 * percentiles[98]:.0f} ms"


async def _seconds_to_answer(site: Deployment, sent: Interaction) -> float:
    await site.discord.answered(sent, timeout=400)
    return next(call.at for call in reversed(site.discord.calls) if sent.token in call.path) - sent.sent_at


@app.command()
def burst(members: int = 200, servers: int = 10, workers: int = 1, seconds: float = 0) -> None:
    """Every member sends /rap, at once or spread over some seconds. --workers 0 is `sixteen serve`."""

    async def scenario(site: Deployment) -> None:
        bot = await _start(site, workers)
        asked = []
        for member in range(members):
            where = {"user_id": str(1 + member), "guild_id": str(1 + member % servers)}
            asked.append(await site.discord.slash("rap", {"theme": "coffee"}, **where))
            if seconds:
                await asyncio.sleep(seconds / members)
        for sent in asked:
            await site.discord.answered(sent, timeout=400)
        elapsed = time.monotonic() - asked[0].sent_at
        print(f"acknowledged: {_spread([sent.acked_at - sent.sent_at for sent in asked])}")
        answers = Counter("a verse" if sent.text.startswith("**") else sent.text.split(".")[0] for sent in asked)
        print(f"after {elapsed:.1f} s: {dict(answers)}")
        print(f"bot process: {_megabytes(bot):.0f} MB")

    _run(scenario)


@app.command()
def overhead(jobs: int = 10_000) -> None:
    """One /rap after another to a worker that answers at once: the time and memory of the bot and the queue."""

    async def scenario(site: Deployment) -> None:
        redis = await site.redis()
        (site.folder / "instant").touch()
        worker = await site.spawn(sys.executable, scripted_worker.__file__)
        bot = await site.sixteen("bot")
        waits = []
        for job in range(1, jobs + 1):
            where = {"user_id": str(1 + job % 1000), "guild_id": str(1 + job % 100)}
            waits.append(await _seconds_to_answer(site, await site.discord.slash("rap", {"theme": "instant"}, **where)))
            if job % (jobs // 4) == 0:
                sizes = "bot {:.0f}, worker {:.0f}, Redis {:.0f} MB".format(*map(_megabytes, (bot, worker, redis)))
                print(f"after {job} jobs: {sizes}")
        print(f"from command to verse: {_spread(waits[1:])}")

    _run(scenario)


@app.command()
def daily(servers: int = 1000) -> None:
    """Schedules with their drafts written, all due in the same minute, and /rap in the meantime."""

    async def scenario(site: Deployment) -> None:
        await _start(site, workers=1)
        quiet = [await _seconds_to_answer(site, await site.discord.slash("rap", user_id=str(n))) for n in range(1, 11)]
        now = datetime.now(UTC)
        async with open_store(Settings(DATABASE_URL=None, data_dir=site.folder)) as store, store.begin() as session:
            for server in range(1, servers + 1):
                schedule = Schedule(
                    **{"channel_id": server, "guild_id": server, "at": now.time(), "zone": "UTC", "locale": "en"},
                    **{"weekdays": sorted(EVERY_DAY), "themes": [], "posts": 0, "rejected_drafts": 0},
                    **{"due_at": now, "write_after": now, "draft": "A verse"},
                )
                schedule.draft_brief = brief(await next_job(session, schedule))
                session.add(schedule)
                await set_timer(session, POST_TIMER, server, now)
        started, busy = time.monotonic(), []

        def posts() -> list[float]:
            return sorted(call.at for call in site.discord.calls if call.path.startswith("/channels/"))

        while len(posts()) < servers:
            busy.append(await _seconds_to_answer(site, await site.discord.slash("rap", user_id=str(100 + len(busy)))))
            await asyncio.sleep(1)
        times = posts()
        peak = max(bisect.bisect(times, at + 1) - index for index, at in enumerate(times))
        print(f"{len(times)} posts in {times[-1] - started:.1f} s, at most {peak} in any second")
        print(f"/rap before: {_spread(quiet)}; meanwhile: {_spread(busy)}")

    _run(scenario)


if __name__ == "__main__":
    app()
