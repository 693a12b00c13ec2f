"""A member who has seen "thinking…" gets an answer or a reason, once."""

import asyncio

import discord
import pytest
from sqlalchemy import func, select

from bot.catalogue import say
from bot.orders import Order
from engine.jobs import Refused, Verse
from tests.standin import text_of

EDITS = "/webhooks/*/messages/*"


def edits(stage):
    return [call for call in stage.discord.calls if call.method == "PATCH"]


async def test_an_outcome_that_comes_twice_is_delivered_once(stage):
    sent = await stage.slash("rap", work=False)
    [order_id] = stage.desk.waiting

    await asyncio.gather(*(stage.bot.orders.deliver(order_id, Verse(lines=["first"])) for _ in range(2)))
    await stage.bot.orders.deliver(order_id, Verse(lines=["late"]))

    assert len(edits(stage)) == 1 and sent.text.endswith("first")


async def test_a_job_that_the_queue_lost_is_sent_again_by_any_bot(stage, clock):
    sent = await stage.slash("rap", work=False)
    [lost] = stage.desk.waiting.values()
    stage.desk.waiting.clear()
    await stage.bot.close()

    clock.shift(16)
    await stage.desk.catch_up(await stage.another_bot())

    assert stage.desk.done == [lost] and "line 7" in sent.text


async def test_a_request_made_while_redis_is_down_is_answered_when_it_returns(stage, clock):
    stage.desk.reachable = False
    sent = await stage.slash("rap")
    stage.desk.reachable = True

    clock.shift(16)
    await stage.catch_up()

    assert "line 7" in sent.text


@pytest.mark.parametrize(("workers", "seconds", "code"), [(0, 61, "no_worker"), (1, 301, "late")])
async def test_a_job_that_never_ends_gets_an_apology(stage, clock, store, workers, seconds, code):
    stage.desk.workers = workers
    sent = await stage.slash("rap", work=False)

    clock.shift(seconds - 20)
    await stage.bot.dispatcher.fire_due()
    assert sent.text == ""
    clock.shift(20)
    await stage.bot.dispatcher.fire_due()

    assert sent.text == say("en", f"refusal.{code}")
    async with store.begin() as session:
        assert await session.scalar(select(func.count()).select_from(Order)) == 0


async def test_one_server_cannot_fill_the_queue(stage, settings):
    settings.server_queue_limit, settings.queue_limit = 2, 3

    async def is_full(guild_id, user_id):
        sent = await stage.slash("rap", work=False, guild_id=guild_id, user_id=user_id)
        return sent.text == say("en", "error.queue_full")

    assert [await is_full("1", user_id) for user_id in "123"] == [False, False, True]
    assert [await is_full("2", user_id) for user_id in "45"] == [False, True]


async def test_an_interaction_that_another_process_answered_orders_nothing(stage):
    stage.discord.fail_next("POST", "/interactions/*", 400, 40060)

    await stage.slash("rap")

    assert not stage.desk.done and len([call for call in stage.discord.calls if "/interactions/" in call.path]) == 1


@pytest.mark.parametrize(("status", "code"), [(401, 50027), (404, 10015)])
async def test_a_dead_token_sends_a_public_reply_to_the_channel(stage, status, code):
    stage.discord.fail_next("PATCH", EDITS, status, code)

    await stage.slash("rap")

    [post] = stage.discord.posts()
    assert "line 7" in text_of(post)


async def test_a_dead_token_never_makes_a_private_reply_public(stage):
    await stage.slash("rhymes", {"phrase": "shit"}, work=False)
    stage.discord.fail_next("PATCH", EDITS, 401, 50027)

    await stage.desk.work(stage.bot, Refused(code="late"))

    assert len(edits(stage)) == 1 and not stage.discord.posts()


@pytest.mark.parametrize(("status", "code"), [(413, 40005), (403, 50013)])
async def test_a_refused_card_leaves_the_text(stage, status, code):
    stage.discord.fail_next("PATCH", EDITS, status, code)

    sent = await stage.slash("rap")

    assert "line 7" in sent.text and [bool(call.files) for call in edits(stage)] == [True, False]


async def test_a_verse_that_automod_blocks_is_not_sent_again(stage):
    stage.discord.fail_next("PATCH", EDITS, 400, 200000)

    sent = await stage.slash("rap")

    assert sent.text == say("en", "error.automod") and len(edits(stage)) == 2


async def test_a_deleted_reply_ends_the_order(stage, clock):
    stage.discord.fail_next("PATCH", EDITS, 404, 10008)
    await stage.slash("rap")

    clock.shift(16)
    await stage.catch_up()

    assert len(edits(stage)) == 1 and len(stage.desk.done) == 1


async def test_a_rate_limit_only_delays_the_verse(stage):
    stage.discord.rate_limit_next("PATCH", EDITS, 0.01)

    sent = await stage.slash("rap")

    assert "line 7" in sent.text and [call.status for call in edits(stage)] == [429, 200]


async def test_a_delivery_that_fails_is_tried_again(stage, clock):
    sent = await stage.slash("rap", work=False)
    stage.discord.fail_next("PATCH", EDITS, 401, 0)
    with pytest.raises(discord.HTTPException):
        await stage.desk.work(stage.bot)

    clock.shift(16)
    await stage.catch_up()

    assert "line 7" in sent.text


async def test_a_bug_after_the_defer_ends_in_a_message(stage, monkeypatch, caplog):
    monkeypatch.setattr(stage.bot.orders, "place", None)

    sent = await stage.slash("rap")

    assert sent.text == say("en", "error.bug") and "An interaction failed" in caplog.text
