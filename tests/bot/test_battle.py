"""Whole battles as members play them, through simcord."""

import asyncio

import discord
import pytest
from sqlalchemy import func

from bot.battle.tables import Ballot, BattleRow, Entry, Rating, Seat
from bot.catalogue import say
from bot.dispatcher import Timer
from engine import tasks
from engine.jobs import RebuttalJob, Refused, ScoreJob
from tests.bot.arena import MINUTE, RAIN, TOAST, labels, rows


async def test_a_duel_from_the_challenge_to_the_leaderboard(arena, store):
    ada, bo, (cy, di, ed) = arena.ada, arena.bo, arena.crowd
    await arena.command(ada, "battle duel", member=bo, theme="*mornings*", rounds=2)
    assert f"{bo.mention}, you are challenged" in arena.status.content and r"\*mornings\*" in arena.status.content
    assert await arena.press(cy, "Accept") == say("en", "battle.foul.not_challenged")
    await arena.press(bo, "Accept")

    await arena.write(ada, "a first try")
    await arena.write(ada, RAIN)
    assert "bike" not in arena.said and f"Waiting for {bo.mention}. Time is up <t:" in arena.status.content
    await arena.write(bo, TOAST)
    assert "> I left my bike" in arena.said and "first try" not in arena.said and "Round 2" in arena.status.content
    await arena.write(bo, "@everyone a new line\nthis hit was on the radio")
    await arena.write(ada, "Something new to open with\nI left my old bike out in the rain!")
    assert arena.thread[-3].content.endswith("Used in an earlier battle verse, by line: 2.")
    assert arena.thread[-2].content.endswith("From existing songs, by line: 2.") and "@everyone" not in arena.said

    before = arena.said
    assert await arena.press(ada, "Vote Bo") == say("en", "battle.foul.own_duel")
    for voter, name in ((cy, "Bo"), (cy, "Ada"), (cy, "Ada"), (di, "Ada"), (ed, "Bo")):
        assert f"**{name}**" in await arena.press(voter, f"Vote {name}")
    assert arena.said == before
    await arena.wait(10 * MINUTE)

    result = arena.thread[-1]
    assert result.content.startswith("🏆 **Ada** wins the crowd's vote.")
    assert "**Ada** · 2 votes · judge 20.0 · rating +" in result.content
    assert "**Bo** · 1 vote · judge 25.0 · rating -" in result.content
    assert [embed.title for embed in result.embeds] == [f"{who} · Round {n}" for who in ("Ada", "Bo") for n in (1, 2)]
    assert len(result.attachments) == 4 and "wins" in arena.status.content and not arena.status.components
    assert "Waiting for" not in arena.said and {label for post in arena.thread for label in labels(post)} == {"Report"}
    assert arena.pings() == [[bo.id], [ada.id, bo.id], [ada.id, bo.id]]
    assert await rows(store, Timer.kind) == [] and await rows(store, func.count(Entry.judgement)) == [(0,)]

    _, first, second = (await arena.public(cy, "leaderboard")).splitlines()
    assert ada.mention in first and "1 won, 0 lost" in first and bo.mention in second
    profile = await arena.public(cy, "profile", member=bo)
    assert "number 2 of 2" in profile and "0 won, 1 lost" in profile and "> You burn your breakfast" in profile


@pytest.mark.parametrize(("votes", "why"), [((), "Nobody voted"), (("Ada", "Bo"), "vote was tied")])
async def test_the_judge_decides_when_the_crowd_does_not(arena, store, votes, why):
    await arena.play(*votes)

    assert all(part in arena.thread[-1].content for part in ("**Bo** wins", why, "Unrated"))
    assert await rows(store, Rating.mu) == []


async def test_a_battle_goes_on_without_the_judge(arena, desk):
    desk.answers[ScoreJob] = lambda job: Refused(code="late")

    await arena.play()

    assert "A draw" in arena.status.content and "the judge was offline" in arena.thread[-1].content
    assert len(desk.done) == 4


async def test_a_battle_against_the_bot_with_the_real_writer_and_judge(arena, desk, store):
    desk.answers |= {ScoreJob: tasks.perform, RebuttalJob: tasks.perform}
    nova = arena.join("Nova")
    started = await nova.slash(arena.channel, "battle bot")
    form = await nova.click(started.response, label="Write my verse")
    await arena.answer(nova.submit_modal(form, {"verse": TOAST}))

    mine, answer, _ = arena.thread
    assert "breakfast" in mine.content and answer.content.count("\n> ") == 4 and "Nova" in answer.content
    for voter in arena.crowd:
        await arena.press(voter, "Vote Nova")
    await arena.wait(2 * MINUTE)

    assert "**Nova** wins" in arena.status.content and len(arena.thread[-1].attachments) == 2
    assert await rows(store, Rating.mu) == [] and "Against me: 1 won" in await arena.public(nova, "profile")


