import pytest

from bot.catalogue import say
from engine.jobs import Refused, Verse
from models.manifest import PACKS, read_manifest
from tests.standin import USER_ID, buttons_of, user

IN_A_DM = {"guild_id": None, "member": None, "user": user(USER_ID), "context": 1, "channel": {"id": "7", "type": 1}}
USER_INSTALLED = {"authorizing_integration_owners": {"1": USER_ID}}


async def test_a_verse_fills_the_deferred_reply_with_a_card_and_an_again_button(club, desk):
    result = await club.member.slash(club.channel, "rap", theme="coffee", bars=4, scheme="abab", rhyme="dense")
    assert result.deferred and not result.ephemeral

    await club.catch_up()

    [job] = desk.done
    assert (job.request.scheme, job.request.rhyme, job.request.explicit) == ("ABAB", "dense", False)
    heading, *lines = result.response.content.splitlines()
    assert heading == "**4 bars** · coffee"
    assert len(lines) == 4 and lines[0].startswith("coffee in en line 0")
    assert [(file.filename, file.description) for file in result.response.attachments] == [("verse.png", "A card")]


async def test_again_repeats_the_request_with_a_new_seed_after_a_restart(club, desk):
    first = await club.member.slash(club.channel, "rap", theme="rain", opening="I left my keys at home", bars=4)
    await club.catch_up()
    await club.restart()

    again = await club.admin.click(first.response, label="Again")
    await club.catch_up()

    before, after = (job.request for job in desk.done)
    assert before.seed != after.seed
    assert before.model_dump(exclude={"seed", "heard"}) == after.model_dump(exclude={"seed", "heard"})
    assert list(after.heard) == first.response.content.splitlines()[2:]
    assert again.response.id != first.response.id and "rain in en" in again.response.content


async def test_a_verse_is_told_only_of_lines_that_its_own_audience_heard(stage):
    stranger = IN_A_DM | {"user": user("77")}
    for theme, place in [("tea", {}), ("茶", {}), ("secret", IN_A_DM), ("elsewhere", {"guild_id": "42"})]:
        await stage.slash("rap", {"theme": theme}, **place)

    for place in ({}, IN_A_DM, stranger):
        await stage.slash("rap", **place)

    heard = [{line.split()[0] for line in job.request.heard} for job in stage.desk.done[4:]]
    assert heard == [{"tea"}, {"secret"}, set()]


async def test_again_says_so_when_the_request_has_expired(club):
    first = await club.member.slash(club.channel, "rap")
    await club.catch_up()
    await club.catch_up(31 * 86400)

    again = await club.member.click(first.response, label="Again")

    assert again.ephemeral and again.response.content == say("en", "rap.forgotten")


async def test_again_does_not_reach_another_servers_request(stage):
    first = await stage.slash("rap", {"theme": "secret plans"})
    button, _ = buttons_of(first.original)

    again = await stage.send(stage.discord.click(first.original, button["custom_id"], guild_id="42"))

    assert again.private and len(stage.desk.done) == 1


async def test_bad_input_is_refused_privately_before_any_job(stage):
    for options, says in [
        ({"scheme": "A1B2"}, "letters"),
        ({"style": "nobody"}, "no style of that name"),
        ({"bars": 99}, "2 to 32"),
        ({"theme": "x" * 101}, "100 characters"),
        ({"theme": "f4ggot"}, "slurs"),
        ({"opening": "you n i g g e r"}, "slurs"),
        ({"opening": "this shit is cold"}, "clean"),
        ({"opening": "one line / two lines", "bars": 2}, "no bar to write"),
        ({"opening": "今天我又起晚了", "language": "en"}, "Choose Mandarin"),
        ({"writer": "ghost"}, "hybrid, lstm, markov and flow"),
    ]:
        sent = await stage.slash("rap", options)
        assert sent.private and says in sent.text, options
    assert not stage.desk.done


async def test_language_and_script_follow_the_words_then_the_server_then_the_locale(stage):
    async def resolved(locale, **options):
        await stage.slash("rap", options, locale=locale)
        request = stage.desk.done[-1].request
        return request.language if request.language == "en" else request.script

    await stage.admin("settings set", {"cooldown": 0})
    assert await resolved("en-US", theme="coffee") == "en"
    assert await resolved("de", theme="coffee") == "en"
    assert await resolved("en-US", theme="咖啡") == "simplified"
    assert await resolved("en-US", theme="臺灣") == "traditional"
    assert await resolved("en-US", theme="咖啡", language="en") == "en"
    assert await resolved("zh-CN", theme="coffee") == "simplified"
    assert await resolved("zh-TW") == "traditional"
    assert await resolved("zh-CN", opening="I woke up late") == "en"

    await stage.admin("settings set", {"language": "en", "script": "simplified"})
    assert await resolved("zh-TW", theme="coffee") == "en"
    assert await resolved("zh-TW", theme="臺灣") == "simplified"


