"""Daily verses on a virtual clock, which starts on Monday 4 January 2027 at 12:00 UTC."""

import asyncio
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import discord
import pytest
from discord.utils import snowflake_time
from sqlalchemy import func, select

from bot.catalogue import say
from bot.dispatcher import Timer
from engine.jobs import Refused
from models.manifest import PACKS, read_manifest
from tests.standin import CHANNEL, CHANNEL_ID, GUILD_ID

POSTS = "/channels/*/messages"


def january(day, hour, minute=0):
    return datetime(2027, 1, day, hour, minute, tzinfo=UTC)


def channel(number):
    return CHANNEL | {"id": str(number)}


async def schedule(stage, time, timezone="UTC", where=CHANNEL, **options):
    sent = await stage.admin(
        "daily set", {"channel": where, "time": time, "timezone": timezone} | options, channel=where
    )
    assert sent.text.startswith(say("en", "daily.saved"))
    await stage.catch_up()
    return sent


@pytest.fixture
def run_until(stage, store, clock):
    """Move the clock from each timer to the next."""

    async def run(end):
        while True:
            await stage.catch_up()
            async with store.begin() as session:
                due = await session.scalar(select(func.min(Timer.due_at)))
            clock.move_to(min(due or end, end))
            if due is None or due > end:
                return

    return run


def posted_at(stage, channel_id=CHANNEL_ID):
    return [snowflake_time(int(post["id"])) for post in stage.discord.posts(channel_id)]


def themes_posted(stage, channel_id=CHANNEL_ID):
    return [post["content"].splitlines()[0].partition(" · ")[2] for post in stage.discord.posts(channel_id)]


async def test_a_year_has_exactly_one_post_a_day_in_each_zone(stage, run_until):
    async with stage.bot.store.engine.connect() as connection:
        # A year is 15,000 commits, which need not each wait for the disk.
        await (await connection.get_raw_connection()).driver_connection.execute("PRAGMA synchronous=OFF")
    # Each time is one that a daylight-saving change skips or repeats, where the zone has any.
    zones = {1: ("America/New_York", "1:30"), 2: ("Australia/Lord_Howe", "2:15"), 3: ("Asia/Shanghai", "0:00")}
    for number, (zone, time) in zones.items():
        await schedule(stage, time, zone, channel(number))

    await run_until(datetime(2028, 1, 4, 12, tzinfo=UTC))

    for number, (zone, _) in zones.items():
        days = [instant.astimezone(ZoneInfo(zone)).date() for instant in posted_at(stage, number)]
        assert days == [date(2027, 1, 5) + timedelta(days=ahead) for ahead in range(365)]
        themes = themes_posted(stage, number)
        assert all(len(set(themes[day : day + 91])) == 91 for day in range(365 - 91))


async def test_set_says_when_and_the_verse_is_the_best_of_several_written_ahead(stage, run_until):
    sent = await schedule(stage, "晚上9点", "Asia/Shanghai", language="zh", days="Tue, Thu", themes="雨，雪")

    assert sent.private and f"<t:{int(january(5, 13).timestamp())}:F>" in sent.text
    [job] = stage.desk.done
    assert job.best_of > 1 and not stage.discord.posts()
    await run_until(january(13, 0))
    assert posted_at(stage) == [january(5, 13), january(7, 13), january(12, 13)]
    assert themes_posted(stage) == ["雨", "雪", "雨"]
    assert stage.discord.posts()[0]["content"].startswith("**每日说唱**")


async def test_a_daily_verse_keeps_away_from_the_lines_of_the_last_ones(stage, run_until):
    await schedule(stage, "13:00", themes="tea")

    await run_until(january(5, 14))

    posted = [line for post in stage.discord.posts() for line in post["content"].splitlines()[1:]]
    assert len(posted) == 16 and list(stage.desk.done[-1].request.heard) == posted


async def test_the_preview_is_the_next_post(stage, run_until):
    await stage.admin("daily set", {"channel": CHANNEL, "time": "13:00", "timezone": "UTC"})

    previews = [await stage.admin("daily preview") for _ in range(2)]
    await run_until(january(4, 14))

    assert all(sent.private for sent in previews)
    assert [sent.text for sent in previews] == [stage.discord.posts()[0]["content"]] * 2


async def test_a_changed_time_neither_repeats_nor_skips_a_day(stage, run_until):
    await schedule(stage, "21:00")
    await schedule(stage, "9:00")
    await schedule(stage, "22:00")

    await run_until(january(6, 0))

    assert posted_at(stage) == [january(4, 12), january(5, 22)]