async def test_a_bot_that_cannot_answer_says_so(arena, desk):
    desk.answers[RebuttalJob] = lambda job: Refused(code="no_worker")
    await arena.command(arena.ada, "battle bot")

    await arena.write(arena.ada, RAIN)

    assert say("en", "battle.called_off.bot_silent") in arena.status.content


async def test_an_open_round_hides_the_names_until_the_vote_ends(arena):
    ada, bo, (cy, di, ed) = arena.ada, arena.bo, arena.crowd
    await arena.open_round([bo, cy, di, ed])
    await arena.forfeit(ed, "Withdraw my entry")
    assert "3 of 25" in arena.status.content and "verse of" not in arena.said
    await arena.wait(60 * MINUTE)

    assert not any(f"**{who.name}" in arena.said or who.mention in arena.said for who in (bo, cy, di))
    assert "verse of 4" not in arena.said and "verse of" not in await arena.public(ada, "profile", member=bo)
    assert await arena.pick(bo, arena.entry_of(1)) == say("en", "battle.foul.own_entry")
    for voter, lines in ((bo, 2), (cy, 1), (ada, 1), (ed, 3)):
        await arena.pick(voter, arena.entry_of(lines))
    await arena.wait(60 * MINUTE)

    placings = arena.thread[-1].content.splitlines()[1:4]
    assert [line.split(" · ")[0] for line in placings] == ["`1` **Bo**", "`2` **Di**", "`3` **Cy**"]
    assert "2 votes" in placings[0] and "rating +" in placings[0] and arena.pings() == []


async def test_the_largest_open_round_fits_discords_limits(arena):
    await arena.command(arena.ada, "battle open", bars=32)
    for number in range(25):
        verse = "\n".join([f"{'a long_bar ' * 11:.119}x"] * 32) if number == 0 else RAIN
        await arena.write(arena.join(f"{number:_<32}"), verse, "Enter a verse")
    assert await arena.press(arena.bo, "Enter a verse") == say("en", "battle.foul.full")

    await arena.wait(60 * MINUTE)
    await arena.wait(60 * MINUTE)

    result = arena.thread[-1]
    assert len(arena.thread) == 27 and len(result.attachments) == 3
    assert "".join([result.content, *(embed.description for embed in result.embeds)]).count("0 votes") == 25


async def test_a_mandarin_battle_speaks_mandarin(arena):
    await arena.command(arena.ada, "battle bot", theme="遠方")
    assert "對戰 #1" in arena.status.content

    assert "in Mandarin" in await arena.write(arena.ada, RAIN, "寫歌詞")
    await arena.write(arena.ada, "背上行李去遠方\n心裡裝著一片光", "寫歌詞")

    assert "誰更勝一籌" in arena.thread[-1].content


async def test_a_refused_verse_is_handed_back_and_waits_in_the_form(arena, store):
    await arena.club.admin.slash(arena.channel, "settings block", words="pineapple")
    await arena.duel(bars=2)
    refused = {TOAST: "allows 2 bars", "long " * 30 + "line": "over 120", "you f4ggot": "slur", "背上行李": "English"}

    for verse, why in (refused | {"this shit is cold": "Swearing", "a pineapple": "blocked"}).items():
        result = await arena.ada.submit_modal(
            await arena.ada.click(arena.status, label="Write my verse"), {"verse": verse}
        )
        [handed_back] = result.followups
        assert result.ephemeral and why in result.response.content
        assert handed_back.ephemeral and handed_back.content == verse
        form = await arena.ada.click(arena.status, label="Write my verse")
        assert form.modal["components"][0]["component"]["value"] == verse
    assert await rows(store, Entry.lines) == []


async def test_a_verse_that_comes_too_late_is_handed_back(arena):
    await arena.duel(time="2")
    await arena.write(arena.ada, RAIN)
    form = await arena.bo.click(arena.status, label="Write my verse")
    await arena.wait(2 * MINUTE)

    late = await arena.bo.submit_modal(form, {"verse": TOAST})

    assert "Bo did not hand in" in late.response.content and late.followups[0].content == TOAST


async def test_challenges_that_come_to_nothing(arena):
    ada, bo = arena.ada, arena.bo
    for who, ending in ((bo, "declined"), (ada, "withdrawn"), (None, "unanswered")):
        await arena.command(ada, "battle duel", member=bo)
        await (arena.press(who, "Decline") if who else arena.wait(15 * MINUTE))
        assert arena.status.content.endswith(say("en", f"battle.called_off.{ending}")) and not arena.status.components
    assert not arena.channel.threads