@pytest.mark.parametrize(("locale", "again"), [("zh-CN", "再来一段"), ("zh-TW", "再來一段")])
async def test_replies_are_in_the_members_locale(stage, locale, again):
    verse = await stage.slash("rap", {"theme": "咖啡"}, locale=locale)
    refusal = await stage.slash("rap", {"scheme": "?"}, locale=locale)

    assert verse.text.startswith("**8 行** · 咖啡")
    assert buttons_of(verse.original)[0]["label"] == again
    assert refusal.text == say(locale, "refusal.bad_scheme", max_bars=32)


async def test_dms_and_user_installs_stay_clean_whatever_the_server_allows(stage):
    await stage.admin("settings set", {"explicit": True})

    for place in ({}, IN_A_DM, USER_INSTALLED):
        assert "line 7" in (await stage.slash("rap", **place)).text

    assert [job.request.explicit for job in stage.desk.done] == [True, False, False]


async def test_a_members_words_cannot_ping_link_or_format(stage):
    sent = await stage.slash("rap", {"theme": "@everyone **bold** <@123> https://example.com"})

    for live in ("@everyone", "**bold**", "<@123>", "https://", "example.com"):
        assert live not in sent.text
    [edit] = await stage.discord.wait_for("PATCH", "/webhooks/*")
    assert edit.body["allowed_mentions"] == {"parse": []}


async def test_a_theme_that_swears_is_not_repeated_on_a_clean_server(stage):
    sent = await stage.slash("rap", {"theme": "fucking mondays"})

    assert sent.text.startswith("**8 bars**\n") and stage.desk.done[0].title == ""


async def test_no_card_is_ordered_where_files_cannot_be_attached(stage):
    sent = await stage.slash("rap", app_permissions=str(1 << 10 | 1 << 11))

    assert "line 7" in sent.text and not stage.desk.done[0].card


async def test_the_longest_verse_is_posted_whole(club, desk):
    result = await club.member.slash(club.channel, "rap", theme="*" * 100, bars=32)
    lines = ["_" * 119 + "a"] * 3 + [f"{'word ' * 20}{bar}" for bar in range(29)]

    with club.env.time_context():
        await desk.work(club.env.bot, Verse(lines=lines))

    posted = "\n".join([result.response.content, *(embed.description for embed in result.response.embeds)])
    assert posted.replace("\\", "").splitlines()[1:] == lines


async def test_a_workers_refusal_replaces_the_spinner(stage):
    for code, key in (("deadline", "deadline"), ("from_a_later_release", "failed")):
        sent = await stage.slash("rap", work=False)
        await stage.desk.work(stage.bot, Refused(code=code))
        assert sent.text == say("en", f"refusal.{key}")


async def test_a_new_style_is_offered_at_once_sets_the_language_and_is_kept_by_again(club, desk, settings):
    async def offered(typed):
        return [choice["value"] for choice in await club.member.autocomplete(club.channel, "rap", "style", typed)]

    assert await offered("") == []
    for name, code in (("old-school", "en"), ("school", "zh"), ("broken-school", "en")):
        (folder := settings.data_dir / "styles" / name).mkdir(parents=True)
        read_manifest(PACKS / code).save(folder)
    (folder / "manifest.json").write_text("{")
    assert await offered("SCH") == ["school", "old-school"] and await offered("../") == []

    first = await club.member.slash(club.channel, "rap", theme="rain", style="School")
    await club.catch_up()
    await club.admin.click(first.response, label="Again")
    await club.catch_up()
    assert [(job.request.style, job.request.language) for job in desk.done] == [("school", "zh")] * 2

    for options, code in [
        ({"style": "school", "language": "en"}, "style_language"),
        ({"style": "broken-school"}, "damaged_style"),
        ({"style": "../styles/school"}, "unknown_style"),
    ]:
        refused = await club.member.slash(club.channel, "rap", **options)
        assert refused.ephemeral and refused.response.content == say("en", f"refusal.{code}")
