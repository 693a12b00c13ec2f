import re
from pathlib import Path
from string import Formatter

import pytest

import bot
import engine
from bot.catalogue import catalogue
from models.script import to_simplified
from tests.standin import APP_ID

CHINESE = ("zh-CN", "zh-TW")


def placeholders(message):
    return {name for _, name, _, _ in Formatter().parse(message) if name}


def found_in(package, pattern):
    sources = (file.read_text("utf-8") for file in Path(package.__file__).parent.rglob("*.py"))
    return {found for source in sources for found in re.findall(pattern, source)}


@pytest.mark.parametrize("locale", CHINESE)
def test_every_locale_has_every_key_with_the_same_placeholders(locale):
    english = {key: placeholders(message) for key, message in catalogue("en").items()}

    assert {key: placeholders(message) for key, message in catalogue(locale).items()} == english


def test_every_key_and_refusal_that_the_source_names_is_there():
    keys = found_in(bot, r'(?:say\(\s*[\w.()]+,|Objection\()\s*"([\w.]+)"')
    codes = found_in(bot, r'Refused\(code="(\w+)"') | found_in(engine, r'(?:Refusal\(|Refused\(code=)"(\w+)"')

    assert len(keys) > 40 and len(codes) > 20
    assert (keys | {f"refusal.{code}" for code in codes}) - set(catalogue("en")) == set()


def test_the_simplified_catalogue_has_no_traditional_characters():
    assert [key for key, message in catalogue("zh-CN").items() if (to_simplified(message) != message)] == []


def parts(command):
    yield command
    for part in command.get("options", []):
        yield from parts(part)


async def test_commands_are_worded_in_three_locales_within_discords_limits(stage):
    [sync] = await stage.discord.wait_for("PUT", f"/applications/{APP_ID}/commands")

    for part in (part for command in sync.body for part in parts(command)):
        assert set(part["name_localizations"]) == set(CHINESE)
        for choice in part.get("choices", []):
            assert set(choice["name_localizations"]) == set(CHINESE)
        if "description" in part:
            assert all(re.fullmatch(r"[-\w]{1,32}", name) for name in part["name_localizations"].values())
            descriptions = [part["description"], *(part["description_localizations"][one] for one in CHINESE)]
            assert all(1 < len(description) <= 100 for description in descriptions), part["name"]
    for siblings in (sync.body, *(part.get("options", []) for command in sync.body for part in parts(command))):
        for locale in CHINESE:
            assert len({part["name_localizations"][locale] for part in siblings}) == len(siblings)


async def test_only_the_members_commands_work_outside_servers(stage):
    [sync] = await stage.discord.wait_for("PUT", "/applications/*")
    commands = {command["name"]: command for command in sync.body}

    anywhere = {name for name, command in commands.items() if command["contexts"] == [0, 1, 2]}
    assert anywhere == {"rap", "score", "Score these bars", "rhymes", "help", "forget"}
    for name, command in commands.items():
        assert command["integration_types"] == ([0, 1] if name in anywhere else [0])
    assert commands["daily"]["default_member_permissions"] == commands["settings"]["default_member_permissions"] == 32


async def test_commands_are_synced_only_when_they_changed(stage, monkeypatch):
    await stage.another_bot()
    assert len(await stage.discord.wait_for("PUT", "/applications/*")) == 1

    monkeypatch.setitem(catalogue("zh-TW"), "command.rap.description", "寫一段")
    await stage.another_bot()
    assert len(await stage.discord.wait_for("PUT", "/applications/*")) == 2


async def test_the_bot_asks_for_no_privileged_intent(stage):
    assert [frame["d"]["intents"] for frame in stage.discord.gateway_frames if frame["op"] == 2] == [1]


@pytest.mark.parametrize(("locale", "example"), [("en-GB", "/rap theme:"), ("zh-TW", "/饒舌 主題:")])
async def test_help_fits_one_screen_and_shows_admins_their_commands(stage, locale, example):
    members, admins = await stage.slash("help", locale=locale), await stage.admin("help", locale=locale)

    assert members.private and example in members.text
    assert len(members.text.splitlines()) < len(admins.text.splitlines()) <= 16
