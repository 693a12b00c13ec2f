"""Moves that arrive together, and two bot processes on one database, through the stand-in."""

import asyncio
import re

import pytest

from engine.jobs import ScoreJob
from tests.bot.desk import score_by_length
from tests.standin import buttons_of, member

ADA, BO = "101", "102"


def click(stage, who, index=0):
    status = stage.discord.posts()[0]
    return stage.discord.click(status, buttons_of(status)[index]["custom_id"], user_id=who)


@pytest.fixture
async def forms(stage):
    """A duel in which both members have the form open."""
    stage.desk.answers[ScoreJob] = score_by_length
    await stage.slash("battle duel", {"member": member(BO)}, user_id=ADA)
    await stage.send(click(stage, BO))
    await stage.catch_up()
    return {who: (await stage.send(click(stage, who))).modal for who in (ADA, BO)}


async def hand_in_together(stage, forms):
    sent = [await stage.discord.submit(form, {"verse": f"verse {who}"}, user_id=who) for who, form in forms.items()]
    await stage.until(lambda: all("saved" in one.text for one in sent))


async def test_two_processes_announce_each_thing_once(stage, forms):
    bots = [stage.bot, await stage.another_bot()]
    await hand_in_together(stage, forms)
    await stage.desk.work(stage.bot)

    await asyncio.gather(*(bot.get_cog("Battles").announcer.advance(1) for bot in bots))

    status, _, first, second, vote = (post["content"] for post in stage.discord.posts())
    assert "verse 101" in first and "verse 102" in second and "Who took it?" in vote and "Who took it?" in status


async def test_a_ballot_that_races_the_count_is_counted_if_and_only_if_it_is_confirmed(stage, forms, clock):
    await hand_in_together(stage, forms)
    await stage.catch_up()
    clicks = [await click(stage, str(voter)) for voter in range(200, 240)]
    await stage.discord.answered(clicks[0])
    await stage.discord.wait_for("POST", f"/interactions/{clicks[-1].id}/*")
    clicks += [await click(stage, str(voter)) for voter in range(240, 280)]

    clock.shift(600)
    await stage.catch_up()
    await stage.until(lambda: all(one.text for one in clicks))

    confirmed = sum("Your ballot" in one.text for one in clicks)
    assert confirmed and re.search(rf"user101\*\* · {confirmed} vote", stage.discord.posts()[-1]["content"])
