"""The doctor's checks. Each says what it found, or raises `SetupError`."""

from collections.abc import Callable, Coroutine
from functools import partial
from typing import get_args

import discord

from bot.client import invite_link, point_at_discord
from bot.service import plain_discord_failures
from bot.store.database import database_url, open_store
from engine.queue import open_queue
from engine.request import Refusal, VerseRequest
from engine.settings import Settings, SetupError
from models.language import LanguageCode
from models.manifest import PackError
from models.styles import Styles

Check = Callable[[Settings], Coroutine[None, None, str]]


async def _check_token(settings: Settings) -> str:
    point_at_discord(settings)
    async with discord.Client(intents=discord.Intents(guilds=True)) as client:
        with plain_discord_failures():
            await client.login(settings.token())
        assert client.application_id is not None
        return f"logged in as {client.user}. Invite link: {invite_link(client.application_id)}"


async def _check_redis(settings: Settings) -> str:
    if settings.redis_url is None:
        return "not set, so `sixteen serve` keeps its queue in memory."
    async with open_queue(settings) as queue:
        workers, waiting = await queue.count_workers("verses"), await queue.count_jobs("verses")
    return f"reached. Workers: {workers}. Verses waiting: {waiting}."


async def _check_database(settings: Settings) -> str:
    async with open_store(settings):
        return f"{database_url(settings).database} is open and its schema is up to date."


async def _check_pack(language: LanguageCode, _: Settings) -> str:
    from engine.tasks import try_each_job

    try:
        try_each_job(language)
    except Exception as error:
        raise SetupError(f"{str(error).rstrip('.')}. Install Sixteen again to restore it.") from None
    return "wrote a verse, scored it and found rhymes."


async def _check_style(name: str, settings: Settings) -> str:
    from engine.verse import write_verse

    try:
        language = Styles(settings.data_dir).manifest(name).language
        write_verse(VerseRequest(language=language, style=name, bars=2, seed=0))
    except (PackError, Refusal) as error:
        raise SetupError(str(error)) from None
    return f"wrote a verse in {language}."


def checks(settings: Settings) -> dict[str, Check]:
    styles = Styles(settings.data_dir).names()
    return _STANDING | {f"Style {name}": partial(_check_style, name) for name in styles}


_STANDING: dict[str, Check] = {
    "Discord": _check_token,
    "Redis": _check_redis,
    "Database": _check_database,
    **{f"Pack {language}": partial(_check_pack, language) for language in get_args(LanguageCode)},
}
