"""Two ways to drive the bot in this process. In both, jobs wait at the `desk` and timers fire only when told to.

`club` is simcord, which knows permissions, visibility and message limits. `stage` is the loopback stand-in, which knows
locales, user installs, nonces and lost answers.
"""

import asyncio
import os
from contextlib import AsyncExitStack
from datetime import UTC, datetime
from types import SimpleNamespace

import discord
import pytest
import time_machine
from sqlalchemy import text

from bot.client import Sixteen
from bot.errors import Objection
from bot.features import FEATURES
from bot.store.database import open_store
from engine.jobs import RebuttalJob, ScoreJob, Verse
from engine.request import Refusal
from engine.settings import Settings
from tests.bot.arena import DAY, Arena
from tests.bot.desk import Desk, score_by_length
from tests.standin import ADMIN_PERMISSIONS, GUILD_ID, TOKEN, USER_ID, StandIn, member

# Names of discord.py's tasks for commands, buttons and listeners.
_HANDLERS = ("CommandTree-invoker", "discord-ui-dynamic-item", "discord.py: on_")


@pytest.fixture
async def standin():
    async with StandIn() as discord:
        yield discord
    if record := os.environ.get("TEST_RECORD_CALLS"):
        discord.append_calls_to(record)


@pytest.fixture
def settings(standin, tmp_path):
    return Settings(**standin.env, DATABASE_URL=os.environ.get("TEST_DATABASE_URL"), data_dir=tmp_path)


@pytest.fixture
async def store(settings):
    async with open_store(settings) as store:
        yield store
        if store.engine.dialect.name == "postgresql":
            async with store.begin() as session:
                await session.execute(text("DROP SCHEMA public CASCADE"))
                await session.execute(text("CREATE SCHEMA public"))


@pytest.fixture
def desk():
    return Desk()


@pytest.fixture
def clock():
    """A stopped clock for `stage`: `clock.shift(seconds)`, `clock.move_to(instant)`."""
    with time_machine.travel(datetime(2027, 1, 4, 12, tzinfo=UTC), tick=False) as traveller:
        yield traveller


@pytest.fixture
def simcord_bot(settings, store, desk):
    return Sixteen(settings, store, desk, FEATURES)


@pytest.fixture
async def club(simcord_env, settings, store, desk):
    """A server with a channel, a member and an admin. `restart()` gives a new bot on the same database."""
    env, guild = simcord_env, simcord_env.create_guild()
    admins = guild.create_role("Admins", permissions=discord.Permissions(manage_guild=True))

    async def catch_up(seconds=0):
        await env.advance_time(seconds)
        with env.time_context():
            await desk.catch_up(env.bot)
        await env.settle()

    yield SimpleNamespace(
        env=env,
        guild=guild,
        channel=guild.create_text_channel("general"),
        member=guild.add_member(env.create_user("member")),
        admin=guild.add_member(env.create_user("admin"), roles=[admins]),
        catch_up=catch_up,
        restart=lambda: env.restart_bot(Sixteen(settings, store, desk, FEATURES)),
    )
    # simcord counts a member's mistake as an error too.
    assert [
        error for error in env.errors if not isinstance(getattr(error, "original", error), Objection | Refusal)
    ] == []


@pytest.fixture
async def arena(club, desk):
    """The club with five more members, whose accounts are old enough to vote."""
    desk.answers |= {ScoreJob: score_by_length, RebuttalJob: lambda job: Verse(lines=[f"{job.opponent}, sit down"])}
    arena = Arena(club)
    await arena.wait(8 * DAY)
    return arena


class Stage:
    def __init__(self, discord, settings, desk, stack):
        self.discord, self.desk, self._settings, self._stack = discord, desk, settings, stack

    async def another_bot(self):
        """A bot with its own connection to the same database, logged in but not on the gateway."""
        store = await self._stack.enter_async_context(open_store(self._settings))
        bot = await self._stack.enter_async_context(Sixteen(self._settings, store, self.desk, FEATURES))
        await bot.login(TOKEN)
        return bot

    async def start(self):
        self.bot = await self.another_bot()
        connection = asyncio.create_task(self.bot.connect())
        self._stack.push_async_callback(asyncio.wait, [connection])
        self._stack.push_async_callback(self.bot.close)
        await self.until(lambda: self.bot.shards and getattr(self.bot.get_guild(int(GUILD_ID)), "me", None))

    async def restart(self):
        await self.bot.close()
        await self.start()

    async def until(self, condition):
        async with asyncio.timeout(15):
            while not condition() or any(task.get_name().startswith(_HANDLERS) for task in asyncio.all_tasks()):
                await asyncio.sleep(0.002)

    async def send(self, injection, *, work=True):
        """Inject an interaction and wait until the bot has handled it, and with `work` until its job is delivered."""
        sent = await injection
        await self.until(lambda: any(sent.token in call.path for call in self.discord.calls))
        if work:
            await self.desk.work(self.bot)
        return sent

    async def slash(self, name, options=None, *, work=True, **overrides):
        return await self.send(self.discord.slash(name, options, **overrides), work=work)

    async def admin(self, name, options=None, **overrides):
        return await self.slash(name, options, member=member(USER_ID, ADMIN_PERMISSIONS), **overrides)

    async def catch_up(self):
        await self.desk.catch_up(self.bot)


@pytest.fixture
async def stage(standin, settings, store, desk, clock):
    async with AsyncExitStack() as stack:
        stage = Stage(standin, settings, desk, stack)
        await stage.start()
        yield stage
    assert not standin.unhandled
