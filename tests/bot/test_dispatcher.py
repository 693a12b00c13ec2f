import asyncio
from datetime import timedelta

import pytest
from discord.utils import utcnow

from bot.dispatcher import Dispatcher, cancel_timer, set_timer
from bot.store.database import open_store

LEASE = timedelta(seconds=15)


def dispatcher(store, handler):
    made = Dispatcher(store, LEASE)
    made.on("bell", handler)
    return made


async def ring_in(store, seconds, subject="x"):
    async with store.begin() as session:
        await set_timer(session, "bell", subject, utcnow() + timedelta(seconds=seconds))


@pytest.fixture
def rung():
    return asyncio.Queue()


async def test_a_timer_fires_once_at_its_latest_time_unless_cancelled(store, clock, rung):
    bells = dispatcher(store, rung.put)
    await ring_in(store, 10)
    await ring_in(store, 20)
    await ring_in(store, 10, "cancelled")
    async with store.begin() as session:
        await cancel_timer(session, "bell", "cancelled")

    counts = []
    for _ in range(5):
        clock.shift(10)
        await bells.fire_due()
        counts.append(rung.qsize())

    assert counts == [0, 1, 1, 1, 1]


async def test_two_dispatchers_share_the_timers(settings, store, clock, rung):
    for number in range(70):
        await ring_in(store, 0, number)

    async with open_store(settings) as other:
        await asyncio.gather(dispatcher(store, rung.put).fire_due(), dispatcher(other, rung.put).fire_due())

    assert sorted(int(rung.get_nowait()) for _ in range(rung.qsize())) == list(range(70))


async def test_a_handler_may_set_its_own_timer_again(store, clock, rung):
    async def again(subject):
        await rung.put(subject)
        await ring_in(store, 60)

    await ring_in(store, 0)
    for _ in range(3):
        await dispatcher(store, again).fire_due()
        clock.shift(60)

    assert rung.qsize() == 3


async def test_a_failing_handler_is_tried_again_later_each_time(store, clock):
    started, tries = utcnow(), []

    async def fail(_):
        tries.append((utcnow() - started).seconds)
        raise RuntimeError

    await ring_in(store, 0)
    for _ in range(8):
        await dispatcher(store, fail).fire_due()
        clock.shift(2)

    assert tries == [0, 2, 6, 14]


async def test_a_dead_processs_timer_fires_when_its_lease_ends(store, clock, rung):
    async def hang(subject):
        await rung.put(subject)
        await asyncio.Future()

    await ring_in(store, 0)
    dying = asyncio.create_task(dispatcher(store, hang).fire_due())
    await rung.get()
    dying.cancel()

    await dispatcher(store, rung.put).fire_due()
    assert rung.empty()
    clock.shift(LEASE)
    await dispatcher(store, rung.put).fire_due()
    assert rung.qsize() == 1


async def test_a_slow_handler_keeps_its_timer_and_finishes_at_shutdown(store, clock, rung):
    release, finished = asyncio.Event(), []

    async def slow(subject):
        await rung.put(subject)
        await release.wait()
        finished.append(subject)

    await ring_in(store, 0, "slow")
    running = asyncio.create_task(dispatcher(store, slow).run())
    await rung.get()
    clock.shift(LEASE * 2 / 3)
    await ring_in(store, 0, "next")
    await rung.get()
    clock.shift(LEASE * 2 / 3)
    await dispatcher(store, rung.put).fire_due()
    assert rung.empty()

    running.cancel()
    release.set()
    await asyncio.wait([running])
    assert sorted(finished) == ["next", "slow"]
