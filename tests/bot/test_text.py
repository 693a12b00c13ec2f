import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.text import as_shown, plain, pour, split_list


@pytest.mark.parametrize(
    ("typed", "posted"),
    [
        ("I'm well-off, (really) 100%. Yes: 你好！", "I'm well-off, (really) 100%. Yes: 你好！"),
        ("**a** _b_ ~~c~~ ||d|| `e` \\", r"\*\*a\*\* \_b\_ \~\~c\~\~ \|\|d\|\| \`e\` \\"),
        ("# big\n> quote\n- list\n-# small\n1. first", "\\# big\n\\> quote\n\\- list\n\\-# small\n1\\. first"),
        ("[x](https://a.b)", "\\[x\\](https:\u200b//a.\u200bb)"),
        ("discord.gg/x", "discord.\u200bgg/x"),
        ("@here <@1> <#2> <t:3>", "@\u200bhere \\<@\u200b1> \\<\u200b#2> \\<t:\u200b3>"),
    ],
)
def test_plain_text_shows_as_typed(typed, posted):
    assert plain(typed) == posted


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        ("```\nmy bars\n```", "my bars\n"),
        (">>> my **best** bars\n> and *more*", "my best bars\nand more"),
        ("f**k that snake\\_case", "f**k that snake_case"),
    ],
)
def test_a_posted_messages_formatting_is_dropped(content, shown):
    assert as_shown(content) == shown


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(st.sampled_from("a*😀\n"), st.integers(1, 2500)), min_size=1, max_size=8))
def test_poured_text_fits_discord_and_is_cut_only_when_it_must_be(runs):
    text = "x" + plain("".join(character * times for character, times in runs))

    body = pour(text)

    descriptions = [embed.description for embed in body["embeds"]]
    assert 0 < len(body["content"]) <= 2000
    assert all(len(part) <= 4096 for part in descriptions) and sum(map(len, descriptions)) <= 6000
    kept = "".join([body["content"], *descriptions]).replace("\n", "")
    assert kept == text.replace("\n", "") or (len(text) > 4000 and text.replace("\n", "").startswith(kept[:-1]))


def test_a_list_may_use_either_languages_punctuation():
    assert split_list(" rain ,, 咖啡，the sea、rain；x|y ") == ["rain", "咖啡", "the sea", "x", "y"]
