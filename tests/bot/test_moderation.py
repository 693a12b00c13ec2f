"""Reports, the log and /mod, through simcord."""

import discord

from bot.battle.tables import Ballot, Rating
from bot.catalogue import say
from tests.bot.arena import MINUTE, RAIN, labels, rows


async def open_log(arena):
    log = arena.club.guild.create_text_channel("log")
    await arena.club.env.settle()
    await arena.command(arena.club.admin, "modlog set", channel=log)
    return log


async def test_a_reported_entry_is_unmasked_and_removed(arena):
    admin, (cy, di, ed) = arena.club.admin, arena.crowd
    await arena.open_round([arena.bo, cy, di])
    await arena.wait(60 * MINUTE)
    entry = arena.entry_of(3)

    def report():
        return arena.answer(ed.click(arena.thread[entry - 1], label="Report"))

    assert await report() == say("en", "report.no_log")
    log = await open_log(arena)
    assert [await report(), await report()] == [say("en", "report.sent"), say("en", "report.repeated")]
    await arena.pick(ed, entry)
    assert di.mention in await arena.command(admin, "mod author", number=1, entry=entry)
    await arena.command(admin, "mod remove", number=1, entry=entry)
    await arena.wait(60 * MINUTE)

    assert "verse of 3" not in arena.said and "**Cy** wins" in arena.status.content
    _, reported, unmasked, removed = (post.content for post in arena.posts(log))
    assert f"{ed.mention} reported entry {entry} of battle #1" in reported and "> verse of 3 lines" in reported
    assert "looked up" in unmasked and "removed entry" in removed and di.mention not in reported + unmasked

    assert arena.thread[-1].attachments
    await arena.command(admin, "mod remove", number=1, entry=arena.entry_of(2))
    assert not arena.thread[-1].attachments and "verse of" not in await arena.public(ed, "profile", member=cy)


async def test_the_bots_own_verse_can_be_reported(arena):
    log, asked = await open_log(arena), await arena.ada.slash(arena.channel, "rap", theme="rain")
    await arena.wait()

    await arena.answer(arena.bo.click(asked.response, label="Report"))

    assert "rain in en line 0" in arena.posts(log)[-1].content


async def test_daily_and_scored_verses_have_a_report_button(arena):
    await arena.answer(
        arena.club.admin.slash(arena.channel, "daily set", channel=arena.channel, time="9am", timezone="Taipei")
    )
    await arena.wait(120 * MINUTE)
    daily = arena.posts(arena.channel)[-1]
    await arena.ada.submit_modal(await arena.ada.slash(arena.channel, "score"), {"verse": RAIN})
    await arena.wait()
    scored = arena.posts(arena.channel)[-1]

    assert "Daily verse" in daily.content and scored.id != daily.id
    assert labels(daily) == labels(scored) == ["Report"]


async def test_striking_ballots_counts_again_and_rates_again(arena, store):
    admin, (cy, di, _) = arena.club.admin, arena.crowd
    await arena.duel_to_the_vote()
    for voter, name in zip([*arena.crowd, arena.club.member], ("Ada", "Ada", "Bo", "Ada"), strict=True):
        await arena.press(voter, f"Vote {name}")
    await arena.wait(10 * MINUTE)
    rated = await rows(store, Rating.user_id, Rating.mu)
    await arena.duel_to_the_vote()
    await arena.press(cy, "Vote Ada")

    assert "struck: 2." in await arena.command(admin, "mod strike", member=cy)
    assert "struck: 0." in await arena.command(admin, "mod strike", member=cy)
    assert await rows(store, Rating.user_id, Rating.mu) == rated != []
    assert await arena.press(cy, "Vote Ada") == say("en", "battle.foul.struck")
    await arena.wait(10 * MINUTE)
    assert "Nobody voted" in arena.status.content

    await arena.command(admin, "mod strike", member=di, number=1)
    assert "**Bo** wins. The vote was tied" in arena.said and await rows(store, Rating.mu) == []


