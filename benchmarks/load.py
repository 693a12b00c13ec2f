"""The bot under load, as real processes against the stand-in. From the checkout: python -m benchmarks.load --help"""

import asyncio
import bisect
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import typer

from benchmarks.site import megabytes, on_site, seconds_to_answer, spread, start
from bot.daily.reading import EVERY_DAY
from bot.daily.schedule import POST_TIMER, Schedule, brief, next_job
from bot.dispatcher import set_timer
from bot.store.database import open_store
from engine.jobs import Job, Outcome, Refused, RhymesJob, ScoreJob, VerseJob
from engine.queue import open_queue
from engine.request import VerseRequest
from engine.settings import Settings
from tests.blackbox import scripted_worker
from tests.deployment import Deployment

MEMBERS_AT_ONCE = 20

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


@app.command()
def burst(members: int = 200, servers: int = 10, workers: int = 1, seconds: float = 0) -> None:
    """Every member sends /rap, at once or spread over some seconds. --workers 0 is `sixteen serve`."""

    async def scenario(site: Deployment) -> None:
        bot = await start(site, workers)
        asked = []
        for member in range(members):
            where = {"user_id": str(1 + member), "guild_id": str(1 + member % servers)}
            asked.append(await site.discord.slash("rap", {"theme": "coffee"}, **where))
            if seconds:
                await asyncio.sleep(seconds / members)
        for sent in asked:
            await site.discord.answered(sent, timeout=400)
        elapsed = time.monotonic() - asked[0].sent_at
        print(f"acknowledged: {spread([sent.acked_at - sent.sent_at for sent in asked])}")
        answers = Counter("a verse" if sent.text.startswith("**") else sent.text.split(".")[0] for sent in asked)
        print(f"after {elapsed:.1f} s: {dict(answers)}")
        print(f"bot process: {megabytes(bot):.0f} MB")

    on_site(scenario)


@app.command()
def overhead(jobs: int = 10_000, embedded: bool = False) -> None:
    """/rap to a worker that answers at once: the time and memory of the bot and the queue.

    The first 200 go one by one and are timed. --embedded has the queue in memory, as `sixteen serve` does.
    """

    async def scenario(site: Deployment) -> None:
        (site.folder / "instant").touch()
        if embedded:
            processes = {"serve": await site.spawn(sys.executable, scripted_worker.__file__, "serve")}
        else:
            processes = {"Redis": await site.redis(), "bot": await site.sixteen("bot")}
            processes["worker"] = await site.spawn(sys.executable, scripted_worker.__file__)

        async def ask(numbers: Iterable[int]) -> list[float]:
            waits = []
            for job in numbers:
                where = {"user_id": str(1 + job % 1000), "guild_id": str(1 + job % 200)}
                sent = await site.discord.slash("rap", {"theme": "instant"}, **where)
                waits.append(await seconds_to_answer(site, sent))
                assert "a verse on" in sent.text, sent.text
            return waits

        print(f"from command to verse: {spread((await ask(range(min(jobs, 200) + 1)))[1:])}")
        for quarter in range(1, 5):
            numbers = iter(range(jobs * (quarter - 1) // 4, jobs * quarter // 4))
            await asyncio.gather(*(ask(numbers) for _ in range(MEMBERS_AT_ONCE)))
            sizes = ", ".join(f"{name} {megabytes(process):.1f}" for name, process in processes.items())
            print(f"after {jobs * quarter // 4} jobs: {sizes} MB")

    on_site(scenario)


@app.command()
def scaling(verses: int = 60) -> None:
    """The same verses, in both languages, through Redis to one one-thread worker and then to two."""
    requests = [VerseRequest(theme=("rain", "下雨")[seed % 2], seed=seed) for seed in range(verses)]

    async def scenario(site: Deployment) -> None:
        await site.redis()
        rates = []
        async with _sending_jobs(site) as perform:
            for count in (1, 2):
                await (await site.sixteen("worker")).says("The worker is ready")
                started = time.monotonic()
                await perform([VerseJob(request=request) for request in requests])
                rates.append(verses / (time.monotonic() - started))
                print(f"workers: {count}, verses a second: {rates[-1]:.2f}")
        print(f"{rates[1] / rates[0]:.2f} times")

    on_site(scenario)


@app.command()
def worker(rounds: int = 3) -> None:
    """A worker's resident memory after each kind of verse in both languages, each with its card, score and look-up."""
    kinds = [
        {},
        {"explicit": True},
        {"rhyme": "dense", "explicit": True},
        {"writer": "flow"},
        {"script": "traditional"},
    ]

    async def scenario(site: Deployment) -> None:
        await site.redis()
        process = await site.sixteen("worker")
        await process.says("The worker is ready")
        print(f"ready: {megabytes(process):.0f} MB")
        async with _sending_jobs(site) as perform:
            for kind in kinds:
                sizes = []
                for language in ["en", "zh"] * rounds:
                    [verse] = await perform([VerseJob(request=VerseRequest(language=language, **kind), card=True)])
                    await perform([ScoreJob(lines=verse.lines * 4, card=True), RhymesJob(phrase=verse.lines[0])])
                    sizes.append(megabytes(process))
                peak = megabytes(process, "VmHWM")
                print(f"{kind or 'default'}: at most {max(sizes):.0f} MB after, {peak:.0f} at the peak")

    on_site(scenario)


@asynccontextmanager
async def _sending_jobs(site: Deployment) -> AsyncIterator[Callable[[list[Job]], Awaitable[list[Outcome]]]]:
    """In the bot's place."""
    outcomes: asyncio.Queue[Outcome] = asyncio.Queue()

    async def perform(jobs: list[Job]) -> list[Outcome]:
        for job in jobs:
            await queue.submit(uuid4().hex, job, timedelta(minutes=5))
        done = [await asyncio.wait_for(outcomes.get(), 60) for _ in jobs]
        assert not any(isinstance(outcome, Refused) for outcome in done), done
        return done

    async with open_queue(Settings(REDIS_URL=site.env["REDIS_URL"])) as queue, asyncio.TaskGroup() as duties:
        receiving = duties.create_task(queue.receive(lambda _, outcome: outcomes.put(outcome)))
        yield perform
        receiving.cancel()


@app.command()
def daily(servers: int = 1000) -> None:
    """Schedules with their drafts written, all due in the same minute, and /rap in the meantime."""

    async def scenario(site: Deployment) -> None:
        await start(site, workers=1)
        quiet = [await seconds_to_answer(site, await site.discord.slash("rap", user_id=str(n))) for n in range(1, 11)]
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
            busy.append(await seconds_to_answer(site, await site.discord.slash("rap", user_id=str(100 + len(busy)))))
            await asyncio.sleep(1)
        times = posts()
        peak = max(bisect.bisect(times, at + 1) - index for index, at in enumerate(times))
        print(f"{len(times)} posts in {times[-1] - started:.1f} s, at most {peak} in any second")
        print(f"/rap before: {spread(quiet)}; meanwhile: {spread(busy)}")

    on_site(scenario)


if __name__ == "__main__":
    app()