async def test_challenges_that_are_refused(arena):
    ada, bo = arena.ada, arena.bo
    assert await arena.command(ada, "battle duel", member=ada) == say("en", "battle.foul.own_challenge")
    assert await arena.command(ada, "battle open", theme="shit") == say("en", "battle.theme_not_allowed")
    await arena.command(bo, "battle challenges", allow=False)
    assert await arena.command(ada, "battle duel", member=bo) == say("en", "battle.opted_out")
    await arena.command(bo, "battle challenges", allow=True)
    await arena.command(ada, "battle duel", member=bo)
    assert await arena.command(ada, "battle duel", member=bo) == say("en", "battle.already_challenged")
    for _ in range(3):
        answer = await arena.command(ada, "battle open")
    assert "3 battles" in answer


async def test_duellists_of_one_name_can_be_told_apart(arena):
    arena.bo = arena.join("Ada")

    await arena.play("Ada (1)")

    assert "**Ada (1)** wins" in arena.status.content


async def test_a_member_who_leaves_loses_as_a_no_show(arena):
    await arena.duel()
    await arena.write(arena.ada, RAIN)

    arena.club.guild.remove_member(arena.bo)
    await arena.wait(15 * MINUTE)

    assert "**Ada** wins. Bo did not hand in" in arena.thread[-1].content


async def test_a_forfeit_does_not_dodge_a_rated_loss(arena):
    await arena.duel_to_the_vote()
    for voter in arena.crowd:
        await arena.press(voter, "Vote Ada")
    assert await arena.press(arena.crowd[0], "Forfeit") == say("en", "battle.foul.not_contender")

    await arena.forfeit(arena.bo)

    assert "Bo forfeited" in arena.thread[-1].content and "rating -" in arena.thread[-1].content


async def test_only_a_moderator_of_that_server_cancels(arena, club):
    await arena.duel()
    elsewhere = club.env.create_guild()
    role = elsewhere.create_role("Admins", permissions=discord.Permissions(manage_guild=True))
    stranger = elsewhere.add_member(club.env.create_user("stranger"), roles=[role])
    theirs = elsewhere.create_text_channel("general")
    await club.env.settle()

    assert await arena.answer(stranger.slash(theirs, "battle cancel", number=1)) == say("en", "battle.foul.unknown")
    assert await arena.command(arena.ada, "battle cancel", number=1) == say("en", "battle.not_moderator")
    await arena.command(club.admin, "battle cancel", number=1)

    assert "cancelled" in arena.status.content and "cancelled" in arena.thread[-1].content


async def test_voiding_gives_the_ratings_that_there_would_have_been(arena, club, store):
    await arena.play("Ada", "Ada", "Ada")
    after_one_win = await arena.public(arena.ada, "leaderboard")
    await arena.play("Bo", "Bo", "Bo")
    await arena.play("Ada", "Ada", "Ada")
    assert await arena.command(arena.ada, "battle void", number=2) == say("en", "battle.not_moderator")

    for number in (1, 2):
        await arena.command(club.admin, "battle void", number=number)
    assert await arena.public(arena.ada, "leaderboard") == after_one_win
    assert await arena.command(club.admin, "battle void", number=2) == say("en", "battle.foul.no_result")
    await arena.command(club.admin, "battle void", number=3)
    assert await rows(store, Rating.mu) == [] and "voided" in arena.status.content


async def test_without_thread_permissions_it_runs_in_the_channel(arena, club):
    no_threads = {club.guild.default_role: discord.PermissionOverwrite(create_public_threads=False)}
    arena.channel = club.guild.create_text_channel("flat", overwrites=no_threads)

    await arena.play("Ada")

    assert not arena.channel.threads and arena.posts(arena.channel)[-1].content.startswith("🏆 **Ada**")


async def test_a_channel_that_the_bot_cannot_post_in_is_refused_at_once(arena, club):
    no_embeds = {club.guild.default_role: discord.PermissionOverwrite(embed_links=False)}
    arena.channel = club.guild.create_text_channel("bare", overwrites=no_embeds)

    assert await arena.command(arena.ada, "battle open") == "To run a battle here I need: Embed Links."


async def test_a_deleted_thread_calls_the_battle_off(arena, club):
    await arena.duel_to_the_vote()

    club.env.backend.delete_channel(arena.channel.threads[0].id)
    await club.env.settle()
    await arena.wait()

    assert say("en", "battle.called_off.deleted") in arena.status.content