async def test_forgetting_does_not_give_a_struck_voter_a_new_ballot(arena, store):
    cy = arena.crowd[0]
    await arena.duel_to_the_vote()
    await arena.press(cy, "Vote Ada")
    await arena.command(arena.club.admin, "mod strike", member=cy)

    await cy.click((await cy.slash(arena.channel, "forget")).response, label="Delete my data")

    assert await rows(store, Ballot.seat) == [(-1,)]
    assert await arena.press(cy, "Vote Ada") == say("en", "battle.foul.struck")
    await arena.wait(10 * MINUTE)
    assert "Nobody voted" in arena.status.content and await rows(store, Ballot.voter_id) == []


async def test_the_log_drops_a_quote_that_automod_blocks_and_stops_when_locked_out(arena):
    log, asked = await open_log(arena), await arena.ada.slash(arena.channel, "rap", theme="rain")
    await arena.wait()

    async def report(who, **refusal):
        if refusal:
            arena.club.env.inject_error("POST", f"/channels/{log.id}/messages", **refusal)
        return await arena.answer(who.click(asked.response, label="Report"))

    await report(arena.bo, status=400, code=200000)
    assert "reported" in arena.posts(log)[-1].content and "rain" not in arena.posts(log)[-1].content
    await report(arena.crowd[0], status=403, code=50013)
    assert await report(arena.crowd[1]) == say("en", "report.no_log") and len(arena.posts(log)) == 2


async def test_a_ban_holds_across_a_restart_until_it_is_lifted(arena):
    admin, ada = arena.club.admin, arena.ada
    await arena.duel()
    assert await arena.command(admin, "mod ban", member=admin) == say("en", "mod.cannot_ban")
    await arena.command(admin, "mod ban", member=ada)
    await arena.club.restart()

    assert "disqualified Ada" in arena.status.content and ada.mention in await arena.command(admin, "mod bans")
    assert await arena.command(ada, "battle open") == say("en", "mod.banned.battles")
    await arena.command(arena.bo, "battle open")
    assert await arena.press(ada, "Enter a verse") == say("en", "mod.banned.battles")
    verse = await ada.slash(arena.channel, "rap")
    await arena.command(admin, "mod ban", member=ada, scope="bot")
    assert await arena.command(ada, "rap") == say("en", "mod.banned.bot")
    assert await arena.answer(ada.click(verse.response, label="Again")) == say("en", "mod.banned.bot")
    assert await arena.command(ada, "forget") == say("en", "forget.ask")
    await arena.command(admin, "mod unban", member=ada)
    assert "battle #3" in await arena.command(ada, "battle open")


async def test_tools_refuse_members_and_other_servers_admins(arena):
    env, bo = arena.club.env, arena.bo
    await arena.play("Ada", "Ada", "Ada")
    await arena.command(arena.club.admin, "tournament start")
    other = env.create_guild("Other")
    there = other.create_text_channel("general")
    admins = other.create_role("Admins", permissions=discord.Permissions(administrator=True))
    stranger, before = other.add_member(env.create_user("stranger"), roles=[admins]), arena.said
    visitor, voter = (other.add_member(one.user) for one in (bo, arena.crowd[0]))
    tools = {"remove": {"entry": 1}, "author": {"entry": 1}, "overrule": {"winner": bo}, "strike": {"member": bo}}

    for tool, options in tools.items():
        assert await arena.command(bo, f"mod {tool}", number=1, **options) == say("en", "battle.not_moderator")
        theirs = {name: visitor if value is bo else value for name, value in options.items()}
        refused = await arena.answer(stranger.slash(there, f"mod {tool}", number=1, **theirs))
        assert refused == say("en", "battle.foul.unknown")
    for tool in ("ban", "unban", "strike"):
        assert await arena.command(bo, f"mod {tool}", member=arena.ada) == say("en", "mod.not_server_moderator")
    assert "no such tournament" in await arena.answer(stranger.slash(there, "tournament cancel", number=1))
    assert "struck: 0." in await arena.answer(stranger.slash(there, "mod strike", member=voter))
    assert arena.said == before
