"""Putting text into a message: members' words stay words, and everything fits Discord's limits."""

import re
from typing import TypedDict

import discord

from engine.request import visible_text

_INLINE_MARKUP = re.compile(r"[\\*_~|`\[\]<]")
_BLOCK_MARKUP = re.compile(r"^( *)([>#+-])|^( *\d+)(\.)", re.MULTILINE)
# Discord finds mentions, addresses, invites and :emoji: whatever the backslashes, so these are split invisibly.
_LIVE_TEXT = re.compile(r"(?<=@)|(?<=<)(?=[#/])|(?<=:)(?=\S)|(?<=\w\.)(?=\w)")
_FORMATTING = re.compile(
    r"\\([^\w\s]|_)|```(?:\w*\n)?|^(?:>>>|>|#{1,3}|-#) |`|\|\||~~|__|(?<![\w*])\*+(?=\w)|(?<=\S)\*{1,3}(?![\w*])",
    re.MULTILINE,
)
# A message's content, then two embeds, which may hold 6,000 characters between them.
_ROOM = (2000, 4000, 2000)


class Body(TypedDict):
    content: str
    embeds: list[discord.Embed]


def plain(text: str) -> str:
    """Text that shows as typed: no markdown, link, mention or emoji code."""
    escaped = _INLINE_MARKUP.sub(r"\\\g<0>", _LIVE_TEXT.sub("\u200b", text))
    return _BLOCK_MARKUP.sub(r"\1\3\\\2\4", escaped)


def as_shown(content: str) -> str:
    """A posted message's words without its quoting, code fences, emphasis and escapes."""
    return _FORMATTING.sub(r"\1", content)


def split_list(typed: str) -> list[str]:
    """The distinct items of a list typed with commas, semicolons or bars, in either language's punctuation."""
    return list(dict.fromkeys(item for part in re.split(r"[,，、;；|｜\n]", typed) if (item := visible_text(part))))


def pour(text: str) -> Body:
    """Fill a message's content, then embeds, breaking between lines where it can. Past 8,000 characters it is cut."""
    parts = []
    for room in _ROOM:
        cut = len(text) if len(text) <= room else text.rfind("\n", room // 2, room)
        if cut == -1:
            # Never between a backslash and what it escapes.
            cut = len(text[: room - 1].rstrip("\\"))
        parts.append(text[:cut])
        text = text[cut:].removeprefix("\n")
    if text:
        parts[-1] += "…"
    return {"content": parts[0], "embeds": [discord.Embed(description=part) for part in parts[1:] if part.strip()]}
