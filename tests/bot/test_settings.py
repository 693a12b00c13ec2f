from discord.utils import utcnow

from bot.catalogue import say
from tests.standin import CHANNEL, CHANNEL_ID


async def rap(club, desk, channel, **options):
    await club.member.slash(channel, "rap", **options)
    await club.catch_up(60)
    return desk.done[-1]


async def test_a_channel_overrides_the_server_until_it_is_reset(club, desk):
    lounge = club.guild.create_text_channel("lounge")
    await club.admin.slash(club.channel, "settings set", language="zh", script="traditional", explicit=True)
    saved = await club.admin.slash(club.channel, "settings set", explicit=False, channel=lounge)
    assert saved.ephemeral and "Verses: clean" in saved.response.content and "Mandarin" in saved.response.content
    await club.restart()

    requests = [(await rap(club, desk, channel)).request for channel in (club.channel, lounge)]
    assert [(one.language, one.script, one.explicit) for one in requests] == [
        ("zh", "traditional", True),
        ("zh", "traditional", False),
    ]
    assert lounge.mention in (await club.admin.slash(club.channel, "settings show")).response.content

    await club.admin.slash(club.channel, "settings reset", channel=lounge)
    assert (await rap(club, desk, lounge)).request.explicit
    assert lounge.mention not in (await club.admin.slash(club.channel, "settings show")).response.content


async def test_a_thread_follows_its_channel(stage):
    await stage.admin("settings set", {"language": "zh", "channel": CHANNEL})
    archive = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": utcnow().isoformat()}
    thread = {"id": "9", "type": 11, "name": "t", "parent_id": CHANNEL_ID, "owner_id": "1", "thread_metadata": archive}

    await stage.slash("rap", channel=thread | {"message_count": 0, "member_count": 0}, channel_id="9")

    assert stage.desk.done[-1].request.language == "zh"


async def test_again_obeys_the_rules_of_the_moment(club, desk):
    await club.admin.slash(club.channel, "settings set", explicit=True)
    first = await club.member.slash(club.channel, "rap", opening="this shit is cold")
    await club.catch_up()
    await club.admin.slash(club.channel, "settings set", explicit=False)

    again = await club.member.click(first.response, label="Again")

    assert again.ephemeral and again.response.content == say("en", "refusal.opening_not_clean")


async def test_blocked_words_refuse_a_theme_and_travel_with_the_job(club, desk):
    await club.admin.slash(club.channel, "settings block", words="Pineapple， 榴莲")

    for theme in ("PINEAPPLE pizza", "我愛榴蓮"):
        refused = await club.member.slash(club.channel, "rap", theme=theme)
        assert refused.ephemeral and refused.response.content == say("en", "error.blocked_word")
    assert (await rap(club, desk, club.channel, theme="apple")).blocked_words == ("pineapple", "榴莲")

    await club.admin.slash(club.channel, "settings unblock", words="PINEAPPLE")
    assert (await rap(club, desk, club.channel, theme="pineapple")).blocked_words == ("榴莲",)


async def test_a_bad_word_list_changes_nothing_and_is_handed_back(club):
    for words in ("fine, !!!", ",".join(f"w{number}" for number in range(101))):
        refused = await club.admin.slash(club.channel, "settings block", words=words)
        assert refused.response.content.endswith(f"Nothing was changed.\n{words}")

    assert "Blocked words: none" in (await club.admin.slash(club.channel, "settings show")).response.content


async def test_the_bot_checks_manage_server_itself(stage):
    for command, options in (("settings set", {"explicit": True}), ("daily show", {})):
        sent = await stage.slash(command, options)
        assert sent.private and "Manage Server" in sent.text

    await stage.slash("rap")
    assert not stage.desk.done[-1].request.explicit


async def test_the_default_cooldown_allows_a_short_run_and_says_when_to_return(stage, clock):
    await stage.slash("rap", {"scheme": "?"})
    replies = [await stage.slash("rap") for _ in range(7)]

    assert [sent.private for sent in replies] == [False] * 6 + [True]
    assert f"<t:{int(utcnow().timestamp()) + 31}:R>" in replies[-1].text
    assert not (await stage.slash("rap", user_id="5")).private
    clock.shift(31)
    assert not (await stage.slash("rap")).private


async def test_an_admins_cooldowns_hold_for_each_member_and_for_the_server(stage, clock):
    await stage.admin("settings set", {"cooldown": 120, "per_minute": 2})

    texts = [(await stage.slash("rap", user_id=user_id)).text for user_id in "1123"]

    assert ["bars" in texts[0], "breath" in texts[1], "bars" in texts[2], "This server" in texts[3]] == [True] * 4
    clock.shift(61)
    assert [(await stage.slash("rap", user_id=user_id)).private for user_id in "13"] == [True, False]
