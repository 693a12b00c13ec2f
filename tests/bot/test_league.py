"""Tournaments, weekly rounds, seasons and electorates, through simcord."""

import csv
import io

import discord
import pytest

from bot.battle.rules import Battle
from bot.battle.tables import BattleRow, Rating
from bot.catalogue import say
from bot.dispatcher import Timer
from bot.league.export import as_text
from bot.league.tables import TournamentRow
from engine.jobs import BracketJob, Refused
from tests.bot.arena import DAY, MINUTE, RAIN, TOAST, rows


def titled(arena, start):
    return [post for post in arena.posts(arena.channel) if post.content.startswith(f"### {start}")]


async def sign_up(arena, host, players, **options):
    await arena.command(host, "tournament start", signup="5", **options)
    for player in players:
        await player.click(titled(arena, "Tournament")[-1], label="Join")
    await arena.wait(5 * MINUTE)


async def live_duels(store):
    battles = {
        number: Battle.model_validate(state) for number, state in await rows(store, BattleRow.id, BattleRow.state)
    }
    return {number: [one.name for one in duel.contenders] for number, duel in battles.items() if duel.phase != "over"}


async def hand_in(arena, number, who, verse):
    [status] = titled(arena, f"Battle #{number}:")
    await who.submit_modal(await who.click(status, label="Write my verse"), {"verse": verse})


async def test_eleven_members_play_to_one_champion_through_a_no_show_a_ban_and_a_restart(arena, store, desk):
    club = arena.club
    crown = club.guild.create_role("Champion", permissions=discord.Permissions.none(), position=1)
    host = arena.join(
        "Host", club.guild.create_role("Hosts", permissions=discord.Permissions(administrator=True), position=2)
    )
    await arena.play("Bo", "Bo", "Bo")
    mcs = {one.name: one for one in (arena.ada, *(arena.join(f"MC{number}") for number in range(2, 11)), arena.bo)}

    await sign_up(arena, host, mcs.values(), role=crown)
    assert await live_duels(store) == {2: ["MC8", "MC9"], 3: ["MC7", "MC10"], 4: ["MC6", "Ada"]}
    await hand_in(arena, 2, mcs["MC9"], RAIN)
    await hand_in(arena, 4, mcs["MC6"], RAIN)
    await club.restart()
    await hand_in(arena, 4, mcs["Ada"], TOAST)
    await arena.command(host, "mod ban", member=mcs["MC2"])
    await arena.wait(15 * MINUTE)
    assert "MC8 did not hand in a verse" in arena.said
    assert await live_duels(store) == {5: ["Bo", "MC9"], 6: ["MC4", "MC5"], 7: ["MC3", "Ada"]}

    await arena.command(host, "mod ban", member=mcs["Bo"])
    while duels := await live_duels(store):
        for number, (_, second) in duels.items():
            await hand_in(arena, number, mcs[second], RAIN)
        await arena.wait(15 * MINUTE)

    [board] = titled(arena, "Tournament")
    assert "**Ada** is the champion" in board.content and [one.filename for one in board.attachments] == ["bracket.png"]
    assert [job for job in desk.done if isinstance(job, BracketJob)][-1].columns[-1][0].name == "Ada"
    assert arena.said.count("is the champion of tournament") == 1 and await rows(store, Timer.kind) == []

    def holders():
        members = club.env.backend.guilds[club.guild.id].members
        return [name for name, one in mcs.items() if crown.id in members[one.id].role_ids]

    assert holders() == ["Ada"]
    await arena.command(host, "mod overrule", number=10, winner=mcs["MC5"])
    assert holders() == ["MC5"]


async def test_only_moderators_run_tournaments_and_cancelling_ends_the_duels(arena, store):
    admin, prize = arena.club.admin, arena.club.guild.create_role("Prize")
    assert await arena.command(arena.ada, "tournament start") == say("en", "battle.not_moderator")
    assert await arena.command(admin, "tournament start", role=prize) == say("en", "tournament.role_not_yours")
    await sign_up(arena, admin, arena.crowd[:2])
    assert "at least 3 members" in arena.status.content

    await sign_up(arena, admin, [*arena.crowd, arena.bo])
    assert "still going" in await arena.command(admin, "tournament start")
    asked = await arena.bo.slash(arena.channel, "forget")
    await arena.bo.click(asked.response, label="Delete my data")
    await arena.wait()
    assert str(arena.bo.id) not in str(await rows(store, TournamentRow.state))
    assert await arena.command(arena.ada, "tournament cancel", number=2) == say("en", "battle.not_moderator")
    assert len(await live_duels(store)) == 1
    await arena.command(admin, "tournament cancel", number=2)
    assert await live_duels(store) == {} and "Called off" in titled(arena, "Tournament")[-1].content


async def test_the_board_comes_back_after_a_lost_picture_or_a_deleted_message(arena, desk):
    drawn, desk.answers[BracketJob] = desk.answers[BracketJob], lambda job: Refused(code="no_worker")
    await sign_up(arena, arena.club.admin, arena.crowd)
    [board] = titled(arena, "Tournament")
    assert "Di vs Ed" in board.content and not board.attachments
    desk.answers[BracketJob] = drawn
    await arena.wait(5 * MINUTE)
    assert titled(arena, "Tournament")[0].attachments

    arena.club.env.backend.delete_message(arena.channel.id, board.id)
    await arena.wait(10 * MINUTE)
    [board] = titled(arena, "Tournament")
    assert "Cy vs Di" in board.content and board.attachments