async def test_a_deleted_channel_leaves_no_battle_running(arena, club, store):
    await arena.duel()

    club.env.backend.delete_channel(arena.channel.id)
    await club.env.settle()
    await arena.wait()

    assert await rows(store, func.count(BattleRow.ended_at)) == [(1,)] and await rows(store, Timer.kind) == []


async def test_a_deleted_status_message_calls_the_battle_off(arena, club):
    await arena.duel()
    club.env.backend.delete_message(arena.channel.id, arena.status.id)

    form = await arena.ada.click(arena.thread[-1], label="Write my verse")
    await arena.answer(arena.ada.submit_modal(form, {"verse": RAIN}))

    assert arena.thread[-1].content == say("en", "battle.called_off.deleted")


async def test_after_lost_permissions_a_button_tells_the_outcome(arena, club):
    await arena.duel()
    await arena.write(arena.ada, RAIN)
    club.env.inject_error("*", "/channels/*", status=403, code=50001, times=None)

    await arena.write(arena.bo, TOAST)

    assert say("en", "battle.called_off.locked_out") in await arena.press(arena.ada, "Write my verse")


async def test_automod_ends_a_duel_but_costs_an_open_round_one_entry(arena, club):
    await arena.duel()
    await arena.write(arena.ada, RAIN)
    club.env.inject_error("POST", "/channels/*/messages", status=400, code=200000)
    await arena.write(arena.bo, TOAST)
    assert "AutoMod blocked the verse by Ada" in arena.status.content and "breakfast" not in arena.said

    await arena.open_round(arena.crowd)
    club.env.inject_error("POST", "/channels/*/messages", status=400, code=200000)
    await arena.wait(60 * MINUTE)
    assert "AutoMod: Entry 1." in arena.status.content
    assert [option.label for option in arena.status.components[0].children[0].options] == ["Entry 2", "Entry 3"]


async def test_an_outage_does_not_use_up_the_vote(arena, club):
    await arena.duel()
    await arena.write(arena.ada, RAIN)
    club.env.inject_error("POST", "/channels/*/messages", status=503, times=2)
    await arena.write(arena.bo, TOAST)
    await arena.wait(60 * MINUTE)
    assert "bike" not in arena.said

    await arena.wait(60 * MINUTE)

    assert arena.said.count("bike") == 1 and "**Ada**" in await arena.press(arena.crowd[0], "Vote Ada")


async def test_a_ballot_after_the_deadline_is_refused_before_the_count_has_run(arena, club, store):
    await arena.duel_to_the_vote()
    await club.env.advance_time(10 * MINUTE)

    assert await arena.press(arena.crowd[0], "Vote Ada") == say("en", "battle.foul.vote_closed")
    assert await rows(store, Ballot.seat) == [] and "Nobody voted" in arena.status.content


async def test_a_timer_that_fires_twice_at_once_gives_one_result(arena, club):
    await arena.duel_to_the_vote()
    await club.env.advance_time(10 * MINUTE)

    with club.env.time_context():
        await asyncio.gather(*(club.env.bot.get_cog("Battles").announcer.advance(1) for _ in range(2)))

    assert sum("🏆" in post.content for post in arena.thread) == 1


async def test_forgetting_a_member_leaves_their_opponents_record(arena, club, store):
    ada, bo, cy = arena.ada, arena.bo, arena.crowd[0]
    await arena.play("Bo", "Bo", "Bo")
    after_one_win = (await arena.public(bo, "leaderboard")).splitlines()[1]
    await arena.play("Ada", "Ada", "Ada")
    await arena.duel()

    for who in (ada, cy):
        await who.click((await who.slash(arena.channel, "forget")).response, label="Delete my data")
    await arena.command(club.admin, "battle void", number=2)

    stored = [await rows(store, *table.__table__.columns) for table in (BattleRow, Seat, Entry, Ballot, Rating)]
    assert not any(trace in str(stored) for trace in (str(ada.id), str(cy.id), "Ada", "bike")) and "toast" in str(
        stored
    )
    assert "**Bo** wins. An MC forfeited" in arena.status.content
    assert (await arena.public(bo, "leaderboard")).splitlines()[1:] == [after_one_win.replace("1 won", "2 won")]


async def test_a_servers_battles_go_with_the_server(arena, club, store):
    await arena.play("Bo", "Bo", "Bo")

    async with store.begin() as session:
        await club.env.bot.get_cog("Battles").forget_server(session, club.guild.id)

    assert not any([await rows(store, *table.__table__.columns) for table in (BattleRow, Seat, Entry, Ballot, Rating)])