async def test_a_changed_zone_gives_each_new_local_day_one_post(stage, run_until):
    await schedule(stage, "20:00", "America/New_York")
    await run_until(january(5, 2))

    await schedule(stage, "20:00", "Asia/Shanghai")
    await run_until(january(8, 0))

    assert [instant.astimezone(ZoneInfo("Asia/Shanghai")).day for instant in posted_at(stage)] == [5, 6, 7]


async def test_off_stops_it_and_on_again_does_not_repeat_the_day(stage, run_until):
    await schedule(stage, "13:00")
    await run_until(january(4, 14))
    await stage.admin("daily off")
    assert (await stage.admin("daily show")).text == say("en", "daily.none")
    await schedule(stage, "15:00")
    await run_until(january(5, 16))

    await stage.admin("daily off")
    await run_until(january(9, 0))

    assert posted_at(stage) == [january(4, 13), january(5, 15)]


@pytest.mark.parametrize(("back_at", "first"), [(january(9, 20), january(9, 20)), (january(9, 8), january(9, 13))])
async def test_after_downtime_todays_verse_comes_and_no_backlog(stage, clock, run_until, back_at, first):
    await schedule(stage, "13:00")
    clock.move_to(back_at)
    await stage.restart()

    await run_until(january(11, 0))

    assert posted_at(stage) == [first, january(10, 13)]


async def test_two_bot_processes_post_once(stage, clock):
    await schedule(stage, "13:00")
    bots = [stage.bot, await stage.another_bot()]

    for day in range(4, 9):
        clock.move_to(january(day, 13))
        await asyncio.gather(*map(stage.desk.catch_up, bots))

    assert len(await stage.discord.wait_for("POST", POSTS)) == 5


async def test_a_draft_that_redis_lost_is_written_again(stage, run_until):
    await stage.admin("daily set", {"channel": CHANNEL, "time": "13:00", "timezone": "UTC"})
    await stage.bot.dispatcher.fire_due()
    assert stage.desk.waiting.popitem()

    await run_until(january(5, 0))

    assert posted_at(stage) == [january(4, 13)]


async def test_a_post_waits_for_a_worker_that_was_away(stage, clock, run_until):
    await stage.admin("daily set", {"channel": CHANNEL, "time": "13:00", "timezone": "UTC"})
    clock.move_to(january(4, 13))
    await stage.bot.dispatcher.fire_due()
    await stage.desk.work(stage.bot, Refused(code="no_worker"))

    await run_until(january(5, 0))

    assert posted_at(stage) == [january(4, 13) + timedelta(seconds=30)] and themes_posted(stage) != [""]


@pytest.mark.parametrize("arrived", [True, False])
@pytest.mark.parametrize("away", [timedelta(seconds=5), timedelta(hours=2)])
async def test_a_post_whose_answer_was_lost_is_there_once(stage, clock, run_until, arrived, away):
    await schedule(stage, "13:00", themes="a, b, c")
    clock.move_to(january(4, 13))
    stage.discord.member_says("**Daily verse** · an imitation")
    stage.discord.fail_next("POST", POSTS, 503, after_effect=arrived)
    await stage.catch_up()

    clock.shift(away)
    await stage.restart()
    await run_until(january(6, 0))

    assert [instant.day for instant in posted_at(stage)] == [4, 5] and themes_posted(stage) == ["a", "b"]


@pytest.mark.parametrize(("status", "code", "pause"), [(404, 10003, "channel_gone"), (403, 50013, "no_permission")])
async def test_a_refused_post_pauses_the_schedule_and_show_says_why(stage, run_until, status, code, pause):
    await schedule(stage, "13:00")
    stage.discord.fail_next("POST", POSTS, status, code)

    await run_until(january(7, 0))

    assert len(await stage.discord.wait_for("POST", POSTS)) == 1
    assert say("en", f"daily.paused.{pause}") in (await stage.admin("daily show")).text
    await schedule(stage, "13:00")
    await run_until(january(8, 0))
    assert posted_at(stage) == [january(7, 13)]


async def test_a_deleted_channel_pauses_at_once_and_can_be_cleared(stage):
    await schedule(stage, "13:00")
    await stage.discord.dispatch("CHANNEL_DELETE", CHANNEL | {"guild_id": GUILD_ID})
    await schedule(stage, "13:00", where=channel(2))

    assert "deleted" in (await stage.admin("daily show", channel=channel(3))).text
    await stage.admin("daily off", channel=channel(3))
    shown = (await stage.admin("daily show", channel=channel(3))).text
    assert "deleted" not in shown and "<#2>" in shown


async def test_a_verse_that_automod_blocks_is_replaced(stage, run_until):
    await schedule(stage, "13:00")
    stage.discord.fail_next("POST", POSTS, 400, 200000)

    await run_until(january(5, 0))

    blocked, accepted = await stage.discord.wait_for("POST", POSTS)
    assert blocked.body["content"] != accepted.body["content"] and len(stage.discord.posts()) == 1