async def test_a_deleted_channel_ends_its_tournament(arena, store):
    await sign_up(arena, arena.club.admin, arena.crowd)
    assert await live_duels(store)

    arena.club.env.backend.delete_channel(arena.channel.id)
    await arena.club.env.settle()
    await arena.wait()

    assert await rows(store, TournamentRow.live) == [(False,)]
    assert await live_duels(store) == {} and await rows(store, Timer.kind) == []


async def test_a_champions_role_that_discord_refuses_is_left_to_the_moderators(arena):
    guild = arena.club.guild
    crown, log = guild.create_role("Champion", permissions=discord.Permissions.none()), guild.create_text_channel("log")
    host = arena.join(
        "Host", guild.create_role("Hosts", permissions=discord.Permissions(administrator=True), position=2)
    )
    await arena.club.env.settle()
    await arena.command(host, "modlog set", channel=log)
    await sign_up(arena, host, arena.crowd, role=crown)
    arena.club.env.inject_error("PUT", "/guilds/*/roles/*", status=403, code=50013)

    for _ in range(2):
        await arena.wait(15 * MINUTE)

    assert arena.said.count("is the champion of tournament") == 1
    assert arena.posts(log)[-1].content == say("en", "log.role_refused", role=crown.id, number=1)


async def test_a_weekly_round_starts_once_a_week_until_it_is_off(arena):
    await arena.command(arena.club.admin, "weekly set", day="4", at="00:00", timezone="Taipei", time="2", theme="rain")
    shown = await arena.command(arena.club.admin, "weekly show")
    assert f"<#{arena.channel.id}>: every Fri at 00:00 (Asia/Taipei)" in shown and "Theme: **rain**" in shown
    counts = []
    for _ in range(14):
        await arena.wait(DAY)
        counts.append(len(titled(arena, "Battle")))
    await arena.command(arena.club.admin, "weekly off")
    assert await arena.command(arena.club.admin, "weekly show") == say("en", "weekly.none_anywhere")
    for _ in range(7):
        await arena.wait(DAY)

    assert counts.index(2) - counts.index(1) == 7 and len(titled(arena, "Battle")) == 2
    assert "Theme: **rain**" in arena.status.content


async def test_a_closed_season_keeps_its_table_and_exports_text_as_text(arena, store):
    admin, arena.ada = arena.club.admin, arena.join("=1+1")
    await arena.play("=1+1", "=1+1", "Bo")
    table = await arena.public(arena.bo, "leaderboard")

    await arena.command(admin, "season close", season=1)
    assert "only that can be closed" in await arena.command(admin, "season close", season=1)
    assert "closed" in await arena.command(admin, "battle void", number=1)
    assert await arena.public(arena.bo, "leaderboard", season=1) == table and await rows(store, Rating.mu) == []

    await arena.play("Bo", "Bo", "Bo")
    await arena.command(admin, "mod overrule", number=2, winner=arena.ada)
    assert (await arena.public(arena.bo, "leaderboard")).replace("season 2", "season 1") == table

    files = (await admin.slash(arena.channel, "season export", season=1)).response.attachments
    with arena.club.env.time_context():
        results, standings = [
            list(csv.DictReader(io.StringIO((await one.read()).decode("utf-8-sig")))) for one in files
        ]
    assert [(row["battle"], row["name"], row["votes"]) for row in results] == [("1", "'=1+1", "2"), ("1", "Bo", "1")]
    assert (standings[0]["member_id"], standings[0]["won"]) == (f"'{arena.ada.id}", "1")


@pytest.mark.parametrize("cell", ["=cmd", "+1", "-x", "@SUM(A1)", "\t=1", "＝1", "007", "1/2", "Jan 5", "TRUE"])
def test_a_spreadsheet_takes_no_name_for_anything_but_text(cell):
    assert as_text(cell) == f"'{cell}" and as_text("小明") == "小明"


async def test_a_voter_who_is_refused_is_told_why(arena):
    club, (cy, *_) = arena.club, arena.crowd
    regulars, outsider = club.guild.create_role("Regulars"), club.env.create_user("outsider")
    await arena.wait(8 * DAY)
    young = arena.join("young", regulars)
    await arena.duel_to_the_vote()
    await arena.wait(1)
    latecomer = club.guild.add_member(outsider, roles=[regulars])

    assert "account is too new" in await arena.press(young, "Vote Bo")
    assert "after this battle began" in await arena.press(latecomer, "Vote Bo")
    await arena.command(club.admin, "voting set", role=regulars, member_days=3, latecomers=True, account_days=0)
    assert f"only {regulars.mention} may vote" in await arena.press(cy, "Vote Bo")
    assert "too recently" in await arena.press(latecomer, "Vote Bo")
    await arena.command(club.admin, "voting set", member_days=0)
    await arena.press(young, "Vote Ada")
    await arena.press(latecomer, "Vote Ada")
    await arena.wait(10 * MINUTE)
    assert "**Ada** · 2 votes" in arena.said and "**Bo** · 0 votes" in arena.said


async def test_judges_decide_in_place_of_the_crowd(arena):
    judges = arena.club.guild.create_role("Judges")
    assert "no judges" in await arena.command(arena.ada, "battle duel", member=arena.bo, judges=True)
    await arena.command(arena.club.admin, "voting set", judges=judges)
    await arena.duel(judges=True)
    await arena.write(arena.ada, RAIN)
    await arena.write(arena.bo, TOAST)

    assert "not by the crowd" in await arena.press(arena.crowd[0], "Vote Bo")
    await arena.press(arena.join("Judy", judges), "Vote Ada")
    await arena.wait(10 * MINUTE)
    assert "**Ada** wins the judges' vote" in arena.said and "rating +" in arena.said
