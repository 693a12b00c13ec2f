"""The bot is killed in each phase of a battle, and each time a new process carries on."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from engine.jobs import RebuttalJob, Verse
from engine.queue import open_queue
from engine.settings import Settings
from tests.bot.desk import score_by_length
from tests.deployment import until
from tests.standin import PERMISSIONS, buttons_of, member

ADA, BO, *CROWD = (str(number) for number in range(101, 106))
WITH_THREADS = str(int(PERMISSIONS) | 1 << 35 | 1 << 38)


class Ring:
    """One battle, and a worker in this process whose jobs wait for `working`."""

    def __init__(self, site):
        self.site, self.discord, self.working, self.jobs = site, site.discord, asyncio.Event(), []

    async def perform(self, job):
        self.jobs.append(job)
        await self.working.wait()
        return Verse(lines=["an answer"]) if isinstance(job, RebuttalJob) else score_by_length(job)

    async def start(self):
        self.bot = await self.site.sixteen("bot")
        await self.bot.says("Logged in")
        await self.discord.connected()

    async def restart(self, *, past_the_deadline=False):
        await self.bot.kill()
        if past_the_deadline:
            self.sql("UPDATE battles SET state = json_set(state, '$.deadline', '2020-01-01T00:00:00Z')")
            self.sql("UPDATE timers SET due_at = '2020-01-01 00:00:00.000000'")
        await self.start()

    def sql(self, statement):
        with closing(sqlite3.connect(self.site.folder / "sixteen.db", timeout=30)) as connection, connection:
            return connection.execute(statement).fetchall()

    @property
    def status(self):
        return self.discord.posts()[0]

    @property
    def thread(self):
        return [message["content"] for message in self.discord.posts(self.status["id"])]

    async def shows(self, text):
        await until(lambda: text in self.status["content"])

    async def command(self, name, options=None):
        await self.discord.answered(await self.discord.slash(name, options, user_id=ADA, app_permissions=WITH_THREADS))

    async def press(self, who, label):
        [custom_id] = [button["custom_id"] for button in buttons_of(self.status) if button["label"] == label]
        return await self.discord.answered(await self.discord.click(self.status, custom_id, user_id=who))

    async def submit(self, who, form, verse):
        sent = await self.discord.answered(await self.discord.submit(form.modal, {"verse": verse}, user_id=who))
        assert "saved" in sent.text

    async def lose_the_answer_to_the_next_post(self):
        """Returns when Discord has the post and the bot does not know it."""
        self.discord.fail_next("POST", "/channels/*/messages", 502, after_effect=True)
        earlier = len(self.discord.calls)
        await until(lambda: any(call.status == 502 for call in self.discord.calls[earlier:]))


@pytest.fixture
async def ring(site):
    site.env["SIXTEEN_LEASE_SECONDS"] = "1"
    await site.redis()
    ring = Ring(site)
    async with open_queue(Settings(REDIS_URL=site.env["REDIS_URL"], lease_seconds=1)) as queue:
        lanes = [asyncio.create_task(queue.work(lane, ring.perform)) for lane in ("verses", "short")]
        await ring.start()
        yield ring
        ring.working.set()
        for lane in lanes:
            lane.cancel()
        await asyncio.wait(lanes)
    assert not site.discord.unhandled


async def test_a_duel_killed_in_every_phase_ends_once(ring):
    await ring.command("battle duel", {"member": member(BO)})
    await ring.restart()  # challenged

    await asyncio.gather(ring.press(BO, "Accept"), ring.press(BO, "Accept"))
    await ring.shows("Writing")
    await ring.submit(ADA, await ring.press(ADA, "Write my verse"), "the first verse")
    form = await ring.press(BO, "Write my verse")
    await ring.restart()  # writing, with one verse confirmed and one form open

    await ring.submit(BO, form, "the second verse\nis longer")
    await until(lambda: ring.jobs)
    await ring.restart()  # judging

    ring.working.set()
    await ring.lose_the_answer_to_the_next_post()
    await ring.restart()  # revealing

    await ring.shows("Who took it?")
    await asyncio.gather(*(ring.press(voter, "Vote user101") for voter in CROWD[:2] * 2))
    await ring.restart()  # voting

    await ring.press(CROWD[2], "Vote user102")
    announced = asyncio.create_task(ring.lose_the_answer_to_the_next_post())
    await ring.restart(past_the_deadline=True)
    await announced
    ratings = ring.sql("SELECT user_id, mu, sigma FROM battle_ratings ORDER BY mu DESC")
    await ring.restart()  # over, with the result rated and not known to be posted

    await ring.shows("wins")
    _, first, second, _, result = ring.thread
    assert "the first verse" in first and "the second verse" in second
    assert "**user101** · 2 votes" in result and "**user102** · 1 vote" in result
    assert ring.sql("SELECT user_id, mu, sigma FROM battle_ratings ORDER BY mu DESC") == ratings
    assert [user_id for user_id, _, _ in ratings] == [int(ADA), int(BO)]
    assert len(ring.discord.posts()) == len(ring.discord.threads) == 1


async def test_the_bots_answer_and_an_overdue_round_survive_a_kill(ring):
    await ring.command("battle bot", {"rounds": 2})
    await ring.submit(ADA, await ring.press(ADA, "Write my verse"), "the first verse")
    await until(lambda: ring.jobs)
    await ring.restart()  # answering

    ring.working.set()
    await ring.shows("Round 2")
    await ring.restart(past_the_deadline=True)

    await ring.shows("No verse came in time")
    assert "".join(ring.thread).count("an answer") == 1
