"""Processes and Redis stopped at the worst moment. A member still gets one answer."""

import asyncio
import sys
from pathlib import Path

import pytest

from bot.catalogue import say
from tests.deployment import free_port, until


@pytest.fixture(autouse=True)
def short_lease(site):
    site.env["SIXTEEN_LEASE_SECONDS"] = "1"


async def start_worker(site):
    return await site.spawn(sys.executable, str(Path(__file__).with_name("scripted_worker.py")))


async def start_writing(site, worker, theme):
    sent = await site.discord.slash("rap", {"theme": theme})
    await worker.says(f"started {theme}")
    return sent


async def finishes_once(site, sent, theme):
    (site.folder / theme).touch()
    assert (await site.discord.answered(sent)).text.endswith(f"a verse on {theme}")
    assert len(await site.discord.wait_for("PATCH", f"/webhooks/*/{sent.token}/*")) == 1


async def test_a_worker_that_is_killed_or_stopped_loses_no_verse(site):
    await site.redis()
    doomed, _ = await start_worker(site), await site.sixteen("bot")
    sent = await start_writing(site, doomed, "killed")
    await doomed.kill()

    heir = await start_worker(site)
    await finishes_once(site, sent, "killed")

    sent = await start_writing(site, heir, "stopped")
    heir.handle.terminate()
    await asyncio.sleep(0.2)
    await finishes_once(site, sent, "stopped")
    assert await heir.handle.wait() == 0


async def test_a_job_that_kills_three_workers_ends_in_an_apology_and_the_queue_goes_on(site):
    await site.redis()
    workers = [await start_worker(site) for _ in range(4)]
    await site.sixteen("bot")

    poison = await site.discord.answered(await site.discord.slash("rap", {"theme": "poison"}))

    assert poison.text == say("en", "refusal.failed")
    assert sum(worker.handle.returncode is not None for worker in workers) == 3
    await finishes_once(site, await site.discord.slash("rap", {"theme": "next"}), "next")


async def test_a_restarted_redis_and_a_killed_bot_lose_no_verse(site):
    redis = await site.redis()
    worker, bot = await start_worker(site), await site.sixteen("bot", SIXTEEN_LEASE_SECONDS="2")
    running = await start_writing(site, worker, "running")
    await redis.kill()
    during = await site.discord.slash("rap", {"theme": "during"})
    await bot.says("waits for Redis")
    await site.redis()
    await finishes_once(site, running, "running")
    await finishes_once(site, during, "during")

    sent = await start_writing(site, worker, "orphan")
    await bot.kill()
    await site.sixteen("bot")
    await finishes_once(site, sent, "orphan")


async def test_with_no_worker_a_member_is_told(site):
    await site.redis()
    await site.sixteen("bot", SIXTEEN_LEASE_SECONDS="0.2")

    sent = await site.discord.answered(await site.discord.slash("rap"))

    assert sent.text == say("en", "refusal.no_worker")


async def test_a_token_that_the_gateway_rejects_stops_the_bot_without_another_login(site):
    await site.redis()
    site.discord.refuse_sessions_with = 4004

    bot = await site.sixteen("bot")

    assert await bot.handle.wait() == 1 and "Traceback" not in bot.log
    assert bot.log.splitlines()[-1].startswith("Discord rejected DISCORD_TOKEN")
    assert sum(frame["op"] in (2, 6) for frame in site.discord.gateway_frames) == 1


async def test_a_mistake_in_the_set_up_is_one_sentence(site):
    await site.redis()
    closed = f"127.0.0.1:{free_port()}"
    mistakes = {
        "DISCORD_TOKEN is not set": ("bot", {"DISCORD_TOKEN": ""}),
        "Discord rejected DISCORD_TOKEN": ("bot", {"DISCORD_TOKEN": "mistyped"}),
        "Cannot log in to Discord": ("bot", {"DISCORD_API_URL": f"http://{closed}"}),
        "REDIS_URL is not set": ("worker", {"REDIS_URL": ""}),
        "Cannot reach Redis": ("bot", {"REDIS_URL": f"redis://:hunter2@{closed}"}),
        "SIXTEEN_THREADS is not usable": ("worker", {"SIXTEEN_THREADS": "many"}),
    }
    processes = {sentence: await site.sixteen(role, **env) for sentence, (role, env) in mistakes.items()}

    await until(lambda: all(process.handle.returncode is not None for process in processes.values()))

    for sentence, process in processes.items():
        assert process.handle.returncode == 1 and process.log.startswith(sentence) and process.log.count("\n") == 1
        assert "hunter2" not in process.log
    assert [call.status for call in site.discord.calls] == [401]
