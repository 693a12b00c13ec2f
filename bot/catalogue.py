"""Everything that the bot says, from `locales/LOCALE/FEATURE.toml`."""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, Literal

import discord

from models.language import LanguageCode
from models.script import Script

Locale = Literal["en", "zh-CN", "zh-TW"]


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


@cache
def catalogue(locale: Locale) -> dict[str, str]:
    """All of a locale's files as one mapping from dotted keys, so that any feature can add to any table."""
    messages: dict[str, str] = {}
    for file in sorted((Path(__file__).with_name("locales") / locale).glob("*.toml")):
        for key, message in _flatten(tomllib.loads(file.read_text("utf-8"))):
            if key in messages:
                raise ValueError(f"{file} repeats the key {key}")
            messages[key] = message
    return messages


def say(locale: Locale, key: str, /, **values: object) -> str:
    """The message with its `{placeholders}` filled in. Pass members' text through `plain` first."""
    return catalogue(locale)[key].format(**values)


def from_discord(locale: discord.Locale | None) -> Locale:
    if locale is discord.Locale.chinese:
        return "zh-CN"
    return "zh-TW" if locale is discord.Locale.taiwan_chinese else "en"


def locale_of(interaction: discord.Interaction[Any]) -> Locale:
    return from_discord(interaction.locale)


def locale_for(language: LanguageCode, script: Script) -> Locale:
    """The locale of messages that go with a verse and have no one reader."""
    if language == "en":
        return "en"
    return "zh-TW" if script == "traditional" else "zh-CN"
