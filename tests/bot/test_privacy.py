from datetime import timedelta

from sqlalchemy import select

from bot.catalogue import say
from bot.privacy import Server
from bot.store.table import Table
from tests.standin import CHANNEL, GUILD_ID


async def tables_naming(store, value):
    async with store.begin() as session:
        rows = {table.name: (await session.execute(select(table))).all() for table in Table.metadata.sorted_tables}
    return {name for name, found in rows.items() if str(value) in str(found)}


async def test_forget_asks_first_and_then_deletes_only_that_members_data(club, store):
    await club.member.slash(club.channel, "rap", theme="my diary")
    await club.admin.slash(club.channel, "rap", theme="their diary")
    await club.catch_up()
    pending = await club.member.slash(club.channel, "rap", theme="my diary")

    asked = await club.member.slash(club.channel, "forget")
    await club.member.click(asked.response, label="Keep it")
    assert asked.ephemeral and asked.response.content == say("en", "forget.kept")
    assert await tables_naming(store, "my diary")

    asked = await club.member.slash(club.channel, "forget")
    await club.restart()
    await club.member.click(asked.response, label="Delete my data")
    await club.catch_up()

    assert (asked.response.content, asked.response.components) == (say("en", "forget.done"), [])
    assert pending.response.content == say("en", "refusal.withdrawn")
    assert not await tables_naming(store, "my diary") and not await tables_naming(store, club.member.id)
    assert await tables_naming(store, "their diary")


async def test_the_token_goes_with_the_delivery_and_the_verse_after_thirty_days(stage, store, clock):
    sent = await stage.slash("rap")
    assert not await tables_naming(store, sent.token)
    assert await tables_naming(store, "line 7") == {"past_requests"}

    clock.shift(timedelta(days=31))
    await stage.catch_up()
    assert not await tables_naming(store, "line 7")


async def test_a_servers_data_goes_thirty_days_after_the_bot_is_removed(stage, store, clock):
    await stage.admin("settings set", {"language": "zh"})
    await stage.admin("daily set", {"channel": CHANNEL, "time": "9am", "timezone": "UTC"})
    await stage.discord.dispatch("GUILD_DELETE", {"id": GUILD_ID})
    await stage.until(lambda: not stage.bot.guilds)

    clock.shift(timedelta(days=29))
    await stage.catch_up()
    assert await tables_naming(store, GUILD_ID) == {"servers", "settings", "schedules", "timers"}
    clock.shift(timedelta(days=1))
    await stage.catch_up()
    assert not await tables_naming(store, GUILD_ID)


async def test_a_removal_or_a_return_while_offline_is_noticed_at_the_next_start(club, store):
    await club.admin.slash(club.channel, "settings set", language="zh")
    with club.env.time_context():
        await club.env.bot.get_cog("Privacy").on_guild_remove(club.guild)
    async with store.begin() as session:
        session.add(Server(guild_id=123456789, removed=False))

    await club.restart()
    await club.catch_up(31 * 86400)

    assert not await tables_naming(store, 123456789)
    assert "settings" in await tables_naming(store, club.guild.id)
