"""Running the bot: the gateway, the dispatcher and the deliveries."""

import asyncio
import gc
import logging
from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord

from bot.client import Sixteen, invite_link
from bot.features import FEATURES
from bot.store.database import open_store
from engine.queue import Queue
from engine.settings import Settings, SetupError

log = logging.getLogger(__name__)

_BAD_TOKEN = "Discord rejected DISCORD_TOKEN: reset the token on the application's Bot page and copy the new one."
_CLOSED_FOR_BAD_TOKEN = 4004


@contextmanager
def plain_discord_failures() -> Iterator[None]:
    """Turn the failures that trying again would not mend, or that come before any session, into one sentence."""
    try:
        yield
    except discord.LoginFailure:
        raise SetupError(_BAD_TOKEN) from None
    except discord.ConnectionClosed as error:
        closed = f"Discord closed the gateway with code {error.code}: check SIXTEEN_SHARD_COUNT and SIXTEEN_SHARD_IDS."
        raise SetupError(_BAD_TOKEN if error.code == _CLOSED_FOR_BAD_TOKEN else closed) from None
    except (aiohttp.ClientError, discord.HTTPException, discord.GatewayNotFound, TimeoutError) as error:
        raise SetupError(f"Cannot log in to Discord: {' '.join(str(error).split()) or 'timed out'}.") from None


async def run_bot(settings: Settings, queue: Queue) -> None:
    """Run until cancelled. Timers and deliveries in hand are finished first."""
    token = settings.token()
    async with open_store(settings) as store, Sixteen(settings, store, queue, FEATURES) as bot:
        with plain_discord_failures():
            await bot.login(token)
        assert bot.application_id is not None
        log.info("Logged in as %s. Add the bot to a server: %s", bot.user, invite_link(bot.application_id))
        # What is loaded by now lives for ever, and a collection that walked it would hold up a burst of commands.
        gc.freeze()
        try:
            async with asyncio.TaskGroup() as duties:
                duties.create_task(bot.dispatcher.run())
                duties.create_task(queue.receive(bot.orders.deliver))
                with plain_discord_failures():
                    await bot.connect()
                raise SetupError("Discord closed the gateway.")
        finally:
            if settings.redis_url is None:
                # This queue ends with the process.
                await queue.receive(bot.orders.deliver, forever=False)