async def test_a_theme_that_cannot_be_written_becomes_a_freestyle(stage, clock, run_until):
    await stage.admin("daily set", {"channel": CHANNEL, "time": "13:00", "timezone": "UTC", "themes": "hard, easy"})
    for _ in range(2):
        await stage.bot.dispatcher.fire_due()
        await stage.desk.work(stage.bot, Refused(code="no_verse"))
        clock.shift(30)

    await run_until(january(6, 0))

    assert themes_posted(stage) == ["", "easy"]


async def test_a_daily_verse_has_its_style_until_the_style_is_gone(stage, settings, clock, run_until):
    (folder := settings.data_dir / "styles" / "mine").mkdir(parents=True)
    read_manifest(PACKS / "zh").save(folder)
    options = {"channel": CHANNEL, "time": "13:00", "timezone": "UTC", "themes": "rain", "style": "Mine"}
    assert "Style: mine" in (await stage.admin("daily set", options)).text
    await run_until(january(4, 13) - timedelta(seconds=1))
    assert {(job.request.style, job.request.language) for job in stage.desk.done} == {("mine", "zh")}

    await stage.admin("daily set", options | {"themes": "snow"})
    await stage.bot.dispatcher.fire_due()
    await stage.desk.work(stage.bot, Refused(code="unknown_style"))
    await run_until(january(4, 14))

    assert len(stage.discord.posts()) == 1
    assert (stage.desk.done[-1].request.style, stage.desk.done[-1].request.theme) == (None, "snow")


async def test_a_draft_from_before_a_change_of_rules_is_not_posted(stage, run_until):
    await stage.admin("settings set", {"explicit": True})
    await schedule(stage, "13:00")
    await stage.admin("settings set", {"explicit": False})

    await run_until(january(4, 14))

    explicit, clean = (job.request for job in stage.desk.done[:2])
    assert explicit.explicit and not clean.explicit and f"seed {clean.seed}" in stage.discord.posts()[0]["content"]


async def test_drafts_go_one_at_a_time_and_wait_for_members(stage, clock):
    await stage.slash("rap", work=False)
    for number in (1, 2, 3):
        where = channel(number)
        await stage.admin(
            "daily set", {"channel": where, "time": "20:00", "timezone": "UTC"}, channel=where, work=False
        )
    await stage.bot.dispatcher.fire_due()
    assert [job.best_of > 1 for job in stage.desk.waiting.values()] == [False]

    await stage.desk.work(stage.bot)
    for _ in range(3):
        clock.shift(2)
        await stage.bot.dispatcher.fire_due()
    assert [job.best_of > 1 for job in stage.desk.waiting.values()] == [True]


async def test_unclear_options_are_refused_and_nothing_is_scheduled(stage):
    for mistake, says in [
        ({"time": "9"}, "`9am` or `9pm`"),
        ({"timezone": "CST"}, "time zone"),
        ({"days": "someday"}, "those days"),
        ({"themes": "rain, fucking mondays"}, "Theme 2"),
    ]:
        sent = await stage.admin("daily set", {"channel": CHANNEL, "time": "9am", "timezone": "UTC"} | mistake)
        assert sent.private and says in sent.text

    assert (await stage.admin("daily show")).text == say("en", "daily.none")


async def test_set_names_the_permissions_that_the_bot_lacks(club):
    closed = discord.PermissionOverwrite(send_messages=False, read_message_history=False)
    news = club.guild.create_text_channel("news", overwrites={club.guild.default_role: closed})

    result = await club.admin.slash(club.channel, "daily set", channel=news, time="9am", timezone="UTC")

    assert result.response.content.endswith("first: Send Messages, Read Message History.")


async def test_only_the_chosen_role_is_pinged(club):
    fans = club.guild.create_role("Fans", mentionable=True)
    options = {"channel": club.channel, "time": f"{club.env.now() + timedelta(hours=1):%H:%M}", "timezone": "UTC"}
    refused = await club.admin.slash(club.channel, "daily set", role=club.guild.default_role, **options)
    assert refused.response.content == say("en", "daily.role_not_mentionable")

    await club.admin.slash(club.channel, "daily set", role=fans, themes="@everyone", **options)
    await club.catch_up(3600)

    [post] = [entry.json for entry in club.env.http_requests if entry.path.endswith("/messages")]
    assert post["content"].startswith(f"{fans.mention} **Daily verse**")
    assert post["allowed_mentions"] == {"parse": [], "roles": [fans.id]}


async def test_time_zones_autocomplete(club):
    async def offered(typed):
        return [
            choice["value"] for choice in await club.admin.autocomplete(club.channel, "daily set", "timezone", typed)
        ]

    assert await offered("new y") == ["America/New_York"] and len(await offered("")) == 25
