"""/score, "Score these bars" and /rhymes, with the real judge and look-up behind the desk."""

import pytest

from bot.catalogue import say
from engine import tasks
from engine.jobs import RhymesJob, ScoreJob

VERSE = """I left my bike out in the rain
Now I am riding on the train
I missed my stop again today
So I walked the other way"""


@pytest.fixture(autouse=True)
def real_judge(desk):
    desk.answers |= {ScoreJob: tasks.perform, RhymesJob: tasks.perform}


async def submit(club, verse, **more):
    result = await club.member.submit_modal(await club.member.slash(club.channel, "score"), {"verse": verse} | more)
    await club.catch_up()
    return result


def whole_text(message):
    return "\n".join([message.content, *(embed.description for embed in message.embeds)])


async def test_the_form_gives_the_scorecard_the_verse_and_a_card(club):
    result = await submit(club, VERSE, theme="commuting")

    text = result.response.content
    assert not result.ephemeral and text.startswith("**Score: ") and "does not hear jokes" in text
    assert all(part in text for part in ("End rhymes", "Multis", "Theme", "`A` Now I am", "`B` So I walked"))
    [card] = result.response.attachments
    assert "AABB" in card.description


async def test_a_form_opened_before_a_restart_still_works(club):
    form = await club.member.slash(club.channel, "score")
    await club.restart()

    result = await club.member.submit_modal(form, {"verse": VERSE})
    await club.catch_up()

    assert result.response.content.startswith("**Score: ")


@pytest.mark.parametrize(("verse", "says"), [("a line\n" * 65, "at most 64 lines"), (VERSE + "\nyou f4ggot", "slur")])
async def test_a_refused_verse_is_handed_back_privately(club, desk, verse, says):
    result = await submit(club, verse)

    reason, _, handed_back = result.response.content.partition("\n")
    assert result.ephemeral and says in reason and handed_back == verse.strip() and not desk.done


async def test_a_verse_that_swears_is_scored_privately_on_a_clean_server(club):
    swearing = VERSE + "\nThis shit is cold"

    private = await submit(club, swearing)
    await club.admin.slash(club.channel, "settings set", explicit=True)
    public = await submit(club, swearing)

    assert (private.ephemeral, public.ephemeral) == (True, False)
    assert private.response.content == public.response.content and "Score" in public.response.content


async def test_the_largest_verse_is_shown_whole(club):
    lines = [f"{f'bar {number} goes on and on with *stars* and more words to say':.<58}way" for number in range(64)]
    assert len("\n".join(lines)) > 3950

    result = await submit(club, "\n".join(lines))

    assert whole_text(result.response).count("way") == 64


async def test_a_posted_message_is_scored_without_its_formatting(club, desk):
    posted = await club.admin.send(club.channel, f">>> **{VERSE}**")

    result = await club.member.context_menu(club.channel, "Score these bars", posted)
    await club.catch_up()

    assert desk.done[0].lines == VERSE.splitlines() and result.response.content.startswith("**Score: ")


async def test_a_message_without_words_is_refused(stage):
    sent = await stage.send(stage.discord.message_command("Score these bars", stage.discord.member_says("🔥")))

    assert sent.private and sent.text == say("en", "refusal.empty_verse")


async def test_a_mandarin_scorecard_names_the_rhyme_in_the_members_script(stage):
    form = await stage.slash("score", locale="zh-TW")
    assert form.modal["title"] == "歌詞評分"

    sent = await stage.send(
        stage.discord.submit(form.modal, {"verse": "背上行李去遠方\n心裡裝著一片光"}, locale="zh-TW")
    )

    assert sent.text.startswith("**得分：") and "韻部：A " in sent.text


async def test_rhymes_are_grouped_by_syllables(club):
    result = await club.member.slash(club.channel, "rhymes", phrase="*night*")
    await club.catch_up()

    title, one, two, *_ = result.response.content.splitlines()
    assert title == r"**Rhymes** · \*night\*"
    assert one.startswith("`1 syllable` ") and "**right**" in one and two.startswith("`2 syllables` ")


async def test_a_phrase_that_cannot_be_looked_up_is_refused_privately(stage):
    for phrase, key in (("?!", "refusal.empty_phrase"), ("f4ggot", "rhymes.slur")):
        sent = await stage.slash("rhymes", {"phrase": phrase})
        assert sent.private and sent.text == say("en", key)
